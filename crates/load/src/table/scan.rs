//! The keys that say which table a job reads, and what of it. All but [`FILTER`] are those of HBase's
//! `TableInputFormat`.

use std::ops::Bound;

use base64::prelude::{BASE64_STANDARD, Engine};
use howdah_client::protocol::{ScanMessage, decode};
use howdah_conf::Configuration;
use howdah_hfile::unescape;
use howdah_mapreduce::{Error, Result};
use howdah_store::{Scan, Selection};

/// The table's name.
pub const TABLE: &str = "hbase.mapreduce.inputtable";
/// A whole scan, as Java's `TableMapReduceUtil.convertScanToString` writes it. The keys below are then not read.
pub const SCAN: &str = "hbase.mapreduce.scan";
/// The first row, in which `\xNN` is a byte.
pub const START: &str = "hbase.mapreduce.scan.row.start";
/// The row before which it ends.
pub const STOP: &str = "hbase.mapreduce.scan.row.stop";
/// Families, with commas between them.
pub const FAMILIES: &str = "hbase.mapreduce.scan.column.family";
/// Families and `family:qualifier`s, with spaces between them.
pub const COLUMNS: &str = "hbase.mapreduce.scan.columns";
/// The one timestamp.
pub const TIMESTAMP: &str = "hbase.mapreduce.scan.timestamp";
/// The least timestamp.
pub const TIME_START: &str = "hbase.mapreduce.scan.timerange.start";
/// The timestamp before which they end.
pub const TIME_END: &str = "hbase.mapreduce.scan.timerange.end";
/// The most versions of a column.
pub const VERSIONS: &str = "hbase.mapreduce.scan.maxversions";
/// The most cells in a record. A row that has more is several records.
pub const BATCH: &str = "hbase.mapreduce.scan.batchsize";
/// A filter, in the language of the shell.
pub const FILTER: &str = "howdah.table.scan.filter";

/// The scan that the keys describe.
pub fn configured(conf: &Configuration) -> Result<Scan> {
    if let Some(message) = whole(conf)? {
        return Ok(message.to_scan()?);
    }
    let row = |key| Ok::<_, Error>(unescape(conf.get_or(key, "")?.as_bytes()));
    let columns = conf.get_or(COLUMNS, "")?;
    let families = conf.get_list(FAMILIES)?;
    let columns = columns.split_ascii_whitespace().chain(families.iter().map(String::as_str)).map(column).collect();
    let time = match conf.get_int(TIMESTAMP, 0i64)? {
        _ if conf.is_set(TIME_START) || conf.is_set(TIME_END) || !conf.is_set(TIMESTAMP) => {
            conf.get_int(TIME_START, 0)?..conf.get_int(TIME_END, i64::MAX)?
        }
        only => only..only.saturating_add(1),
    };
    let filter =
        conf.get(FILTER)?.map(|text| text.parse().map_err(|cause| Error::new(cause).at(FILTER))).transpose()?;
    Ok(Scan {
        start: Bound::Included(row(START)?),
        stop: Bound::Excluded(row(STOP)?),
        selection: Selection { columns, time, versions: conf.get_int(VERSIONS, 1)?, filter, ..Selection::default() },
        fills_cache: conf.get_bool("hbase.mapreduce.scan.cacheblocks", false)?,
        ..Scan::default()
    })
}

/// Names the table, and unsets the other keys, for a tool whose arguments say what it reads.
pub(crate) fn reset(conf: &mut Configuration, table: &str) {
    for key in [SCAN, START, STOP, FAMILIES, COLUMNS, TIMESTAMP, TIME_START, TIME_END, VERSIONS, BATCH, FILTER] {
        conf.unset(key);
    }
    conf.set_literal(TABLE, table);
}

/// Sets [`COLUMNS`] to names that may have spaces.
pub(crate) fn set_columns(conf: &mut Configuration, names: &[&str]) {
    conf.set_literal(COLUMNS, names.iter().map(|name| name.replace(' ', r"\x20")).collect::<Vec<_>>().join(" "));
}

/// The most cells in a record, if the keys set a limit.
pub(super) fn batch(conf: &Configuration) -> Result<Option<usize>> {
    let batch = whole(conf)?.map_or_else(|| conf.get_int(BATCH, 0i64), |message| Ok(message.batch.into()))?;
    Ok(usize::try_from(batch).ok().filter(|&batch| batch > 0))
}

/// Reads `family` or `family:qualifier`.
pub fn column(name: &str) -> (Vec<u8>, Option<Vec<u8>>) {
    let (family, qualifier) =
        name.split_once(':').map_or((name, None), |(family, qualifier)| (family, Some(qualifier)));
    (unescape(family.as_bytes()), qualifier.map(|qualifier| unescape(qualifier.as_bytes())))
}

fn whole(conf: &Configuration) -> Result<Option<ScanMessage>> {
    let read = |text: String| Ok(decode(BASE64_STANDARD.decode(text.trim())?.into())?);
    conf.get(SCAN)?.map(read).transpose().map_err(|error: Error| error.at(SCAN))
}
