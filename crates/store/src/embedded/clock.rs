//! Automatic timestamps.
//!
//! They follow the time and never go back, and of two cells with one key the later wins. That leaves two cases in which
//! HBase loses a write that comes within a millisecond of another: a marker hides a put with its own timestamp, and a
//! family that keeps versions has only one for each timestamp. Such a write gets one millisecond more. Only its row runs
//! ahead of the time, since a whole table that did would hide what is imported next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{CellKind, Key};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Clock {
    now: i64,
    /// What lies ahead for a row or a column, by the hash of its name. Names that collide share a millisecond.
    marks: BTreeMap<u64, Mark>,
    /// The number of marks at which those that have passed are removed.
    #[serde(skip)]
    prune_at: usize,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Mark {
    /// The least timestamp for a put.
    put: i64,
    /// The least for a marker, which must cover every put so far.
    delete: i64,
}

impl Clock {
    pub fn now(&self) -> i64 {
        self.now
    }

    pub fn advance(&mut self, time: i64) {
        if time > self.now {
            self.now = time;
            if self.marks.len() >= self.prune_at {
                self.marks.retain(|_, mark| mark.put.max(mark.delete) > time);
                self.prune_at = 2 * self.marks.len();
            }
        }
    }

    /// The clock for a new log. It is a millisecond on, so that only the rows that run ahead need their marks kept.
    pub fn for_new_log(&self, time: i64) -> Self {
        let mut clock = Self { prune_at: 0, ..self.clone() };
        clock.advance(time.max(self.now + i64::from(!self.marks.is_empty())));
        clock
    }

    /// The timestamp for a cell that is written now.
    #[inline]
    pub fn timestamp(&self, key: &Key) -> i64 {
        if self.marks.is_empty() {
            return self.now;
        }
        let [row, column] = names(key).map(|name| self.marks.get(&name).copied().unwrap_or_default());
        self.now.max(match key.kind {
            CellKind::Put => row.put.max(column.put),
            CellKind::Delete | CellKind::DeleteColumn => column.delete,
            _ => row.delete,
        })
    }

    /// Takes note of a cell that got its timestamp from here.
    #[inline]
    pub fn note(&mut self, key: &Key, keeps_versions: bool) {
        let at = key.timestamp;
        if key.kind == CellKind::Put && !keeps_versions && at <= self.now {
            return;
        }
        let [row, column] = names(key);
        let mut raise = |name: u64, put: i64, delete: i64| {
            let mark = self.marks.entry(name).or_default();
            *mark = Mark { put: mark.put.max(put), delete: mark.delete.max(delete) };
        };
        match key.kind {
            CellKind::Put => {
                raise(column, at + i64::from(keeps_versions), at);
                if at > self.now {
                    raise(row, 0, at);
                }
            }
            CellKind::Delete | CellKind::DeleteColumn => raise(column, at + 1, 0),
            _ => raise(row, at + 1, 0),
        }
    }
}

/// The 64-bit FNV-1a hashes of the row, and of the row, a colon, the family, a colon and the qualifier.
fn names(key: &Key) -> [u64; 2] {
    let extend = |hash: u64, bytes: &[u8]| {
        bytes.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    };
    let row = extend(0xcbf2_9ce4_8422_2325, key.row);
    [row, [b":", key.family, b":", key.qualifier].into_iter().fold(row, extend)]
}
