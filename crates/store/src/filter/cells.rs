//! The filters that test a cell's parts, or judge a row by one of its columns.

use std::collections::BTreeSet;

use super::{Column, Predicate, Reach, Shown, Sieve, Verdict};
use crate::{Cell, Result};

pub(super) enum Stateless {
    Family(Predicate),
    Qualifier(Predicate),
    Value(Predicate),
    Timestamps(BTreeSet<i64>),
}

impl Sieve for Stateless {
    fn judge(&mut self, Cell { key, value, .. }: &Cell) -> Result<Verdict> {
        Ok(match self {
            Self::Family(predicate) => Verdict::unless(predicate.holds(key.family)?, Reach::Family),
            Self::Qualifier(predicate) => Verdict::unless(predicate.holds(key.qualifier)?, Reach::Cell),
            Self::Value(predicate) => Verdict::unless(predicate.holds(value)?, Reach::Cell),
            Self::Timestamps(timestamps) => match timestamps.range(..=key.timestamp).next_back() {
                Some(&nearest) => Verdict::unless(nearest == key.timestamp, Reach::Cell),
                None => Verdict::Exclude(Reach::Column),
            },
        })
    }
}

pub(super) struct KeyOnly {
    pub(super) shows_length: bool,
}

impl Sieve for KeyOnly {
    fn transform(&self, value: &mut Shown) {
        *value = match *value {
            _ if !self.shows_length => Shown::Nothing,
            Shown::Whole(len) => Shown::Length(len as u32),
            Shown::Nothing => Shown::Length(0),
            Shown::Length(_) => Shown::Length(4),
        };
    }
}

pub(super) struct ColumnValue {
    column: Column,
    value: Predicate,
    is_found: bool,
}

impl ColumnValue {
    pub(super) fn new(column: &Column, value: &Predicate) -> Self {
        Self { column: column.clone(), value: value.clone(), is_found: false }
    }
}

impl Sieve for ColumnValue {
    fn begin_row(&mut self, _: &[u8]) {
        self.is_found = false;
    }

    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        if !self.column.holds(cell) {
            return Ok(Verdict::Exclude(if self.is_found { Reach::Family } else { Reach::Column }));
        }
        self.is_found = true;
        Ok(Verdict::unless(self.value.holds(cell.value)?, Reach::Cell))
    }
}

pub(super) struct SingleColumnValue {
    pub(super) column: Column,
    pub(super) value: Predicate,
    pub(super) needs_column: bool,
    pub(super) latest_only: bool,
    pub(super) hides_column: bool,
    /// Whether a version has passed, once the column has been met.
    pub(super) outcome: Option<bool>,
}

impl Sieve for SingleColumnValue {
    fn begin_row(&mut self, _: &[u8]) {
        self.outcome = None;
    }

    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        let is_open = self.outcome.is_none_or(|passed| !passed && !self.latest_only);
        if is_open && self.column.holds(cell) {
            self.outcome = Some(self.value.holds(cell.value)?);
        }
        Ok(Verdict::unless(self.outcome != Some(false) || !self.latest_only, Reach::Family))
    }

    fn keeps(&self, cell: &Cell) -> bool {
        !(self.hides_column && self.column.holds(cell))
    }

    fn rejects_row(&mut self) -> bool {
        self.outcome.map_or(self.needs_column, |passed| !passed)
    }
}

pub(super) struct DependentColumn {
    pub(super) column: Column,
    pub(super) value: Option<Predicate>,
    pub(super) hides_column: bool,
    /// Those of the column's versions that passed.
    pub(super) timestamps: BTreeSet<i64>,
}

impl Sieve for DependentColumn {
    fn begin_row(&mut self, _: &[u8]) {
        self.timestamps.clear();
    }

    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        if !self.column.holds(cell) {
            return Ok(Verdict::INCLUDE);
        }
        let passes = self.value.as_ref().map_or(Ok(true), |value| value.holds(cell.value))?;
        if passes {
            self.timestamps.insert(cell.key.timestamp);
        }
        Ok(Verdict::unless(passes && !self.hides_column, Reach::Cell))
    }

    fn keeps(&self, cell: &Cell) -> bool {
        self.timestamps.contains(&cell.key.timestamp)
    }
}
