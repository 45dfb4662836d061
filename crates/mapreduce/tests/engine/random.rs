//! Each kind of job, under random threads, memory, pieces, splits and reducers, against a plain computation.

use std::collections::BTreeMap;

use fastrand::Rng;
use howdah_mapreduce::Counter;
use howdah_mapreduce::fs::codec::Codec;
use howdah_mapreduce::prelude::*;
use howdah_mapreduce::testing::{Outcome, Test};

const SEEDS: u64 = 24;

/// Lines of `key<TAB>number`, in some files, and the settings to read them with.
struct Case {
    seed: u64,
    records: Vec<(String, i64)>,
    reducers: u32,
}

impl Case {
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let shared = "p".repeat(rng.choice([0, 0, 7, 14, 40, 600]).unwrap());
        let len = rng.choice([0, 3, 500, 5000, 20_000]).unwrap() / (1 + shared.len() / 100);
        let (distinct, giant_share) = (rng.choice([1, 20, 3000, u64::MAX]).unwrap(), rng.choice([0, 0, 90]).unwrap());
        let mut key = || match rng.u64(..distinct) {
            _ if rng.u8(..100) < giant_share => "giant".into(),
            n => format!("{shared}{}{n:x}", ["", "é", "\0", "\0\0"][n as usize % 4]),
        };
        let mut keys: Vec<String> = (0..len).map(|_| key()).collect();
        if seed % 5 == 1 {
            keys.sort();
        }
        let records = keys.into_iter().map(|key| (key, rng.i64(-1000..1000) << rng.u32(..30))).collect();
        Self { seed, records, reducers: rng.choice([1, 1, 2, 3, 7, 300]).unwrap() }
    }

    /// Runs the job. Each `variant` cuts the same records into other files, and uses other settings.
    fn run(&self, job: fn(&JobConf) -> Result<Job>, variant: u64) -> Outcome {
        let rng = &mut Rng::with_seed(self.seed << 8 | variant);
        let mut test = Test::new(job)
            .set("mapreduce.job.reduces", self.reducers)
            .set("howdah.threads", rng.usize(1..=6))
            .set("howdah.memory", rng.choice(["64k", "300k", "1m", "64m"]).unwrap())
            .set("howdah.piece.size", 1 << rng.u32(5..19))
            .set("mapreduce.input.fileinputformat.split.maxsize", 1000 << rng.u32(1..12));
        let per_file = self.records.len() / rng.usize(1..5) + 1;
        for (n, records) in self.records.chunks(per_file).enumerate() {
            let text: String = records.iter().map(|(key, n)| format!("{key}\t{n}\n")).collect();
            test = match rng.u8(..4) {
                0 => test.named_input(&format!("{n}.gz"), crate::compress(Codec::Gzip, text.as_bytes())),
                _ => test.named_input(&format!("{n}"), text),
            };
        }
        let outcome = test.input("").run().unwrap_or_else(|error| panic!("seed {}: {error}", self.seed));
        assert_eq!(outcome.counters.standard(Counter::MapInputRecords), self.records.len() as i64);
        outcome
    }

    /// Checks each part against what `reduce` makes of each key's values, given the part of each record.
    fn check(&self, outcome: &Outcome, part: impl Fn(&str, i64) -> u32, reduce: impl Fn(Vec<i64>) -> String) {
        let mut parts = vec![BTreeMap::<&str, Vec<i64>>::new(); self.reducers as usize];
        for (key, n) in &self.records {
            parts[(part(key, *n) % self.reducers) as usize].entry(key).or_default().push(*n);
        }
        assert_eq!(outcome.files.len(), parts.len());
        assert_eq!(
            outcome.counters.standard(Counter::ReduceInputGroups),
            parts.iter().map(|p| p.len() as i64).sum::<i64>()
        );
        for (n, groups) in parts.into_iter().enumerate() {
            let expected: String =
                groups.into_iter().map(|(key, values)| format!("{key}\t{}\n", reduce(values))).collect();
            assert!(outcome.files[&format!("part-r-{n:05}")] == expected.as_bytes(), "seed {}, part {n}", self.seed);
        }
    }
}

fn hadoop_hash(key: &str, _: i64) -> u32 {
    key.bytes().fold(1i32, |hash, byte| hash.wrapping_mul(31).wrapping_add((byte as i8).into())) as u32 & 0x7fff_ffff
}

fn sum(values: Vec<i64>) -> String {
    values.iter().sum::<i64>().to_string()
}

fn list(values: Vec<i64>) -> String {
    format!("{values:?}")
}

fn number(text: &[u8]) -> Result<i64> {
    integer(text).ok_or_else(|| Error::new("not a number"))
}

fn numbers() -> howdah_mapreduce::job::Mapped<Text, i64> {
    Job::input(KeyValueTextInputFormat).map(|key, text, out: &mut Context<Text, i64>| out.write(key, number(text)?))
}

