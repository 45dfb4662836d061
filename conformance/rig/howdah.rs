//! The binary under test.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};

use super::{Counters, System};

/// The `howdah` that Cargo built for this test.
pub struct Howdah;

impl Howdah {
    /// Runs `program` with a new home, out of reach of the user's Hadoop configuration.
    pub fn isolated(program: &Path, state: &Path) -> Command {
        let mut command = Command::new(program);
        command.env("HOWDAH_HOME", state.join("home")).env_remove("HADOOP_CONF_DIR").env_remove("HADOOP_HOME");
        command
    }
}

impl System for Howdah {
    fn example(&self, state: &Path) -> Command {
        let mut command = Self::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), state);
        command.args(["run", "--json"]);
        command
    }

    fn streaming(&self, state: &Path) -> Command {
        let mut command = Self::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), state);
        command.args(["streaming", "--json"]);
        command
    }

    fn counters(&self, output: &Output) -> Vec<Counters> {
        let of_job = |line| {
            let mut job: serde_json::Value = serde_json::from_str(line).expect("a JSON object on each line");
            let groups: BTreeMap<String, Counters> =
                serde_json::from_value(job["counters"].take()).expect("counters by group");
            groups.into_values().flatten().collect()
        };
        String::from_utf8_lossy(&output.stdout).lines().map(of_job).collect()
    }
}
