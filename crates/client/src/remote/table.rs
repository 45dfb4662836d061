//! The remote implementation of [`Table`].

use std::collections::HashSet;
use std::ops::Bound;
use std::sync::Arc;

use howdah_fs::Path;
use howdah_store::{
    Batch, Change, Condition, Custody, Edit, Error, Outcome, Result, Row, Scan, Scanner, Selection, Table, check_row,
};

use super::adoption::Adoption;
use super::regions::{Place, Regions};
use super::retry::{Effect, Failure};
use super::scanner::RemoteScanner;
use super::writing::Write;
use crate::protocol::admin::ServerName;
use crate::protocol::{CellReader, CellWriter, MutateRequest, MutateResponse, Mutation};

pub struct RemoteTable(pub Arc<Regions>);

impl Table for RemoteTable {
    fn get(&self, row: &[u8], selection: &Selection, into: &mut Row) -> Result<()> {
        into.clear();
        check_row(row)?;
        if selection.is_raw {
            let [start, stop] = [(); 2].map(|()| Bound::Included(row.into()));
            return self
                .scan(&Scan { start, stop, selection: selection.clone(), ..Scan::default() })?
                .next(into)
                .map(drop);
        }
        let attempt = || self.0.attempt(Place::At(row), |region| self.0.get(region, row, selection, into));
        self.0.cluster.retry(Effect::None).run(attempt).inspect_err(|_| into.clear())
    }

    fn scan(&self, scan: &Scan) -> Result<Box<dyn Scanner>> {
        Ok(Box::new(RemoteScanner::start(self.0.clone(), scan)?))
    }

    fn write(&self, batch: &Batch) -> Result<()> {
        Ok(Write::new(&self.0, batch)?.run()?)
    }

    fn check_and_write(&self, condition: &Condition, batch: &Batch) -> Result<bool> {
        Write::new(&self.0, batch)?.run_if(condition.into())
    }

    /// A server that sees a nonce again answers without applying it. But nonces stay behind when a region moves, and
    /// end with a server that is stopped, so once an answer has been lost only that same run of that server is asked.
    fn change(&self, row: &[u8], changes: &[Change]) -> Result<Row> {
        check_row(row)?;
        let (cluster, mut block, mut result) = (&self.0.cluster, CellWriter::default(), Row::new());
        let Some(mutation) = Mutation::of_changes(row, changes, &mut block)? else { return Ok(result) };
        let mutation = Mutation { nonce: cluster.nonce(), ..mutation };
        let mut request = MutateRequest { mutation, nonce_group: cluster.nonce_group, ..MutateRequest::default() };
        let mut asked: Option<ServerName> = None;
        cluster.spacing.wait([row].into_iter());
        cluster.retry(Effect::Repeatable).run(|| {
            self.0.attempt(Place::At(row), |region| {
                if let Some(first) = asked.as_ref().filter(|first| **first != region.server_name) {
                    return Err(Error::Io(format!("the answer of {first} was lost, and the row has left it")).into());
                }
                request.region = region.name.clone();
                let call = self.0.call("Mutate", Effect::Once);
                let outcome =
                    cluster.call(&region.server, call, &request, block.finish()?).and_then(|(response, cells)| {
                        let MutateResponse { result: new, .. } = response;
                        result.clear();
                        let read = new.unwrap_or_default().add_to(&mut CellReader(&cells), &mut result);
                        read.map_err(|error| region.server.garbled(error))
                    });
                if let Err(Failure::Unknown(_)) = outcome {
                    asked = Some(region.server_name.clone());
                }
                outcome
            })
        })?;
        if result.is_empty() {
            return Err(Error::Io(
                "the change was made, once, but the server no longer has the value that it gave".into(),
            ));
        }
        Ok(result)
    }

    /// Plain writes to different rows go as one batch.
    fn apply(&self, edits: Vec<Edit>) -> Vec<Result<Outcome>> {
        let Some(outcome) = merged(&edits).and_then(|batch| Some(Write::new(&self.0, &batch).ok()?.run())) else {
            return edits.iter().map(|edit| edit.apply_simply(self)).collect();
        };
        let outcome_of = |edit: &Edit| match &outcome {
            Err(unwritten) if edit.batch.cells()?.any(|cell| unwritten.lacks(cell.key.row)) => {
                Err(unwritten.error.clone())
            }
            _ => Ok(Outcome { was_applied: true, rows: Vec::new() }),
        };
        edits.iter().map(outcome_of).collect()
    }

    fn flush(&self) -> Result<()> {
        self.0.flush()
    }

    /// As in HBase's own client, this returns once every region has been asked.
    fn major_compact(&self) -> Result<()> {
        self.0.compact(true)
    }

    fn adopt(&self, files: &[(String, Path)], custody: Custody) -> Result<()> {
        let schema = super::master::Master::new(self.0.cluster.clone()).schema(&self.0.table)?;
        Adoption::check(&schema, files, custody)?.run(&self.0)
    }
}

/// One batch for all the edits, if each only writes to a row of its own.
fn merged(edits: &[Edit]) -> Option<Batch> {
    let (mut batch, mut rows) = (Batch::new(), HashSet::new());
    for edit in edits {
        let row = edit.batch.cells().ok()?.next()?.key.row;
        let is_plain = edit.condition.is_none() && edit.changes.is_empty();
        if !is_plain || !rows.insert(row) || edit.batch.cells().ok()?.any(|cell| cell.key.row != row) {
            return None;
        }
        edit.batch.cells().ok()?.for_each(|cell| _ = batch.add(cell));
    }
    Some(batch)
}
