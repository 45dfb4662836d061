//! The runner and the shuffle for Java jobs. The cases are the Java classes in `java_runner/`, run by `Case`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::compare;
use crate::hadoop::{beside, installed};
use crate::java::place::{JVM_OPTIONS, isolate};
use crate::rig::Transcript;

static JAR: LazyLock<PathBuf> = LazyLock::new(|| {
    let (classes, jar) = (TempDir::new().unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("java_runner.jar"));
    let sources = fs::read_dir(beside("java_runner")).unwrap().map(|entry| entry.unwrap().path());
    let mut javac = Command::new("javac");
    javac.arg(format!("-J{JVM_OPTIONS}")).args(["-proc:none", "-cp"]).arg(installed("HADOOP_HOME").join("lib/*"));
    succeed(javac.arg("-d").arg(classes.path()).args(sources));
    succeed(Command::new("jar").arg("-cf").arg(&jar).arg("-C").arg(classes.path()).arg("."));
    jar
});

fn succeed(command: &mut Command) -> Transcript {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let log = String::from_utf8_lossy(&stderr).into_owned();
    assert!(status.success(), "{command:?}: {status}\n{log}");
    Transcript { text: String::from_utf8(stdout).unwrap(), log }
}

/// A home, and beside it a working folder.
struct Run(TempDir);

impl Run {
    fn new() -> Self {
        let run = Self(TempDir::new().unwrap());
        fs::create_dir(run.work()).unwrap();
        run
    }

    fn work(&self) -> PathBuf {
        self.0.path().join("work")
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        isolate(command.current_dir(self.work()).env("HADOOP_OPTS", JVM_OPTIONS), self.0.path());
        command
    }

    fn howdah(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_howdah"))
    }

    fn howdah_jar(&self, family: &str) -> Command {
        let mut command = self.howdah();
        command.arg("jar").arg(&*JAR).args(["Case", family]);
        command
    }

    /// A JVM that no Howdah has started.
    fn java(&self, classpath: &str, family: &str) -> Command {
        let mut command = self.command("java");
        // Hadoop starts a `chmod` for each file, and this is the quickest way to.
        command.args([JVM_OPTIONS, "-XX:+UseSerialGC", "-Djdk.lang.Process.launchMechanism=vfork"]);
        command.arg(format!("-Dhadoop.tmp.dir={}", self.0.path().display()));
        command.args(["-cp", &format!("{}:{}", classpath.trim(), JAR.display()), "Case", family]);
        command
    }

    fn plain_java(&self, family: &str) -> Command {
        self.java(&succeed(self.howdah().arg("classpath")).text, family)
    }

    fn recorded(&self, name: &str) -> Value {
        let jobs = succeed(self.howdah().args(["status", "--json"])).text;
        let mut jobs = jobs.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        jobs.find(|job| job["name"] == name).unwrap_or_else(|| panic!("{name} is not recorded"))
    }
}

/// Returns Howdah's run.
fn check(name: &str, family: &str) -> Run {
    let (real, own) = (Run::new(), Run::new());
    let hadoop = format!("{}:{}", beside("conf").display(), installed("HADOOP_HOME").join("lib/*").display());
    compare(name, succeed(&mut real.java(&hadoop, family)), || succeed(&mut own.howdah_jar(family)));
    own
}

#[test]
fn keys_comparators_and_partitioners() {
    let run = check("java-runner/orders", "Orders");
    // Hadoop's shuffle writes every record to disk, and Howdah's has no need to here.
    let is_howdahs = |job: &str| run.recorded(job)["counters"]["Map-Reduce Framework"]["Spilled Records"] == 0;
    for job in ["Text", "DoubleWritable", "VIntWritable", "NullWritable", "decreasing", "grouping", "large-values"] {
        assert!(is_howdahs(job), "{job}");
    }
    for job in ["MD5Hash", "Pair", "own-comparator"] {
        assert!(!is_howdahs(job), "{job}");
    }
}

#[test]
fn combiners_and_reducers() {
    let job = check("java-runner/reducers", "Reducers").recorded("combiner");
    assert_eq!(job["state"], "succeeded");
    assert_eq!(job["counters"]["Map-Reduce Framework"]["Map input records"], 1197);
    assert_eq!(job["counters"]["Reducers$Calls"]["SETUP"], 9);
    assert_eq!(job["tasks"].as_array().unwrap().len(), 6);
}

#[test]
fn the_mapred_api() {
    check("java-runner/mapred", "OldApi");
}

#[test]
fn statics_spills_and_failures() {
    for start in [Run::howdah_jar, Run::plain_java] {
        let run = Run::new();
        let log = succeed(&mut start(&run, "Promises")).log;
        for phrase in ["/words/file1:0+", "with 2 of its records read", "at Promises$BadMapper.map(", "in partition 0"]
        {
            assert!(log.contains(phrase), "{phrase}: {log}");
        }
        assert!(run.recorded("fails-in-map")["error"].as_str().unwrap().contains("on purpose"));
        assert_eq!(run.recorded("fails-in-reduce")["state"], "failed");
        assert_eq!(run.recorded("killed")["state"], "killed");
    }
}

#[test]
fn a_jvm_that_dies_leaves_no_output() {
    for start in [Run::howdah_jar, Run::plain_java] {
        let run = Run::new();
        // This returns once Howdah's process has ended too, since that shares the JVM's standard error.
        assert_eq!(start(&run, "Promises$Death").output().unwrap().status.code(), Some(9));
        let left: Vec<_> = fs::read_dir(run.work()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        assert!(!left.iter().any(|name| name.to_string_lossy().contains("dies")), "{left:?}");
        assert_eq!(run.recorded("dies")["state"], "killed");
    }
}
