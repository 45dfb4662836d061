//! Writing a batch. Only the rows that failed are sent again, to wherever their regions are by then.

use std::collections::HashSet;

use howdah_hfile::Escaped;
use howdah_store::{Batch, Cell, CellKind, Error, Key, Result};

use super::regions::{Place, Regions};
use super::retry::Effect;
use super::sending::{Left, RowCells};
use crate::protocol::{ConditionMessage, Mutation};

const AUTOMATIC: i64 = i64::MAX;

/// A batch's cells by row, and within a row in the batch's order.
pub struct Write<'a> {
    regions: &'a Regions,
    cells: Vec<Cell<'a>>,
}

impl<'a> Write<'a> {
    pub fn new(regions: &'a Regions, batch: &'a Batch) -> Result<Self> {
        let mut cells = Vec::with_capacity(batch.len());
        cells.extend(batch.cells()?);
        cells.sort_by_key(|cell| cell.key.row);
        let write = Self { regions, cells };
        write.rows().try_for_each(check)?;
        Ok(write)
    }

    pub fn run(&self) -> Result<(), Unwritten> {
        // A second delete of the newest version would take another.
        let takes_newest = |cell: &Cell| cell.key.kind == CellKind::Delete && cell.key.timestamp == AUTOMATIC;
        let effect = if self.cells.iter().any(takes_newest) { Effect::Once } else { Effect::Repeatable };
        self.spaced(|| {
            let mut rows: Vec<_> = self.rows().collect();
            let (all, mut retry) = (rows.len(), self.regions.cluster.retry(effect));
            loop {
                let Left { rows: left, failure: Some(failure), has_unknown } = self.regions.send_rows(&rows, effect)
                else {
                    return Ok(());
                };
                retry.may_have_run |= has_unknown;
                rows = left;
                rows.sort_by_key(|cells| cells[0].key.row);
                retry.after(failure).map_err(|error| Unwritten {
                    error,
                    rows: all,
                    missing: rows.iter().map(|cells| cells[0].key.row.into()).collect(),
                })?;
            }
        })
    }

    /// Writes it if a condition on its only row holds. It is never sent twice, since the first may change the answer.
    pub fn run_if(&self, condition: ConditionMessage) -> Result<bool> {
        if self.cells.is_empty() || self.cells.iter().any(|cell| cell.key.row != condition.row) {
            return Err(Error::Invalid(
                "in HBase, a conditional write must change its condition's row, and no other".into(),
            ));
        }
        let attempt = || {
            self.regions.attempt(Place::At(&condition.row), |region| {
                let processed = self.regions.send_row(region, &self.cells, Some(&condition), Effect::Once)?;
                processed.ok_or_else(|| region.server.garbled("it does not say whether the condition held"))
            })
        };
        self.spaced(|| self.regions.cluster.retry(Effect::Once).run(attempt))
    }

    fn rows(&self) -> impl Iterator<Item = RowCells<'_>> {
        self.cells.chunk_by(|a, b| a.key.row == b.key.row)
    }

    fn spaced<T>(&self, write: impl FnOnce() -> T) -> T {
        let cluster = &self.regions.cluster;
        let stamped = || self.cells.iter().map(|cell| cell.key).filter(|key| key.timestamp == AUTOMATIC);
        cluster.spacing.wait(stamped().filter(|key| key.kind == CellKind::Put).map(|key| key.row));
        let outcome = write();
        let is_hazard = |key: &Key| key.kind != CellKind::Put || cluster.settings.keeps_every_version;
        stamped().filter(is_hazard).for_each(|key| cluster.spacing.hold(key.row));
        outcome
    }
}

/// Refuses what HBase would take, and then lose.
fn check(row: RowCells) -> Result<()> {
    let mut deleted = HashSet::new();
    for cell @ Cell { key, .. } in row {
        if cell.each_tag().any(|(kind, _)| kind != Mutation::TTL_TAG) {
            return Err(Error::Invalid("a put to HBase cannot carry a cell's tags, other than its TTL".into()));
        }
        let scopes = [(None, None), (Some(key.family), None), (Some(key.family), Some(key.qualifier))];
        match key.kind {
            _ if key.timestamp != AUTOMATIC => {}
            CellKind::Put if deleted.is_empty() || !scopes.iter().any(|scope| deleted.contains(scope)) => {}
            CellKind::Put => {
                return Err(Error::Invalid(format!(
                    "HBase would let the delete in the row {} hide the put after it; write them in two batches",
                    Escaped(key.row)
                )));
            }
            CellKind::Maximum => _ = deleted.insert(scopes[0]),
            CellKind::DeleteFamily | CellKind::DeleteFamilyVersion => _ = deleted.insert(scopes[1]),
            _ => _ = deleted.insert(scopes[2]),
        }
    }
    Ok(())
}

/// Why a write failed, and how far it came.
pub struct Unwritten {
    pub error: Error,
    rows: usize,
    /// In order.
    missing: Vec<Vec<u8>>,
}

impl Unwritten {
    pub fn lacks(&self, row: &[u8]) -> bool {
        self.missing.binary_search_by(|missing| missing[..].cmp(row)).is_ok()
    }
}

impl From<Unwritten> for Error {
    /// Most errors say that nothing was changed, which is not so if some rows were written.
    fn from(Unwritten { error, rows, missing }: Unwritten) -> Self {
        let written = rows - missing.len();
        let Some(least) = missing.first().map(|least| Escaped(least)).filter(|_| written > 0) else { return error };
        Self::Io(format!(
            "{error}. Of the batch's {rows} rows, {written} were written; the least of the others is {least}"
        ))
    }
}
