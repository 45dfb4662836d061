//! Input and output formats.

use fastrand::Rng;
use howdah_mapreduce::fs::codec::Codec;
use howdah_mapreduce::prelude::*;
use howdah_mapreduce::testing::Test;

const SPLIT_SIZE: &str = "mapreduce.input.fileinputformat.split.maxsize";
const COMPRESS: &str = "mapreduce.output.fileoutputformat.compress";
const CODECS: [Codec; 6] = [Codec::Deflate, Codec::Gzip, Codec::Bzip2, Codec::Zstd, Codec::Snappy, Codec::Lz4];

/// Writes each line after its offset, in the order of the offsets.
fn offsets(_: &JobConf) -> Result<Job> {
    Ok(Job::input(TextInputFormat).identity().sorted().output(TextOutputFormat))
}

fn parts(test: Test) -> Vec<String> {
    test.run().unwrap().files.into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn each_line_is_read_once_wherever_splits_and_pieces_end() {
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let delimiter = rng.choice(["", "", ";", ";a", "\n\n", "a;a"]).unwrap();
        let text: String =
            (0..rng.usize(..60)).map(|_| rng.choice("ab;\r\n\n".chars().collect::<Vec<_>>()).unwrap()).collect();
        let ends = if delimiter.is_empty() { vec!["\r\n", "\r", "\n"] } else { vec![delimiter] };
        let (mut expected, mut start) = (String::new(), 0);
        while start < text.len() {
            let end_at = |at: usize| ends.iter().find(|end| text[at..].starts_with(**end)).map(|end| (at, end.len()));
            let (at, len) = (start..text.len()).find_map(end_at).unwrap_or((text.len(), 0));
            expected += &format!("{start}\t{}\n", &text[start..at]);
            start = at + len;
        }
        let test = Test::new(offsets).input(&text).set("textinputformat.record.delimiter", delimiter);
        let test = test
            .set(SPLIT_SIZE, rng.usize(1..20))
            .set("howdah.piece.size", rng.usize(1..20))
            .set("howdah.memory", "1m");
        assert_eq!(test.run().unwrap().text(), expected, "{text:?} by {delimiter:?}");
    }
}

#[test]
fn splits_hold_the_lines_that_hadoops_do() {
    let lines = |_: &JobConf| {
        Ok(Job::input(TextInputFormat)
            .map(|_, line, out: &mut Context<Text, ()>| out.write(line, ()))
            .output(TextOutputFormat))
    };
    let split = |text: &str, size: u64| parts(Test::new(lines).input(text).set(SPLIT_SIZE, size));
    assert_eq!(split("mint\nsage\ndill\nbalm\n", 10), ["mint\nsage\ndill\n", "balm\n"]);
    assert_eq!(
        split("a\nrosemary-and-lemon-thyme\nb\nc\nd\n", 10),
        ["a\nrosemary-and-lemon-thyme\n", "", "b\nc\n", "d\n"]
    );
    assert_eq!(split("abcde\r\nfgh\r\nij\r\nkl\r\nmn\r\n", 6), ["abcde\n", "fgh\nij\n", "kl\n", "mn\n"]);
}

#[test]
fn a_byte_order_mark_is_dropped_only_at_the_start() {
    let outcome = Test::new(offsets).input("\u{feff}id\r\n7\n\u{feff}8\n").set(SPLIT_SIZE, 4).run().unwrap();
    assert_eq!(outcome.text(), "0\tid\n7\t7\n9\t\u{feff}8\n");
}

#[test]
fn a_job_may_ask_to_skip_long_lines() {
    let test = Test::new(offsets).input("abc\nabcd\nab\n").set("mapreduce.input.linerecordreader.line.maxlength", 5);
    assert_eq!(test.run().unwrap().text(), "0\tabc\n9\tab\n");
}

#[test]
fn a_bzip2_file_is_split() {
    let streams = (0..8)
        .map(|n| (n * 500..n * 500 + 500).map(|n| format!("w{n:04} ")).collect::<String>().replace("7 ", "7\r\n"));
    let packed: Vec<u8> = streams.flat_map(|text| crate::compress(Codec::Bzip2, text.as_bytes())).collect();
    let expected: String = (0..4000).map(|n| format!("w{n:04}\t1\n")).collect();
    for size in [97, 700, 2000] {
        let outcome = Test::new(crate::word_count).named_input("in.bz2", &packed).set(SPLIT_SIZE, size).run().unwrap();
        assert!(outcome.counters.get("Job Counters", "Launched map tasks") > 1);
        assert!(outcome.text() == expected);
    }
}

