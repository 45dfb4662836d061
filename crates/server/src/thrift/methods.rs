//! The methods of HBase 2.6, and `getRowOrBefore` of 1.x. Most come in variants, which differ in the arguments that
//! they have. The numbers here are the ids of those.

use super::call::Call;
use super::fault::Result;
use super::writes::{Target, delete, mutate_row, mutate_rows};
use super::{admin, reads, scans, writes};

pub struct Method {
    pub name: &'static str,
    /// How many of `IOError`, `IllegalArgument` and `AlreadyExists` it declares.
    pub exceptions: u8,
    /// Whether `hbase.thrift.readonly` forbids it.
    pub writes: bool,
    pub run: fn(&mut Call) -> Result,
}

const fn read(name: &'static str, exceptions: u8, run: fn(&mut Call) -> Result) -> Method {
    Method { name, exceptions, writes: false, run }
}

const fn write(name: &'static str, exceptions: u8, run: fn(&mut Call) -> Result) -> Method {
    Method { name, exceptions, writes: true, run }
}

pub static ALL: [Method; 48] = [
    // With their columns and their timestamp.
    read("getRow", 1, |call| reads::row(call, None, None)),
    read("getRowWithColumns", 1, |call| reads::row(call, Some(3), None)),
    read("getRowTs", 1, |call| reads::row(call, None, Some(3))),
    read("getRowWithColumnsTs", 1, |call| reads::row(call, Some(3), Some(4))),
    read("getRows", 1, |call| reads::rows(call, None, None)),
    read("getRowsWithColumns", 1, |call| reads::rows(call, Some(3), None)),
    read("getRowsTs", 1, |call| reads::rows(call, None, Some(3))),
    read("getRowsWithColumnsTs", 1, |call| reads::rows(call, Some(3), Some(4))),
    // With their timestamp and their number of versions.
    read("get", 1, |call| reads::cells(call, None, None)),
    read("getVer", 1, |call| reads::cells(call, None, Some(4))),
    read("getVerTs", 1, |call| reads::cells(call, Some(4), Some(5))),
    read("getRowOrBefore", 1, reads::row_or_before),
    // With their timestamp and their attributes.
    write("mutateRow", 2, |call| mutate_row(call, None, 4)),
    write("mutateRowTs", 2, |call| mutate_row(call, Some(4), 5)),
    write("mutateRows", 2, |call| mutate_rows(call, None, 3)),
    write("mutateRowsTs", 2, |call| mutate_rows(call, Some(3), 4)),
    // With their timestamp.
    write("deleteAll", 1, |call| delete(call, Target::Column, None)),
    write("deleteAllTs", 1, |call| delete(call, Target::Column, Some(4))),
    write("deleteAllRow", 1, |call| delete(call, Target::Row, None)),
    write("deleteAllRowTs", 1, |call| delete(call, Target::Row, Some(3))),
    write("atomicIncrement", 2, writes::atomic_increment),
    write("increment", 1, |call| writes::increment(call, call.arguments.get(1).into_iter())),
    write("incrementRows", 1, |call| writes::increment(call, call.arguments.items(1))),
    write("append", 1, writes::append),
    write("checkAndPut", 2, writes::check_and_put),
    // With their last row, their columns and their timestamp.
    read("scannerOpen", 1, |call| scans::open(call, None, 3, None)),
    read("scannerOpenTs", 1, |call| scans::open(call, None, 3, Some(4))),
    read("scannerOpenWithStop", 1, |call| scans::open(call, Some(3), 4, None)),
    read("scannerOpenWithStopTs", 1, |call| scans::open(call, Some(3), 4, Some(5))),
    read("scannerOpenWithPrefix", 1, scans::open_with_prefix),
    read("scannerOpenWithScan", 1, scans::open_with_scan),
    // With their number of rows.
    read("scannerGet", 2, |call| scans::next(call, None)),
    read("scannerGetList", 2, |call| scans::next(call, Some(2))),
    read("scannerClose", 2, scans::close),
    write("createTable", 3, admin::create_table),
    write("deleteTable", 1, |call| Ok(call.context.store.drop_table(&call.table()?)?)),
    write("enableTable", 1, |call| Ok(call.context.store.set_enabled(&call.table()?, true)?)),
    write("disableTable", 1, |call| Ok(call.context.store.set_enabled(&call.table()?, false)?)),
    write("compact", 1, |call| admin::compact(call, false)),
    write("majorCompact", 1, |call| admin::compact(call, true)),
    read("isTableEnabled", 1, admin::is_enabled),
    read("getTableNames", 1, admin::table_names),
    read("getTableNamesWithIsTableEnabled", 1, admin::table_states),
    read("getColumnDescriptors", 1, admin::families),
    read("getTableRegions", 1, admin::table_regions),
    read("getRegionInfo", 1, admin::region_at),
    read("getThriftServerType", 0, admin::server_type),
    read("getClusterId", 0, admin::cluster),
];

pub fn find(name: &[u8]) -> Option<&'static Method> {
    ALL.iter().find(|method| method.name.as_bytes() == name)
}
