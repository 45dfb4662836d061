//! Reading a memstore while it is written to.

use std::ops::Bound::{Excluded, Included, Unbounded};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::entry::{Column, Place, Version};
use super::{HOLD, Memstore};
use crate::query::Cursor;
use crate::{Cell, Key, Result};

/// The most cells that are copied after a seek, which stops sooner if the row ends.
const FIRST_COPY: usize = 32;

/// Reads the cells before a position. It copies the places of some at a time, and so holds no lock between steps.
pub struct MemoryCursor {
    memstore: Arc<Memstore>,
    limit: u64,
    /// The only families to give, if the memstore may have others.
    families: Option<Arc<[String]>>,
    ahead: Vec<(Place, Then)>,
    next: usize,
}

/// What follows a cell that has been copied.
#[derive(Clone, Copy, PartialEq)]
enum Then {
    /// Its column's next version, which has been copied too.
    Version,
    /// Versions that have not been copied.
    Gap,
    Column,
}

/// How much to copy.
#[derive(Clone, Copy)]
enum Amount {
    /// The newest versions in the rest of the row, and the cell that shows it to be over.
    Row,
    /// The newest version of so many columns.
    Newest(usize),
    /// So many cells.
    All(usize),
}

impl MemoryCursor {
    pub fn new(memstore: Arc<Memstore>, limit: u64, families: Option<Arc<[String]>>) -> Self {
        Self { memstore, limit, families, ahead: Vec::new(), next: 0 }
    }

    /// Copies the cells that follow one, or with `leaves_column` those that follow its column.
    fn fill(&mut self, after: Place, leaves_column: bool, amount: Amount) {
        let (most, most_versions) = match amount {
            Amount::Row => (FIRST_COPY, 1),
            Amount::Newest(most) => (most, 1),
            Amount::All(most) => (most, most),
        };
        let (ahead, start, after) = (&mut self.ahead, Column::at(after.clone()), Version::at(after));
        ahead.clear();
        ahead.reserve(most);
        self.next = 0;

        let columns = self.memstore.columns.read();
        let from = if leaves_column { Excluded(&start) } else { Included(&start) };
        for (index, (column, versions)) in columns.range((from, Unbounded)).enumerate() {
            let is_named =
                |names: &[String]| names.iter().any(|name| name.as_bytes() == column.place.cell().key.family);
            if !self.families.as_deref().is_none_or(is_named) {
                continue;
            }
            let is_begun = index == 0 && *column == start;
            match versions {
                None if column.place.position() >= self.limit
                    || (is_begun && Version::at(column.place.clone()) <= after) => {}
                None => ahead.push((column.place.clone(), Then::Column)),
                Some(versions) if is_begun => {
                    copy(versions.range((Excluded(&after), Unbounded)), self.limit, most_versions, ahead);
                }
                Some(versions) => copy(versions.iter(), self.limit, most_versions, ahead),
            }
            let is_past_row = matches!(amount, Amount::Row) && column.prefix != start.prefix;
            if ahead.len() >= most || (is_past_row && !ahead.is_empty()) {
                break;
            }
        }
    }

    /// Goes on from the current cell, after which none is copied.
    #[inline(never)]
    fn refill(&mut self, leaves_column: bool) {
        let (place, then) = self.ahead.swap_remove(self.next);
        let most = HOLD.min(2 * self.ahead.len() + 8);
        match then {
            // This reader wants old versions, so it will want those of the next columns too.
            Then::Gap if !leaves_column => self.fill(place, false, Amount::All(most)),
            _ => self.fill(place, true, Amount::Newest(most)),
        }
    }
}

/// Copies the first of a column's versions that lie before `limit` in the log.
#[inline]
fn copy<'a>(mut versions: impl Iterator<Item = &'a Version>, limit: u64, most: usize, ahead: &mut Vec<(Place, Then)>) {
    let len = ahead.len();
    let visible = versions.by_ref().filter(|version| version.place.position() < limit);
    ahead.extend(visible.take(most).map(|version| (version.place.clone(), Then::Version)));
    if let Some((_, then)) = ahead[len..].last_mut() {
        *then = if versions.next().is_some() { Then::Gap } else { Then::Column };
    }
}

impl Cursor for MemoryCursor {
    #[inline(always)]
    fn cell(&self) -> Option<Cell<'_>> {
        Some(self.ahead.get(self.next)?.0.cell())
    }

    #[inline]
    fn advance(&mut self) -> Result<()> {
        match self.ahead.get(self.next..) {
            Some([(_, Then::Gap), ..] | [_]) => self.refill(false),
            _ => self.next += 1,
        }
        Ok(())
    }

    fn advance_towards(&mut self, goal: &Key) -> Result<()> {
        let Some((place, then)) = self.ahead.get(self.next) else { return Ok(()) };
        let Key { row, family, qualifier, .. } = place.cell().key;
        if *then == Then::Column || *goal < Key::last_on_column(row, family, qualifier) {
            return self.advance();
        }
        self.next += self.ahead[self.next..].iter().take_while(|(_, then)| *then == Then::Version).count();
        if self.next + 1 == self.ahead.len() {
            self.refill(true)
        } else {
            self.next += 1
        }
        Ok(())
    }

    fn seek(&mut self, key: &Key) -> Result<()> {
        self.fill(Place::before(key), false, Amount::Row);
        Ok(())
    }

    fn row_before(&mut self, limit: Option<&[u8]>, row: &mut Vec<u8>) -> Result<bool> {
        let limit = limit.map_or(Unbounded, |row| Excluded(Column::at(Place::before(&Key::first_on_row(row)))));
        let columns = self.memstore.columns.read();
        // The cell that names a column is its earliest in the log.
        let last = columns.range((Unbounded, limit)).rfind(|(column, _)| column.place.position() < self.limit);
        Ok(last.map(|(column, _)| column.place.cell().key.row.clone_into(row)).is_some())
    }

    fn retired_memory(&self) -> usize {
        if self.memstore.is_retired.load(SeqCst) { self.memstore.size() } else { 0 }
    }
}
