//! The cells of one log, in order.
//!
//! They stay in the bytes in which they were logged. A B-tree holds the columns, and a column that has several cells has
//! a tree of its own. So a read passes over the old versions of a busy column in one step.
//!
//! A cell's position in the log tells which of two equal keys is later, and whether a reader may see it yet.

mod cursor;
mod entry;

use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};

use foldhash::fast::RandomState;
use parking_lot::RwLock;

pub use self::cursor::MemoryCursor;
pub use self::entry::Logged;
use self::entry::{Column, Place, Version};
use super::merge::row_prefix;
use crate::batch::decode;

/// How many cells are added, or copied for a cursor, under one hold of the lock.
const HOLD: usize = 256;

/// All of a column's cells, unless the one that names it is the only one.
type Versions = Option<Box<BTreeSet<Version>>>;

pub struct Memstore {
    columns: RwLock<BTreeMap<Column, Versions>>,
    /// A Bloom filter of the rows, with both of a row's bits in one word.
    rows: Box<[AtomicU64]>,
    hasher: RandomState,
    /// The cells before this position are durable, and may be read.
    visible: AtomicU64,
    size: AtomicUsize,
    /// Whether it has been flushed, so that only old scans still use it.
    pub is_retired: AtomicBool,
}

impl Memstore {
    /// `capacity` is about the size that it will grow to.
    pub fn new(capacity: usize) -> Self {
        let rows = (0..(capacity / 1024).next_power_of_two()).map(|_| AtomicU64::new(0)).collect();
        let (columns, hasher, visible, size, is_retired) = Default::default();
        Self { columns, rows, hasher, visible, size, is_retired }
    }

    /// Adds cells, which readers do not see until they are [revealed](Self::reveal). One thread at a time does this.
    pub fn add(&self, logged: &Arc<Logged>) {
        let (mut rest, mut cells) = (&logged.bytes[..], Vec::new());
        while let (offset, Some(cell)) = (logged.bytes.len() - rest.len(), decode(&mut rest)) {
            let (word, bits) = self.row_bits(cell.key.row);
            word.store(word.load(SeqCst) | bits, std::sync::atomic::Ordering::Release);
            cells.push(Column { prefix: row_prefix(cell.key.row), place: Place { logged: logged.clone(), offset } });
        }
        // A tree's nodes are about two thirds full.
        let mut size =
            size_of::<Logged>() + logged.bytes.capacity() + cells.len() * size_of::<(Column, Versions)>() * 3 / 2;
        // In order, neighbours share their way down the tree.
        cells.sort_by_key(|column| column.prefix);
        let mut cells = cells.into_iter();
        while cells.len() > 0 {
            let mut columns = self.columns.write();
            for column in cells.by_ref().take(HOLD) {
                let place = column.place.clone();
                match columns.entry(column) {
                    Vacant(entry) => _ = entry.insert(None),
                    Occupied(mut entry) => {
                        let first = entry.get().is_none().then(|| entry.key().place.clone());
                        size += if first.is_some() { 12 * size_of::<Version>() } else { 0 };
                        entry
                            .get_mut()
                            .get_or_insert_default()
                            .extend(first.into_iter().chain([place]).map(Version::at));
                    }
                }
            }
        }
        self.size.fetch_add(size, SeqCst);
    }

    pub fn reveal(&self, position: u64) {
        self.visible.store(position, SeqCst);
    }

    pub fn visible(&self) -> u64 {
        self.visible.load(SeqCst)
    }

    /// About how much memory it holds.
    pub fn size(&self) -> usize {
        self.size.load(SeqCst)
    }

    #[inline]
    pub fn may_contain(&self, row: &[u8]) -> bool {
        let (word, bits) = self.row_bits(row);
        word.load(SeqCst) & bits == bits
    }

    #[inline]
    fn row_bits(&self, row: &[u8]) -> (&AtomicU64, u64) {
        let hash = self.hasher.hash_one(row);
        (&self.rows[(hash >> 12) as usize & (self.rows.len() - 1)], 1 << (hash & 63) | 1 << (hash >> 6 & 63))
    }
}
