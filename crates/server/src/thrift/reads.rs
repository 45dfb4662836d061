//! Gets.

use std::iter;
use std::ops::Bound;

use howdah_store::{Scan, Selection};

use super::call::{Call, checked_row, selection};
use super::fault::{Fault, Result};
use super::results::{Shape, check_size, write_cells, write_row};
use super::wire::Kind;

pub fn row(call: &mut Call, columns: Option<usize>, timestamp: Option<usize>) -> Result {
    get(call, iter::once(call.arguments.bytes(2)), columns, timestamp)
}

pub fn rows(call: &mut Call, columns: Option<usize>, timestamp: Option<usize>) -> Result {
    get(call, call.arguments.items(2), columns, timestamp)
}

/// Returns those of the rows that have any selected cell.
fn get<'a>(
    call: &mut Call<'a>,
    keys: impl Iterator<Item = &'a [u8]>,
    columns: Option<usize>,
    timestamp: Option<usize>,
) -> Result {
    let columns = columns.into_iter().flat_map(|id| call.arguments.items(id));
    let (name, selection) = (call.table()?, selection(columns, call.number(timestamp))?);
    let Call { context, reply, row, .. } = call;
    reply.field(0, Kind::List).counted_list(Kind::Struct, |out| {
        let mut count = 0;
        for key in keys {
            let key = checked_row(key)?;
            context.tables.with(&name, |table| table.get(key, &selection, row))?;
            if !row.is_empty() {
                check_size(out, context)?;
                write_row(out, row, Shape::Map);
                count += 1;
            }
        }
        Ok(count)
    })
}

/// The versions of one column, or of each in a family.
pub fn cells(call: &mut Call, timestamp: Option<usize>, versions: Option<usize>) -> Result {
    let versions = u32::try_from(call.number::<i32>(versions).unwrap_or(1)).ok().filter(|&versions| versions > 0);
    let versions = versions.ok_or_else(|| Fault::refusal("the number of versions must be positive"))?;
    let selection = Selection { versions, ..selection(iter::once(call.arguments.bytes(3)), call.number(timestamp))? };
    let key = checked_row(call.arguments.bytes(2))?;
    call.context.tables.with(&call.table()?, |table| table.get(key, &selection, call.row))?;
    write_cells(call.reply.field(0, Kind::List), call.row);
    Ok(())
}

pub fn row_or_before(call: &mut Call) -> Result {
    let start = Bound::Included(checked_row(call.arguments.bytes(2))?.into());
    let selection = selection(iter::once(call.arguments.bytes(3)), None)?;
    let scan = Scan { start, is_reversed: true, limit: Some(1), selection, ..Scan::default() };
    if !call.context.tables.with(&call.table()?, |table| table.scan(&scan)?.next(call.row))? {
        call.row.clear();
    }
    write_cells(call.reply.field(0, Kind::List), call.row);
    Ok(())
}
