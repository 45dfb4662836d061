//! Many cursors as one.

use std::sync::Arc;

use super::files::StoreFile;
use super::memstore::MemoryCursor;
use super::run_cursor::RunCursor;
use crate::query::Cursor;
use crate::{Cell, Key, Result};

/// A row's first 16 bytes, as numbers that order as they do. Most comparisons need nothing else.
#[inline(always)]
pub fn row_prefix(row: &[u8]) -> [u64; 2] {
    let word = |bytes: &[u8]| {
        bytes.iter().zip((0..8).rev()).fold(0, |word, (&byte, place)| word | u64::from(byte) << (8 * place))
    };
    match (row.first_chunk(), row.last_chunk()) {
        (Some(first), _) if let Some(second) = row[8..].first_chunk() => {
            [u64::from_be_bytes(*first), u64::from_be_bytes(*second)]
        }
        (Some(first), Some(last)) => {
            [u64::from_be_bytes(*first), u64::from_be_bytes(*last).unbounded_shl(8 * (16 - row.len() as u32))]
        }
        _ => [word(row), 0],
    }
}

pub enum Source<F> {
    Memory(MemoryCursor),
    Run(RunCursor<F>),
}

macro_rules! either {
    ($source:expr, $cursor:ident => $call:expr) => {
        match $source {
            Source::Memory($cursor) => $call,
            Source::Run($cursor) => $call,
        }
    };
}

/// The sources are the newest first.
pub struct Merge<F> {
    sources: Vec<Source<F>>,
    /// The sources that have not ended, in the order of their cells. There are few, and the first often stays first.
    order: Vec<([u64; 2], usize)>,
}

impl<F: AsRef<[Arc<StoreFile>]> + Send> Merge<F> {
    pub fn new(sources: Vec<Source<F>>) -> Self {
        Self { sources, order: Vec::new() }
    }

    #[inline(always)]
    fn cell_of(&self, source: usize) -> Option<Cell<'_>> {
        either!(&self.sources[source], cursor => cursor.cell())
    }

    /// Puts the first source where its cell belongs, or removes it if it has none.
    #[inline(always)]
    fn settle_first(&mut self, source: usize) {
        let Some(prefix) = self.cell_of(source).map(|cell| row_prefix(cell.key.row)) else {
            self.order.remove(0);
            return;
        };
        let mut at = 0;
        while let Some(&(other_prefix, other)) = self.order.get(at + 1)
            && if other_prefix == prefix { self.precedes(other, source) } else { other_prefix < prefix }
        {
            self.order[at] = (other_prefix, other);
            at += 1;
        }
        self.order[at] = (prefix, source);
    }

    #[inline(never)]
    fn precedes(&self, a: usize, b: usize) -> bool {
        (self.cell_of(a).map(|cell| cell.key), a) < (self.cell_of(b).map(|cell| cell.key), b)
    }
}

impl<F: AsRef<[Arc<StoreFile>]> + Send> Cursor for Merge<F> {
    #[inline(always)]
    fn cell(&self) -> Option<Cell<'_>> {
        self.cell_of(self.order.first()?.1)
    }

    #[inline(always)]
    fn advance(&mut self) -> Result<()> {
        let Some(&(_, source)) = self.order.first() else { return Ok(()) };
        either!(&mut self.sources[source], cursor => cursor.advance())?;
        self.settle_first(source);
        Ok(())
    }

    #[inline]
    fn advance_towards(&mut self, goal: &Key) -> Result<()> {
        let Some(&(_, source)) = self.order.first() else { return Ok(()) };
        either!(&mut self.sources[source], cursor => cursor.advance_towards(goal))?;
        self.settle_first(source);
        Ok(())
    }

    fn seek(&mut self, key: &Key) -> Result<()> {
        if self.cell().is_some_and(|cell| cell.key < *key) {
            // Going forwards, only the sources that are behind have to move.
            while self.cell().is_some_and(|cell| cell.key < *key) {
                let source = self.order[0].1;
                either!(&mut self.sources[source], cursor => cursor.seek(key))?;
                self.settle_first(source);
            }
            return Ok(());
        }
        self.order.clear();
        for source in 0..self.sources.len() {
            either!(&mut self.sources[source], cursor => cursor.seek(key))?;
            self.order.insert(0, ([0; 2], source));
            self.settle_first(source);
        }
        Ok(())
    }

    fn row_before(&mut self, limit: Option<&[u8]>, row: &mut Vec<u8>) -> Result<bool> {
        self.order.clear();
        let (mut candidate, mut has_found) = (Vec::new(), false);
        for source in &mut self.sources {
            if either!(source, cursor => cursor.row_before(limit, &mut candidate))? && (!has_found || candidate > *row)
            {
                std::mem::swap(row, &mut candidate);
                has_found = true;
            }
        }
        Ok(has_found)
    }

    fn retired_memory(&self) -> usize {
        self.sources.iter().map(|source| either!(source, cursor => cursor.retired_memory())).sum()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_prefix_is_the_row_padded_with_zeros() {
        let bytes: Vec<u8> = (1..=20).collect();
        for len in 0..=20 {
            let padded = [&bytes[..len], &[0; 16]].concat();
            assert_eq!(super::row_prefix(&bytes[..len]).map(u64::to_be_bytes).as_flattened(), &padded[..16]);
        }
    }
}
