//! Which files a job reads, and which command lines it refuses.

use crate::check;

#[test]
fn globs_hidden_files_and_subfolders() {
    check("jobs/input-paths", |s| {
        let logs = ["2030/a.log", "2030/b.log", "2030/c.txt", "2030/_done", "2030/.a.log.swp"];
        for name in logs.into_iter().chain(["2031/d.log", "2031/q1/e.log", "_tmp/f.log"]) {
            s.file(&format!("logs/{name}"), format!("logs/{name}\n"));
        }
        s.file("extra/g", "extra/g\n");
        s.example("wordcount logs/20{30,31}/?.log extra logs/2030/a.log globbed");
        s.show("globbed");
        s.example("wordcount logs/2030 folder");
        s.show("folder");
        // The status with which a subfolder fails the job depends on the file system.
        s.example_outcome("wordcount logs/2031 nested");
        s.show("nested");
        s.example("wordcount -D mapreduce.input.fileinputformat.input.dir.recursive=true logs deep/er/out");
        s.show("deep/er/out");
    });
}

#[test]
fn empty_input_gives_empty_parts() {
    check("jobs/empty-input", |s| {
        s.file("empty", "");
        s.folder("nothing");
        s.example("wordcount -D mapreduce.job.reduces=2 empty of-file");
        s.show("of-file");
        s.example("wordcount nothing of-folder");
        s.show("of-folder");
    });
}

#[test]
fn missing_input_makes_no_output() {
    check("jobs/missing-input", |s| {
        s.example("wordcount absent out");
        s.says("Input path does not exist");
        s.example("wordcount absent* out");
        s.says("matches 0 files");
        s.exists("out");
    });
}

#[test]
fn existing_output_is_refused_and_untouched() {
    check("jobs/existing-output", |s| {
        s.file("in", "word\n");
        s.file("out/keep", "precious\n");
        s.folder("empty");
        s.example("wordcount in out");
        s.says("already exists");
        s.show("out");
        s.example("wordcount in empty");
        s.show("empty");
    });
}

#[test]
fn too_few_arguments_and_an_unknown_job() {
    check("jobs/usage", |s| {
        s.file("in", "word\n");
        for arguments in ["wordcount in", "grep in new", "teragen 10", "terasort in", "teravalidate in"] {
            s.example(arguments);
        }
        s.example("wordcont in new");
        s.exists("new");
    });
}
