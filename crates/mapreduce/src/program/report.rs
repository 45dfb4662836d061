//! What is known of a job. As JSON, it is both the output of `--json` and the home's record of the job.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use howdah_conf::redact_url;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Counters, Error, ErrorKind, JobConf, Result, TaskTime};

/// A report lists no more of the input paths than this.
const LISTED_INPUTS: usize = 100;

/// How a job stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It has not ended.
    Running,
    /// Its output is published.
    Succeeded,
    /// It did not start, because of its settings or paths.
    Refused,
    /// A task or the commit failed.
    Failed,
    /// It was interrupted, or its process died.
    Killed,
}

/// A job's paths, outcome, counters and task times. It has none of the configuration, which may hold secrets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// The version of this format. Fields may be added without changing it.
    pub version: u32,
    /// Such as `job_local1804289383_0001`.
    pub id: String,
    /// `mapreduce.job.name`, or else the name that the job is registered under.
    pub name: String,
    /// How it stands.
    pub state: State,
    /// When it started.
    pub started: Timestamp,
    /// How long it took.
    pub seconds: f64,
    /// The input paths as they were given, up to 100.
    pub inputs: Vec<String>,
    /// The URI of the output folder.
    pub output: String,
    /// The threads that it could use.
    pub threads: usize,
    /// The bytes of memory that it could use.
    pub memory: u64,
    /// Its counters, by group and name. A job that did not succeed may have counted only part of its work.
    pub counters: Counters,
    /// Its tasks, or the slowest 1,000 of them.
    pub tasks: Vec<TaskTime>,
    /// Why it did not succeed.
    pub error: Option<String>,
}

impl Report {
    pub(super) const VERSION: u32 = 1;

    pub(crate) fn new(conf: &JobConf) -> Self {
        static JOBS: AtomicU32 = AtomicU32::new(0);
        Self {
            version: Self::VERSION,
            id: format!("job_local{}_{:04}", fastrand::i32(0..), JOBS.fetch_add(1, Relaxed) + 1),
            name: conf.get("mapreduce.job.name").ok().flatten().unwrap_or_else(|| conf.name().into()),
            state: State::Running,
            started: Timestamp::now(),
            seconds: 0.0,
            inputs: conf.inputs().iter().take(LISTED_INPUTS).map(|input| redact_url(input)).collect(),
            output: conf.output().map(|output| redact_url(&output.uri())).unwrap_or_default(),
            threads: 0,
            memory: 0,
            counters: Counters::default(),
            tasks: Vec::new(),
            error: None,
        }
    }

    pub(crate) fn end(&mut self, result: &Result<()>) {
        self.seconds = Timestamp::now().duration_since(self.started).as_secs_f64().max(0.0);
        self.error = result.as_ref().err().map(Error::to_string);
        self.state = match result.as_ref().map_err(Error::kind) {
            Ok(()) => State::Succeeded,
            Err(ErrorKind::Usage | ErrorKind::Refused) => State::Refused,
            Err(ErrorKind::Failed) => State::Failed,
            Err(ErrorKind::Interrupted) => State::Killed,
        };
    }
}
