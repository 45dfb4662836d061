//! The call `Get`.

use std::ops::Bound::{Included, Unbounded};

use howdah_client::protocol::{Bytes, CellWriter, Get, GetRequest, GetResponse, RowResult, decode};
use howdah_store::{Row, Scan};

use super::regions::Region;
use super::reply::Replies;
use super::{Result, Rpc, scan};

pub fn call(rpc: &Rpc, message: Bytes, replies: &mut Replies) -> Result<GetResponse> {
    let GetRequest { region, get } = decode(message)?;
    read(rpc, &*rpc.region(&region)?, &get, &mut replies.row)?;
    Ok(GetResponse { result: result(get.existence_only, &replies.row, &mut replies.cells) })
}

pub fn read(rpc: &Rpc, region: &Region, get: &Get, into: &mut Row) -> Result<()> {
    let selection = get.selection()?;
    if !region.is_meta && !get.closest_row_before {
        return region.with(rpc, |table| table.get(&get.row, &selection, into));
    }
    let start = Included(get.row.to_vec());
    let stop = if get.closest_row_before { Unbounded } else { start.clone() };
    let mut scanner = scan::start(rpc, region, Scan { start, stop, is_reversed: true, selection, ..Scan::default() })?;
    Ok(scanner.next(into).map(drop)?)
}

pub fn result(existence_only: bool, row: &Row, cells: &mut CellWriter) -> RowResult {
    if existence_only {
        RowResult { exists: Some(!row.is_empty()), ..RowResult::default() }
    } else {
        cells.result(row.cells())
    }
}
