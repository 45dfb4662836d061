//! From the cells that are stored to the cells that a reader sees.

mod history;
mod matcher;
mod read;
mod request;
mod retention;
mod row;
mod selector;
#[cfg(test)]
mod tests;
mod travel;

pub(crate) use read::{RowScanner, get};
pub use request::{Scan, Selection};
pub(crate) use retention::Retention;
pub use row::Row;
pub use selector::Selector;

use crate::{Cell, Key, Result};

/// Stored cells in key order. Of cells with equal keys, the one that was written last comes first.
pub(crate) trait Cursor: Send {
    /// The cell that it is on. `None` at the end, and before the first seek.
    fn cell(&self) -> Option<Cell<'_>>;

    /// Moves to the next cell. It must be on one.
    fn advance(&mut self) -> Result<()>;

    /// Moves to the next cell, or further if that is as quick, but past none at or after `goal`.
    #[inline(always)]
    fn advance_towards(&mut self, _goal: &Key) -> Result<()> {
        self.advance()
    }

    /// Moves to the first cell at or after `key`, forwards or backwards. That costs as much as some tens of steps.
    fn seek(&mut self, key: &Key) -> Result<()>;

    /// Replaces `row` with the greatest row below `limit`, or with the last row. Returns false if there is none.
    /// The cursor must be sought afterwards.
    fn row_before(&mut self, limit: Option<&[u8]>, row: &mut Vec<u8>) -> Result<bool>;

    /// See [`Scanner::retired_memory`](crate::Scanner::retired_memory).
    fn retired_memory(&self) -> usize {
        0
    }
}
