//! Reads one row.
//!
//! A cell must pass, in this order: the selected columns, its column's [`History`], the time range, the filter, and the
//! number of versions that was asked for. That is what HBase answers just after a flush.

use std::ops::Range;

use super::history::{Fate, History, Rules};
use super::row::extend;
use super::travel::{same, skip_to};
use super::{Cursor, Row, Selection};
use crate::filter::{Filter, Reach, Shown, Sieve, Verdict};
use crate::{Cell, CellKind, Error, Key, Result, Schema};

/// The most bytes of a row that is read whole, as in HBase.
const MAX_ROW_SIZE: usize = 1 << 30;

/// What stays the same throughout a get or a scan.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) selection: &'a Selection,
    pub(super) schema: &'a Schema,
    pub(super) now: i64,
}

/// Where reading a row has left the cursor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    InRow,
    PastRow,
    /// At the rest of a row that comes in parts.
    Cut,
    /// The filter wants no more rows.
    Finished,
}

/// Where to go from a cell.
enum Step {
    Cell,
    /// To the next cell, which need not be of this column.
    Onward,
    /// To the next selected column.
    Column,
    /// To the column that the filter names.
    Hint,
    Family,
    Finish,
}

/// The state of a read. One is used for many gets, so that they allocate nothing.
#[derive(Default)]
pub(super) struct Matcher {
    pub(super) sieve: Option<Box<dyn Sieve>>,
    /// Whether the filter is shown the cells of rows that it has rejected.
    watches_rows: bool,
    /// Indexes of the selection's columns, in the order of those.
    order: Vec<usize>,
    history: History,
    /// The size at which a row is cut, if it may be.
    part_size: Option<usize>,

    /// The current family.
    family: Vec<u8>,
    /// Its selected timestamps.
    time: Range<i64>,
    /// How many of its cells have been selected in this row, before any offset and limit.
    selected: u64,
    /// The timestamps at which a put with no tags is surely shown, if it is the family's first cell.
    ordinary: Range<i64>,
    /// The part of `order` with the family's qualifiers, unless it is selected whole.
    listed: Option<Range<usize>>,
    /// The first of those that is not behind the cursor.
    next_listed: usize,

    /// The current column.
    qualifier: Vec<u8>,
    /// How many more of its versions may be shown.
    room: u32,
    /// Whether no more of it is wanted.
    is_closed: bool,
}

impl Matcher {
    /// Readies it for a get or a scan.
    #[inline]
    pub(super) fn prepare(&mut self, selection: &Selection, is_reversed: bool, part_size: Option<usize>) {
        self.part_size = part_size.filter(|_| !selection.filter.as_ref().is_some_and(Filter::needs_whole_rows));
        self.sieve = selection.filter.as_ref().map(|filter| filter.sieve(is_reversed));
        self.watches_rows = selection.filter.as_ref().is_some_and(Filter::watches_rows);
        self.order.clear();
        self.order.extend(0..selection.columns.len());
        self.order.sort_unstable_by_key(|&index| &selection.columns[index]);
        self.family.clear();
    }

    /// Adds to `into` what is selected of the row that it was begun with. The cursor must be on a cell of that row.
    #[inline(always)]
    pub(super) fn read(&mut self, cursor: &mut impl Cursor, query: Query, into: &mut Row) -> Result<Exit> {
        let Some(sieve) = &mut self.sieve else { return self.read_unfiltered(cursor, query, into) };
        sieve.begin_row(into.position());
        let is_rejected = sieve.is_done() || sieve.rejects_key(into.position())?;
        if sieve.is_done() {
            return Ok(Exit::Finished);
        }
        if is_rejected && !self.watches_rows {
            return Ok(Exit::InRow);
        }
        let exit = self.gather(cursor, query, into, false)?;
        let Some(sieve) = &mut self.sieve else { return Ok(exit) };
        into.retain(|cell| !is_rejected && sieve.keeps(cell));
        if !into.is_empty() && sieve.rejects_row() {
            into.clear();
        }
        Ok(exit)
    }

    /// A row of one ordinary put needs no history, so that is begun only when a second cell comes.
    #[inline(always)]
    fn read_unfiltered(&mut self, cursor: &mut impl Cursor, query: Query, into: &mut Row) -> Result<Exit> {
        if let Some(cell) = cursor.cell() {
            self.meet_family(cell.key.family, query)?;
            if cell.key.kind == CellKind::Put && cell.tags.is_empty() && self.ordinary.contains(&cell.key.timestamp) {
                into.append(&cell);
                cursor.advance()?;
                match cursor.cell() {
                    Some(next) if same(next.key.row, into.position()) => {}
                    _ => return Ok(Exit::PastRow),
                }
            }
        }
        self.gather(cursor, query, into, false)
    }

    /// Adds the next part of a row that was cut to `into`, which has the last cell of the part before.
    pub(super) fn resume(&mut self, cursor: &mut impl Cursor, query: Query, into: &mut Row) -> Result<Exit> {
        self.gather(cursor, query, into, true)
    }

