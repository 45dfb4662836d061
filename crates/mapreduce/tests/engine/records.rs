//! What a job says when a record, a key or a setting is at fault.

use howdah_mapreduce::ErrorKind;
use howdah_mapreduce::fs::codec::Codec;
use howdah_mapreduce::prelude::*;
use howdah_mapreduce::testing::Test;

fn strict(_: &JobConf) -> Result<Job> {
    Ok(Job::input(TextInputFormat)
        .map(|_, line, out: &mut Context<i64, ()>| {
            assert!(line != b"panic", "no more");
            out.write(str::from_utf8(line)?.parse()?, ())
        })
        .reduce(|n, _, out: &mut Context<i64, i64>| out.write(n, 100 / (n + 1)))
        .output(TextOutputFormat))
}

fn message(test: Test) -> String {
    test.run().unwrap_err().to_string()
}

#[test]
fn a_bad_record_is_named_by_file_line_and_text() {
    for seed in 0..40 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (bad, end) = (rng.usize(1..=3000), rng.choice(["\n", "\r\n", "\r"]).unwrap());
        let text: String =
            (1..=3000).map(|n| if n == bad { format!("x\x1b{end}") } else { format!("{n}{end}") }).collect();
        let codec = rng.choice([None, None, Some(Codec::Gzip), Some(Codec::Bzip2)]).unwrap();
        let name = format!("numbers{}", codec.map_or("", |codec| codec.extension()));
        let test = Test::new(strict)
            .input("1\n2\n")
            .named_input(
                &name,
                codec.map_or(text.clone().into_bytes(), |codec| crate::compress(codec, text.as_bytes())),
            )
            .set("howdah.threads", rng.usize(1..=5))
            .set("howdah.piece.size", 1 << rng.u32(..12))
            .set("mapreduce.input.fileinputformat.split.maxsize", rng.usize(300..20_000));
        assert_eq!(message(test), format!("/{name}, line {bad}: invalid digit found in string\n  line: x\\u{{1b}}"));
    }
}

#[test]
fn a_panic_fails_the_job_like_an_error() {
    let expected = "/input-1, line 2: the job's code panicked: no more\n  line: panic";
    assert_eq!(message(Test::new(strict).input("1\npanic\n")), expected);
    let expected = "the job's code panicked: attempt to divide by zero\n  key: -1";
    assert_eq!(message(Test::new(strict).input("1\n-1\n")), expected);
    assert!(message(Test::new(|_| panic!("unbuilt")).input("")).contains("unbuilt"));
}

#[test]
fn a_line_over_the_limit_is_refused() {
    let text = |len| format!("a\nb\n{}\r\nc\n", "x".repeat(len));
    let test = |len| Test::new(crate::word_count).input(text(len)).set("howdah.record.limit", "1k");
    assert_eq!(test(1024).run().unwrap().text().lines().count(), 4);
    for split_size in [700, 1 << 20] {
        let error = message(test(5000).set("mapreduce.input.fileinputformat.split.maxsize", split_size));
        assert!(error.starts_with("/input-1, line 3: the line is longer than the limit of 1024 bytes"), "{error}");
        assert!(error.contains("howdah.record.limit") && error.len() < 500);
    }
}

#[test]
fn a_damaged_file_is_named() {
    let packed = crate::compress(Codec::Gzip, "some words\n".repeat(100).as_bytes());
    let error = message(Test::new(crate::word_count).named_input("cut.gz", &packed[..packed.len() - 9]));
    assert!(error.starts_with("/cut.gz: "), "{error}");
}

#[test]
fn an_illegal_partition_is_an_error() {
    let job = |_: &JobConf| {
        Ok(Job::input(TextInputFormat).identity().partition_by(|_, parts| parts).sorted().output(TextOutputFormat))
    };
    assert!(message(Test::new(job).input("a\n").set("mapreduce.job.reduces", 2)).contains("Illegal partition 2"));
}

#[test]
fn a_bad_setting_refuses_the_job_and_is_named() {
    for (key, value) in [
        ("howdah.memory", "256"),
        ("howdah.memory", "lots"),
        ("howdah.threads", "-1"),
        ("howdah.executor", "fibers"),
        ("howdah.record.limit", "0"),
        ("mapreduce.job.reduces", "-1"),
        ("mapreduce.job.reduces", "2000000000"),
        ("mapreduce.job.outputformat.class", "com.example.Own"),
        ("mapreduce.output.basename", "../up"),
    ] {
        let error = Test::new(crate::word_count).input("a\n").set(key, value).run().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Refused, "{error}");
        assert!(error.to_string().contains(key), "{error}");
    }
}