fn write_list(key: &[u8], values: Values<Text, i64>, out: &mut Context<Text, Text>) -> Result<()> {
    out.write(key, list(values.collect()).as_bytes())
}

#[test]
fn a_fold_equals_a_naive_one() {
    let mut spilled = 0;
    for case in (0..2 * SEEDS).map(Case::new) {
        let outcome = case.run(|_| Ok(numbers().fold(|total, n| *total += n).output(TextOutputFormat)), 0);
        case.check(&outcome, hadoop_hash, sum);
        spilled += outcome.counters.standard(Counter::SpilledRecords);
    }
    assert!(spilled > 0);
}

#[test]
fn a_fold_may_grow_its_value() {
    let longest = |_: &JobConf| {
        let longer = |longest: &mut Text, text: &[u8]| {
            if (text.len(), text) > (longest.0.len(), &longest.0[..]) {
                text.clone_into(&mut longest.0);
            }
        };
        Ok(Job::input(KeyValueTextInputFormat).identity().fold(longer).output(TextOutputFormat))
    };
    for case in (0..SEEDS).map(Case::new) {
        let expected =
            |values: Vec<i64>| values.iter().map(i64::to_string).max_by_key(|text| (text.len(), text.clone())).unwrap();
        case.check(&case.run(longest, 1), hadoop_hash, expected);
    }
}

#[test]
fn values_come_in_input_order() {
    for case in (0..2 * SEEDS).map(Case::new) {
        let outcome = case.run(|_| Ok(numbers().reduce(write_list).output(TextOutputFormat)), 2);
        case.check(&outcome, hadoop_hash, list);
        assert_eq!(outcome.counters.standard(Counter::ReduceInputRecords), case.records.len() as i64);
    }
}

#[test]
fn a_reducer_may_leave_values_unread() {
    let first = |_: &JobConf| {
        let first = |key: &[u8], mut values: Values<Text, i64>, out: &mut Context<Text, i64>| {
            out.write(key, values.next().unwrap())
        };
        Ok(numbers().reduce(first).output(TextOutputFormat))
    };
    for case in (0..SEEDS).map(Case::new) {
        case.check(&case.run(first, 3), hadoop_hash, |values| values[0].to_string());
    }
}

/// Holds all records back until its clean-up, and checks that it is set up once.
#[derive(Default)]
struct Delay(Option<Vec<(Vec<u8>, i64)>>);

impl Mapper for Delay {
    type KeyIn = Text;
    type ValueIn = Text;
    type KeyOut = Text;
    type ValueOut = i64;

    fn setup(&mut self, out: &mut Context<Text, i64>) -> Result<()> {
        assert!(self.0.replace(Vec::new()).is_none());
        out.count("test", "mappers", 1)
    }

    fn map(&mut self, key: &[u8], text: &[u8], _: &mut Context<Text, i64>) -> Result<()> {
        self.0.as_mut().unwrap().push((key.into(), number(text)?));
        Ok(())
    }

    fn cleanup(&mut self, out: &mut Context<Text, i64>) -> Result<()> {
        self.0.take().unwrap().iter().try_for_each(|(key, n)| out.write(key, *n))
    }
}

/// Sums, and checks that its keys come in order.
#[derive(Default)]
struct Sum(Option<Vec<u8>>);

impl Reducer for Sum {
    type KeyIn = Text;
    type ValueIn = i64;
    type KeyOut = Text;
    type ValueOut = i64;

    fn reduce(&mut self, key: &[u8], values: Values<Text, i64>, out: &mut Context<Text, i64>) -> Result<()> {
        assert!(self.0.replace(key.into()).is_none_or(|last| *last < *key));
        out.write(key, values.sum())
    }
}

#[test]
fn a_mapper_with_state_sees_one_whole_split() {
    let job = |_: &JobConf| {
        Ok(Job::input(KeyValueTextInputFormat).mapper(Delay::default).reduce(write_list).output(TextOutputFormat))
    };
    for case in (0..SEEDS).map(Case::new) {
        let outcome = case.run(job, 4);
        case.check(&outcome, hadoop_hash, list);
        assert_eq!(outcome.counters.get("test", "mappers"), outcome.counters.standard(Counter::LaunchedMaps));
    }
}

#[test]
fn a_combiner_changes_nothing() {
    for case in (0..SEEDS).map(Case::new) {
        let outcome =
            case.run(|_| Ok(numbers().combiner(Sum::default).reducer(Sum::default).output(TextOutputFormat)), 5);
        case.check(&outcome, hadoop_hash, sum);
        let count = |counter| outcome.counters.standard(counter);
        assert_eq!(count(Counter::CombineInputRecords), count(Counter::MapOutputRecords));
        assert_eq!(count(Counter::CombineOutputRecords), count(Counter::ReduceInputRecords));
    }
}