    /// Reads the rest of a row, of which `into` may have the first cell.
    #[inline(never)]
    fn gather(&mut self, cursor: &mut impl Cursor, query: Query, into: &mut Row, resumes: bool) -> Result<Exit> {
        if let Some(first) = into.cells().next().filter(|_| !resumes) {
            self.begin_family();
            self.begin_column(first.key.qualifier, query.selection);
            self.history.judge(&first);
            self.room -= 1;
            self.is_closed = self.room == 0;
        }
        let mut is_first = into.is_empty();
        let most = self.part_size.unwrap_or(MAX_ROW_SIZE);
        while let Some(cell) = cursor.cell() {
            if !is_first && !same(cell.key.row, into.position()) {
                break;
            }
            if into.size() > most && into.len() > 1 {
                return self.part_size.map(|_| Exit::Cut).ok_or_else(|| too_big(into));
            }
            let is_new_family = self.meet_family(cell.key.family, query)? | std::mem::take(&mut is_first);
            if is_new_family {
                self.begin_family();
            }
            if is_new_family || !same(cell.key.qualifier, &self.qualifier) {
                self.begin_column(cell.key.qualifier, query.selection);
            }
            match self.take(&cell, query.selection, into)? {
                Step::Cell => cursor.advance()?,
                Step::Onward => {
                    cursor.advance_towards(&Key::last_on_column(into.position(), &self.family, &self.qualifier))?;
                }
                Step::Finish => return Ok(Exit::Finished),
                step => match self.goal(step, into.position(), query) {
                    Some(goal) => skip_to(cursor, &goal)?,
                    None => return Ok(Exit::InRow),
                },
            }
        }
        Ok(Exit::PastRow)
    }

    /// Makes a family the current one, and tells whether it was not.
    #[inline(always)]
    fn meet_family(&mut self, name: &[u8], query: Query) -> Result<bool> {
        if same(name, &self.family) { Ok(false) } else { self.change_family(name, query).map(|()| true) }
    }

    fn change_family(&mut self, name: &[u8], Query { selection, schema, now }: Query) -> Result<()> {
        let family = schema.family(name)?;
        self.family.clear();
        extend(&mut self.family, name);
        self.time = selection.time_of(name).clone();
        self.history.rules = match selection.is_raw {
            true => Rules::raw(if self.sieve.is_some() { u32::MAX } else { selection.versions }, now),
            false => Rules::new(family, now, self.time.end),
        };

        let (order, columns) = (&self.order, &selection.columns);
        let start = order.partition_point(|&index| columns[index].0[..] < *name);
        let end = order.partition_point(|&index| columns[index].0[..] <= *name);
        let is_whole = order.is_empty() || (start < end && columns[order[start]].1.is_none());
        self.listed = (!is_whole).then_some(start..end);
        let oldest = self.time.start.max(self.history.rules.oldest);
        let is_plain = !selection.is_raw && selection.family_offset == 0 && selection.family_limit.is_none();
        self.ordinary = if is_whole && is_plain { oldest..self.time.end } else { 0..0 };
        Ok(())
    }

    #[inline(always)]
    fn begin_family(&mut self) {
        self.history.begin_family();
        self.selected = 0;
        self.next_listed = self.listed.as_ref().map_or(0, |listed| listed.start);
    }

    #[inline(always)]
    fn begin_column(&mut self, qualifier: &[u8], selection: &Selection) {
        self.qualifier.clear();
        extend(&mut self.qualifier, qualifier);
        self.history.begin_column();
        self.room = selection.versions;
        self.is_closed = self.listed.is_some() && !self.pass_listed(selection);
    }

    /// Passes the listed qualifiers up to the current one, and tells whether that is among them.
    fn pass_listed(&mut self, selection: &Selection) -> bool {
        let mut is_listed = false;
        while let Some(order) = self.upcoming(selection).map(|listed| listed.cmp(&self.qualifier))
            && order.is_le()
        {
            is_listed = order.is_eq();
            self.next_listed += 1;
        }
        is_listed
    }

