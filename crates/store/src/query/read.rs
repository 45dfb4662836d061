//! Gets and scans: finding the rows.

use super::matcher::{Exit, Matcher, Query};
use super::travel::{same, skip_row, skip_to};
use super::{Cursor, Row, Scan, Selection};
use crate::filter::{Jump, RowRange};
use crate::{Error, Key, Result, Scanner, Schema};

/// Replaces `into` with what is selected of a row. The cursor is never sought outside that row.
pub(crate) fn get<C: Cursor>(
    cursor: &mut C,
    row: &[u8],
    selection: &Selection,
    schema: &Schema,
    now: i64,
    into: &mut Row,
) -> Result<()> {
    into.clear();
    selection.check(schema)?;
    let first_family = selection.columns.iter().map(|(family, _)| &family[..]).min();
    cursor.seek(&Key::first_on_column(row, first_family.unwrap_or_default(), &[]))?;
    if !cursor.cell().is_some_and(|cell| same(cell.key.row, row)) {
        return Ok(());
    }
    into.begin(row);
    let mut matcher = into.spare.0.take().unwrap_or_default();
    matcher.prepare(selection, false, None);
    let outcome = matcher.read(cursor, Query { selection, schema, now }, into);
    into.spare.0 = Some(matcher);
    outcome.map(drop).inspect_err(|_| into.clear())
}

/// A scan of a cursor.
pub(crate) struct RowScanner<C> {
    cursor: C,
    matcher: Matcher,
    selection: Selection,
    schema: Schema,
    now: i64,
    is_reversed: bool,
    /// A reversed scan lowers their end as it goes. A forward one keeps its cursor at the start of the next row.
    rows: RowRange,
    /// How many more rows it may give.
    remaining: u64,
    /// Repeated by every later call, so that a scan that failed never looks complete.
    failure: Option<Error>,
    /// The next cell of a row of which only a part has been given. So no row is cut unless more of it follows.
    held_back: Row,
    spare: Vec<u8>,
}

impl<C: Cursor> RowScanner<C> {
    pub(crate) fn new(mut cursor: C, scan: &Scan, schema: &Schema, now: i64) -> Result<Self> {
        scan.selection.check(schema)?;
        let rows = scan.rows();
        if !scan.is_reversed {
            cursor.seek(&Key::first_on_row(&rows.start))?;
        }
        let mut matcher = Matcher::default();
        matcher.prepare(&scan.selection, scan.is_reversed, scan.part_size);
        Ok(Self {
            cursor,
            matcher,
            selection: scan.selection.clone(),
            schema: schema.clone(),
            now,
            is_reversed: scan.is_reversed,
            rows,
            remaining: scan.limit.unwrap_or(u64::MAX),
            failure: None,
            held_back: Row::new(),
            spare: Vec::new(),
        })
    }

    #[inline(always)]
    fn find(&mut self, into: &mut Row, rows: &mut u64) -> Result<bool> {
        while self.remaining > 0 {
            let resumes = !self.held_back.is_empty();
            if resumes {
                *into = std::mem::take(&mut self.held_back);
            } else if !self.enter_row(into)? {
                break;
            }
            *rows = rows.saturating_sub(u64::from(!resumes));
            let query = Query { selection: &self.selection, schema: &self.schema, now: self.now };
            let exit = match resumes {
                true => self.matcher.resume(&mut self.cursor, query, into)?,
                false => self.matcher.read(&mut self.cursor, query, into)?,
            };
            if exit == Exit::Cut {
                self.held_back = into.cut();
                return Ok(true);
            }
            self.remaining -= u64::from(!into.is_empty());
            if exit == Exit::Finished {
                self.remaining = 0;
            } else if self.remaining > 0 && (exit == Exit::InRow || into.is_empty()) {
                self.leave_row(exit, into)?;
            }
            if !into.is_empty() || *rows == 0 {
                return Ok(true);
            }
        }
        self.remaining = 0;
        into.clear();
        self.failure.clone().map_or(Ok(false), Err)
    }

    /// Puts the cursor on the next row, and begins `into` with its key. Returns false if there is none.
    #[inline(always)]
    fn enter_row(&mut self, into: &mut Row) -> Result<bool> {
        if self.is_reversed && !self.go_back()? {
            return Ok(false);
        }
        let Some(cell) = self.cursor.cell() else { return Ok(false) };
        into.begin(cell.key.row);
        Ok(self.is_reversed || !self.rows.ends_before(cell.key.row))
    }

    fn go_back(&mut self) -> Result<bool> {
        while self.cursor.row_before(self.rows.end.as_deref(), &mut self.spare)? && self.spare >= self.rows.start {
            self.rows.end.get_or_insert_default().clone_from(&self.spare);
            self.cursor.seek(&Key::first_on_row(&self.spare))?;
            if self.cursor.cell().is_some_and(|cell| same(cell.key.row, &self.spare)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Passes the rest of a row and, if that gave nothing, the rows after it that the filter would reject.
    fn leave_row(&mut self, exit: Exit, row: &Row) -> Result<()> {
        let sieve = self.matcher.sieve.as_ref().filter(|_| row.is_empty());
        match sieve.map_or(Jump::Stay, |sieve| sieve.jump(row.position())) {
            Jump::End => self.remaining = 0,
            Jump::To(limit) if self.is_reversed => self.rows.end = Some(limit),
            Jump::To(next) => {
                if self.cursor.cell().is_some_and(|cell| *cell.key.row < *next) {
                    skip_to(&mut self.cursor, &Key::first_on_row(&next))?;
                }
            }
            Jump::Stay if self.is_reversed || exit == Exit::PastRow => {}
            Jump::Stay => skip_row(&mut self.cursor, row.position(), &mut self.spare)?,
        }
        Ok(())
    }
}

impl<C: Cursor> Scanner for RowScanner<C> {
    fn next(&mut self, into: &mut Row) -> Result<bool> {
        self.next_within(into, &mut { u64::MAX })
    }

    fn is_stopped_by_filter(&self) -> bool {
        self.matcher.sieve.as_ref().is_some_and(|sieve| sieve.is_done())
    }

    fn retired_memory(&self) -> usize {
        self.cursor.retired_memory()
    }

    fn next_within(&mut self, into: &mut Row, rows: &mut u64) -> Result<bool> {
        self.find(into, rows).inspect_err(|error| {
            into.clear();
            (self.remaining, self.failure) = (0, Some(error.clone()));
        })
    }
}
