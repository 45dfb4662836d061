//! The embedded implementation of [`Table`].

use std::sync::Arc;

use howdah_fs::Path;

use super::commit::Committer;
use super::core::Core;
use super::maintenance::Maintenance;
use super::view::Sight;
use super::{adoption, compaction, flush};
use crate::batch::check_row;
use crate::{
    Batch, Change, Condition, Custody, Edit, Outcome, Result, Row, RowChanges, Scan, Scanner, Selection, Table,
};

pub struct EmbeddedTable {
    pub core: Arc<Core>,
    committer: Committer,
    maintenance: Maintenance,
}

impl EmbeddedTable {
    pub fn new(core: Core) -> Self {
        Self { core: Arc::new(core), committer: Committer::default(), maintenance: Maintenance::default() }
    }

    fn commit(&self, edit: Edit) -> Result<Outcome> {
        self.apply(vec![edit]).swap_remove(0)
    }
}

impl Table for EmbeddedTable {
    fn get(&self, row: &[u8], selection: &Selection, into: &mut Row) -> Result<()> {
        check_row(row)?;
        self.core.read(|view| {
            view.check_enabled().and_then(|()| view.get(row, selection, Sight::Durable, || self.core.now(), into))
        })
    }

    fn scan(&self, scan: &Scan) -> Result<Box<dyn Scanner>> {
        self.core.read(|view| view.check_enabled().and_then(|()| view.scan(scan, self.core.now())))
    }

    fn write(&self, batch: &Batch) -> Result<()> {
        self.commit(batch.clone().into()).map(drop)
    }

    fn check_and_write(&self, condition: &Condition, batch: &Batch) -> Result<bool> {
        Ok(self.commit(Edit::from(batch.clone()).only_if(condition.clone()))?.was_applied)
    }

    fn change(&self, row: &[u8], changes: &[Change]) -> Result<Row> {
        Ok(self.commit(RowChanges::new(row, changes.into()).into())?.rows.swap_remove(0))
    }

    fn apply(&self, edits: Vec<Edit>) -> Vec<Result<Outcome>> {
        match self.maintenance.make_room(&self.core) {
            Ok(()) => self.committer.commit(&self.core, edits),
            Err(error) => vec![Err(error); edits.len()],
        }
    }

    fn flush(&self) -> Result<()> {
        self.maintenance.make_room(&self.core)?;
        flush::flush(&self.core)?;
        self.maintenance.start(&self.core)
    }

    fn major_compact(&self) -> Result<()> {
        compaction::compact_all(&self.core)
    }

    fn adopt(&self, files: &[(String, Path)], custody: Custody) -> Result<()> {
        self.maintenance.make_room(&self.core)?;
        adoption::adopt(&self.core, files, custody)?;
        // The files are in, whatever comes of this.
        let _ = self.maintenance.start(&self.core);
        Ok(())
    }
}

impl Drop for EmbeddedTable {
    fn drop(&mut self) {
        let _ = self.maintenance.close(&self.core);
    }
}
