//! The filters that choose columns by their qualifiers or their places in the row.

use std::ops::{Bound, RangeBounds};

use super::{Reach, Sieve, Verdict};
use crate::{Cell, Result};

pub(super) struct Prefixes {
    /// In order. None begins with another.
    prefixes: Vec<Vec<u8>>,
    /// The first that is greater than the last qualifier.
    next: usize,
}

impl Prefixes {
    pub(super) fn new(prefixes: &[Vec<u8>]) -> Self {
        let mut prefixes = if prefixes.is_empty() { vec![Vec::new()] } else { prefixes.to_vec() };
        prefixes.sort_unstable();
        prefixes.dedup_by(|longer, kept| longer.starts_with(kept));
        Self { prefixes, next: 0 }
    }
}

impl Sieve for Prefixes {
    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        self.next = self.prefixes.partition_point(|prefix| **prefix <= *cell.key.qualifier);
        Ok(match self.prefixes.split_at(self.next) {
            ([.., prefix], _) if cell.key.qualifier.starts_with(prefix) => Verdict::INCLUDE,
            (_, []) => Verdict::Exclude(Reach::Family),
            _ => Verdict::Seek,
        })
    }

    fn hint(&self) -> Option<&[u8]> {
        self.prefixes.get(self.next).map(Vec::as_slice)
    }
}

pub(super) struct Between(pub(super) Bound<Vec<u8>>, pub(super) Bound<Vec<u8>>);

impl Sieve for Between {
    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        let qualifier = cell.key.qualifier;
        let up_to_end = (Bound::Unbounded, self.1.as_ref().map(Vec::as_slice));
        Ok(match &self.0 {
            Bound::Included(first) | Bound::Excluded(first) if *qualifier < **first => Verdict::Seek,
            Bound::Excluded(first) if qualifier == first => Verdict::Exclude(Reach::Column),
            _ => Verdict::unless(RangeBounds::<[u8]>::contains(&up_to_end, qualifier), Reach::Family),
        })
    }

    fn hint(&self) -> Option<&[u8]> {
        match &self.0 {
            Bound::Included(first) | Bound::Excluded(first) => Some(first),
            Bound::Unbounded => None,
        }
    }
}

pub(super) struct Pagination {
    offset: u64,
    end: u64,
    first: Vec<u8>,
    seen: u64,
}

impl Pagination {
    pub(super) fn new(limit: u32, offset: u32, first: &[u8]) -> Self {
        Self { offset: offset.into(), end: u64::from(offset) + u64::from(limit), first: first.to_vec(), seen: 0 }
    }
}

impl Sieve for Pagination {
    fn begin_row(&mut self, _: &[u8]) {
        self.seen = 0;
    }

    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        if self.seen >= self.end {
            return Ok(Verdict::Exclude(Reach::Family));
        }
        if self.seen == 0 && *cell.key.qualifier < *self.first {
            return Ok(Verdict::Seek);
        }
        self.seen += 1;
        Ok(Verdict::new(self.seen > self.offset, Reach::Column))
    }

    fn hint(&self) -> Option<&[u8]> {
        Some(&self.first)
    }
}

pub(super) struct Count {
    limit: u64,
    seen: u64,
}

impl Count {
    pub(super) fn new(limit: u32) -> Self {
        Self { limit: limit.into(), seen: 0 }
    }
}

impl Sieve for Count {
    fn begin_row(&mut self, _: &[u8]) {
        self.seen = 0;
    }

    fn judge(&mut self, _: &Cell) -> Result<Verdict> {
        self.seen += 1;
        Ok(Verdict::new(!self.is_done(), Reach::Column))
    }

    fn is_done(&self) -> bool {
        self.seen > self.limit
    }
}

#[derive(Default)]
pub(super) struct First {
    has_seen_one: bool,
}

impl Sieve for First {
    fn begin_row(&mut self, _: &[u8]) {
        self.has_seen_one = false;
    }

    fn judge(&mut self, _: &Cell) -> Result<Verdict> {
        Ok(Verdict::unless(!std::mem::replace(&mut self.has_seen_one, true), Reach::Family))
    }
}