    /// The family's next listed qualifier.
    fn upcoming<'a>(&self, selection: &'a Selection) -> Option<&'a [u8]> {
        let index = self.order[..self.listed.as_ref()?.end].get(self.next_listed)?;
        selection.columns[*index].1.as_deref()
    }

    #[inline(always)]
    fn take(&mut self, cell: &Cell, selection: &Selection, into: &mut Row) -> Result<Step> {
        let (history, timestamp) = (&mut self.history, cell.key.timestamp);
        if self.is_closed || timestamp < self.time.start {
            return Ok(self.pass_over(cell, selection));
        }
        let is_too_new = timestamp >= self.time.end;
        if is_too_new && selection.is_raw {
            return Ok(Step::Cell);
        }
        match history.judge(cell) {
            Fate::Value if !is_too_new => {}
            Fate::Marker if selection.is_raw => {}
            Fate::Marker if history.hides_rest(timestamp) => return Ok(self.close()),
            Fate::RestGone => return Ok(self.close()),
            Fate::Value | Fate::Marker | Fate::Gone => return Ok(Step::Cell),
        }
        if self.sieve.is_some() {
            return self.sift(cell, selection, into);
        }
        if !self.show(cell, selection, into) {
            return Ok(Step::Family);
        }
        // A raw scan goes on to the markers that follow the last version.
        self.room -= u32::from(!selection.is_raw);
        Ok(if self.room == 0 { self.close() } else { Step::Cell })
    }

    /// Adds a selected cell unless it is before the family's offset. Returns false once the family's limit is reached.
    #[inline(always)]
    fn show(&mut self, cell: &Cell, selection: &Selection, into: &mut Row) -> bool {
        self.selected += 1;
        let Some(index) = self.selected.checked_sub(u64::from(selection.family_offset) + 1) else { return true };
        let limit = selection.family_limit.map_or(u64::MAX, u64::from);
        if index < limit {
            into.append(cell);
        }
        index + 1 < limit
    }

    /// Leaves a column of which no more is wanted, once it can hold none of the family's markers that matter.
    fn pass_over(&mut self, cell: &Cell, selection: &Selection) -> Step {
        let (history, key) = (&mut self.history, &cell.key);
        let is_unwanted_family = self.listed.as_ref().is_some_and(Range::is_empty);
        let may_hide = key.qualifier.is_empty() && !selection.is_raw && !is_unwanted_family;
        if may_hide && key.timestamp >= self.time.start && !history.hides_family(key.timestamp) {
            history.judge(cell);
            return Step::Cell;
        }
        Step::Column
    }

    /// Most columns have one version, so the next cell is looked at before anything is skipped.
    #[inline(always)]
    fn close(&mut self) -> Step {
        self.is_closed = true;
        match self.listed {
            // The family's markers may follow.
            _ if self.qualifier.is_empty() => Step::Cell,
            Some(_) => Step::Column,
            None => Step::Onward,
        }
    }

    /// Shows a cell if the filter lets it through. As in HBase, the filter also sees the version that is one too many.
    fn sift(&mut self, cell: &Cell, selection: &Selection, into: &mut Row) -> Result<Step> {
        let Some(sieve) = &mut self.sieve else { return Ok(Step::Cell) };
        let verdict = sieve.judge(cell)?;
        let is_surplus = verdict.includes() && self.room == 0;
        if verdict.includes() && !is_surplus {
            self.room -= 1;
            let mut shown = Shown::Whole(cell.value.len());
            sieve.transform(&mut shown);
            let cell = match shown {
                Shown::Whole(_) => *cell,
                Shown::Nothing => Cell { key: cell.key, value: &[], tags: &[] },
                Shown::Length(len) => Cell { key: cell.key, value: &len.to_be_bytes(), tags: &[] },
            };
            if !self.show(&cell, selection, into) {
                return Ok(Step::Family);
            }
        }
        let Some(sieve) = &self.sieve else { return Ok(Step::Cell) };
        Ok(match verdict {
            _ if sieve.is_done() => Step::Finish,
            Verdict::Seek if sieve.hint().is_none() => Step::Cell,
            Verdict::Seek if cell.key.qualifier.is_empty() => self.close(),
            Verdict::Seek => Step::Hint,
            _ if verdict.reach() == Reach::Family => Step::Family,
            _ if verdict.reach() == Reach::Column || is_surplus => self.close(),
            _ => Step::Cell,
        })
    }

    /// The key that a step leads to, or `None` if the row has no more to give.
    fn goal<'a>(&'a self, step: Step, row: &'a [u8], query: Query<'a>) -> Option<Key<'a>> {
        let family = &self.family[..];
        let qualifier = match step {
            Step::Column if self.listed.is_none() => {
                return Some(Key::last_on_column(row, family, &self.qualifier));
            }
            Step::Column => self.upcoming(query.selection),
            Step::Hint => self.sieve.as_ref()?.hint(),
            Step::Cell | Step::Onward | Step::Family | Step::Finish => None,
        };
        Some(match qualifier {
            Some(qualifier) => Key::first_on_column(row, family, qualifier),
            None => Key::first_on_column(row, self.family_after(family, query)?, &[]),
        })
    }

    /// The first selected family whose name is greater than `name`.
    #[inline]
    fn family_after<'a>(&self, name: &[u8], query: Query<'a>) -> Option<&'a [u8]> {
        let (order, columns) = (&self.order, &query.selection.columns);
        if order.is_empty() {
            return query.schema.families.iter().map(|family| family.name.as_bytes()).filter(|&next| next > name).min();
        }
        let index = order.get(order.partition_point(|&index| columns[index].0[..] <= *name))?;
        Some(&columns[*index].0)
    }
}

#[cold]
fn too_big(row: &Row) -> Error {
    Error::Invalid(format!(
        "more than {MAX_ROW_SIZE} bytes of the row {} are selected; select fewer columns, or scan it in parts",
        row.key().escape_ascii()
    ))
}
