//! What a flush or a compaction keeps.

use super::history::{Fate, History, Rules};
use super::row::extend;
use super::travel::same;
use crate::{Cell, CellKind, Family};

/// Keeps what HBase keeps. Fed all of a family's cells, it changes no read but a raw one.
///
/// Fed only some, it cannot know that a marker elsewhere hides one of them. It then counts that version, as HBase
/// does, and may drop an older one that could still be read.
pub(crate) struct Retention {
    history: History,
    drops_markers: bool,
    keeps_deleted_cells: bool,
    row: Vec<u8>,
    qualifier: Vec<u8>,
    /// Whether the rest of the column goes, markers and all.
    is_closed: bool,
}

impl Retention {
    /// `drops_markers` is for a compaction of all the family's files.
    pub(crate) fn new(family: &Family, now: i64, drops_markers: bool) -> Self {
        let mut history = History::default();
        history.rules = Rules::new(family, now, i64::MIN);
        let keeps_deleted_cells = family.keep_deleted_cells;
        Self { history, drops_markers, keeps_deleted_cells, row: Vec::new(), qualifier: Vec::new(), is_closed: false }
    }

    /// Takes the family's next cell, in a cursor's order.
    #[inline]
    pub(crate) fn keeps(&mut self, cell: &Cell) -> bool {
        let key = &cell.key;
        let is_new_row = !same(key.row, &self.row);
        if is_new_row {
            self.row.clear();
            self.row.extend_from_slice(key.row);
            self.history.begin_family();
        }
        if is_new_row || !same(key.qualifier, &self.qualifier) {
            self.qualifier.clear();
            extend(&mut self.qualifier, key.qualifier);
            self.history.begin_column();
            self.is_closed = false;
        } else if self.is_closed {
            return false;
        }
        match self.history.judge(cell) {
            Fate::Value => true,
            Fate::Marker if !self.drops_markers => true,
            Fate::Marker => {
                let spans_columns = matches!(key.kind, CellKind::DeleteFamily | CellKind::DeleteFamilyVersion);
                self.keeps_deleted_cells && (spans_columns || !self.history.has_expired(key.timestamp))
            }
            Fate::Gone => false,
            Fate::RestGone => {
                // The family's markers may still follow in the column with no name.
                self.is_closed = !key.qualifier.is_empty();
                false
            }
        }
    }
}
