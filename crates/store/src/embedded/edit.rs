//! From an edit to the cells that are logged for it, under the table's lock.

use std::collections::BTreeMap;
use std::ops::Range;

use super::clock::Clock;
use super::view::{Sight, View};
use crate::batch::{self, AUTOMATIC};
use crate::{Cell, CellKind, Change, Condition, Edit, Error, Key, Outcome, Result, Row, RowChanges, Selection};

/// Makes one edit's cells. It sees all that was written before, also by the same group.
pub struct Editor<'a> {
    view: &'a View,
    clock: &'a mut Clock,
    pub cells: Vec<u8>,
    /// How many of each column's newest versions the edit has deleted.
    versions_deleted: BTreeMap<[Vec<u8>; 3], usize>,
}

impl<'a> Editor<'a> {
    pub fn new(view: &'a View, clock: &'a mut Clock) -> Self {
        Self { view, clock, cells: Vec::new(), versions_deleted: BTreeMap::new() }
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<Outcome> {
        let schema = &self.view.manifest.schema;
        self.view.check_enabled()?;
        if schema.attributes.get("READONLY").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
            return Err(Error::Invalid(format!(
                "the table {} is read-only; alter it with READONLY => 'false'",
                schema.name
            )));
        }
        if let Some((condition, time)) = edit.condition.as_deref()
            && !self.holds(condition, time)?
        {
            return Ok(Outcome::default());
        }
        self.cells.reserve_exact(edit.batch.size());
        edit.batch.cells()?.try_for_each(|cell| self.write(cell))?;
        let rows = edit.changes.iter().map(|changes| self.change(changes)).collect::<Result<_>>()?;
        Ok(Outcome { was_applied: true, rows })
    }

    #[inline]
    fn write(&mut self, cell: Cell) -> Result<()> {
        match cell.key.kind {
            CellKind::Maximum => self.view.manifest.schema.families.iter().try_for_each(|family| {
                let key =
                    Key { family: family.name.as_bytes(), qualifier: &[], kind: CellKind::DeleteFamily, ..cell.key };
                self.add(Cell { key, ..cell }).map(drop)
            }),
            CellKind::Delete if cell.key.timestamp == AUTOMATIC => self.delete_newest(cell),
            _ => self.add(cell).map(drop),
        }
    }

    /// Adds a cell, and returns the timestamp that it got.
    #[inline]
    fn add(&mut self, mut cell: Cell) -> Result<i64> {
        let is_automatic = cell.key.timestamp == AUTOMATIC;
        if is_automatic {
            cell.key.timestamp = self.clock.timestamp(&cell.key);
        }
        self.log(&cell, is_automatic).map(|()| cell.key.timestamp)
    }

    #[inline]
    fn log(&mut self, cell: &Cell, is_automatic: bool) -> Result<()> {
        let family = self.view.manifest.schema.family(cell.key.family)?;
        let start = self.cells.len();
        batch::encode(cell, &mut self.cells);
        if is_automatic {
            self.clock.note(&cell.key, family.max_versions > 1);
            batch::mark_automatic(&mut self.cells[start..]);
        }
        Ok(())
    }

    /// As in HBase, a column with no value gets a marker all the same, and each such delete in a batch takes one more
    /// of the versions that there were before the batch.
    fn delete_newest(&mut self, cell: Cell) -> Result<()> {
        let Key { row, family, qualifier, .. } = cell.key;
        let stored = self.get(row, &Selection { versions: u32::MAX, ..Selection::column(family, qualifier) })?;
        let taken = self.versions_deleted.entry([row, family, qualifier].map(Vec::from)).or_default();
        let version = stored.cells().nth(std::mem::replace(taken, *taken + 1));
        let latest = self.clock.timestamp(&cell.key);
        let timestamp = version.map_or(latest, |version| version.key.timestamp);
        self.log(&Cell { key: Key { timestamp, ..cell.key }, ..cell }, (self.clock.now()..=latest).contains(&timestamp))
    }

    fn holds(&self, condition: &Condition, time: &Range<i64>) -> Result<bool> {
        Ok(match condition {
            Condition::Selects { row, selection } => !self.get(row, selection)?.is_empty(),
            Condition::Absent { row, family, qualifier } => {
                self.newest(row, family, qualifier, time)?.cells().all(|cell| cell.value.is_empty())
            }
            Condition::Value { row, family, qualifier, comparison, value } => {
                let stored = self.newest(row, family, qualifier, time)?;
                stored.cells().any(|cell| comparison.holds(value[..].cmp(cell.value)))
            }
        })
    }

    fn change(&mut self, RowChanges { row, changes, time, first_timestamp, ttl }: &RowChanges) -> Result<Row> {
        let new_tags = ttl.map(batch::ttl_tag);
        let mut changes: Vec<_> = changes.iter().map(|change| (change.column(), change)).collect();
        changes.sort_by_key(|(column, _)| *column);
        let mut result = Row::new();
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let (family, qualifier) = changes[0].0;
            let stored = self.newest(row, family, qualifier, time)?;
            let old = stored.cells().next();
            let start = old.map(|old| old.value.to_vec());
            let value = changes
                .iter()
                .try_fold(start, |value, (_, change)| change.applied_to(value).map(Some))?
                .unwrap_or_default();
            if let Some(old) = old.filter(|old| old.value == value && ttl.is_none()) {
                result.push(&old);
                continue;
            }
            let timestamp = first_timestamp.filter(|_| old.is_none()).unwrap_or(AUTOMATIC);
            let key = Key { row, family, qualifier, timestamp, kind: CellKind::Put };
            let tags = new_tags.as_ref().map(|tags| &tags[..]).or(old.map(|old| old.tags)).unwrap_or_default();
            let mut cell = Cell { key, value: &value, tags };
            batch::check(&cell)?;
            // The new value must be the newest even if the old one was stamped in the future.
            if let Some(old) = old.filter(|old| old.key.timestamp > self.clock.timestamp(&key)) {
                cell.key.timestamp = (old.key.timestamp + 1).min(AUTOMATIC - 1);
            }
            cell.key.timestamp = self.add(cell)?;
            result.push(&cell);
        }
        Ok(result)
    }

    fn newest(&self, row: &[u8], family: &[u8], qualifier: &[u8], time: &Range<i64>) -> Result<Row> {
        self.get(row, &Selection { time: time.clone(), ..Selection::column(family, qualifier) })
    }

    fn get(&self, row: &[u8], selection: &Selection) -> Result<Row> {
        let mut stored = Row::new();
        batch::check_row(row)?;
        self.view.get(row, selection, Sight::All, || self.clock.now(), &mut stored).map(|()| stored)
    }
}

impl Change {
    fn column(&self) -> (&[u8], &[u8]) {
        let (Self::Increment { family, qualifier, .. } | Self::Append { family, qualifier, .. }) = self;
        (family, qualifier)
    }

    fn applied_to(&self, value: Option<Vec<u8>>) -> Result<Vec<u8>> {
        match self {
            Self::Append { bytes, .. } => Ok([&value.unwrap_or_default()[..], bytes].concat()),
            Self::Increment { amount, .. } => {
                let not_a_counter =
                    |bytes: Vec<u8>| Error::Invalid(format!("Field is not a long, it's {} bytes wide", bytes.len()));
                let count = value.map_or(Ok([0; 8]), TryInto::try_into).map_err(not_a_counter)?;
                Ok(i64::from_be_bytes(count).wrapping_add(*amount).to_be_bytes().into())
            }
        }
    }
}
