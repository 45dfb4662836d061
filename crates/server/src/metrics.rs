//! What a server counts.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::RwLock;

use crate::Service;

/// The upper bounds, in microseconds, of the classes into which calls' times are sorted.
pub(crate) const BUCKETS: [u64; 12] =
    [25, 100, 250, 1_000, 2_500, 10_000, 25_000, 100_000, 250_000, 1_000_000, 2_500_000, 10_000_000];

/// Counts of connections, bytes and calls.
#[derive(Default)]
pub struct Metrics {
    traffic: [Traffic; Service::ALL.len()],
    calls: RwLock<BTreeMap<(Service, &'static str), Calls>>,
}

/// A number that any thread may change.
#[derive(Default)]
pub struct Count(AtomicU64);

/// What has passed through one service.
#[derive(Default)]
#[allow(missing_docs)]
pub struct Traffic {
    /// Connections now.
    pub open: Count,
    pub accepted: Count,
    /// Connections of other users, or past the limit.
    pub refused: Count,
    /// Connections that were closed for being wrong or slow.
    pub cut_off: Count,
    pub bytes_received: Count,
    pub bytes_sent: Count,
    /// Scanners now. Its handler sets this.
    pub scanners: Count,
}

/// The calls of one method.
#[derive(Default)]
pub(crate) struct Calls {
    pub failed: Count,
    pub nanoseconds: Count,
    /// How many fell into each of [`BUCKETS`], and how many were slower.
    pub classes: [Count; BUCKETS.len() + 1],
}

impl Count {
    /// Adds to it.
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    /// Replaces it.
    pub fn set(&self, value: u64) {
        self.0.store(value, Relaxed);
    }

    /// What it is now.
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

impl Calls {
    pub fn count(&self) -> u64 {
        self.classes.iter().map(Count::get).sum()
    }
}

impl Metrics {
    /// A service's counts.
    pub fn traffic(&self, service: Service) -> &Traffic {
        &self.traffic[service as usize]
    }

    /// Counts a call. The method's name is never a client's text, so the names are few.
    pub fn record(&self, service: Service, method: &'static str, time: Duration, has_succeeded: bool) {
        let add = |calls: &Calls| {
            let nanoseconds = time.as_nanos() as u64;
            calls.classes[BUCKETS.partition_point(|&bound| bound * 1000 < nanoseconds)].add(1);
            calls.nanoseconds.add(nanoseconds);
            if !has_succeeded {
                calls.failed.add(1);
            }
        };
        if let Some(calls) = self.calls.read().get(&(service, method)) {
            return add(calls);
        }
        add(self.calls.write().entry((service, method)).or_default());
    }

    /// Describes each method that has been called, in order.
    pub(crate) fn map_calls<T>(&self, mut describe: impl FnMut(Service, &'static str, &Calls) -> T) -> Vec<T> {
        self.calls.read().iter().map(|(&(service, method), calls)| describe(service, method, calls)).collect()
    }
}
