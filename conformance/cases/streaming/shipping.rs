//! Files that travel with the job.

use std::io::{Cursor, Write};

use super::{SUM, script};
use crate::check;
use crate::rig::input::gzip;

/// The tutorials' job. With more reducers than words, the idle ones write nothing.
#[test]
fn word_count() {
    check("streaming/word-count", |s| {
        script(s, "mapper.sh", r#"exec awk '{ for (i = 1; i <= NF; i++) print $i "\t1" }'"#);
        script(s, "reducer.sh", SUM);
        s.file("in/1", "rain then sun then rain\n");
        s.file("in/2", "sun sun\n");
        let job = "-file src/mapper.sh -file src/reducer.sh -input in";
        s.stream_and_show(&format!("{job} -output out -mapper mapper.sh -reducer reducer.sh"));
        s.stream_and_show(&format!(
            "{job} -output wide -mapper src/mapper.sh -reducer src/reducer.sh -numReduceTasks 5"
        ));
    });
}

/// A file is shipped under its own name, or only under the name after `#`.
#[test]
fn aliases() {
    check("streaming/aliases", |s| {
        s.file("src/rates-2031.txt", "rates\n");
        s.file("src/stop.txt", "stop\n");
        s.file("in", "data\n");
        s.stream_and_show(
            "-files 'src/rates-2031.txt#rates,src/stop.txt' -input in -output out -numReduceTasks 0 \
             -mapper \"sh -c 'cat rates stop.txt -; test -e rates-2031.txt || echo only the alias'\"",
        );
    });
}

/// A shipped script needs no exec bit, goes to `sh` if it has no `#!` line, and is found before the `PATH`.
#[test]
fn plain_scripts() {
    check("streaming/plain-scripts", |s| {
        s.file("src/shout.sh", "tr a-z A-Z\n");
        script(s, "sort", "echo shipped; exec cat");
        s.file("in", "quiet\n");
        s.stream_and_show("-files src/shout.sh,src/sort -input in -output out -mapper shout.sh -reducer sort");
    });
}

/// With CRLF the first line names an interpreter that does not exist. Naming the interpreter works.
#[test]
fn windows_script() {
    check("streaming/windows-script", |s| {
        s.file("src/copy.sh", "#!/usr/bin/env sh\r\ncat # and nothing else\r\n");
        s.file("in", "line\n");
        s.stream("-files src/copy.sh -input in -output failed -mapper copy.sh -numReduceTasks 0");
        s.says("subprocess failed with code 127");
        s.stream_and_show("-files src/copy.sh -input in -output out -mapper 'sh copy.sh' -numReduceTasks 0");
    });
}

/// The file's own extension decides whether it is unpacked. Its programs run, though packed with no exec bit.
#[test]
fn archives() {
    const TOOL: (&str, &[u8]) = ("bin/tool", b"#!/bin/sh\necho unpacked; exec cat\n");
    check("streaming/archives", |s| {
        let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
        header.set_size(TOOL.1.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, TOOL.0, TOOL.1).unwrap();
        let tar = tar.into_inner().unwrap();
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(TOOL.0, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(TOOL.1).unwrap();
        let zip = zip.finish().unwrap().into_inner();

        s.file("in", "data\n");
        let archives =
            [("a.tar", &tar), ("b.tar.gz", &gzip(&tar)), ("c.TGZ", &gzip(&tar)), ("d.zip", &zip), ("e.jar", &zip)];
        for (name, bytes) in archives {
            s.file(&format!("src/{name}"), bytes);
        }
        s.file("src/bundle", gzip(&tar));
        let list = "'src/a.tar#a,src/b.tar.gz#b,src/c.TGZ#c,src/d.zip,src/e.jar#e,src/bundle#f.tgz'";
        let mapper =
            "a/bin/tool | b/bin/tool | c/bin/tool | d.zip/bin/tool | e/bin/tool; test -e f.tgz/bin || echo packed";
        s.stream_and_show(&format!(
            "-archives {list} -input in -output out -reducer NONE -mapper \"sh -c '{mapper}'\""
        ));
    });
}
