//! The cells of one log, in order.
//!
//! They stay in the bytes in which they were logged, and a B-tree holds where each is and the start of its row. A cell's
//! position in the log tells which of two equal keys is later, and whether a reader may see it yet.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};

use foldhash::fast::RandomState;
use howdah_hfile::MAX_ROW;
use parking_lot::RwLock;

use super::merge::row_prefix;
use crate::batch::{decode, encode};
use crate::query::Cursor;
use crate::{Cell, Key, Result};

/// How many cells are added, or copied for a cursor, under one hold of the lock.
const HOLD: usize = 256;

/// Some cells as the log has them.
pub struct Logged {
    pub position: u64,
    pub bytes: Vec<u8>,
}

#[derive(Clone)]
struct Entry {
    prefix: [u64; 2],
    logged: Arc<Logged>,
    offset: usize,
}

impl Entry {
    /// The entry before all those with this key.
    fn probe(key: &Key) -> Self {
        // No row or family is so long, so cutting these changes no comparison.
        let (row, family) = (&key.row[..key.row.len().min(MAX_ROW + 1)], &key.family[..key.family.len().min(255)]);
        let mut bytes = Vec::new();
        encode(&Cell { key: Key { row, family, ..*key }, value: &[], tags: &[] }, &mut bytes);
        Self { prefix: row_prefix(row), logged: Arc::new(Logged { position: u64::MAX, bytes }), offset: 0 }
    }

    #[inline]
    fn cell(&self) -> Option<Cell<'_>> {
        decode(&mut &self.logged.bytes[self.offset..])
    }

    fn position(&self) -> u64 {
        self.logged.position + self.offset as u64
    }

    #[inline(never)]
    fn cmp_whole(&self, other: &Self) -> Ordering {
        let (key, other_key) = (self.cell().map(|cell| cell.key), other.cell().map(|cell| cell.key));
        key.cmp(&other_key).then_with(|| other.position().cmp(&self.position()))
    }
}

impl Ord for Entry {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let wide = |[high, low]: [u64; 2]| u128::from(high) << 64 | u128::from(low);
        wide(self.prefix).cmp(&wide(other.prefix)).then_with(|| self.cmp_whole(other))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}

pub struct Memstore {
    entries: RwLock<BTreeSet<Entry>>,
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
        Self {
            entries: RwLock::default(),
            rows,
            hasher: RandomState::default(),
            visible: 0.into(),
            size: 0.into(),
            is_retired: false.into(),
        }
    }

    /// Adds cells, which readers do not see until they are [revealed](Self::reveal). One thread at a time does this.
    pub fn add(&self, logged: &Arc<Logged>) {
        let (mut rest, mut entries) = (&logged.bytes[..], Vec::new());
        while let (offset, Some(cell)) = (logged.bytes.len() - rest.len(), decode(&mut rest)) {
            let (word, bits) = self.row_bits(cell.key.row);
            word.store(word.load(SeqCst) | bits, std::sync::atomic::Ordering::Release);
            entries.push(Entry { prefix: row_prefix(cell.key.row), logged: logged.clone(), offset });
        }
        // A tree's nodes are about two thirds full.
        self.size.fetch_add(
            size_of::<Logged>() + logged.bytes.capacity() + entries.len() * size_of::<Entry>() * 3 / 2,
            SeqCst,
        );
        // In order, neighbours share their way down the tree.
        entries.sort_unstable();
        let mut entries = entries.into_iter();
        while entries.len() > 0 {
            self.entries.write().extend(entries.by_ref().take(HOLD));
        }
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

/// Reads the cells before a position. It copies some entries at a time, and so holds no lock between steps.
pub struct MemoryCursor {
    memstore: Arc<Memstore>,
    limit: u64,
    /// The only families to give, if the memstore may have others.
    families: Option<Arc<[String]>>,
    ahead: Vec<Entry>,
    next: usize,
}

impl MemoryCursor {
    pub fn new(memstore: Arc<Memstore>, limit: u64, families: Option<Arc<[String]>>) -> Self {
        Self { memstore, limit, families, ahead: Vec::new(), next: 0 }
    }

    fn fill(&mut self, after: &Entry, count: usize) {
        let has_family = |entry: &Entry, names: &[String]| {
            entry.cell().is_some_and(|cell| names.iter().any(|name| name.as_bytes() == cell.key.family))
        };
        let is_given = |entry: &&Entry| {
            entry.position() < self.limit && self.families.as_ref().is_none_or(|names| has_family(entry, names))
        };
        self.ahead.clear();
        self.ahead.extend(
            self.memstore.entries.read().range((Excluded(after), Unbounded)).filter(is_given).take(count).cloned(),
        );
        self.next = 0;
    }
}

impl Cursor for MemoryCursor {
    #[inline]
    fn cell(&self) -> Option<Cell<'_>> {
        self.ahead.get(self.next)?.cell()
    }

    #[inline]
    fn advance(&mut self) -> Result<()> {
        self.next += 1;
        if self.next == self.ahead.len()
            && let Some(last) = self.ahead.pop()
        {
            self.fill(&last, HOLD.min(4 * self.next));
        }
        Ok(())
    }

    fn seek(&mut self, key: &Key) -> Result<()> {
        self.fill(&Entry::probe(key), 2);
        Ok(())
    }

    fn row_before(&mut self, limit: Option<&[u8]>, row: &mut Vec<u8>) -> Result<bool> {
        let limit = limit.map_or(Unbounded, |row| Excluded(Entry::probe(&Key::first_on_row(row))));
        let entries = self.memstore.entries.read();
        let last = entries.range((Unbounded, limit)).rfind(|entry| entry.position() < self.limit);
        Ok(last.and_then(Entry::cell).map(|cell| cell.key.row.clone_into(row)).is_some())
    }

    fn retired_memory(&self) -> usize {
        if self.memstore.is_retired.load(SeqCst) { self.memstore.size() } else { 0 }
    }
}