struct ByValue;

impl Partitioner<Text, i64> for ByValue {
    fn partition(&self, _: &[u8], value: i64, parts: u32) -> u32 {
        value.unsigned_abs() as u32 % parts
    }
}

#[test]
fn a_record_stays_in_the_partition_that_its_value_chose() {
    let jobs: [fn(&JobConf) -> Result<Job>; 2] = [
        |_| Ok(numbers().partitioner(ByValue).fold(|total, n| *total += n).output(TextOutputFormat)),
        |_| Ok(numbers().partitioner(ByValue).combiner(Sum::default).reducer(Sum::default).output(TextOutputFormat)),
    ];
    for case in (0..SEEDS).map(Case::new) {
        case.check(&case.run(jobs[case.seed as usize % 2], 6), |_, value| value.unsigned_abs() as u32, sum);
    }
}

#[test]
fn a_secondary_sort_orders_each_group() {
    let job = |_: &JobConf| {
        Ok(Job::input(KeyValueTextInputFormat)
            .map(|key, text, out: &mut Context<(Text, Descending<i64>), ()>| out.write((key, number(text)?), ()))
            .group_by_first()
            .reduce(|(key, _), mut values, out: &mut Context<Text, Text>| {
                let numbers = std::iter::from_fn(|| values.next_with_key().map(|((_, n), ())| n));
                out.write(key, list(numbers.collect()).as_bytes())
            })
            .output(TextOutputFormat))
    };
    for case in (0..SEEDS).map(Case::new) {
        case.check(&case.run(job, 7), hadoop_hash, |mut values| {
            values.sort_by(|a, b| b.cmp(a));
            list(values)
        });
    }
}

#[test]
fn the_parts_of_a_total_order_are_in_order() {
    for case in (0..SEEDS).map(Case::new) {
        let mut lines: Vec<_> = case.records.iter().map(|(key, n)| format!("{key}\t{n}")).collect();
        lines.sort();
        assert!(case.run(crate::sort, 8).text().split_terminator('\n').eq(lines), "seed {}", case.seed);
    }
}

#[test]
fn a_total_order_is_balanced_and_repeats_whatever_the_threads_and_memory() {
    let sorted: String = (0..60_000).map(|n| format!("{n:06}\n")).collect();
    let test = || Test::new(crate::sort).input(&sorted).set("mapreduce.job.reduces", 4);
    let (one, other) =
        (test().run().unwrap(), test().set("howdah.threads", 5).set("howdah.memory", "400k").run().unwrap());
    assert!(one.files == other.files);
    assert!(one.files.values().all(|part| part.len().abs_diff(sorted.len() / 4) < sorted.len() / 50));
}

#[test]
fn with_no_reducers_each_split_keeps_its_order() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let text: String = (0..rng.usize(..20_000)).map(|n| format!("k{n}\t{}\n", n * 7)).collect();
        let outcome = Test::new(|_| Ok(numbers().reduce(write_list).output(TextOutputFormat)))
            .input(&text)
            .set("mapreduce.job.reduces", 0)
            .set("howdah.threads", rng.usize(1..=6))
            .set("howdah.piece.size", 1 << rng.u32(3..12))
            .run()
            .unwrap();
        assert!(outcome.files == BTreeMap::from([("part-m-00000".into(), text.into_bytes())]), "seed {seed}");
    }
}

#[test]
fn many_distinct_keys_and_then_repeats() {
    // Enough keys for the shuffle to give up hashing, and then enough repeats for it to start again.
    let keys = (0..60_000).chain((0..150_000).map(|n| n % 50)).chain(60_000..70_000);
    let case = Case { seed: 0, records: keys.zip(0..).map(|(key, n)| (key.to_string(), n)).collect(), reducers: 2 };
    let text: String = case.records.iter().map(|(key, n)| format!("{key}\t{n}\n")).collect();
    let test = Test::new(|_| Ok(numbers().reduce(write_list).output(TextOutputFormat))).input(text);
    let outcome =
        test.set("mapreduce.job.reduces", 2).set("howdah.threads", 1).set("howdah.memory", "16m").run().unwrap();
    case.check(&outcome, hadoop_hash, list);
}

#[test]
fn one_key_may_have_more_values_than_memory_holds() {
    let job = |_: &JobConf| {
        Ok(Job::input(TextInputFormat)
            .map(|_, line, out: &mut Context<(), Text>| out.write((), line))
            .sorted()
            .output(TextOutputFormat))
    };
    let text: String =
        (0..3000).map(|n| format!("{n}{}\n", "v".repeat(if n % 500 == 0 { 100_000 } else { n }))).collect();
    let outcome = Test::new(job).input(&text).set("howdah.memory", "256k").run().unwrap();
    assert!(outcome.text() == text);
    assert_eq!(outcome.counters.standard(Counter::ReduceInputGroups), 1);
}
