//! The open scanners. Any connection may use any of them, as a pool of connections does.
//!
//! One that is not used for its lease is closed. When there are too many, the connection that has opened the most gives
//! up the one that it used longest ago, and connections that have closed count as one. So a client that abandons
//! scanners loses only its own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::fault::{Fault, Result};
use super::scans::Cursor;

pub const MAX_SCANNERS: usize = 2048;

/// The owner of the scanners whose connections have closed.
const NOBODY: u64 = 0;

pub struct Scanners {
    lease: Duration,
    last_owner: AtomicU64,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    by_id: HashMap<i32, Lease>,
    next_id: i32,
}

struct Lease {
    cursor: Arc<Mutex<Cursor>>,
    owner: u64,
    used: Instant,
}

/// A connection's way to the scanners.
pub struct Owner<'a> {
    scanners: &'a Scanners,
    number: u64,
}

impl Scanners {
    pub fn new(lease: Duration) -> Self {
        Self { lease, last_owner: NOBODY.into(), open: Mutex::default() }
    }

    pub fn owner(&self) -> Owner<'_> {
        Owner { scanners: self, number: self.last_owner.fetch_add(1, Relaxed) + 1 }
    }

    /// Closes those whose lease has ended. Returns how many are left.
    pub fn expire(&self, now: Instant) -> usize {
        let mut open = self.open.lock();
        open.by_id.retain(|_, lease| now.duration_since(lease.used) < self.lease || lease.cursor.is_locked());
        open.by_id.len()
    }
}

impl Open {
    fn evict(&mut self) {
        let mut counts = HashMap::new();
        self.by_id.values().for_each(|lease| *counts.entry(lease.owner).or_insert(0) -= 1);
        if let Some((&id, _)) = self.by_id.iter().min_by_key(|(_, lease)| (counts[&lease.owner], lease.used)) {
            self.by_id.remove(&id);
        }
    }
}

impl Owner<'_> {
    pub fn add(&self, cursor: Cursor) -> i32 {
        let mut open = self.scanners.open.lock();
        if open.by_id.len() >= MAX_SCANNERS {
            open.evict();
        }
        loop {
            let id = open.next_id;
            open.next_id = id.checked_add(1).unwrap_or(0);
            if let Entry::Vacant(place) = open.by_id.entry(id) {
                let cursor = Arc::new(Mutex::new(cursor));
                place.insert(Lease { cursor, owner: self.number, used: Instant::now() });
                return id;
            }
        }
    }

    /// Works on a scanner. One that fails has lost rows, so it is closed.
    pub fn with<T>(&self, id: i32, work: impl FnOnce(&mut Cursor) -> Result<T>) -> Result<T> {
        let cursor = self.renew(id).ok_or_else(unknown)?;
        let mut cursor = cursor.lock();
        let result = work(&mut cursor).inspect_err(|_| cursor.fail());
        self.renew(id);
        result
    }

    fn renew(&self, id: i32) -> Option<Arc<Mutex<Cursor>>> {
        let mut open = self.scanners.open.lock();
        let lease = open.by_id.get_mut(&id)?;
        (lease.used, lease.owner) = (Instant::now(), self.number);
        Some(lease.cursor.clone())
    }

    pub fn remove(&self, id: i32) -> Result {
        let lease = self.scanners.open.lock().by_id.remove(&id);
        lease.map(drop).ok_or_else(unknown)
    }
}

impl Drop for Owner<'_> {
    fn drop(&mut self) {
        let mut open = self.scanners.open.lock();
        open.by_id.values_mut().filter(|lease| lease.owner == self.number).for_each(|lease| lease.owner = NOBODY);
    }
}

fn unknown() -> Fault {
    Fault::illegal("scanner ID is invalid: it was closed, or not used for hbase.client.scanner.timeout.period")
}
