//! Partitioning, sorting, grouping, combining and aggregating.

use super::{LIB, SUM, script, sorted_by};
use crate::check;

const TWO_FIELDS: &str = "-D stream.num.map.output.key.fields=2";

/// Keys go to parts by the hash of their signed bytes. Every reducer writes a part, unless `-lazyOutput` is given.
#[test]
fn partitions() {
    check("streaming/partitions", |s| {
        let keys =
            ["a", "b", "c", "hello", "banana", "é", "東京", "", "a rather long key that overflows thirty-two bits"];
        s.file("in", keys.map(|key| format!("{key}\tv\n")).concat());
        s.stream_and_show("-D mapred.reduce.tasks=3 -input in -output out -mapper cat -reducer cat");
        s.file("two", "a\nb\n");
        s.stream_and_show("-input two -output eager -mapper cat -reducer cat -numReduceTasks 5");
        s.stream_and_show("-input two -output lazy -mapper cat -reducer cat -numReduceTasks 5 -lazyOutput");
    });
}

/// A key's lines come together, even where sorting whole lines would part them.
#[test]
fn grouping() {
    check("streaming/grouping", |s| {
        script(s, "sum", SUM);
        s.file("in/1", "k\t3\nk\x01\t9\nj\nk\t1\nk 2\t8\n");
        s.file("in/2", "k\t2\nk\nj\t5\n");
        s.stream_and_show("-files src/sum -input in -output out -mapper cat -reducer sum");
    });
}

/// Without `-partitioner` its options do nothing.
#[test]
fn secondary_sort() {
    check("streaming/secondary-sort", |s| {
        s.file("in", "ida\t2\tb\nida\t1\ta\nomar\t3\tz\nida\t3\tc\nomar\t1\tx\nbanana\t1\tq\nomar\t2\ty\n");
        let job = "-input in -mapper cat -reducer cat -numReduceTasks 2";
        let first = format!("{TWO_FIELDS} -D mapreduce.partition.keypartitioner.options=-k1,1");
        let by_fields = format!("-partitioner {LIB}.KeyFieldBasedPartitioner");
        s.stream_and_show(&format!("{first} {job} {by_fields} -output together"));
        s.stream_and_show(&format!("{first} {job} -output scattered"));
        s.stream_and_show(&format!("{TWO_FIELDS} -D num.key.fields.for.partition=1 {job} {by_fields} -output old"));
    });
}

/// Its numbers have no exponent or plus sign.
#[test]
fn comparator() {
    check("streaming/comparator", |s| {
        s.file("in", "b\t10\na\t9\na\t-2.5\nb\t2e3\na\t100\nb\t+7\na\t0.5\nb\t03\n");
        for (number, options) in (1..).zip(["-k1,1 -k2,2nr", "-k2,2n", "-k1,1r -k2"]) {
            let order = sorted_by(options);
            s.stream_and_show(&format!("{TWO_FIELDS} {order} -input in -output out{number} -mapper cat -reducer cat"));
        }
        s.file("numbers", "5\n40\n-3\n300\n");
        s.stream_and_show(&format!("{} -input numbers -output falling -mapper cat", sorted_by("-nr")));
    });
}

/// They are still separate groups, each with its own key. Their order is unspecified.
#[test]
fn keys_that_the_comparator_finds_equal() {
    check("streaming/equal-keys", |s| {
        s.file("in", "ida\t7\nomar\t7\nzoe\t3\n");
        let order = sorted_by("-k2,2n");
        s.stream_and_show(&format!("{TWO_FIELDS} {order} -input in -output out -mapper cat -reducer sort"));
    });
}

/// Differs on purpose: Hadoop ignores `-rn`, and sorts as text from the lowest.
#[test]
fn ignored_comparator_option() {
    check("streaming/ignored-comparator-option", |s| {
        s.file("in", "5\n40\n300\n");
        s.stream_and_show(&format!("{} -input in -output out -mapper cat -reducer cat", sorted_by("-rn")));
    });
}

/// A combiner runs even in a small job, on sorted map output, and not in a map-only job.
#[test]
fn combiner() {
    check("streaming/combiner", |s| {
        script(s, "sum", SUM);
        s.file("in", "tea\t1\njam\t2\ntea\t3\nbun\t4\njam\t5\ntea\t6\n");
        s.stream_and_show("-files src/sum -input in -output out -mapper cat -combiner sum -reducer cat");
        s.counters(&["Combine input records", "Combine output records", "Reduce input records"]);
        s.stream_and_show("-files src/sum -input in -output maps -mapper cat -combiner sum -numReduceTasks 0");
    });
}

#[test]
fn aggregate() {
    check("streaming/aggregate", |s| {
        let rows = [
            ("LongValueSum:sum", "4 -9"),
            ("LongValueMax:max", "7 12"),
            ("LongValueMin:min", "7 12"),
            ("DoubleValueSum:big", "9999999.5 0.5"),
            ("DoubleValueSum:small", "0.0001"),
            ("StringValueMax:last", "pear fig"),
            ("StringValueMin:first", "pear fig"),
            ("UniqValueCount:kinds", "w x y x z"),
            ("ValueHistogram:spread", "u v u"),
        ];
        let lines =
            rows.iter().flat_map(|(key, values)| values.split(' ').map(move |value| format!("{key}\t{value}\n")));
        let lines: String = lines.collect();
        s.file("in/1", &lines);
        s.file("in/2", &lines);
        s.stream_and_show("-input in/1 -output out -mapper cat -reducer aggregate");
        s.stream_and_show(
            "-D aggregate.max.num.unique.values=2 -input in -output limited \
             -mapper cat -reducer aggregate -numReduceTasks 2",
        );
        s.file("bad", "LongValueSum:sum\t1.5\n");
        s.stream("-input bad -output failed -mapper cat -reducer aggregate");
    });
}

/// With no `-mapper`, or the identity class, the key is the byte offset. With no `-reducer` records are still sorted.
#[test]
fn identity() {
    check("streaming/identity", |s| {
        s.file("in", "zinc\niron\tFe\ntin\n");
        s.stream_and_show("-input in -output sorted -mapper cat");
        s.stream_and_show("-input in -output bare");
        s.stream_and_show("-input in -output piped -reducer cat -numReduceTasks 2");
        s.stream_and_show(&format!("-input in -output maps -mapper {LIB}.IdentityMapper -numReduceTasks 0"));
        s.stream_and_show(&format!("-input in -output reduces -mapper cat -reducer {LIB}.IdentityReducer"));
    });
}
