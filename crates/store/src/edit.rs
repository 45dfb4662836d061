//! The most general write, of which the others are special cases.

use std::ops::Range;

use crate::{Batch, Change, Condition, Error, Result, Row, Table};

const ALL_TIME: Range<i64> = 0..i64::MAX;

/// Puts, deletes, increments and appends that take effect together or not at all. All that it reads is as it was before.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    /// What must hold, among the versions with these timestamps. [`Condition::Selects`] has a range of its own.
    pub condition: Option<Box<(Condition, Range<i64>)>>,
    /// The puts and deletes.
    pub batch: Batch,
    /// The increments and appends.
    pub changes: Vec<RowChanges>,
}

/// Increments or appends to columns of one row.
#[derive(Clone, Debug)]
pub struct RowChanges {
    /// Its key.
    pub row: Vec<u8>,
    /// What is done to each column.
    pub changes: Vec<Change>,
    /// The timestamps among which the old values are looked for.
    pub time: Range<i64>,
    /// The timestamp for a column that had no value. `None` is automatic.
    pub first_timestamp: Option<i64>,
    /// The milliseconds after which the new cells expire. With `None` they keep the TTL of the old ones.
    pub ttl: Option<i64>,
}

/// What came of an [`Edit`].
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Whether its condition held.
    pub was_applied: bool,
    /// If so, the new cells of each of its `changes`.
    pub rows: Vec<Row>,
}

impl RowChanges {
    /// Changes to the newest values, whatever their timestamps.
    pub fn new(row: &[u8], changes: Vec<Change>) -> Self {
        Self { row: row.into(), changes, time: ALL_TIME, first_timestamp: None, ttl: None }
    }
}

impl From<Batch> for Edit {
    fn from(batch: Batch) -> Self {
        Self { batch, ..Self::default() }
    }
}

impl From<RowChanges> for Edit {
    fn from(changes: RowChanges) -> Self {
        Self { changes: vec![changes], ..Self::default() }
    }
}

impl Edit {
    /// The same, if a condition holds for the newest versions.
    pub fn only_if(self, condition: Condition) -> Self {
        Self { condition: Some(Box::new((condition, ALL_TIME))), ..self }
    }

    /// Applies it with the table's simpler calls, if one of them can say it.
    pub fn apply_simply(&self, table: &(impl Table + ?Sized)) -> Result<Outcome> {
        let outcome = |was_applied| Outcome { was_applied, rows: Vec::new() };
        match (self.condition.as_deref(), &self.changes[..]) {
            (None, []) => table.write(&self.batch).map(|()| outcome(true)),
            (Some((condition, ALL_TIME)), []) => table.check_and_write(condition, &self.batch).map(outcome),
            (None, [RowChanges { row, changes, time: ALL_TIME, first_timestamp: None, ttl: None }])
                if self.batch.is_empty() =>
            {
                table.change(row, changes).map(|row| Outcome { was_applied: true, rows: vec![row] })
            }
            _ => Err(Error::Invalid("only the embedded store can apply such an edit in one step".into())),
        }
    }
}
