//! Which server has a table's row.
//!
//! `hbase:meta` has a row for each region, named `TABLE,START,ID.HASH.`, so a row's region is found by a reversed scan.
//! What is found is kept until a call to it fails.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use howdah_store::{Error, Result, Row, Scan, Scanner, Selection, TableName};
use parking_lot::RwLock;

use super::cluster::{Call, Cluster, Server, Service};
use super::retry::{Attempt, Effect, Failure};
use super::scanner::RemoteScanner;
use crate::protocol::admin::master::TableState;
use crate::protocol::admin::{RegionInfo, ServerName, meta_table};
use crate::protocol::{
    CellReader, Get, GetRequest, GetResponse, Message, RegionSpecifier, ScanMessage, ScanRequest, ScanResponse, Subject,
};

const INFO: &[u8] = b"info";

/// How many rows of `hbase:meta` a look-up reads. Regions that have been split may stand before the one that is wanted.
const LOOKUP_ROWS: u32 = 4;

/// A region, and who serves it.
pub struct Region {
    pub info: RegionInfo,
    pub name: RegionSpecifier,
    pub server: Arc<Server>,
    /// It differs after the server has restarted.
    pub server_name: ServerName,
}

/// A place among a table's rows.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    At(&'a [u8]),
    /// Just before a row. With no bytes, the table's end.
    Before(&'a [u8]),
}

impl Place<'_> {
    fn is_in(self, region: &RegionInfo) -> bool {
        match self {
            Self::At(row) => region.contains(row),
            Self::Before([]) => region.end.is_empty(),
            Self::Before(row) => *region.start < *row && (region.end.is_empty() || *row <= *region.end),
        }
    }
}

/// The regions of one table.
pub struct Regions {
    pub cluster: Arc<Cluster>,
    pub table: TableName,
    /// `None` in `hbase:meta` itself, which the registry locates.
    meta: Option<Arc<Regions>>,
    /// By their first rows. They do not overlap.
    known: RwLock<BTreeMap<Vec<u8>, Arc<Region>>>,
}

impl Regions {
    pub fn of_meta(cluster: Arc<Cluster>) -> Arc<Self> {
        Arc::new(Self { cluster, table: meta_table(), meta: None, known: RwLock::default() })
    }

    pub fn new(meta: &Arc<Self>, table: TableName) -> Arc<Self> {
        Arc::new(Self { cluster: meta.cluster.clone(), table, meta: Some(meta.clone()), known: RwLock::default() })
    }

