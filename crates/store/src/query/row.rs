//! The cells of one row.

use std::fmt;

use super::matcher::Matcher;
use crate::{Cell, CellKind, Key};

/// The cells of one row, in key order. Its memory is used again by the next get or step of a scan.
#[derive(Clone, Default)]
pub struct Row {
    /// The row's key once, and then each cell's family, qualifier, value and tags.
    bytes: Vec<u8>,
    key_len: usize,
    entries: Vec<Entry>,
    is_cut: bool,
    pub(super) spare: Spare,
}

/// The last get's matcher, for the next. A copy of the row does without.
#[derive(Default)]
pub(super) struct Spare(pub(super) Option<Box<Matcher>>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self(None)
    }
}

#[derive(Clone)]
struct Entry {
    /// Where the cell's four parts begin in `bytes`, and where the last ends.
    cuts: [usize; 5],
    timestamp: i64,
    kind: CellKind,
}

impl Entry {
    #[inline]
    fn cell<'a>(&self, bytes: &'a [u8], key_len: usize) -> Cell<'a> {
        let part = |index: usize| &bytes[self.cuts[index]..self.cuts[index + 1]];
        let (row, timestamp, kind) = (&bytes[..key_len], self.timestamp, self.kind);
        Cell { key: Key { row, family: part(0), qualifier: part(1), timestamp, kind }, value: part(2), tags: part(3) }
    }
}

impl Row {
    /// A row with no cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has no cells.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// How many cells it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// About how much memory it keeps, which is that of the largest row that it has held.
    pub fn capacity(&self) -> usize {
        self.bytes.capacity() + self.entries.capacity() * size_of::<Entry>()
    }

    /// Whether the scan gives more cells of this row next. See [`Scan::part_size`](crate::Scan::part_size).
    #[inline]
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// About how many bytes it holds.
    #[inline]
    pub fn size(&self) -> usize {
        self.bytes.len() + self.entries.len() * size_of::<Entry>()
    }

    /// Its key, which is empty if it has no cells.
    #[inline]
    pub fn key(&self) -> &[u8] {
        if self.is_empty() { &[] } else { self.position() }
    }

    /// Its cells.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.entries.iter().map(|entry| entry.cell(&self.bytes, self.key_len))
    }

    /// The first value that it has for a column, which is the newest.
    pub fn value(&self, family: &[u8], qualifier: &[u8]) -> Option<&[u8]> {
        self.cells().find(|cell| (cell.key.family, cell.key.qualifier) == (family, qualifier)).map(|cell| cell.value)
    }

    /// Adds a cell after the others. The first cell gives the row its key.
    #[inline]
    pub fn push(&mut self, cell: &Cell) {
        if self.is_empty() {
            self.begin(cell.key.row);
        }
        self.append(cell);
    }

    /// Removes all cells.
    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.is_cut = false;
    }

    /// Makes it an empty row with this key.
    #[inline(always)]
    pub(super) fn begin(&mut self, key: &[u8]) {
        self.clear();
        self.bytes.clear();
        self.bytes.extend_from_slice(key);
        self.key_len = key.len();
    }

    /// The key of the row that was last read into it, even if no cell of that was selected.
    #[inline(always)]
    pub fn position(&self) -> &[u8] {
        &self.bytes[..self.key_len]
    }

    /// Adds a cell to a row that was begun.
    #[inline(always)]
    pub(super) fn append(&mut self, Cell { key, value, tags }: &Cell) {
        let start = self.bytes.len();
        let mut add = |part: &[u8]| {
            extend(&mut self.bytes, part);
            self.bytes.len()
        };
        let cuts = [start, add(key.family), add(key.qualifier), add(value), add(tags)];
        self.entries.push(Entry { cuts, timestamp: key.timestamp, kind: key.kind });
    }

    /// Makes it a part, and returns its last cell, with which the next part begins.
    pub(super) fn cut(&mut self) -> Self {
        let mut next = Self::new();
        if let Some(last) = self.entries.pop() {
            next.push(&last.cell(&self.bytes, self.key_len));
        }
        self.is_cut = true;
        next
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&Cell) -> bool) {
        self.entries.retain(|entry| keeps(&entry.cell(&self.bytes, self.key_len)));
    }
}

/// Names of one byte or none are usual, and not worth a call of `memcpy`.
#[inline(always)]
pub(super) fn extend(bytes: &mut Vec<u8>, part: &[u8]) {
    match part {
        [] => {}
        [only] => bytes.push(*only),
        _ => bytes.extend_from_slice(part),
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
    }
}

impl Eq for Row {}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.cells()).finish()
    }
}
