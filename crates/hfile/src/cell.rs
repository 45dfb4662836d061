//! A cell, and the order of cells.

use std::cmp::Ordering;

/// What a cell does. The numbers are HBase's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum CellKind {
    /// Only in a key to seek to: after every cell with the same timestamp.
    Minimum = 0,
    /// Holds a value.
    Put = 4,
    /// Hides the column's version with this timestamp.
    Delete = 8,
    /// Hides the version with this timestamp in each column of the family.
    DeleteFamilyVersion = 10,
    /// Hides the column's versions up to this timestamp.
    DeleteColumn = 12,
    /// Hides the versions up to this timestamp in each column of the family.
    DeleteFamily = 14,
    /// Only in a key to seek to: before every cell with the same timestamp.
    Maximum = 255,
}

impl CellKind {
    /// The kind with this number.
    #[inline]
    pub fn from_code(code: u8) -> Option<Self> {
        use CellKind::*;
        [Put, Delete, DeleteFamilyVersion, DeleteColumn, DeleteFamily, Minimum, Maximum]
            .into_iter()
            .find(|&kind| kind as u8 == code)
    }
}

/// A cell's place. Keys sort by row, family and qualifier as unsigned bytes, then the newest first, then markers first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Key<'a> {
    pub row: &'a [u8],
    pub family: &'a [u8],
    pub qualifier: &'a [u8],
    /// In milliseconds since 1970, by convention.
    pub timestamp: i64,
    pub kind: CellKind,
}

/// A value at a key, or a marker that deletes values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Cell<'a> {
    pub key: Key<'a>,
    pub value: &'a [u8],
    /// In HBase's form: for each, two bytes of length, a byte of type, and its data.
    pub tags: &'a [u8],
}

impl<'a> Key<'a> {
    /// The key before every cell of a row.
    pub fn first_on_row(row: &'a [u8]) -> Self {
        Self::first_on_column(row, &[], &[])
    }

    /// The key before every cell of a column.
    pub fn first_on_column(row: &'a [u8], family: &'a [u8], qualifier: &'a [u8]) -> Self {
        Self { row, family, qualifier, timestamp: i64::MAX, kind: CellKind::Maximum }
    }

    /// The key after every cell of a column.
    pub fn last_on_column(row: &'a [u8], family: &'a [u8], qualifier: &'a [u8]) -> Self {
        Self { row, family, qualifier, timestamp: i64::MIN, kind: CellKind::Minimum }
    }
}

impl Ord for Key<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.row, self.family, self.qualifier)
            .cmp(&(other.row, other.family, other.qualifier))
            .then_with(|| (other.timestamp, other.kind).cmp(&(self.timestamp, self.kind)))
    }
}

impl PartialOrd for Key<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
