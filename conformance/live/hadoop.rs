//! Real Hadoop, as `conformance/hadoop/` installs it, on local files with the local runner.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::rig::{Counters, System};

/// Every run is short, so the JVM is set to start quickly.
const JVM_OPTIONS: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

pub struct Hadoop;

impl Hadoop {
    /// The `hadoop` command, keeping its own files under `state`.
    pub fn command(state: &Path) -> Command {
        let mut command = Command::new(installed("HADOOP_HOME").join("bin/hadoop"));
        command.env("HADOOP_CONF_DIR", beside("conf"));
        command.env("HADOOP_OPTS", format!("{JVM_OPTIONS} -Djava.io.tmpdir={}", state.display()));
        command
    }

    /// Runs the Java source file `name` of this folder, with Hadoop's classes.
    pub fn java(name: &str) -> Command {
        let mut command = Command::new("java");
        command.args(JVM_OPTIONS.split(' ')).arg("-cp").arg(installed("HADOOP_HOME").join("lib/*")).arg(beside(name));
        command
    }
}

impl System for Hadoop {
    fn example(&self, state: &Path) -> Command {
        let mut command = Self::command(state);
        command.arg("jar").arg(installed("EXAMPLES_JAR"));
        command
    }

    fn streaming(&self, state: &Path) -> Command {
        let mut command = Self::command(state);
        command.arg("jar").arg(installed("STREAMING_JAR"));
        command
    }

    fn run_job(&self, command: Command) -> Output {
        crate::resident::run(&command)
    }

    /// The log has a block of indented lines for each job. Those for single tasks have another heading.
    fn counters(&self, output: &Output) -> Vec<Counters> {
        let of_job = |block: &str| {
            let lines = block.lines().skip(1).take_while(|line| line.starts_with('\t'));
            let pairs = lines.filter_map(|line| line.trim().rsplit_once('='));
            pairs.map(|(name, value)| (name.to_owned(), value.parse().expect("a count"))).collect()
        };
        String::from_utf8_lossy(&output.stderr).split("mapreduce.Job: Counters: ").skip(1).map(of_job).collect()
    }
}

pub fn installed(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set; use conformance/run")).into()
}

pub fn beside(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/live").join(name)
}
