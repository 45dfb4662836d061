//! The seam between a case and what it runs on.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};

/// One job's counters, by display name.
pub type Counters = BTreeMap<String, i64>;

/// Howdah or a real system. There is one method for each family of commands, which gives that system's spelling of it.
pub trait System {
    /// The command for a job of the examples jar, before the job's name. It keeps its own files under `state`.
    fn example(&self, state: &Path) -> Command;

    /// The command for Hadoop Streaming, before its options.
    fn streaming(&self, state: &Path) -> Command;

    /// Runs a command from `example` or `streaming` to its end.
    fn run_job(&self, mut command: Command) -> Output {
        command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"))
    }

    /// The counters of each job that a command ran, in order.
    fn counters(&self, output: &Output) -> Vec<Counters>;
}