#[test]
fn each_codec_is_read_and_written() {
    let text: String = (0..5000).map(|n| format!("{n:05}\n")).collect();
    for codec in CODECS {
        let name = |base: &str| format!("{base}{}", codec.extension());
        let test = |text: &str| {
            let test = Test::new(crate::sort).named_input(&name("in"), crate::compress(codec, text.as_bytes()));
            test.set(COMPRESS, true).set(&format!("{COMPRESS}.codec"), codec.class_name()).set("howdah.piece.size", 500)
        };
        for text in [&text, ""] {
            assert!(
                crate::decompress(codec, &test(text).run().unwrap().files[&name("part-r-00000")]) == text,
                "{codec:?}"
            );
        }
    }
}

#[test]
fn key_value_lines_part_at_the_first_separator() {
    let job = |_: &JobConf| Ok(Job::input(KeyValueTextInputFormat).identity().output(TextOutputFormat));
    let test = |text| Test::new(job).input(text).set("mapreduce.output.textoutputformat.separator", " => ");
    assert_eq!(parts(test("red\tr\ngreen\n\tb\tB\n")), ["red => r\ngreen => \n => b\tB\n"]);
    let key = "mapreduce.input.keyvaluelinerecordreader.key.value.separator";
    assert_eq!(parts(test("a¦b¦c\n").set(key, "¦")), ["a => b¦c\n"]);
}

#[test]
fn n_lines_go_to_each_map() {
    let job = |_: &JobConf| Ok(Job::input(NLineInputFormat).identity().output(TextOutputFormat));
    let split =
        |text, lines: u32| parts(Test::new(job).input(text).set("mapreduce.input.lineinputformat.linespermap", lines));
    assert_eq!(split("red\tr\ngreen\nblue\tb\tB\n", 1), ["12\tblue\tb\tB\n", "6\tgreen\n", "0\tred\tr\n"]);
    assert_eq!(split("aaa\r\nb\r\nc\r\nd\r\ne", 2), ["0\taaa\n5\tb\n", "8\tc\n11\td\n", "14\te\n"]);
    assert_eq!(split("\nb\n", 1), ["0\t\n1\tb\n"]);
    assert!(split("", 1).is_empty());
}

#[test]
fn whole_files_in_and_out() {
    let job = |_: &JobConf| {
        Ok(Job::input(WholeFileInputFormat)
            .map(|_, bytes, out: &mut Context<Text, Bytes>| out.write(lines(bytes).next().unwrap_or(b"empty"), bytes))
            .output(WholeFileOutputFormat))
    };
    let outcome = Test::new(job).input(b"one\r\n\xff").input("").run().unwrap();
    assert_eq!(Vec::from_iter(outcome.files), [("empty".into(), vec![]), ("one".into(), b"one\r\n\xff".to_vec())]);
    for (test, expected) in [
        (Test::new(job).input("../escape"), "must be a file's name"),
        (Test::new(job).input("_SUCCESS"), "must be a file's name"),
        (Test::new(job).input("same").input("same"), "two records have one file name"),
        (Test::new(job).input("large").set("howdah.record.limit", 4), "/input-1: the file is one record"),
    ] {
        let error = test.run().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn sequence_files_of_each_kind_read_back() {
    let read = |_: &JobConf| {
        Ok(Job::input(SequenceFileInputFormat::<Text, i64>::new()).identity().sorted().output(TextOutputFormat))
    };
    let text: String = (0..6000).map(|n| format!("w{n:05}\n")).collect();
    let kinds =
        CODECS.into_iter().map(|codec| ("BLOCK", codec)).chain([("NONE", Codec::Gzip), ("RECORD", Codec::Snappy)]);
    for (kind, codec) in kinds {
        let written = Test::new(crate::word_count)
            .input(&text)
            .set("mapreduce.job.outputformat.class", "org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat")
            .set(COMPRESS, true)
            .set(&format!("{COMPRESS}.type"), kind)
            .set(&format!("{COMPRESS}.codec"), codec.class_name())
            .set("howdah.piece.size", 300);
        let file = &written.run().unwrap().files["part-r-00000"];
        let outcome = Test::new(read).input(file).set(SPLIT_SIZE, 3001).set("howdah.piece.size", 500).run().unwrap();
        assert!(outcome.text() == text.replace('\n', "\t1\n"), "{kind} {codec:?}");

        let wrong = |_: &JobConf| {
            Ok(Job::input(SequenceFileInputFormat::<Text, f64>::new()).identity().output(TextOutputFormat))
        };
        let error = Test::new(wrong).input(file).run().unwrap_err().to_string();
        assert!(error.starts_with("/input-1: its values are org.apache.hadoop.io.LongWritable"), "{error}");
    }
}
