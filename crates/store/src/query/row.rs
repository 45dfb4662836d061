//! The cells of one row.

use crate::Cell;
use crate::batch::{decode, encode};

/// The cells of one row, in key order. Its memory is used again by the next get or step of a scan.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    bytes: Vec<u8>,
}

impl Row {
    /// A row with no cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has no cells.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Its key, which is empty if it has no cells.
    pub fn key(&self) -> &[u8] {
        self.cells().next().map_or(&[], |cell| cell.key.row)
    }

    /// Its cells.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let mut rest = &self.bytes[..];
        std::iter::from_fn(move || decode(&mut rest))
    }

    /// The first value that it has for a column, which is the newest.
    pub fn value(&self, family: &[u8], qualifier: &[u8]) -> Option<&[u8]> {
        self.cells().find(|cell| (cell.key.family, cell.key.qualifier) == (family, qualifier)).map(|cell| cell.value)
    }

    /// Adds a cell after the others.
    #[inline]
    pub fn push(&mut self, cell: &Cell) {
        encode(cell, &mut self.bytes);
    }

    /// Removes all cells.
    pub fn clear(&mut self) {
        self.bytes.clear();
    }
}
