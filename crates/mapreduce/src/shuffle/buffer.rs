//! The records that will become one run.
//!
//! ```text
//! | records, as they came ->            <- room for sorting | <- an entry for each |
//! ```

use super::pages::{Pages, Pool};
use super::partition::Prefix;
use super::record::{self, Layout, MAX_HEADER, SLACK};
use super::sort::{self, Entry};
use crate::Result;
use crate::scan::simd::{load_padded, prefetch};

/// What a record needs beside its own bytes: its entry, and room for a copy of that.
const PER_RECORD: usize = 2 * size_of::<Entry>();

/// How many records ahead the bytes of a sorted one are prefetched.
const AHEAD: usize = 24;

pub struct Buffer {
    memory: Pages,
    /// The length of the records.
    bytes: usize,
    records: usize,
}

impl Buffer {
    /// Places in the buffer are 32 bits wide.
    pub const MAX_CAPACITY: usize = u32::MAX as usize / 2;

    pub fn new(capacity: usize, pool: &Pool) -> Result<Self> {
        Ok(Self { memory: pool.take(capacity)?, bytes: 0, records: 0 })
    }

    /// The capacity that holds one such record.
    #[inline(always)]
    pub fn room_for(key: &[u8], values: &[u8]) -> usize {
        MAX_HEADER + Prefix::MAX_WIDTH + key.len() + values.len() + SLACK + PER_RECORD
    }

    pub fn capacity(&self) -> usize {
        self.memory.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn records(&self) -> usize {
        self.records
    }

    pub fn clear(&mut self) {
        (self.bytes, self.records) = (0, 0);
    }

    /// Adds a record if it fits.
    #[inline(always)]
    pub fn push(&mut self, prefix: Prefix, key: &[u8], values: &[u8], count: u64) -> bool {
        let (memory, start) = (&mut self.memory[..], self.bytes);
        if start + self.records * PER_RECORD + Self::room_for(key, values) > memory.len() {
            return false;
        }
        let key_len = prefix.width() + key.len();
        let mut at = start + record::write_header(&mut memory[start..], key_len, values.len(), count);
        let mut key_start = load_padded(key).swap_bytes();
        if prefix.width() > 0 {
            memory[at..at + Prefix::MAX_WIDTH].copy_from_slice(&prefix.padded().to_be_bytes());
            at += prefix.width();
            key_start = key_start >> (8 * prefix.width()) | u128::from(prefix.padded()) << 96;
        }
        record::copy(key, memory, at);
        record::copy(values, memory, at + key.len());
        self.bytes = at + key.len() + values.len();

        self.records += 1;
        let entry_at = memory.len() - self.records * size_of::<Entry>();
        let entry = sort::entry_of(key_start, key_len, start as u32);
        memory[entry_at..entry_at + size_of::<Entry>()].copy_from_slice(&entry.to_ne_bytes());
        true
    }

    /// Sorts the records, and returns how many distinct keys they have.
    pub fn sort(&mut self) -> usize {
        let split = self.memory.len() - self.records * PER_RECORD;
        let (records, entries) = self.memory.split_at_mut(split);
        let (scratch, entries) = bytemuck::cast_slice_mut(entries).split_at_mut(self.records);
        entries.reverse();
        sort::sort(entries, scratch, |place| &records[layout(records, place).key_range()])
    }

    /// Each record after [`sort`](Self::sort): its bytes, its key and the number of its values.
    pub fn sorted(&self) -> impl Iterator<Item = (&[u8], &[u8], u64)> {
        let (records, entries) = self.memory.split_at(self.memory.len() - self.records * size_of::<Entry>());
        let entries: &[Entry] = bytemuck::cast_slice(entries);
        let usual_len = (self.bytes / self.records.max(1)).min(128);
        entries.iter().enumerate().map(move |(n, &entry)| {
            if let Some(&later) = entries.get(n + AHEAD) {
                let start = records.as_ptr().wrapping_add(sort::place(later));
                [0, usual_len / 2, usual_len].into_iter().for_each(|offset| prefetch(start.wrapping_add(offset)));
            }
            let start = sort::place(entry);
            let layout = layout(records, start);
            (&records[start..layout.end], &records[layout.key_range()], layout.count)
        })
    }
}

#[inline(always)]
fn layout(records: &[u8], place: usize) -> Layout {
    Layout::read(records, place).expect("a record that was pushed has a header")
}
