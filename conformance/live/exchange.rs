//! Each system reads the files that the other wrote. These cannot be recorded, since the right bytes are not unique.

use std::path::Path;
use std::process::{Command, Output};

use crate::hadoop::Hadoop;
use crate::rig::input::{CODECS, compressed_with, numbered, prose};
use crate::rig::{Howdah, Session, System};

const AS_SEQUENCE_FILE: &str =
    "-D mapreduce.job.outputformat.class=org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat";

/// The standard output of a command that must succeed.
pub fn succeed(s: &Session, command: Command, arguments: &str) -> Vec<u8> {
    stdout(s.prepare(command, arguments).output().unwrap(), arguments)
}

fn stdout(output: Output, arguments: &str) -> Vec<u8> {
    assert!(output.status.success(), "{arguments}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn wordcount(s: &Session, system: &dyn System, arguments: &str) {
    stdout(s.run_example(system, &format!("wordcount {arguments}")), arguments);
}

fn parts(s: &Session, folder: &str) -> Vec<u8> {
    s.visible(folder).iter().flat_map(|part| s.read(part)).collect()
}

/// A session whose `in` has a word count that fills several blocks of any codec, and that count as text.
fn with_words() -> (Session<'static>, Vec<u8>) {
    let s = Session::new(&Howdah);
    s.file("in", prose(6, 4_000) + &numbered("a-rather-long-word-", 40_000));
    wordcount(&s, &Howdah, "in plain");
    let counts = parts(&s, "plain");
    assert!(counts.len() > 1 << 20);
    (s, counts)
}

/// Names the first line that differs, since the texts are too long to print.
fn assert_same(found: &[u8], right: &[u8], what: &str) {
    let (found, right) = (String::from_utf8_lossy(found), String::from_utf8_lossy(right));
    for (number, (found, right)) in (1..).zip(found.lines().zip(right.lines())) {
        assert_eq!(found, right, "{what}, line {number}");
    }
    assert_eq!(found.len(), right.len(), "{what}: the sizes differ");
}

/// One run of `hadoop fs -text` must print `counts` for each folder.
fn assert_hadoop_reads(s: &Session, folders: &[&str], counts: &[u8]) {
    let files: Vec<_> = folders.iter().flat_map(|folder| s.visible(folder)).collect();
    assert_eq!(files.len(), folders.len());
    let text = succeed(s, Hadoop::command(&s.state()), &format!("fs -text {}", files.join(" ")));
    for (file, found) in files.iter().zip(text.chunks(counts.len())) {
        assert_same(found, counts, file);
    }
    assert_eq!(text.len(), counts.len() * files.len());
}

/// What the example program `sequence_to_text` makes of `input`.
fn sequence_to_text(s: &Session, input: &str) -> Vec<u8> {
    let program = Path::new(env!("CARGO_BIN_EXE_howdah")).with_file_name("examples/sequence_to_text");
    succeed(s, Howdah::isolated(&program, &s.state()), &format!("{input} text/{input}"));
    parts(s, &format!("text/{input}"))
}

/// Has `writer` count the words into a SequenceFile of each layout and codec, and returns the folders.
fn write_sequence_files(s: &Session, writer: &dyn System) -> Vec<String> {
    wordcount(s, writer, &format!("{AS_SEQUENCE_FILE} in NONE"));
    assert_header(s, "NONE", b"\0\0");
    let mut folders = vec!["NONE".to_owned()];
    for (layout, flags) in [("RECORD", b"\x01\0"), ("BLOCK", b"\x01\x01")] {
        for codec in CODECS {
            let folder = format!("{layout}-{codec}");
            let options =
                format!("{} -D mapreduce.output.fileoutputformat.compress.type={layout}", compressed_with(codec));
            wordcount(s, writer, &format!("{AS_SEQUENCE_FILE} {options} in {folder}"));
            let class = format!("org.apache.hadoop.io.compress.{codec}Codec");
            assert_header(s, &folder, &[&flags[..], &[class.len() as u8], class.as_bytes()].concat());
            folders.push(folder);
        }
    }
    folders
}

/// `fs -text` prints a text file as it is, so without this a writer that ignored the options would pass.
fn assert_header(s: &Session, folder: &str, compression: &[u8]) {
    let header = [b"SEQ\x06\x19org.apache.hadoop.io.Text\x20org.apache.hadoop.io.IntWritable", compression].concat();
    let found: Vec<_> = parts(s, folder).into_iter().take(header.len()).collect();
    assert_eq!(found.escape_ascii().to_string(), header.escape_ascii().to_string(), "{folder}");
}

#[test]
fn hadoop_reads_our_compressed_text() {
    let (s, counts) = with_words();
    for codec in CODECS {
        wordcount(&s, &Howdah, &format!("{} in {codec}", compressed_with(codec)));
    }
    assert_hadoop_reads(&s, &CODECS, &counts);
}

#[test]
fn we_read_hadoops_compressed_text() {
    let (s, _) = with_words();
    wordcount(&s, &Hadoop, "plain again");
    for codec in CODECS {
        wordcount(&s, &Hadoop, &format!("{} in {codec}", compressed_with(codec)));
        wordcount(&s, &Howdah, &format!("{codec} {codec}-again"));
        assert_same(&parts(&s, &format!("{codec}-again")), &parts(&s, "again"), codec);
    }
}

#[test]
fn hadoop_reads_our_sequence_files() {
    let (s, counts) = with_words();
    let folders = write_sequence_files(&s, &Howdah);
    assert_hadoop_reads(&s, &folders.iter().map(String::as_str).collect::<Vec<_>>(), &counts);
}

#[test]
fn we_read_hadoops_sequence_files() {
    let (s, counts) = with_words();
    for folder in write_sequence_files(&s, &Hadoop) {
        assert_same(&sequence_to_text(&s, &folder), &counts, &folder);
    }
}

#[test]
fn we_print_the_common_writables_as_hadoop_does() {
    let s = Session::new(&Howdah);
    succeed(&s, Hadoop::java("WriteSequenceFiles.java"), "in");
    let files = s.visible("in");
    let right = succeed(&s, Hadoop::command(&s.state()), &format!("fs -text {}", files.join(" ")));
    let found: Vec<_> = files.iter().flat_map(|file| sequence_to_text(&s, file)).collect();
    assert_same(&found, &right, &files.join(", "));
}
