//! How far a job has come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// What a job is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Listing and sampling the input.
    Plan,
    /// Reading the input.
    Map,
    /// Merging what the maps wrote.
    Reduce,
}

/// A moment in a job.
#[derive(Clone, Debug)]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// The bytes that this phase has read.
    pub done: u64,
    /// The bytes that this phase has to read, unless it reads a stream.
    pub total: Option<u64>,
    /// How long this phase has taken.
    pub elapsed: Duration,
    /// What a task last said of itself, made safe for a terminal.
    pub status: String,
}

pub struct Tracker {
    phase: Mutex<(Phase, Option<u64>, Instant)>,
    done: AtomicU64,
    status: Mutex<String>,
}

impl Tracker {
    pub fn new() -> Self {
        Self {
            phase: Mutex::new((Phase::Plan, None, Instant::now())),
            done: AtomicU64::new(0),
            status: Mutex::default(),
        }
    }

    pub fn begin(&self, phase: Phase, total: Option<u64>) {
        let mut current = self.phase.lock();
        *current = (phase, total, Instant::now());
        self.done.store(0, Relaxed);
    }

    pub fn advance(&self, bytes: u64) {
        self.done.fetch_add(bytes, Relaxed);
    }

    pub fn set_status(&self, status: &str) {
        *self.status.lock() = crate::excerpt(status.as_bytes());
    }

    pub fn now(&self) -> Progress {
        let (phase, total, began) = *self.phase.lock();
        Progress {
            phase,
            done: self.done.load(Relaxed).min(total.unwrap_or(u64::MAX)),
            total,
            elapsed: began.elapsed(),
            status: self.status.lock().clone(),
        }
    }
}
