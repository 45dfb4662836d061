//! One index block in memory: sorted keys, each with the place of a block.
//!
//! ```text
//! root       = (offset: u64, size: u32, key size: vlong, key)*
//! other node = count: u32, start of each entry and end of the last: u32*, (offset: u64, size: u32, key)*
//! ```
//!
//! A search compares eight-byte hints of the rows: first every sixteenth, which stay in cache, and then one run of
//! sixteen. It looks at a key only when the hints tie.

use std::cmp::Ordering;

use crate::frame::{Extent, HEADER, MAX_BLOCK};
use crate::input::Input;
use crate::prefix::{common_len, gallop, hint, hint_after};
use crate::{CellKind, Key};

const RUN: usize = 16;

#[derive(Default)]
pub(crate) struct Node {
    entries: Vec<Entry>,
    /// The hint of the last entry in each whole run.
    run_hints: Vec<u64>,
    /// What every row begins with.
    shared: Vec<u8>,
    /// Flat keys, end to end.
    keys: Vec<u8>,
}

struct Entry {
    hint: u64,
    offset: u64,
    size: u32,
    key_end: u32,
}

impl Node {
    /// Reads a root whose blocks end by `limit`. Its keys are flat keys, or else bare `rows`.
    pub fn parse_root(input: &mut Input, count: usize, rows: bool, limit: u64) -> Option<Self> {
        let mut node = Self::default();
        for _ in 0..count {
            let (extent, key) = (extent(input, limit)?, input.counted()?);
            node.push(extent, if rows { Key::first_on_row(key) } else { Key::from_flat(key)? })?;
        }
        node.seal()
    }

    /// Adds the entries of a node other than the root, whose blocks end by `limit`. Follow with [`seal`](Self::seal).
    pub fn append(&mut self, block: &[u8], limit: u64) -> Option<()> {
        let mut input = Input(block);
        let count = input.u32().filter(|&count| count > 0)?;
        let mut starts = Input(input.take(4 * (count + 1))?);
        self.entries.reserve(count);
        self.keys.reserve(input.0.len().saturating_sub(12 * count));
        let mut start = starts.u32()?;
        while let Some(end) = starts.u32() {
            let mut entry = Input(input.0.get(start..end)?);
            self.push(extent(&mut entry, limit)?, Key::from_flat(entry.0)?)?;
            start = end;
        }
        Some(())
    }

    /// Blocks must be in order and apart, so no walk through an index can loop or visit more than the file holds.
    fn push(&mut self, at: Extent, key: Key) -> Option<()> {
        let free = self.len().checked_sub(1).map_or(0, |last| self.extent(last).end());
        (at.offset >= free && key.row.len() <= u16::MAX.into()).then_some(())?;
        key.write_flat(&mut self.keys);
        let key_end = self.keys.len().try_into().ok()?;
        self.entries.push(Entry { hint: 0, offset: at.offset, size: at.size, key_end });
        Some(())
    }

    /// Prepares for searching. The keys must be in order.
    pub fn seal(mut self) -> Option<Self> {
        let Some(last) = self.len().checked_sub(1) else { return Some(self) };
        (0..self.len()).map(|index| self.key(index)).is_sorted().then_some(())?;
        let first = self.key(0).row;
        self.shared = first[..common_len(first, self.key(last).row)].to_vec();
        for index in 0..self.len() {
            self.entries[index].hint = hint(self.key(index).row, self.shared.len());
        }
        self.run_hints = self.entries.as_chunks::<RUN>().0.iter().map(|[.., last]| last.hint).collect();
        Some(self)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn extent(&self, index: usize) -> Extent {
        let Entry { offset, size, .. } = self.entries[index];
        Extent { offset, size }
    }

    pub fn key(&self, index: usize) -> Key<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.entries[before].key_end);
        let flat = &self.keys[start as usize..self.entries[index].key_end as usize];
        Key::from_flat(flat).expect("the keys were checked when they were added")
    }

    /// The first entry whose block may hold a cell at or after `key`, or `None` if the key comes before them all.
    ///
    /// An entry's key is at or after all cells of the block before. So one that equals `key` sends the search to that
    /// earlier block, unless it is of a kind that no cell has.
    #[inline]
    pub fn find(&self, key: &Key) -> Option<usize> {
        let wanted = match hint_after(key.row, &self.shared) {
            Ok(hint) => hint,
            Err(Ordering::Less) => return None,
            Err(_) => return self.len().checked_sub(1),
        };
        let run = RUN * self.run_hints.partition_point(|&hint| hint < wanted);
        let lower = run + self.entries[run..].iter().take(RUN).filter(|entry| entry.hint < wanted).count();
        let passes = |own: Key| if key.kind == CellKind::Maximum { own <= *key } else { own < *key };
        gallop(lower, self.len(), |index| self.entries[index].hint == wanted && passes(self.key(index))).checked_sub(1)
    }
}

fn extent(input: &mut Input, limit: u64) -> Option<Extent> {
    let (offset, size) = (input.u64()?, input.u32()?);
    let extent = Extent { offset, size: size as u32 };
    ((HEADER..=MAX_BLOCK).contains(&size) && extent.end() <= limit).then_some(extent)
}
