//! Seeded jobs that mix the options.
//!
//! A key's values may come in any order. So a job either adds them up, or has keys that determine their values; and
//! every comparator ends by comparing whole keys.

use super::{LIB, MAPRED, SUM, blocks, script, sorted_by};
use crate::check;
use crate::rig::Session;
use crate::rig::input::{CODECS, Dice, bzip2, compressed_with, gzip};

const WORDS: [&str; 9] = ["a", "ab", "abc", "B", "fig", "éclair", "海", "zz top", "x-1"];
const NUMBERS: [&str; 10] = ["0", "1", "2", "9", "10", "100", "-1", "-20", "1.5", "-0.25"];
const SEPARATORS: [&str; 5] = ["\t", "\t", ",", "|", "::"];

/// A job's command line, as it is put together.
struct Job {
    dice: Dice,
    generic: Vec<String>,
    options: Vec<String>,
    /// Between the fields of an input line. The second field is a number, and the others are words.
    separator: &'static str,
    key_fields: usize,
}

impl Job {
    fn new(seed: u64) -> Self {
        let mut dice = Dice(seed);
        let (separator, key_fields) = (dice.pick(&SEPARATORS), 1 + dice.below(3));
        Self { dice, generic: Vec::new(), options: Vec::new(), separator, key_fields }
    }

    fn set(&mut self, key: &str, value: impl ToString) {
        self.generic.push(format!("-D '{key}={}'", value.to_string()));
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.dice.below(chances) == 0
    }

    /// Writes up to three files. `value` makes a line's last field from its key.
    fn input(&mut self, s: &Session, folder: &str, value: impl Fn(&mut Dice, &str) -> String) {
        let (mut longest, dice) = (0, &mut self.dice);
        for number in 0..=dice.below(3) {
            let mut text = String::new();
            for _ in 0..dice.pick(&[0, 3, 40, 40, 400, 400]) {
                let fields = (0..self.key_fields).map(|place| dice.pick(if place == 1 { &NUMBERS } else { &WORDS }));
                let key = fields.collect::<Vec<_>>().join(self.separator);
                text += &[key.as_str(), self.separator, &value(dice, &key), dice.pick(&["\n", "\n", "\r\n"])].concat();
            }
            longest = longest.max(text.len());
            let (extension, bytes) = match dice.below(6) {
                0 => (".gz", gzip(text)),
                1 => (".bz2", bzip2(text)),
                _ => ("", text.into_bytes()),
            };
            s.file(&format!("{folder}/{number}{extension}"), bytes);
            self.options.push(format!("-input {folder}/{number}{extension}"));
        }
        if self.one_in(2) {
            self.generic.push(blocks(longest / (2 + self.dice.below(2)) + 50));
        }
    }

    /// Cuts the mapper's lines into keys and values, and perhaps partitions and sorts by the key's fields.
    fn keys(&mut self) {
        self.set("stream.map.output.field.separator", self.separator);
        self.set("stream.num.map.output.key.fields", self.key_fields);
        self.set("mapreduce.map.output.key.field.separator", self.separator);
        if self.one_in(2) {
            let options = self.dice.pick(&["-k1,1", "-k1,2", "-k2", "-k1.1,1.2 -k3,3", ""]);
            match options {
                "" => self.set("num.key.fields.for.partition", 1),
                _ => self.set("mapreduce.partition.keypartitioner.options", options),
            }
            self.options.push(format!("-partitioner {LIB}.KeyFieldBasedPartitioner"));
        }
        if self.one_in(2) {
            let choices = ["-r", "-k1,1r -k1", "-k1.1,1.1 -k1r", "-k2,2n -k1", "-k1,1 -k2,2nr -k1", "-n -k2,2 -k1r"];
            let choices = &choices[..if self.key_fields == 1 { 3 } else { 6 }];
            self.generic.push(sorted_by(self.dice.pick(choices)));
        }
    }

