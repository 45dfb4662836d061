//! Cells and rows in replies.

use std::cmp::Ordering;

use howdah_store::{Cell, Key, Row};

use super::fault::{Fault, Result};
use super::wire::{Kind, Writer};
use crate::Context;

/// How a `TRowResult` holds its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `columns`.
    Map,
    /// `sortedColumns`.
    List,
}

/// A `TCell`.
#[inline]
fn write_cell(out: &mut Writer, cell: &Cell) {
    out.structure(|out| {
        out.field(1, Kind::Bytes).bytes(cell.value).field(2, Kind::I64).i64(cell.key.timestamp);
    });
}

/// A list of `TCell`.
pub fn write_cells(out: &mut Writer, row: &Row) {
    out.list(Kind::Struct, row.cells().count());
    row.cells().for_each(|cell| write_cell(out, &cell));
}

/// A `TRowResult`.
pub fn write_row(out: &mut Writer, row: &Row, shape: Shape) {
    let mut cells = Vec::from_iter(row.cells());
    out.structure(|out| {
        out.field(1, Kind::Bytes).bytes(row.key());
        if shape == Shape::Map {
            cells.sort_by(|a, b| as_in_java(name(&a.key), name(&b.key)));
            out.field(2, Kind::Map).map(Kind::Struct, cells.len());
            cells.iter().for_each(|cell| write_cell(out.joined(name(&cell.key)), cell));
            return;
        }
        out.field(3, Kind::List).list(Kind::Struct, cells.len());
        for cell in &cells {
            out.structure(|out| {
                write_cell(out.field(1, Kind::Bytes).joined(name(&cell.key)).field(2, Kind::Struct), cell);
            });
        }
    });
}

/// A family, a colon and a qualifier.
type Name<'a> = [&'a [u8]; 3];

fn name<'a>(key: &Key<'a>) -> Name<'a> {
    [key.family, b":", key.qualifier]
}

/// The order of HBase's map, which Python's dictionaries show: by the whole name, with signed bytes.
#[inline]
pub fn as_in_java(a: Name, b: Name) -> Ordering {
    let signed = |byte: &u8| *byte as i8;
    if a[0].iter().eq(b[0]) {
        return a[2].iter().map(signed).cmp(b[2].iter().map(signed));
    }
    a.into_iter().flatten().map(signed).cmp(b.into_iter().flatten().map(signed))
}

/// Refuses a reply that has grown past the size of a request. To end it early would look like the end of the rows.
pub fn check_size(out: &Writer, context: &Context) -> Result {
    match context.options.limits.request_size.min(1 << 30) {
        limit if out.size() > limit => {
            Err(Fault::refusal(format!("a reply may have {limit} bytes; ask for fewer rows")))
        }
        _ => Ok(()),
    }
}
