//! The calls about servers and regions: the registry's (`ClientMetaService`), `AdminService`'s, and `GetClusterStatus`.
#![allow(missing_docs)]

use prost::Message;

use super::{RegionInfo, ServerName, TableNameMessage};
use crate::protocol::RegionSpecifier;

/// The response of `GetClusterId` and `GetConnectionRegistry`.
#[derive(Clone, PartialEq, Message)]
pub struct ClusterId {
    #[prost(string, required, tag = 1)]
    pub id: String,
}

/// The response of `GetBootstrapNodes`, and with one server that of `GetActiveMaster`.
#[derive(Clone, PartialEq, Message)]
pub struct Servers {
    #[prost(message, repeated, tag = 1)]
    pub servers: Vec<ServerName>,
}

/// The response of `GetMasters`.
#[derive(Clone, PartialEq, Message)]
pub struct Masters {
    #[prost(message, repeated, tag = 1)]
    pub masters: Vec<MasterEntry>,
}

/// A master.
#[derive(Clone, PartialEq, Message)]
pub struct MasterEntry {
    #[prost(message, required, tag = 1)]
    pub server: ServerName,
    #[prost(bool, required, tag = 2)]
    pub is_active: bool,
}

/// The response of `GetMetaRegionLocations`.
#[derive(Clone, PartialEq, Message)]
pub struct MetaLocations {
    #[prost(message, repeated, tag = 1)]
    pub locations: Vec<RegionLocation>,
}

/// Where a region is served.
#[derive(Clone, PartialEq, Message)]
pub struct RegionLocation {
    #[prost(message, required, tag = 1)]
    pub region: RegionInfo,
    #[prost(message, optional, tag = 2)]
    pub server: Option<ServerName>,
    #[prost(int64, required, tag = 3)]
    pub sequence: i64,
}

/// The request of `GetRegionInfo` and `FlushRegion`.
#[derive(Clone, PartialEq, Message)]
pub struct OfRegion {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
}

/// The request of `CompactRegion`.
#[derive(Clone, PartialEq, Message)]
pub struct CompactRegion {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
    #[prost(bool, required, tag = 2)]
    pub is_major: bool,
}

/// The response of `FlushRegion`.
#[derive(Clone, PartialEq, Message)]
pub struct Flushed {
    #[prost(uint64, required, tag = 1)]
    pub time: u64,
    #[prost(bool, required, tag = 2)]
    pub has_flushed: bool,
}

/// The response of `GetRegionInfo`.
#[derive(Clone, PartialEq, Message)]
pub struct RegionState {
    #[prost(message, required, tag = 1)]
    pub region: RegionInfo,
    /// 0 for none, 1 for minor, 2 for major, 3 for both.
    #[prost(int32, required, tag = 2)]
    pub compaction: i32,
}

/// The response of `GetOnlineRegion`.
#[derive(Clone, PartialEq, Message)]
pub struct Regions {
    #[prost(message, repeated, tag = 1)]
    pub regions: Vec<RegionInfo>,
}

/// The request of `GetRegionLoad`.
#[derive(Clone, PartialEq, Message)]
pub struct FindLoads {
    #[prost(message, optional, tag = 1)]
    pub table: Option<TableNameMessage>,
}

/// The response of `GetRegionLoad`.
#[derive(Clone, PartialEq, Message)]
pub struct RegionLoads {
    #[prost(message, repeated, tag = 1)]
    pub loads: Vec<RegionLoad>,
}

/// A region's size.
#[derive(Clone, PartialEq, Message)]
pub struct RegionLoad {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
    #[prost(uint32, required, tag = 2)]
    pub families: u32,
    #[prost(uint32, required, tag = 3)]
    pub files: u32,
    #[prost(uint32, required, tag = 5)]
    pub file_megabytes: u32,
}

/// The response of `GetServerInfo`.
#[derive(Clone, PartialEq, Message)]
pub struct ServerInfoResponse {
    #[prost(message, required, tag = 1)]
    pub info: ServerInfo,
}

/// A region server.
#[derive(Clone, PartialEq, Message)]
pub struct ServerInfo {
    #[prost(message, required, tag = 1)]
    pub server: ServerName,
    #[prost(uint32, optional, tag = 2)]
    pub info_port: Option<u32>,
}

/// The response of `GetClusterStatus`.
#[derive(Clone, PartialEq, Message)]
pub struct ClusterStatusResponse {
    #[prost(message, required, tag = 1)]
    pub status: ClusterStatus,
}

/// The servers, and what they hold.
#[derive(Clone, PartialEq, Message)]
pub struct ClusterStatus {
    #[prost(message, optional, tag = 1)]
    pub version: Option<Version>,
    #[prost(message, repeated, tag = 2)]
    pub live: Vec<LiveServer>,
    #[prost(message, optional, tag = 5)]
    pub id: Option<ClusterId>,
    #[prost(message, optional, tag = 7)]
    pub master: Option<ServerName>,
    #[prost(bool, optional, tag = 9)]
    pub is_balancing: Option<bool>,
    #[prost(int32, optional, tag = 10)]
    pub info_port: Option<i32>,
    #[prost(message, repeated, tag = 11)]
    pub servers: Vec<ServerName>,
    #[prost(message, repeated, tag = 12)]
    pub tables: Vec<TableRegions>,
}

/// HBase's version.
#[derive(Clone, PartialEq, Message)]
pub struct Version {
    #[prost(string, required, tag = 1)]
    pub text: String,
}

/// A region server that is running.
#[derive(Clone, PartialEq, Message)]
pub struct LiveServer {
    #[prost(message, required, tag = 1)]
    pub server: ServerName,
    #[prost(message, required, tag = 2)]
    pub load: ServerLoad,
}

/// What a region server holds.
#[derive(Clone, PartialEq, Message)]
pub struct ServerLoad {
    #[prost(message, repeated, tag = 5)]
    pub regions: Vec<RegionLoad>,
    #[prost(uint32, optional, tag = 9)]
    pub info_port: Option<u32>,
}

/// How many regions a table has.
#[derive(Clone, PartialEq, Message)]
pub struct TableRegions {
    #[prost(message, required, tag = 1)]
    pub table: TableNameMessage,
    #[prost(message, required, tag = 2)]
    pub counts: RegionCounts,
}

/// Regions by their state.
#[derive(Clone, PartialEq, Message)]
pub struct RegionCounts {
    #[prost(uint32, required, tag = 1)]
    pub open: u32,
    #[prost(uint32, required, tag = 2)]
    pub split: u32,
    #[prost(uint32, required, tag = 3)]
    pub closed: u32,
    #[prost(uint32, required, tag = 4)]
    pub in_transition: u32,
    #[prost(uint32, required, tag = 5)]
    pub total: u32,
}