    /// Picks the output's form, runs the job and notes what it wrote.
    fn run(mut self, s: &mut Session, reducers: usize, output: &str) {
        self.options.push(format!("-numReduceTasks {reducers} -output {output}"));
        if self.one_in(3) {
            self.options.push("-lazyOutput".into());
        }
        if self.one_in(3) {
            self.generic.push(compressed_with(self.dice.pick(&CODECS)));
        }
        let is_sequence_file = self.one_in(5) && self.options.iter().any(|option| option.contains("-reducer"));
        if is_sequence_file {
            let layout = self.dice.pick(&["RECORD", "BLOCK"]);
            self.set("mapreduce.output.fileoutputformat.compress.type", layout);
            self.options.push(format!("-outputformat {MAPRED}.SequenceFileOutputFormat"));
        } else if self.one_in(4) {
            self.set("mapreduce.output.textoutputformat.separator", " = ");
        }
        s.stream(&[self.generic, self.options].concat().join(" "));
        if !is_sequence_file {
            return s.show_digests(output);
        }
        // A SequenceFile has a random marker, so its records are compared instead of its bytes.
        s.show_names(output);
        let read = format!(
            "-inputformat {MAPRED}.SequenceFileAsTextInputFormat -mapper cat -reducer \"sh -c 'LC_ALL=C sort'\""
        );
        s.stream(&format!("{read} -input {output} -output {output}-text"));
        s.show_digests(&format!("{output}-text"));
    }
}

fn of_key(_: &mut Dice, key: &str) -> String {
    "v".repeat(key.len() % 4)
}

fn each_seed(name: &str, seeds: std::ops::Range<u64>, case: impl Fn(&mut Session, Job, &str, &str)) {
    check(name, |s| {
        for seed in seeds.clone() {
            case(s, Job::new(seed), &format!("in{seed}"), &format!("out{seed}"));
        }
    });
}

#[test]
fn copies() {
    each_seed("streaming/random-copies", 100..130, |s, mut job, input, output| {
        job.input(s, input, of_key);
        job.keys();
        for (key, choices) in [
            ("stream.reduce.input.field.separator", &SEPARATORS[..]),
            ("stream.reduce.output.field.separator", &SEPARATORS),
            ("stream.num.reduce.output.key.fields", &["1", "2", "4"]),
        ] {
            if job.one_in(3) {
                let value = job.dice.pick(choices);
                job.set(key, value);
            }
        }
        if job.one_in(4) {
            job.options.push(format!("-inputformat {MAPRED}.KeyValueTextInputFormat"));
        }
        job.options.push(job.dice.pick(&["-mapper cat", "-mapper 'sed /^ab/d'", "-mapper 'sed p'"]).into());
        job.options.push(job.dice.pick(&["", "-reducer cat", "-reducer uniq", "-reducer 'sed s/a/A/'"]).into());
        let reducers = job.dice.below(6);
        job.run(s, reducers, output);
    });
}

#[test]
fn sums() {
    each_seed("streaming/random-sums", 200..220, |s, mut job, input, output| {
        script(s, "sum", SUM);
        job.input(s, input, |dice, _| dice.below(1000).to_string());
        job.keys();
        // A combiner's pipes have the reducer's settings.
        job.set("stream.reduce.input.field.separator", job.separator);
        job.set("stream.reduce.output.field.separator", job.separator);
        job.set("stream.num.reduce.output.key.fields", job.key_fields);
        job.generic.push("-files src/sum".into());
        let sum = format!("\"sum '{}'\"", job.separator);
        job.options.push(format!("-mapper cat -reducer {sum}"));
        if !job.one_in(4) {
            job.options.push(format!("-combiner {sum}"));
        }
        let reducers = 1 + job.dice.below(5);
        job.run(s, reducers, output);
    });
}

#[test]
fn binary() {
    each_seed("streaming/random-binary", 300..312, |s, mut job, input, output| {
        job.separator = "\t";
        job.key_fields = 1;
        job.input(s, input, of_key);
        let io = job.dice.pick(&["typedbytes", "rawbytes", "keyonlytext"]);
        job.options.push(format!("-inputformat {MAPRED}.KeyValueTextInputFormat -io {io} -mapper cat -reducer cat"));
        let reducers = job.dice.below(6);
        job.run(s, reducers, output);
    });
}
