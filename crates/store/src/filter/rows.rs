//! The filters that look only at row keys, or count rows.

use std::cmp::Ordering;
use std::slice::from_ref;

use super::fuzzy::Pattern;
use super::{Jump, Predicate, Reach, RowRange, Sieve, Verdict};
use crate::{Cell, Result};

/// A set of row keys.
pub(super) enum Keys {
    /// With a range that holds them all.
    Passing(Predicate, RowRange),
    Prefixed(RowRange),
    Within(Vec<RowRange>),
    Like(Vec<Pattern>),
}

/// The rows with some keys.
pub(super) struct Rows {
    keys: Keys,
    is_reversed: bool,
    passes: bool,
    is_done: bool,
}

impl Rows {
    pub(super) fn new(keys: Keys, is_reversed: bool) -> Self {
        Self { keys, is_reversed, passes: false, is_done: false }
    }
}

impl Sieve for Rows {
    fn begin_row(&mut self, row: &[u8]) {
        // HBase's first two decide only when they are asked about the key, which under `SKIP` they never are.
        self.passes = match &self.keys {
            Keys::Passing(..) => true,
            Keys::Prefixed(_) => false,
            Keys::Within(ranges) => RowRange::split(ranges, row).1.first().is_some_and(|range| range.contains(row)),
            Keys::Like(patterns) => patterns.iter().any(|pattern| pattern.matches(row)),
        };
    }

    fn rejects_key(&mut self, row: &[u8]) -> Result<bool> {
        match &self.keys {
            Keys::Passing(predicate, _) => self.passes = predicate.holds(row)?,
            Keys::Prefixed(RowRange { start: prefix, .. }) => {
                let order = row.get(..prefix.len()).map(|head| head.cmp(prefix));
                self.passes = order == Some(Ordering::Equal);
                self.is_done |= order == Some(if self.is_reversed { Ordering::Less } else { Ordering::Greater });
            }
            Keys::Within(_) | Keys::Like(_) => {}
        }
        Ok(!self.passes)
    }

    fn judge(&mut self, _: &Cell) -> Result<Verdict> {
        Ok(Verdict::unless(self.passes, Reach::Family))
    }

    fn rejects_row(&mut self) -> bool {
        !self.passes && !matches!(self.keys, Keys::Within(_))
    }

    fn is_done(&self) -> bool {
        self.is_done
    }

    fn jump(&self, row: &[u8]) -> Jump {
        let is_reversed = self.is_reversed;
        match &self.keys {
            Keys::Passing(_, range) | Keys::Prefixed(range) => RowRange::jump(from_ref(range), row, is_reversed),
            Keys::Within(ranges) => RowRange::jump(ranges, row, is_reversed),
            Keys::Like(patterns) => Jump::nearest(patterns.iter().map(|like| like.jump(row, is_reversed)), is_reversed),
        }
    }
}

pub(super) struct InclusiveStop {
    last: Vec<u8>,
    is_reversed: bool,
    is_done: bool,
}

impl InclusiveStop {
    pub(super) fn new(last: &[u8], is_reversed: bool) -> Self {
        Self { last: last.to_vec(), is_reversed, is_done: false }
    }
}

impl Sieve for InclusiveStop {
    fn rejects_key(&mut self, row: &[u8]) -> Result<bool> {
        self.is_done |= if self.is_reversed { *row < *self.last } else { *row > *self.last };
        Ok(self.is_done)
    }

    fn is_done(&self) -> bool {
        self.is_done
    }
}

pub(super) struct Page {
    size: u64,
    rows: u64,
}

impl Page {
    pub(super) fn new(size: u64) -> Self {
        Self { size, rows: 0 }
    }
}

impl Sieve for Page {
    fn rejects_row(&mut self) -> bool {
        self.rows += 1;
        self.rows > self.size
    }

    fn is_done(&self) -> bool {
        self.rows >= self.size
    }
}
