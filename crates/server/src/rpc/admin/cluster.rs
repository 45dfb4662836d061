//! The calls about servers and regions.

use howdah_client::protocol::admin::cluster::{
    ClusterStatus, ClusterStatusResponse, CompactRegion, FindLoads, Flushed, LiveServer, MasterEntry, Masters,
    MetaLocations, OfRegion, RegionCounts, RegionLoad, RegionLoads, RegionLocation, RegionState, Regions, ServerInfo,
    ServerInfoResponse, ServerLoad, Servers, TableRegions, Version,
};
use howdah_client::protocol::admin::{RegionInfo, meta_table};
use howdah_client::protocol::{RegionSpecifier, VersionInfo};
use howdah_store::TableInfo;
use jiff::Timestamp;

use super::tables::described;
use crate::rpc::{Identity, Result, Rpc};

/// `RegionState::compaction` while one runs.
const MAJOR: i32 = 2;

pub fn master(rpc: &Rpc, (): ()) -> Result<Servers> {
    Ok(Servers { servers: vec![rpc.identity.master.clone()] })
}

pub fn masters(rpc: &Rpc, (): ()) -> Result<Masters> {
    Ok(Masters { masters: vec![MasterEntry { server: rpc.identity.master.clone(), is_active: true }] })
}

pub fn meta_locations(rpc: &Rpc, (): ()) -> Result<MetaLocations> {
    let server = Some(rpc.identity.region_server.clone());
    Ok(MetaLocations { locations: vec![RegionLocation { region: RegionInfo::meta(), server, sequence: 0 }] })
}

pub fn server_info(rpc: &Rpc, (): ()) -> Result<ServerInfoResponse> {
    let Identity { region_server: server, info_port, .. } = rpc.identity.clone();
    Ok(ServerInfoResponse { info: ServerInfo { server, info_port } })
}

pub fn status(rpc: &Rpc, (): ()) -> Result<ClusterStatusResponse> {
    let Identity { master, region_server, id, info_port } = rpc.identity.clone();
    let tables = described(rpc, all_tables(rpc)?)?;
    let counts = |table: &TableInfo| {
        let total = table.splits.len() as u32 + 1;
        let open = if table.is_enabled { total } else { 0 };
        let counts = RegionCounts { open, closed: total - open, total, ..RegionCounts::default() };
        TableRegions { table: (&table.schema.name).into(), counts }
    };
    let load = ServerLoad { regions: tables.iter().flat_map(loads).collect(), info_port };
    let status = ClusterStatus {
        version: Some(Version { text: VersionInfo::spoken().version }),
        live: vec![LiveServer { server: region_server.clone(), load }],
        id: Some(id),
        master: Some(master),
        is_balancing: Some(false),
        info_port: info_port.map(|port| port as i32),
        servers: vec![region_server],
        tables: tables.iter().map(counts).collect(),
    };
    Ok(ClusterStatusResponse { status })
}

pub fn online_regions(rpc: &Rpc, (): ()) -> Result<Regions> {
    Ok(Regions { regions: described(rpc, all_tables(rpc)?)?.iter().flat_map(online).collect() })
}

pub fn region_loads(rpc: &Rpc, FindLoads { table }: FindLoads) -> Result<RegionLoads> {
    let names = match table {
        Some(table) => vec![table.parse()?],
        None => all_tables(rpc)?,
    };
    Ok(RegionLoads { loads: described(rpc, names)?.iter().flat_map(loads).collect() })
}

pub fn region_state(rpc: &Rpc, OfRegion { region }: OfRegion) -> Result<RegionState> {
    let region = rpc.region(&region)?;
    let compaction = if rpc.admin.compactions.is_running(&region.table) { MAJOR } else { 0 };
    Ok(RegionState { region: region.info.clone(), compaction })
}

pub fn flush_region(rpc: &Rpc, OfRegion { region }: OfRegion) -> Result<Flushed> {
    rpc.region(&region)?.with(rpc, |table| table.flush())?;
    Ok(Flushed { time: Timestamp::now().as_millisecond() as u64, has_flushed: true })
}

pub fn compact_region(rpc: &Rpc, CompactRegion { region, is_major }: CompactRegion) -> Result<()> {
    let (region, log) = (rpc.region(&region)?, &rpc.context.options.log);
    region.with(rpc, |table| match is_major {
        true => rpc.admin.compactions.start(&region.table, table.clone(), log.clone()),
        // That also starts the minor compactions that are due.
        false => table.flush(),
    })
}

fn all_tables(rpc: &Rpc) -> Result<Vec<howdah_store::TableName>> {
    Ok([vec![meta_table()], rpc.context.store.tables()?].concat())
}

fn online(table: &TableInfo) -> Vec<RegionInfo> {
    match &table.schema.name {
        name if *name == meta_table() => vec![RegionInfo::meta()],
        name if table.is_enabled => RegionInfo::of_table(name, &table.splits).collect(),
        _ => Vec::new(),
    }
}

/// The regions share the table's files, so each is said to have an equal part.
fn loads(table: &TableInfo) -> impl Iterator<Item = RegionLoad> {
    let size = table.files.iter().map(|(_, _, size)| size).sum::<u64>() / (table.splits.len() as u64 + 1);
    online(table).into_iter().map(move |region| RegionLoad {
        region: RegionSpecifier::named(region.name().into()),
        families: table.schema.families.len() as u32,
        files: table.files.len() as u32,
        file_megabytes: size.div_ceil(1 << 20) as u32,
    })
}
