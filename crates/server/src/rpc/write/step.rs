//! One edit of the store, from the mutations that make it to its outcome.

use std::sync::Arc;

use howdah_client::protocol::{CellReader, CellWriter, ConditionMessage, Mutation, MutationKind, RowResult, TimeRange};
use howdah_store::{Change, Edit, Error, Outcome, Row, RowChanges, Selection};

use crate::rpc::nonces::Attempt;
use crate::rpc::regions::Region;
use crate::rpc::{Result, Rpc};

pub struct Step {
    pub region: Arc<Region>,
    /// Until it is committed.
    pub edit: Option<Edit>,
    pub outcome: Result<Outcome, Error>,
    /// For each of the edit's changes, whether its new cells go into the answer.
    wants_results: Vec<bool>,
    attempt: Option<Attempt>,
}

impl Step {
    pub fn new(region: &Arc<Region>, edit: Edit) -> Self {
        let outcome = Ok(Outcome::default());
        Self { region: region.clone(), edit: Some(edit), outcome, wants_results: Vec::new(), attempt: None }
    }

    /// Mutations that take effect together, if a condition holds. `cells` has theirs.
    pub fn atomic<'a>(
        rpc: &Rpc,
        region: &Arc<Region>,
        mutations: impl Iterator<Item = &'a Mutation>,
        mut cells: CellReader,
        condition: Option<&ConditionMessage>,
        nonce_group: u64,
    ) -> Result<Self> {
        region.check_stored()?;
        let condition = condition.map(ConditionMessage::to_condition).transpose()?.map(Box::new);
        let (mut edit, mut wants_results, mut nonce) = (Edit { condition, ..Edit::default() }, Vec::new(), 0);
        for mutation in mutations {
            if is_plain(mutation) {
                mutation.add_to(&mut cells, &mut edit.batch)?;
            } else {
                edit.changes.push(row_changes(mutation, &mut cells)?);
                wants_results.push(mutation.wants_result());
                nonce = mutation.nonce;
            }
        }
        let mut step = Self { wants_results, ..Self::new(region, edit) };
        if nonce != 0 {
            step.attempt = rpc.nonces.begin(nonce_group, nonce)?;
            if let Some(edit) = step.edit.take_if(|_| step.attempt.is_none()) {
                let rows =
                    edit.changes.iter().map(|changes| read_again(rpc, region, changes)).collect::<Result<_>>()?;
                step.outcome = Ok(Outcome { was_applied: true, rows });
            }
        }
        Ok(step)
    }

    /// Takes note of what the store did with its edit.
    pub fn settle(&mut self, outcome: Result<Outcome, Error>) {
        if let Some(mut attempt) = self.attempt.take() {
            attempt.was_applied = outcome.as_ref().is_ok_and(|outcome| outcome.was_applied);
        }
        self.outcome = outcome;
    }

    /// Whether it was applied, and the new cells that the client wants, in order.
    pub fn result(self, cells: &mut CellWriter) -> Result<(bool, RowResult)> {
        let Outcome { was_applied, rows } = self.outcome.map_err(|error| self.region.exception(error))?;
        let wanted = rows.iter().zip(self.wants_results).filter(|(_, is_wanted)| *is_wanted);
        let mut new: Vec<_> = wanted.flat_map(|(row, _)| row.cells()).collect();
        new.sort_by_key(|cell| cell.key);
        Ok((was_applied, cells.result(new.into_iter())))
    }
}

/// Whether it is a put or a delete.
pub fn is_plain(mutation: &Mutation) -> bool {
    matches!(mutation.to_kind(), Ok(MutationKind::Put | MutationKind::Delete))
}

fn row_changes(mutation: &Mutation, cells: &mut CellReader) -> Result<RowChanges> {
    let is_append = mutation.to_kind()? == MutationKind::Append;
    Ok(RowChanges {
        time: TimeRange::range(mutation.time),
        first_timestamp: mutation.timestamp.filter(|_| is_append),
        ttl: mutation.ttl()?,
        ..RowChanges::new(&mutation.row, mutation.changes(cells)?)
    })
}

/// As in HBase, the answer to a retry of what was applied has the columns as they are now.
fn read_again(rpc: &Rpc, region: &Region, RowChanges { row, changes, .. }: &RowChanges) -> Result<Row> {
    let column = |(Change::Increment { family, qualifier, .. } | Change::Append { family, qualifier, .. }): &Change| {
        (family.clone(), Some(qualifier.clone()))
    };
    let (selection, mut found) =
        (Selection { columns: changes.iter().map(column).collect(), ..Selection::default() }, Row::new());
    region.with(rpc, |table| table.get(row, &selection, &mut found)).map(|()| found)
}
