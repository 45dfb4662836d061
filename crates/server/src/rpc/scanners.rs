//! The scanners that are open between calls. They belong to no connection, since a client may go on over a new one.
//!
//! A scanner ends when its lease does, or sooner if all together hold too much memory: then those go that have waited
//! longest. Their clients are told that the scanner is unknown, and open another after the last row that they got.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::scan::OpenScan;
use crate::Context;

/// What scanners may hold of their own, and as much again of cells that have been flushed since they began.
const MEMORY: usize = 256 << 20;

pub struct Scanners {
    pub lease: Duration,
    next_id: AtomicU64,
    idle: Mutex<Idle>,
}

#[derive(Default)]
struct Idle {
    /// By when each was last used, and its ID.
    scans: BTreeMap<(Instant, u64), Box<OpenScan>>,
    last_used: HashMap<u64, Instant>,
    size: usize,
}

impl Idle {
    fn remove(&mut self, id: u64) -> Option<Box<OpenScan>> {
        let scan = self.scans.remove(&(self.last_used.remove(&id)?, id))?;
        self.size -= scan.size();
        Some(scan)
    }
}

impl Scanners {
    pub fn new(context: &Context) -> crate::Result<Self> {
        let lease = context.conf.get_int("hbase.client.scanner.timeout.period", 60_000u32)?;
        // An ID from before a restart must not find another's scanner.
        let next_id = ((context.started.as_millisecond() as u64) << 20).into();
        Ok(Self { lease: Duration::from_millis(lease.into()), next_id, idle: Mutex::default() })
    }

    pub fn new_id(&self) -> u64 {
        self.next_id.fetch_add(1, Relaxed)
    }

    /// Takes a scanner for the length of a call.
    pub fn take(&self, id: u64) -> Option<Box<OpenScan>> {
        self.idle.lock().remove(id)
    }

    /// Keeps a scanner, and begins its lease.
    pub fn keep(&self, id: u64, scan: Box<OpenScan>) {
        // Declared first, so that they are dropped after the lock is released.
        let mut ended = Vec::new();
        let (mut idle, now) = (self.idle.lock(), Instant::now());
        idle.size += scan.size();
        while idle.size > MEMORY
            && let Some(&(_, oldest)) = idle.scans.keys().next()
        {
            ended.push(idle.remove(oldest));
        }
        idle.last_used.insert(id, now);
        idle.scans.insert((now, id), scan);
    }

    /// Ends those whose time is up or that hold too much, and returns how many are left.
    pub fn sweep(&self) -> usize {
        let (mut ended, mut sizes, mut retired) = (Vec::new(), HashSet::new(), 0);
        let mut idle = self.idle.lock();
        let mut is_over = |last_used: &Instant, scan: &OpenScan| {
            // Scanners that hold the same number of bytes hold the same cells.
            let size = scan.retired_memory();
            retired += if sizes.insert(size) { size } else { 0 };
            last_used.elapsed() > self.lease || (size > 0 && retired > MEMORY)
        };
        let ids: Vec<_> =
            idle.scans.iter().rev().filter(|((used, _), scan)| is_over(used, scan)).map(|(key, _)| key.1).collect();
        ended.extend(ids.into_iter().map(|id| idle.remove(id)));
        idle.scans.len()
    }
}
