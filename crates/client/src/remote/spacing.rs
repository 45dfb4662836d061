//! Keeping a write out of the millisecond of the one before it.
//!
//! HBase stamps cells in milliseconds, and a delete hides a later put that has its timestamp. This client is quick
//! enough to meet that, so such a put waits until a millisecond has passed since the delete was answered.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

const GAP: Duration = Duration::from_millis(1);
const SLOTS: usize = 1024;

pub struct Spacing {
    origin: Instant,
    hasher: RandomState,
    /// By a hash of the row, the microseconds from `origin` until which it is held.
    held: Box<[AtomicU64]>,
    /// The greatest of those.
    latest: AtomicU64,
}

impl Spacing {
    pub fn new() -> Self {
        let held = (0..SLOTS).map(|_| AtomicU64::new(0)).collect();
        Self { origin: Instant::now(), hasher: RandomState::new(), held, latest: AtomicU64::new(0) }
    }

    /// Notes that a write to this row has just ended, which the next must not share a timestamp with.
    pub fn hold(&self, row: &[u8]) {
        let until = (self.origin.elapsed() + GAP).as_micros() as u64 + 1;
        self.slot(row).fetch_max(until, Ordering::Relaxed);
        self.latest.fetch_max(until, Ordering::Relaxed);
    }

    /// Returns when none of these rows is held.
    pub fn wait<'a>(&self, rows: impl Iterator<Item = &'a [u8]>) {
        let now = self.origin.elapsed().as_micros() as u64;
        if self.latest.load(Ordering::Relaxed) > now {
            let until = rows.map(|row| self.slot(row).load(Ordering::Relaxed)).max().unwrap_or(0);
            std::thread::sleep(Duration::from_micros(until.saturating_sub(now)));
        }
    }

    fn slot(&self, row: &[u8]) -> &AtomicU64 {
        &self.held[self.hasher.hash_one(row) as usize % SLOTS]
    }
}
