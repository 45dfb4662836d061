//! `copytable`: a table's cells into another, in this store or a peer.

use howdah_client::QUORUM;
use howdah_conf::Configuration;
use howdah_mapreduce::prelude::*;
use howdah_store::{Store, TableName};
use jiff::Timestamp;

use super::options::Options;
use super::{export, import};
use crate::bulk::Load;
use crate::table::loader::{self, Changes};
use crate::table::{self, TableInputFormat, scan};

pub(super) const JOB: &str = "copytable";

const USAGE: &str = "\
usage: hbase copytable [-D KEY=VALUE]... [OPTIONS] TABLE

Adds a table's cells to another table, which must exist. An embedded one gets all or none.

  --new.name=TABLE             The table to copy to
  --peer.adr=HOSTS:PORT:ZNODE  The cluster to copy to, or `embedded` for the tables in Howdah's home
  --families=F,OLD:NEW         Only these families, renamed if two names are given
  --startrow=ROW               From this row
  --stoprow=ROW                Up to, but not including, this row
  --starttime=MILLIS           Only cells of this time or later
  --endtime=MILLIS             Only cells from before this time
  --versions=N                 So many versions of each column [default: 1]
  --all.cells                  Also the delete markers, and the cells that they hide
  --snapshot                   TABLE is the name of a snapshot
  --batch=N                    At most N cells in a record, for very wide rows

--bulkload, --shuffle, --cacheRow, --rs.class and --rs.impl are accepted, and change nothing.";

const OPTIONS: [&str; 16] = [
    "new.name=",
    "peer.adr=",
    "families=",
    "startrow=",
    "stoprow=",
    "starttime=",
    "endtime=",
    "versions=",
    "all.cells",
    "snapshot",
    "batch=",
    "bulkload",
    "shuffle",
    "cacheRow=",
    "rs.class=",
    "rs.impl=",
];

/// Runs it.
pub fn drive(driver: &Driver, args: &[String]) -> Result<()> {
    let options = Options::parse(args, &OPTIONS, USAGE)?;
    let [source] = options.operands[..] else { return Err(options.misuse("one table to copy is needed")) };
    let target: TableName = match options.get("new.name") {
        Some(name) => name,
        None if options.has("peer.adr") && !options.has("snapshot") => source,
        None => return Err(options.misuse("--new.name is needed, unless a table is copied to a --peer.adr")),
    }
    .parse()?;

    let mut job = driver.job(JOB);
    scan::reset(&mut job, source);
    job.set(export::RAW, options.has("all.cells"));
    job.set_literal(scan::START, options.get("startrow").unwrap_or_default());
    job.set_literal(scan::STOP, options.get("stoprow").unwrap_or_default());
    job.set(scan::TIME_START, options.number("starttime")?.unwrap_or(0i64));
    job.set(scan::TIME_END, options.number("endtime")?.unwrap_or(i64::MAX));
    job.set(scan::VERSIONS, options.number("versions")?.filter(|&versions: &i64| versions >= 0).unwrap_or(1));
    job.set(scan::BATCH, options.number("batch")?.unwrap_or(0i64));
    let families = options.get("families").unwrap_or_default().split_terminator(',');
    let renames: Vec<_> = families.map(|name| name.split_once(':').unwrap_or((name, name))).collect();
    scan::set_columns(&mut job, &renames.iter().map(|&(old, _)| old).collect::<Vec<_>>());
    let renames = renames.into_iter().filter(|(old, new)| old != new).map(|(old, new)| (old.into(), new.into()));
    let changes = Changes { renames: renames.collect(), ..Changes::default() };

    let peer = options.get("peer.adr").map(|address| peer(&job, address).map_err(|problem| options.misuse(problem)));
    let store = table::open(peer.transpose()?.as_ref().unwrap_or(&job))?;
    let load = Load::new(target);
    load.check(&*store)?;
    let copy = |source: &TableName| {
        job.set_literal(scan::TABLE, source);
        let columns = changes.usual_columns(&input(&job)?, &job);
        import::run(driver, &*store, job, Load { columns, ..load }, changes)
    };
    if options.has("snapshot") {
        with_clone(&*table::open(driver.conf())?, source, copy)
    } else {
        copy(&source.parse()?)
    }
}

pub(super) fn job(conf: &JobConf) -> Result<Job> {
    loader::job_from(input(conf)?, conf)
}

fn input(conf: &JobConf) -> Result<TableInputFormat> {
    let is_raw = conf.get_bool(export::RAW, false)?;
    Ok(TableInputFormat::configured(conf)?.with_scan(|scan| scan.selection.is_raw = is_raw))
}

/// The configuration for the cluster with this key.
fn peer(conf: &Configuration, address: &str) -> Result<Configuration> {
    let mut peer = conf.clone();
    // These would name this cluster's servers instead.
    for key in ["hbase.client.registry.impl", "hbase.masters", "hbase.client.bootstrap.servers"] {
        peer.unset(key);
    }
    match address.rsplitn(3, ':').collect::<Vec<_>>()[..] {
        ["embedded"] => peer.set(QUORUM, ""),
        [znode, port, hosts] if znode.starts_with('/') && port.parse::<u16>().is_ok() && !hosts.is_empty() => {
            peer.set_literal(QUORUM, hosts);
            peer.set("hbase.zookeeper.property.clientPort", port);
            peer.set_literal("zookeeper.znode.parent", znode);
        }
        _ => return Err(Error::new(format!("--peer.adr is `{address}`; it must be like zk1,zk2:2181:/hbase"))),
    }
    Ok(peer)
}

/// Reads a snapshot as a table that shares its files, and that exists only meanwhile.
pub(super) fn with_clone(store: &dyn Store, snapshot: &str, read: impl FnOnce(&TableName) -> Result<()>) -> Result<()> {
    let clone = format!("howdah-temporary-{}", Timestamp::now().as_nanosecond()).parse()?;
    store.clone_snapshot(snapshot, &clone).map_err(Error::refused)?;
    let result = read(&clone);
    let dropped = store.set_enabled(&clone, false).and_then(|()| store.drop_table(&clone));
    result.and(dropped.map_err(|cause| Error::new(format!("all is done, but the table {clone} is left: {cause}"))))
}
