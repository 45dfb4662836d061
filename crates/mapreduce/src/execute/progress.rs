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
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// The bytes that this phase has read.
    pub done: u64,
    /// The bytes that this phase has to read, unless it reads a stream.
    pub total: Option<u64>,
    /// How long this phase has taken.
    pub elapsed: Duration,
}

pub struct Tracker {
    phase: Mutex<(Phase, Option<u64>, Instant)>,
    done: AtomicU64,
}

impl Tracker {
    pub fn new() -> Self {
        Self { phase: Mutex::new((Phase::Plan, None, Instant::now())), done: AtomicU64::new(0) }
    }

    pub fn begin(&self, phase: Phase, total: Option<u64>) {
        let mut current = self.phase.lock();
        *current = (phase, total, Instant::now());
        self.done.store(0, Relaxed);
    }

    pub fn advance(&self, bytes: u64) {
        self.done.fetch_add(bytes, Relaxed);
    }

    pub fn now(&self) -> Progress {
        let (phase, total, began) = *self.phase.lock();
        Progress {
            phase,
            done: self.done.load(Relaxed).min(total.unwrap_or(u64::MAX)),
            total,
            elapsed: began.elapsed(),
        }
    }
}
