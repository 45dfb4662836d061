//! How long tasks take.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::Runtime;

/// A job's record keeps this many of its tasks: the slowest.
const KEPT: usize = 1000;

/// Map or reduce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum TaskKind {
    Map,
    Reduce,
}

/// A task that has run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskTime {
    /// Map or reduce.
    pub kind: TaskKind,
    /// Its number among those of its kind.
    pub number: u32,
    /// The split that it read, or the part that it wrote.
    pub subject: String,
    /// When it began, in seconds from the start of the job.
    pub start: f64,
    /// How long it took.
    pub seconds: f64,
}

pub struct TaskTimer {
    kind: TaskKind,
    number: u32,
    began: Instant,
}

impl TaskTimer {
    pub fn start(kind: TaskKind, number: u32) -> Self {
        Self { kind, number, began: Instant::now() }
    }

    pub fn stop(&self, runtime: &Runtime, subject: impl FnOnce() -> String) {
        let (start, seconds) = ((self.began - runtime.began).as_secs_f64(), self.began.elapsed().as_secs_f64());
        let time = TaskTime { kind: self.kind, number: self.number, subject: subject(), start, seconds };
        let mut times = runtime.task_times.lock();
        times.push(time);
        if times.len() >= 2 * KEPT {
            keep_slowest(&mut times);
        }
    }
}

pub fn keep_slowest(times: &mut Vec<TaskTime>) {
    if times.len() > KEPT {
        times.select_nth_unstable_by(KEPT, |a, b| b.seconds.total_cmp(&a.seconds));
        times.truncate(KEPT);
    }
}
