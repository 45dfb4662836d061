//! Reading rows that are made up, and not stored.

use super::matcher::{Exit, Matcher, Query};
use super::{Cursor, Row, Selection};
use crate::{Cell, Key, Result, Schema};

/// Selects from rows as a scan would if it met them in that order. It is for tables such as `hbase:meta`.
pub struct Selector {
    matcher: Matcher,
    selection: Selection,
    schema: Schema,
}

impl Selector {
    /// Fails as a scan of a table with this schema would.
    pub fn new(selection: &Selection, schema: Schema, is_reversed: bool) -> Result<Self> {
        selection.check(&schema)?;
        let mut matcher = Matcher::default();
        matcher.prepare(selection, is_reversed, None);
        Ok(Self { matcher, selection: selection.clone(), schema })
    }

    /// Replaces `into` with what is selected of a row, in which nothing has expired. Returns false if the filter wants
    /// no more rows after it.
    pub fn select(&mut self, row: &Row, into: &mut Row) -> Result<bool> {
        into.begin(row.key());
        let query = Query { selection: &self.selection, schema: &self.schema, now: 0 };
        Ok(self.matcher.read(&mut Cells { cells: row.cells().collect(), at: 0 }, query, into)? != Exit::Finished)
    }
}

struct Cells<'a> {
    cells: Vec<Cell<'a>>,
    at: usize,
}

impl Cursor for Cells<'_> {
    fn cell(&self) -> Option<Cell<'_>> {
        self.cells.get(self.at).copied()
    }

    fn advance(&mut self) -> Result<()> {
        self.at += 1;
        Ok(())
    }

    fn seek(&mut self, key: &Key) -> Result<()> {
        self.at = self.cells.partition_point(|cell| cell.key < *key);
        Ok(())
    }

    fn row_before(&mut self, limit: Option<&[u8]>, row: &mut Vec<u8>) -> Result<bool> {
        let own = self.cells.first().map(|cell| cell.key.row).filter(|&own| limit.is_none_or(|limit| own < limit));
        Ok(own.map(|own| own.clone_into(row)).is_some())
    }
}
