//! A filter on cells that are in no table.

use super::{Filter, Sieve};
use crate::{Cell, Result};

/// Asks a filter about each row's key and each cell, and nothing else, as HBase's `Import` does.
pub struct CellFilter(Box<dyn Sieve>);

impl CellFilter {
    /// It has seen no row yet. The filter must nest no deeper than one that was parsed can.
    pub fn new(filter: &Filter) -> Self {
        Self(filter.sieve(false))
    }

    /// Begins a row, and tells whether its cells may pass. Rows may come in any order.
    pub fn takes_row(&mut self, row: &[u8]) -> Result<bool> {
        self.0.begin_row(row);
        Ok(!self.0.rejects_key(row)?)
    }

    /// Whether the next cell of that row passes.
    pub fn takes_cell(&mut self, cell: &Cell) -> Result<bool> {
        Ok(self.0.judge(cell)?.includes())
    }
}
