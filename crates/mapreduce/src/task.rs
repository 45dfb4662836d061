//! What a mapper or reducer can know about its task.

use std::sync::Arc;

use howdah_fs::Path;

use crate::counters::Tally;
use crate::execute::Runtime;
use crate::input::Split;
use crate::{JobConf, Result};

/// The running task: its job's configuration, its number, its input and its counters.
pub struct Task {
    runtime: Arc<Runtime>,
    number: u32,
    /// `None` in a reduce task.
    split: Option<Split>,
    tally: Tally,
}

impl Task {
    /// The job's configuration, which also finds its side files.
    pub fn conf(&self) -> &JobConf {
        &self.runtime.conf
    }

    /// The job's id, such as `job_local1804289383_0001`.
    pub fn job_id(&self) -> &str {
        &self.runtime.id
    }

    /// The number in the name of the task's part file. Map tasks are numbered from the largest split down.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// What a map task reads. `None` in a reduce task.
    pub fn split(&self) -> Option<&Split> {
        self.split.as_ref()
    }

    /// A folder whose files are published beside the part files if the job succeeds. Write them with
    /// [`Path::write`], or sync them, under names that no other task uses.
    pub fn output_folder(&self) -> &Path {
        &self.runtime.output
    }

    /// Adds to one of the job's own counters.
    pub fn count(&mut self, group: &str, name: &str, amount: i64) -> Result<()> {
        self.tally.add_own(group, name, amount)
    }

    /// An error if the job has failed or was interrupted. Code that waits or computes for long should ask now and then.
    pub fn check(&self) -> Result<()> {
        self.runtime.check()
    }

    /// One thread's task. It stands for each task that the thread works on in turn.
    pub(crate) fn new(runtime: &Arc<Runtime>) -> Self {
        Self { runtime: runtime.clone(), number: 0, split: None, tally: Tally::default() }
    }

    /// The same task, with no counts yet.
    pub(crate) fn fork(&self) -> Self {
        Self { number: self.number, split: self.split.clone(), ..Self::new(&self.runtime) }
    }

    pub(crate) fn become_map(&mut self, number: u32, split: &Split) {
        (self.number, self.split) = (number, Some(split.clone()));
    }

    pub(crate) fn become_reduce(&mut self, number: u32) {
        (self.number, self.split) = (number, None);
    }

    pub(crate) fn tally(&mut self) -> &mut Tally {
        &mut self.tally
    }

    /// Adds its counts to the job's.
    pub(crate) fn report(&mut self) {
        self.tally.drain_into(&mut self.runtime.counters.lock());
    }
}
