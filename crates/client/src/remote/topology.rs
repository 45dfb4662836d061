//! What only a cluster has: servers, and regions that are flushed, compacted, split and moved one by one.

use howdah_store::{Error, Result, TableName};
use prost::Message;

use super::Remote;
use super::cluster::{Call, Service};
use super::master::about;
use super::regions::{Place, Region, Regions};
use super::retry::Effect;
use crate::protocol::admin::cluster::{CompactRegion, LiveServer, OfRegion};
use crate::protocol::admin::{RegionInfo, ServerName};
use crate::protocol::{RegionSpecifier, Subject};

/// A cluster's servers.
#[derive(Clone, Debug)]
pub struct ClusterSummary {
    /// The masters that stand by.
    pub backup_masters: usize,
    /// Each region server that runs, with the number of its regions.
    pub live: Vec<(ServerName, usize)>,
    /// Those that have died.
    pub dead: Vec<ServerName>,
}

#[derive(Message)]
struct StatusResponse {
    #[prost(message, required, tag = 1)]
    status: Status,
}

#[derive(Message)]
struct Status {
    #[prost(message, repeated, tag = 2)]
    live: Vec<LiveServer>,
    #[prost(message, repeated, tag = 3)]
    dead: Vec<ServerName>,
    #[prost(message, repeated, tag = 8)]
    backup_masters: Vec<ServerName>,
}

#[derive(Message)]
struct SplitRegion {
    #[prost(message, required, tag = 1)]
    region: RegionInfo,
    #[prost(bytes = "vec", required, tag = 2)]
    row: Vec<u8>,
}

#[derive(Message)]
struct MoveRegion {
    #[prost(message, required, tag = 1)]
    region: RegionSpecifier,
    #[prost(message, required, tag = 2)]
    server: ServerName,
}

impl Remote {
    /// The servers, as the master knows them.
    pub fn summary(&self) -> Result<ClusterSummary> {
        let StatusResponse { status } = self.master.ask("GetClusterStatus", Subject::default(), &())?;
        let mut live: Vec<_> = status.live.into_iter().map(|live| (live.server, live.load.regions.len())).collect();
        live.sort_by_key(|(server, _)| server.to_string());
        Ok(ClusterSummary { backup_masters: status.backup_masters.len(), live, dead: status.dead })
    }

    /// A table's regions in order, each with the server that it was last given to.
    pub fn regions(&self, table: &TableName) -> Result<Vec<(RegionInfo, Option<ServerName>)>> {
        let regions = self.regions_of(table).list()?;
        if regions.is_empty() { Err(Error::NoTable(table.clone())) } else { Ok(regions) }
    }

    /// Asks each region of a table for a minor compaction.
    pub fn compact(&self, table: &TableName) -> Result<()> {
        self.regions_of(table).compact(false)
    }

    /// Splits a region, so that a new one begins with this row.
    pub fn split(&self, table: &TableName, row: &[u8]) -> Result<()> {
        let region = self.region_with(table, row)?;
        self.master.run("SplitRegion", about(table), &SplitRegion { region, row: row.into() })
    }

    /// Moves the region of a row to another server.
    pub fn move_region(&self, table: &TableName, row: &[u8], server: &ServerName) -> Result<()> {
        let value = self.region_with(table, row)?.encoded_name().into();
        let region = RegionSpecifier { kind: RegionSpecifier::ENCODED_NAME, value };
        self.master.order("MoveRegion", about(table), &MoveRegion { region, server: server.clone() })
    }

    fn region_with(&self, table: &TableName, row: &[u8]) -> Result<RegionInfo> {
        let regions = self.regions_of(table);
        regions.forget_all();
        regions.cluster.retry(Effect::None).run(|| regions.locate(Place::At(row))).map(|region| region.info.clone())
    }
}

impl Regions {
    pub(super) fn flush(&self) -> Result<()> {
        self.tell_each("FlushRegion", |region| OfRegion { region: region.name.clone() })
    }

    pub(super) fn compact(&self, is_major: bool) -> Result<()> {
        self.tell_each("CompactRegion", |region| CompactRegion { region: region.name.clone(), is_major })
    }

    fn tell_each<M: Message>(&self, method: &'static str, request: impl Fn(&Region) -> M) -> Result<()> {
        let (call, mut start) = (Call { service: Service::Admin, ..self.call(method, Effect::None) }, Vec::new());
        loop {
            start = self.cluster.retry(Effect::None).run(|| {
                self.attempt(Place::At(&start), |region| {
                    self.cluster.ask(&region.server, call, &request(region)).map(|()| region.info.end.clone())
                })
            })?;
            if start.is_empty() {
                return Ok(());
            }
        }
    }
}
