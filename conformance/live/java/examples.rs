//! The jobs of Hadoop's own examples jar, run as Java, and streaming jobs that name Java classes.

use std::path::Path;
use std::process::{Command, Output};

use super::place::{JVM_OPTIONS, isolate};
use crate::hadoop::{Hadoop, installed};
use crate::rig::input::prose;
use crate::rig::{Counters, Session, System};

const TEXT: &str = "org.apache.hadoop.io.Text";
const FORMATS: &str = "-inFormat org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat \
                       -outFormat org.apache.hadoop.mapreduce.lib.output.TextOutputFormat";

struct OnJava;

fn howdah(state: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_howdah"));
    isolate(command.env("HADOOP_OPTS", JVM_OPTIONS), state);
    command
}

impl System for OnJava {
    fn example(&self, state: &Path) -> Command {
        let mut command = howdah(state);
        command.arg("jar").arg(installed("EXAMPLES_JAR"));
        command
    }

    fn streaming(&self, state: &Path) -> Command {
        let mut command = howdah(state);
        command.arg("streaming");
        command
    }

    fn counters(&self, output: &Output) -> Vec<Counters> {
        Hadoop.counters(output)
    }
}

fn check(name: &str, case: impl Fn(&mut Session)) {
    crate::compare(&format!("java/{name}"), Session::run(&Hadoop, &case), || Session::run(&OnJava, &case));
}

#[test]
fn jobs_on_words() {
    check("words", |s| {
        s.file("in/a", prose(1, 300));
        s.file("in/b", prose(2, 200));
        s.example("wordcount -D mapreduce.job.reduces=2 in counts");
        s.show("counts");
        s.example("grep in matches 'a[a-z]'");
        s.show_arranged("matches", |lines| lines.sort());
        s.example("aggregatewordcount in aggregated 1 textinputformat");
        s.show("aggregated");
        s.example("wordmean in mean");
        s.show("mean");
    });
}

#[test]
fn jobs_on_keys() {
    check("keys", |s| {
        s.file("unsorted", "pear\t3\napple\t1\nfig\t2\n\u{e9}clair\t5\nZebra\t4\n");
        s.example(&format!("sort -r 2 {FORMATS} -outKey {TEXT} -outValue {TEXT} unsorted sorted"));
        s.show("sorted");
        s.file("pairs", "3 9\n-1 4\n3 -2\n10 0\n-1 -7\n3 5\n");
        s.example("secondarysort pairs grouped");
        s.show("grouped");
        s.file("left", "a\t1\nb\t2\nd\t4\n");
        s.file("right", "b\tx\nc\ty\nd\tz\n");
        s.example(&format!("join -r 1 {FORMATS} -outKey {TEXT} -joinOp outer left right joined"));
        s.show("joined");
    });
}

#[test]
fn terasort() {
    check("terasort", |s| {
        s.example("teragen 2000 rows");
        s.example("terasort -D mapreduce.job.reduces=3 rows sorted");
        s.show("sorted");
    });
}

#[test]
fn pi() {
    let estimate = |system: &dyn System| {
        let session = Session::new(system);
        let output = String::from_utf8(session.run_example(system, "pi 3 500").stdout).unwrap();
        assert_eq!(session.visible(""), [""; 0]);
        output.lines().find(|line| line.starts_with("Estimated value of Pi")).unwrap().to_owned()
    };
    assert_eq!(estimate(&OnJava), estimate(&Hadoop));
}

#[test]
fn streaming_with_java_classes() {
    check("streaming", |s| {
        s.file("in", "to be or\nnot to be\n");
        s.stream(
            "-input in -output out -mapper org.apache.hadoop.mapred.lib.RegexMapper -reducer cat \
             -jobconf 'mapreduce.mapper.regex=[a-z]+' -jobconf mapreduce.map.output.value.class=org.apache.hadoop.io.LongWritable",
        );
        s.show("out");
        s.file("pages.xml", "<all><p>one\ntwo</p> <p>three</p></all>");
        s.stream("-input pages.xml -output pages -inputreader 'StreamXmlRecordReader,begin=<p>,end=</p>' -mapper cat");
        s.show("pages");
    });
}
