//! Loading HFiles into a cluster, one region after another.
//!
//! A region whose server can read this machine's files gets its share as a bulk load, which is atomic. Any other gets
//! it as puts and deletes. Either way the cells keep their timestamps, so to load them twice does no harm.

use std::collections::HashSet;

use howdah_fs::Path;
use howdah_hfile::{Escaped, Reader};
use howdah_store::{Batch, Custody, Error, Key, Result, Schema};

use super::regions::{Place, Region, Regions};
use super::retry::{Attempt, Effect, Failure};
use super::staging::{Source, Staged};
use super::writing::Write;
use crate::protocol::admin::RegionInfo;
use crate::protocol::{
    BulkLoadRequest, BulkLoadResponse, CleanupBulkLoadRequest, FamilyPath, PrepareBulkLoadRequest,
    PrepareBulkLoadResponse,
};

/// The bytes of cells in one write.
const BATCH_SIZE: usize = 4 << 20;

/// Files that are fit for a table, in the order in which they count as written.
pub struct Adoption(Vec<Source>);

impl Adoption {
    pub fn check(schema: &Schema, files: &[(String, Path)], custody: Custody) -> Result<Self> {
        let mut sources = Vec::new();
        for (name, path) in files {
            let (family, reader) = (schema.family(name.as_bytes())?.clone(), Reader::open(path)?);
            if custody != Custody::Fresh {
                reader.verify()?;
            }
            let Some((first, last)) = reader.first_key().zip(reader.last_key()) else { continue };
            if let Some(other) = [first.family, last.family].into_iter().find(|other| *other != name.as_bytes()) {
                return Err(Error::Invalid(format!("{path} has cells of the family {}, not {name}", Escaped(other))));
            }
            sources.push(Source { family, path: path.clone(), first_row: first.row.into(), last_row: last.row.into() });
        }
        Ok(Self(sources))
    }

    pub fn run(&self, regions: &Regions) -> Result<()> {
        if !regions.cluster.retry(Effect::None).run(|| regions.is_enabled())? {
            return Err(Error::Disabled(regions.table.clone()));
        }
        let mut load = Load { regions, from: Vec::new(), touched: None, without_files: HashSet::new() };
        let mut has_loaded = false;
        loop {
            let left: Vec<_> = self.0.iter().filter(|source| source.last_row >= load.from).collect();
            let Some(first) = left.iter().map(|source| &source.first_row).min() else { return Ok(()) };
            load.from = first.max(&load.from).clone();
            load.from = load.next_region(&left).map_err(|error| load.account(error, has_loaded))?;
            (load.touched, has_loaded) = (None, true);
            if load.from.is_empty() {
                return Ok(());
            }
        }
    }
}

struct Load<'a> {
    regions: &'a Regions,
    /// Every row before this one is in.
    from: Vec<u8>,
    /// The end of the rows after it that may be in. With no bytes, that is the table's end.
    touched: Option<Vec<u8>>,
    /// The addresses of servers that have not taken files.
    without_files: HashSet<String>,
}

impl Load<'_> {
    /// Loads the rows from `from` to the end of their region, which it returns.
    fn next_region(&mut self, sources: &[&Source]) -> Result<Vec<u8>> {
        let (regions, from) = (self.regions, self.from.clone());
        let (region, is_loaded) = regions.cluster.retry(Effect::None).run(|| {
            regions.attempt(Place::At(&from), |region| Ok((region.info.clone(), self.offer_files(region, sources)?)))
        })?;
        if !is_loaded {
            self.touch(&region);
            sources
                .iter()
                .filter(|source| reaches(source, &region))
                .try_for_each(|source| self.put(source, &region))?;
        }
        Ok(region.end)
    }

    /// One attempt at a bulk load. False if this server needs puts.
    fn offer_files(&mut self, region: &Region, sources: &[&Source]) -> Attempt<bool> {
        let (cluster, address) = (&self.regions.cluster, &region.server.address);
        let shared = cluster.settings.staging.as_deref();
        if self.without_files.contains(address) || shared.is_none() && !cluster.is_local(&region.server) {
            self.without_files.insert(address.clone());
            return Ok(false);
        }
        let mut staged = Staged::new(shared)?;
        for source in sources.iter().filter(|source| reaches(source, &region.info)) {
            staged.add(source, &self.from, &region.info)?;
        }
        match self.bulk_load(region, &staged) {
            Ok(true) => return Ok(true),
            Err(failure @ (Failure::NotRun(_) | Failure::Unheard(_))) => return Err(failure),
            Err(Failure::Unknown(_)) => self.touch(&region.info),
            Ok(false) | Err(Failure::Final(_)) => {}
        }
        // HBase gives the same answer when it cannot read a file as when the region has just been split.
        self.regions.forget(region);
        let now = self.regions.locate(Place::At(&self.from))?;
        if now.name != region.name || now.server_name != region.server_name {
            return Err(Failure::NotRun(format!("a region of {} moved during its bulk load", self.regions.table)));
        }
        self.without_files.insert(address.clone());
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

    fn put(&self, source: &Source, region: &RegionInfo) -> Result<()> {
        let (mut batch, mut row, mut qualifier, mut version) = (Batch::new(), Vec::new(), Vec::new(), None);
        source.each_cell(&self.from, region, |cell| {
            let Key { timestamp, kind, .. } = cell.key;
            // Of cells with one key, a file's first counts, but the last put would.
            if version == Some((timestamp, kind)) && qualifier == cell.key.qualifier && row == cell.key.row {
                return Ok(());
            }
            if batch.size() >= if row == cell.key.row { 8 * BATCH_SIZE } else { BATCH_SIZE } {
                Write::new(self.regions, &batch)?.run()?;
                batch.clear();
            }
            cell.key.row.clone_into(&mut row);
            cell.key.qualifier.clone_into(&mut qualifier);
            version = Some((timestamp, kind));
            batch.add(cell);
            Ok(())
        })?;
        Write::new(self.regions, &batch)?.run()
    }

    fn touch(&mut self, region: &RegionInfo) {
        let reaches_further = |end: &Vec<u8>| end.is_empty() || !region.end.is_empty() && *end > region.end;
        self.touched = self.touched.take().filter(reaches_further).or_else(|| Some(region.end.clone()));
    }

    /// Adds to an error which rows are in the table.
    fn account(&self, error: Error, has_loaded: bool) -> Error {
        let (table, from) = (&self.regions.table, Escaped(&self.from));
        let done = if has_loaded { format!("those before {from} are loaded, ") } else { String::new() };
        let rest = match self.touched.as_deref() {
            None if !has_loaded => return error,
            None => "and the others are not".into(),
            Some([]) => format!("those from {from} on may be loaded in part"),
            Some(end) => {
                format!("those from {from} up to {} may be loaded in part, and the others are not", Escaped(end))
            }
        };
        Error::Io(format!("{error}. Of the rows for {table}, {done}{rest}. It is safe to load the same files again"))
    }
}

/// For a file that does not end before the region.
fn reaches(source: &Source, region: &RegionInfo) -> bool {
    region.end.is_empty() || source.first_row < region.end
}
