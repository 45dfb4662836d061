//! Which files a job reads, and where it may write.

use crate::check;

const COPY: &str = "-mapper cat -reducer cat";

/// `-input` takes globs and comma lists, and repeats. A file named twice is read twice.
#[test]
fn globs() {
    check("streaming/globs", |s| {
        for name in ["logs/jan", "logs/feb", "logs/mar", "logs/d1", "logs/d2", "logs/d3", "more/x"] {
            s.file(name, format!("{name}\n"));
        }
        s.stream_and_show(&format!("-input 'logs/{{jan,feb}},more' -input 'logs/d[^2]' logs/jan -output out {COPY}"));
        s.stream(&format!("-input 'logs/*.csv' -output none {COPY}"));
        s.says("matches 0 files");
        s.stream(&format!("-input absent -output none {COPY}"));
        s.says("Input path does not exist");
    });
}

/// Names that begin with `_` or `.` are not input, even when given directly.
#[test]
fn hidden_files() {
    check("streaming/hidden-files", |s| {
        for name in ["in/data", "in/_meta", "in/.swap"] {
            s.file(name, format!("{name}\n"));
        }
        s.stream_and_show(&format!("-input in -output out {COPY}"));
        s.stream(&format!("-input in/_meta -output none {COPY}"));
        s.says("Input path does not exist");
    });
}

/// A folder inside the input folder is an error, unless recursion is on or a glob reaches into it.
#[test]
fn subfolder() {
    check("streaming/subfolder", |s| {
        s.file("in/a", "top\n");
        s.file("in/march/b", "nested\n");
        s.stream(&format!("-input in -output flat {COPY}"));
        s.says("Not a file");
        let recursive = "-D mapreduce.input.fileinputformat.input.dir.recursive=true";
        s.stream_and_show(&format!("{recursive} -input in -output deep {COPY}"));
        s.stream_and_show(&format!("-input 'in/*' -output globbed {COPY}"));
    });
}

/// Differs on purpose: Hadoop takes the text before the colon for a URI scheme, and crashes.
#[test]
fn colon_in_name() {
    check("streaming/colon-in-name", |s| {
        s.file("in/at-12:00.log", "noon\n");
        s.stream_and_show(&format!("-input 'in/*.log' -output out {COPY}"));
    });
}

#[test]
fn existing_output() {
    check("streaming/existing-output", |s| {
        s.file("in", "new\n");
        s.file("out/kept", "old\n");
        s.stream_and_show(&format!("-input in -output out {COPY}"));
        s.says("already exists");
        s.says("Streaming Command Failed!");
    });
}
