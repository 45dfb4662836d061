//! What a mapper or reducer can know about its task.

use std::sync::Arc;

use howdah_fs::{Path, Writer};

use crate::counters::Tally;
use crate::execute::Runtime;
use crate::input::Split;
use crate::output::cannot_write;
use crate::{Counter, JobConf, Result};

/// The running task: its job's configuration, its number, its input and its counters.
pub struct Task {
    runtime: Arc<Runtime>,
    number: u32,
    attempt: u32,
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

    /// How many attempts at this task have failed. See [`Job::isolate_tasks`](crate::Job::isolate_tasks).
    pub fn attempt(&self) -> u32 {
        self.attempt
    }

    /// What a map task reads. `None` in a reduce task.
    pub fn split(&self) -> Option<&Split> {
        self.split.as_ref()
    }

    /// A new folder on the output's file system, which is gone when the job is. No other task may use this name.
    pub fn new_work_folder(&self, name: &str) -> Result<Path> {
        self.runtime.new_work_folder(name)
    }

    /// A folder whose files are published beside the part files if the job succeeds. Write them with
    /// [`Path::write`], or sync them, under names that no other task uses.
    pub fn output_folder(&self) -> &Path {
        &self.runtime.output
    }

    /// Takes a finished file of the [output folder](Self::output_folder), to count its bytes and to sync it later with
    /// the others.
    pub fn add_output_file(&mut self, file: Box<dyn Writer>, len: u64) -> Result<()> {
        self.tally.add(Counter::BytesWritten, len);
        self.runtime.sync_soon(file).map_err(cannot_write)
    }

    /// Adds to one of the job's own counters.
    pub fn count(&mut self, group: &str, name: &str, amount: i64) -> Result<()> {
        self.tally.add_own(group, name, amount)
    }

    /// Writes whole lines to the job's log, which is standard error.
    pub fn log(&self, lines: &[u8]) {
        self.runtime.log(lines);
    }

    /// Says what the task is doing, beside the progress bar.
    pub fn set_status(&self, status: &str) {
        self.runtime.progress.set_status(status);
    }

    /// An error if the job has failed or was interrupted. Code that waits or computes for long should ask now and then.
    pub fn check(&self) -> Result<()> {
        self.runtime.check()
    }

    /// One thread's task. It stands for each task that the thread works on in turn.
    pub(crate) fn new(runtime: &Arc<Runtime>) -> Self {
        Self { runtime: runtime.clone(), number: 0, attempt: 0, split: None, tally: Tally::default() }
    }

    pub(crate) fn with_attempt(self, attempt: u32) -> Self {
        Self { attempt, ..self }
    }

    /// The same task, with no counts yet.
    pub(crate) fn fork(&self) -> Self {
        Self { number: self.number, attempt: self.attempt, split: self.split.clone(), ..Self::new(&self.runtime) }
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
