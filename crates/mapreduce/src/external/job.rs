//! A job's record and budget.

use std::sync::Arc;

use howdah_conf::Configuration;
use howdah_fs::{Path, Resolver};

use super::{KeyOrder, Shuffle};
use crate::execute::{Resources, Runtime, TaskTimer};
use crate::program::history::Recorder;
use crate::program::{Observer, Report};
use crate::shuffle::Pool;
use crate::{Counters, Error, JobConf, Result, TaskKind};

/// What the process that runs the tasks says of a job.
pub struct Description {
    /// Such as `job_local1804289383_0001`.
    pub id: String,
    /// Its name, for people.
    pub name: String,
    /// Its input paths, for people.
    pub inputs: Vec<String>,
    /// Where its result goes.
    pub output: String,
    /// Whether each map task has a [shuffle of its own](ExternalJob::task_shuffle).
    pub combines: bool,
}

/// A running job. If it is dropped instead of [ended](Self::end), it is recorded as killed.
pub struct ExternalJob {
    report: Report,
    recorder: Recorder,
    runtime: Arc<Runtime>,
    /// What each task's own shuffle may use.
    task_resources: Resources,
    /// Each map task has buffers of its own, and touching new memory costs more than its sorting does.
    pool: Pool,
    has_ended: bool,
}

/// A task whose time is being taken.
pub struct RunningTask(TaskTimer);

impl ExternalJob {
    /// Records the job as running. It spills into `scratch`, unless `conf` names other folders.
    pub fn begin(job: Description, conf: Configuration, scratch: &Path) -> Result<Self> {
        let mut conf = JobConf::new(&job.name, Resolver::new(&conf)?, conf);
        for input in job.inputs {
            conf.add_input(input);
        }
        let mut resources = Resources::of(&conf)?;
        let (threads, memory) = (resources.threads, resources.memory);
        let output = howdah_conf::redact_url(&job.output);
        let report = Report { id: job.id, name: job.name, output, threads, memory, ..Report::new(&conf) };

        let pool = Pool::keeping(memory as usize / 5);
        resources.memory = (memory - memory / 5) >> u8::from(job.combines);
        let mut task_resources = resources;
        (task_resources.threads, task_resources.memory) = (1, resources.memory / threads as u64);
        let runtime = new_runtime(&report.id, conf, scratch.clone(), resources);

        let mut recorder = Recorder::default();
        recorder.started(&report);
        Ok(Self { report, recorder, runtime, task_resources, pool, has_ended: false })
    }

    /// How many tasks should run at once.
    pub fn threads(&self) -> usize {
        self.runtime.threads
    }

    /// The shuffle between the job's maps and reduces.
    pub fn shuffle(&self, order: KeyOrder, partitions: u32) -> Shuffle {
        Shuffle::new(self.runtime.clone(), order, partitions, self.pool.clone())
    }

    /// Makes shuffles that each group one map task's records for its combiner.
    pub fn task_shuffle(&self, order: KeyOrder, partitions: u32) -> impl Fn() -> Shuffle + Send + Sync + use<> {
        let (job, resources, pool) = (self.runtime.clone(), self.task_resources, self.pool.clone());
        move || {
            let runtime = new_runtime(&job.id, job.conf.clone(), job.output.clone(), resources);
            Shuffle::new(runtime, order, partitions, pool.clone())
        }
    }

    /// Notes that a task has started.
    pub fn start_task(&self, kind: TaskKind, number: u32) -> RunningTask {
        RunningTask(TaskTimer::start(kind, number))
    }

    /// Notes that a task has ended. `subject` is what it read or wrote.
    pub fn end_task(&self, task: RunningTask, subject: &str) {
        task.0.stop(&self.runtime, || howdah_conf::redact_url(subject));
    }

    /// Records the outcome.
    pub fn end(mut self, result: &Result<()>, counters: Counters) {
        self.report.counters = counters;
        self.record(result);
    }

    fn record(&mut self, result: &Result<()>) {
        self.has_ended = true;
        self.report.tasks = self.runtime.take_task_times();
        self.report.end(result);
        self.recorder.finished(&self.report);
    }
}

impl Drop for ExternalJob {
    fn drop(&mut self) {
        if !self.has_ended {
            self.record(&Err(Error::interrupted()));
        }
    }
}

fn new_runtime(id: &str, conf: JobConf, folder: Path, resources: Resources) -> Arc<Runtime> {
    Arc::new(Runtime::new(id.into(), conf, folder, resources, Arc::default(), Box::new(|_| ())))
}
