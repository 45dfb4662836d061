//! Input and output formats, compression, and the framing of records in the pipes.

use super::{COUNT_LINES, LIB, MAPRED, blocks, script};
use crate::check;
use crate::rig::input::{bzip2, compressed_with, gzip, numbered};

/// The mapper gets the key too, unless the format is `TextInputFormat`.
#[test]
fn text_inputs() {
    check("streaming/text-inputs", |s| {
        s.file("in", "red\tr\ngreen\nblue\tb\tB\n");
        let seen = r#"-mapper "tr '\t' >" -numReduceTasks 0"#;
        s.stream_and_show(&format!(
            "-D mapreduce.input.lineinputformat.linespermap=2 -inputformat {LIB}.NLineInputFormat \
             -input in -output nline {seen}"
        ));
        s.stream_and_show(&format!("-inputformat {MAPRED}.KeyValueTextInputFormat -input in -output pairs {seen}"));
        s.stream_and_show(&format!("-inputformat KeyValueTextInputFormat -input in -output short {seen}"));
        s.stream_and_show(&format!("-inputformat {MAPRED}.TextInputFormat -input in -output text {seen}"));
        s.file("semicolons", "first;second half;third");
        s.stream_and_show(&format!("-D 'textinputformat.record.delimiter=;' -input semicolons -output records {seen}"));
    });
}

/// A bzip2 file is split among the tasks. A gzip file is not, and all its members are read.
#[test]
fn compressed_input() {
    check("streaming/compressed-input", |s| {
        s.file("in.bz2", bzip2(numbered("", 100_000)));
        s.stream_and_show(&format!(
            "{} -input in.bz2 -output split -mapper {COUNT_LINES} -reducer NONE",
            blocks(40_000)
        ));
        s.file("in.gz", [gzip(numbered("a", 400)), gzip(""), gzip(numbered("b", 600))].concat());
        s.stream_and_show(&format!("{} -input in.gz -output whole -mapper {COUNT_LINES} -reducer NONE", blocks(200)));
    });
}

/// The codec's extension is added to each part. The default is deflate.
#[test]
fn compressed_output() {
    check("streaming/compressed-output", |s| {
        s.file("in", "b\t2\na\t1\n");
        s.stream_and_show("-D mapred.output.compress=true -input in -output default -mapper cat -reducer cat");
        s.stream_and_show(&format!("{} -input in -output gz -mapper cat -numReduceTasks 0", compressed_with("Gzip")));
    });
}

#[test]
fn sequence_files() {
    check("streaming/sequence-files", |s| {
        s.file("in", "b\t2\na\t1\n");
        let write = format!("-outputformat {MAPRED}.SequenceFileOutputFormat -input in");
        let read = |format| format!("-inputformat {MAPRED}.{format} -mapper cat -numReduceTasks 0");
        let (as_text, as_stored) = (read("SequenceFileAsTextInputFormat"), read("SequenceFileInputFormat"));
        for (name, job) in [("text", "-mapper cat -reducer cat"), ("offsets", "")] {
            s.stream(&format!("{write} -output {name} {job}"));
            s.stream_and_show(&format!("{as_text} -input {name} -output {name}-as-text"));
            s.stream_and_show(&format!("{as_stored} -input {name} -output {name}-as-stored"));
        }
        s.stream(&format!("{write} -output typed -io typedbytes -mapper cat"));
        s.stream_and_show(&format!("{as_text} -input typed -output typed-as-text"));
        s.stream_and_show(&format!("{as_stored} -input typed -output typed-as-stored"));
        s.stream_and_show(&format!("{as_stored} -io typedbytes -input typed -output typed-again"));
    });
}

/// Differs on purpose: with no `-reducer`, Hadoop declares the file's keys to be numbers, and fails on the first.
#[test]
fn sequence_file_with_no_reducer() {
    check("streaming/sequence-file-with-no-reducer", |s| {
        s.file("in", "a\t1\n");
        s.stream(&format!("-outputformat {MAPRED}.SequenceFileOutputFormat -input in -output out -mapper cat"));
    });
}

#[test]
fn null_output() {
    check("streaming/null-output", |s| {
        s.file("in", "a\nb\n");
        s.stream_and_show(&format!(
            "-outputformat {LIB}.NullOutputFormat -input in -output out -mapper cat -reducer cat"
        ));
    });
}

/// `typedbytes` and `rawbytes` frame keys and values with lengths. `keyonlytext` has whole lines, and adds no tab.
#[test]
fn framing() {
    check("streaming/framing", |s| {
        script(s, "hex", r"od -v -An -tx1 | tr -d ' \n'");
        s.file("in", "hi\nyo\tu\n");
        for io in ["typedbytes", "rawbytes", "keyonlytext"] {
            let dump = "-files src/hex -input in";
            s.stream_and_show(&format!("-D stream.map.input={io} {dump} -output map-{io} -mapper hex -reducer NONE"));
            s.stream_and_show(&format!(
                "-D stream.reduce.input={io} {dump} -output reduce-{io} -mapper cat -reducer hex"
            ));
            s.stream_and_show(&format!("-io {io} -input in -output {io} -mapper cat -reducer cat"));
        }
        s.stream_and_show("-D stream.reduce.output=keyonlytext -input in -output keys -mapper cat -reducer 'cut -f1'");
    });
}

/// A list as a key and a map as its value, then a whole number and a byte string.
#[test]
fn typed_values() {
    check("streaming/typed-values", |s| {
        let records = r"\11\2\1\7\0\0\0\1x\377\12\0\0\0\2\1\2\2\0\1\1\2\1\3\377\377\377\376\0\0\0\0\2\1\253";
        script(s, "typed", &format!("cat >/dev/null; printf '{records}'"));
        s.file("in", "x\n");
        s.stream_and_show("-files src/typed -io typedbytes -input in -output out -mapper typed -reducer cat");
    });
}