    /// A call of `ClientService` about this table.
    pub fn call(&self, method: &'static str, effect: Effect) -> Call<'_> {
        Call { service: Service::Client, method, effect, subject: Subject { table: Some(&self.table), name: None } }
    }

    /// One attempt at something in the region of a place.
    #[inline]
    pub fn attempt<T>(&self, place: Place, work: impl FnOnce(&Arc<Region>) -> Attempt<T>) -> Attempt<T> {
        let region = self.locate(place)?;
        work(&region).map_err(|failure| self.failed(&region, failure))
    }

    #[inline]
    pub fn locate(&self, place: Place) -> Attempt<Arc<Region>> {
        let end = match place {
            Place::At(row) => Bound::Included(row),
            Place::Before([]) => Bound::Unbounded,
            Place::Before(row) => Bound::Excluded(row),
        };
        let known = self.known.read().range::<[u8], _>((Bound::Unbounded, end)).next_back().map(|last| last.1.clone());
        match known.filter(|region| place.is_in(&region.info)) {
            Some(region) => Ok(region),
            None => self.look_up(place).map(|region| self.keep(region)).map_err(Failure::before_sending),
        }
    }

    /// Forgets a region in which a call has failed, and finds out whether the whole table has gone out of service.
    #[cold]
    pub fn failed(&self, region: &Region, failure: Failure) -> Failure {
        if !matches!(failure, Failure::Final(Error::Invalid(_) | Error::NoFamily(..))) {
            self.forget(region);
        }
        if matches!(failure, Failure::NotRun(_)) { self.explain(failure) } else { failure }
    }

    pub fn forget(&self, region: &Region) {
        self.known.write().remove(&region.info.start);
    }

    pub fn forget_all(&self) {
        self.known.write().clear();
    }

    pub fn knows_any(&self) -> bool {
        !self.known.read().is_empty()
    }

    /// Whether the table is enabled. One that is on its way to either state is not.
    pub fn is_enabled(&self) -> Attempt<bool> {
        self.state().map(|state| state == TableState::ENABLED)
    }

    /// Every region that has not been split, in order, with its server if it has one.
    pub fn list(&self) -> Result<Vec<(RegionInfo, Option<ServerName>)>> {
        let Some(meta) = &self.meta else {
            let region = self.cluster.retry(Effect::None).run(|| self.look_up(Place::At(&[])))?;
            return Ok(vec![(region.info, Some(region.server_name))]);
        };
        let (start, stop) = (Bound::Included(self.meta_row(&[], "")), Bound::Excluded(self.past_meta_rows()));
        let mut scanner = RemoteScanner::start(meta.clone(), &Scan { start, stop, ..meta_scan() })?;
        let (mut row, mut regions) = (Row::new(), Vec::new());
        while scanner.next(&mut row)? {
            regions.extend(read_meta_row(&row)?);
        }
        Ok(regions)
    }

    fn look_up(&self, place: Place) -> Attempt<Region> {
        let Some(meta) = &self.meta else {
            return Ok(self.region(RegionInfo::meta(), self.cluster.find_meta()?, None));
        };
        let start = Bound::Included(match place {
            Place::At(row) => self.meta_row(row, "99999999999999"),
            Place::Before([]) => self.past_meta_rows(),
            Place::Before(row) => self.meta_row(row, "00000000000000"),
        });
        let scan = Scan { start, stop: Bound::Included(self.meta_row(&[], "")), is_reversed: true, ..meta_scan() };
        for row in meta.first_rows(&scan)? {
            if let Some((info, Some(server))) = read_meta_row(&row)?.filter(|(info, _)| place.is_in(info)) {
                return Ok(self.region(info, server, Some(row.key())));
            }
        }
        Err(self.explain(Failure::NotRun(format!("no server has the region of {} that is needed", self.table))))
    }

    fn region(&self, info: RegionInfo, server_name: ServerName, name: Option<&[u8]>) -> Region {
        let name = RegionSpecifier::named(name.map_or_else(|| info.name(), Vec::from).into());
        Region { info, name, server: self.cluster.server(&server_name.address()), server_name }
    }

    fn keep(&self, region: Region) -> Arc<Region> {
        let (region, mut known) = (Arc::new(region), self.known.write());
        let RegionInfo { start, end, .. } = &region.info;
        let inside =
            known.range(start.clone()..).map(|(start, _)| start).take_while(|key| end.is_empty() || *key < end);
        for start in inside.cloned().collect::<Vec<_>>() {
            known.remove(&start);
        }
        known.insert(start.clone(), region.clone());
        region
    }

    fn explain(&self, failure: Failure) -> Failure {
        match self.state() {
            Ok(TableState::DISABLED) => Error::Disabled(self.table.clone()).into(),
            Err(gone @ (Failure::Final(Error::NoTable(_)) | Failure::Unheard(_))) => gone,
            _ => failure,
        }
    }

    fn state(&self) -> Attempt<i32> {
        let Some(meta) = &self.meta else { return Ok(TableState::ENABLED) };
        let (name, mut row) = (self.table.to_string(), Row::new());
        meta.attempt(Place::At(&[]), |region| {
            meta.get(region, name.as_bytes(), &Selection::column(b"table", b"state"), &mut row)
        })?;
        let value = row.value(b"table", b"state").ok_or_else(|| Error::NoTable(self.table.clone()))?;
        let damaged = |_| Error::Damaged(format!("the state of {name} in hbase:meta cannot be read"));
        Ok(TableState::decode(value).map_err(damaged)?.state)
    }

    /// One attempt at a get.
    pub fn get(&self, region: &Region, row: &[u8], selection: &Selection, into: &mut Row) -> Attempt<()> {
        let request = GetRequest { region: region.name.clone(), get: Get::new(row, selection) };
        let call = self.call("Get", Effect::None);
        into.clear();
        let (GetResponse { result }, cells) = self.cluster.call(&region.server, call, &request, &[])?;
        result.add_to(&mut CellReader(&cells), into).map_err(|error| region.server.garbled(error))
    }

    /// One attempt at the first rows of a scan of `hbase:meta`, in one call.
    fn first_rows(&self, scan: &Scan) -> Attempt<Vec<Row>> {
        self.attempt(Place::At(&[]), |region| {
            let request = ScanRequest {
                region: Some(region.name.clone()),
                scan: Some(ScanMessage::from(scan)),
                rows: Some(LOOKUP_ROWS),
                limit: LOOKUP_ROWS,
                closes: true,
                ..ScanRequest::default()
            };
            let call = self.call("Scan", Effect::None);
            let (response, cells): (ScanResponse, _) = self.cluster.call(&region.server, call, &request, &[])?;
            let mut cells = CellReader(&cells);
            let rows = response.cell_counts.iter().map(|&count| {
                let mut row = Row::new();
                (0..count).try_for_each(|_| cells.cell().map(|cell| row.push(&cell))).map(|()| row)
            });
            rows.collect::<Result<_>>().map_err(|error| region.server.garbled(error))
        })
    }

    fn meta_row(&self, start: &[u8], id: &str) -> Vec<u8> {
        [self.table.to_string().as_bytes(), b",", start, b",", id.as_bytes()].concat()
    }

    /// `hbase:meta` sorts by the table's name first, and no name has a space.
    fn past_meta_rows(&self) -> Vec<u8> {
        format!("{} ,,", self.table).into()
    }
}

fn meta_scan() -> Scan {
    Scan { selection: Selection { columns: vec![(INFO.into(), None)], ..Selection::default() }, ..Scan::default() }
}

fn read_meta_row(row: &Row) -> Result<Option<(RegionInfo, Option<ServerName>)>> {
    let info = row.value(INFO, b"regioninfo").map(RegionInfo::from_cell_value).transpose()?;
    let server = row.value(INFO, b"server").filter(|address| !address.is_empty()).map(ServerName::from_address);
    let start_code = row.value(INFO, b"serverstartcode").and_then(|code| code.try_into().ok());
    let start_code = start_code.map_or(0, u64::from_be_bytes);
    let server = server.transpose()?.map(|server| ServerName { start_code, ..server });
    Ok(info.filter(|info| !info.is_split && !info.is_offline).map(|info| (info, server)))
}
