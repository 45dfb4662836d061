//! Loading one range of rows from HFiles, into whichever regions have it by now.
//!
//! A region whose server can read this machine's files gets a bulk load, which is atomic. Any other gets puts and
//! deletes. Either way the cells keep their timestamps, so to load them twice does no harm.

use std::collections::HashSet;

use howdah_store::filter::RowRange;
use howdah_store::{Batch, Key, Result};
use parking_lot::Mutex;

use super::regions::{Place, Region, Regions};
use super::retry::{Attempt, Effect, Failure};
use super::staging::{Source, Staged};
use super::writing::Write;
use crate::protocol::{
    BulkLoadRequest, BulkLoadResponse, CleanupBulkLoadRequest, FamilyPath, PrepareBulkLoadRequest,
    PrepareBulkLoadResponse,
};

/// The bytes of cells in one write. It ends with a row, unless that takes it past the second size.
const BATCH_SIZES: (usize, usize) = (2 << 20, 32 << 20);

pub struct Share<'a> {
    regions: &'a Regions,
    sources: &'a [Source],
    /// Those that are not known to be in.
    pub rows: RowRange,
    /// Whether some of them may be in.
    pub may_have_some: bool,
    /// The addresses of servers that have not taken files.
    without_files: &'a Mutex<HashSet<String>>,
}

impl<'a> Share<'a> {
    pub fn new(
        regions: &'a Regions,
        sources: &'a [Source],
        rows: RowRange,
        without_files: &'a Mutex<HashSet<String>>,
    ) -> Self {
        Self { regions, sources, rows, may_have_some: false, without_files }
    }

    pub fn load(&mut self) -> Result<()> {
        let regions = self.regions;
        loop {
            let start = self.rows.start.clone();
            let (part, is_loaded) = regions.cluster.retry(Effect::None).run(|| {
                regions.attempt(Place::At(&start), |region| {
                    let ends = [self.rows.end.as_ref(), Some(&region.info.end).filter(|end| !end.is_empty())];
                    let part = RowRange { start: start.clone(), end: ends.into_iter().flatten().min().cloned() };
                    self.offer_files(region, &part).map(|is_loaded| (part, is_loaded))
                })
            })?;
            for source in self.sources.iter().filter(|source| !is_loaded && source.reaches(&part)) {
                self.may_have_some = true;
                self.put(source, &part)?;
            }
            match part.end.filter(|end| self.rows.end.as_ref() != Some(end)) {
                Some(end) => self.rows.start = end,
                None => return Ok(()),
            }
        }
    }

    /// One attempt at a bulk load. False if this server needs puts.
    fn offer_files(&mut self, region: &Region, rows: &RowRange) -> Attempt<bool> {
        let (cluster, address) = (&self.regions.cluster, &region.server.address);
        let shared = cluster.settings.staging.as_deref();
        let has_refused = self.without_files.lock().contains(address);
        if has_refused || shared.is_none() && !cluster.is_local(&region.server) {
            return Ok(false);
        }
        let mut staged = Staged::new(shared)?;
        self.sources.iter().filter(|source| source.reaches(rows)).try_for_each(|source| staged.add(source, rows))?;
        match self.bulk_load(region, &staged) {
            Ok(true) => return Ok(true),
            Err(failure @ (Failure::NotRun(_) | Failure::Unheard(_))) => return Err(failure),
            Err(Failure::Unknown(_)) => self.may_have_some = true,
            Ok(false) | Err(Failure::Final(_)) => {}
        }
        // HBase gives the same answer when it cannot read a file as when the region has just been split.
        self.regions.forget(region);
        let now = self.regions.locate(Place::At(&rows.start))?;
        if now.name != region.name || now.server_name != region.server_name {
            return Err(Failure::NotRun(format!("a region of {} moved during its bulk load", self.regions.table)));
        }
        self.without_files.lock().insert(address.clone());
        Ok(false)
    }

    fn bulk_load(&self, region: &Region, staged: &Staged) -> Attempt<bool> {
        if staged.files.is_empty() {
            return Ok(true);
        }
        let Regions { cluster, table, .. } = self.regions;
        let (server, name) = (&region.server, Some(region.name.clone()));
        let call = |method| self.regions.call(method, Effect::Repeatable);
        let request = PrepareBulkLoadRequest { table: table.into(), region: name.clone() };
        let PrepareBulkLoadResponse { token } = cluster.ask(server, call("PrepareBulkLoad"), &request)?;
        let files = staged.files.iter().map(|(family, path)| FamilyPath {
            family: family.clone().into(),
            path: format!("file://{}", path.display()),
        });
        let request = BulkLoadRequest {
            region: region.name.clone(),
            files: files.collect(),
            are_newest: true,
            token: Some(token.clone()),
            copies: true,
        };
        let outcome = cluster.ask(server, call("BulkLoadHFile"), &request);
        // If this fails, an empty folder is left on the cluster.
        let _ = cluster.ask::<()>(server, call("CleanupBulkLoad"), &CleanupBulkLoadRequest { token, region: name });
        outcome.map(|BulkLoadResponse { is_loaded }| is_loaded)
    }

    fn put(&self, source: &Source, rows: &RowRange) -> Result<()> {
        let (mut batch, mut row, mut qualifier, mut version) = (Batch::new(), Vec::new(), Vec::new(), None);
        source.each_cell(rows, |cell| {
            let Key { timestamp, kind, .. } = cell.key;
            // Of cells with one key, a file's first counts, but the last put would.
            if version == Some((timestamp, kind)) && qualifier == cell.key.qualifier && row == cell.key.row {
                return Ok(());
            }
            if batch.size() >= if row == cell.key.row { BATCH_SIZES.1 } else { BATCH_SIZES.0 } {
                Write::new(self.regions, &batch)?.run().map_err(|unwritten| unwritten.error)?;
                batch.clear();
            }
            cell.key.row.clone_into(&mut row);
            cell.key.qualifier.clone_into(&mut qualifier);
            version = Some((timestamp, kind));
            batch.add(cell);
            Ok(())
        })?;
        Write::new(self.regions, &batch)?.run().map_err(|unwritten| unwritten.error)
    }
}
