//! One call, and the arguments that many methods have.

use std::collections::BTreeMap;

use howdah_hfile::MAX_ROW;
use howdah_store::{Row, Selection, TableName};

use super::fault::{Fault, Result};
use super::scanners::Owner;
use super::wire::{Field, Kind, Struct, Writer};
use crate::Context;

/// The most columns that a read may name, and the most changes or families in one call.
pub const MAX_ITEMS: usize = 1 << 20;

pub struct Call<'a> {
    pub context: &'a Context,
    pub arguments: Struct<'a>,
    pub reply: &'a mut Writer,
    /// Room for what is read.
    pub row: &'a mut Row,
    pub owner: &'a Owner<'a>,
}

impl<'a> Call<'a> {
    /// The table, which is the first argument wherever it is one.
    pub fn table(&self) -> Result<TableName> {
        table_name(self.arguments.bytes(1))
    }

    /// A number that the method has at `id`, if it has it at all. One that is left out counts as 0.
    pub fn number<T: Field<'a> + Default>(&self, id: Option<usize>) -> Option<T> {
        id.map(|id| self.arguments.get(id).unwrap_or_default())
    }

    /// Starts the value that the call returns.
    pub fn returns(&mut self, kind: Kind) -> &mut Writer {
        self.reply.field(0, kind)
    }
}

pub fn table_name(name: &[u8]) -> Result<TableName> {
    String::from_utf8_lossy(name).parse().map_err(Fault::illegal)
}

pub fn checked_row(row: &[u8]) -> Result<&[u8]> {
    match row.len() {
        1..=MAX_ROW => Ok(row),
        len => Err(Fault::illegal(format!("a row key must have 1 to {MAX_ROW} bytes, and this has {len}"))),
    }
}

/// `f:q` is a column, `f:` the one with an empty qualifier, and `f` a whole family.
#[inline]
pub fn split_column(column: &[u8]) -> (&[u8], Option<&[u8]>) {
    match column.iter().position(|&byte| byte == b':') {
        Some(colon) => (&column[..colon], Some(&column[colon + 1..])),
        None => (column, None),
    }
}

/// Collects a list whose items take more memory than their encoding does.
pub fn bounded<T>(items: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let items = items.take(MAX_ITEMS + 1).collect::<Result<Vec<_>>>()?;
    match items.len() {
        ..=MAX_ITEMS => Ok(items),
        _ => Err(Fault::refusal(format!("this list may have {MAX_ITEMS} items, and it has more"))),
    }
}

/// These columns, before this time. As in HBase, a column that is named after its family takes the place of that.
pub fn selection<'a>(columns: impl Iterator<Item = &'a [u8]>, before: Option<i64>) -> Result<Selection> {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for (family, qualifier) in bounded(columns.map(split_column).map(Ok))? {
        let qualifiers = families.entry(family).or_default();
        if qualifier.is_none() || qualifiers[..] == [None] {
            qualifiers.clear();
        }
        qualifiers.push(qualifier);
    }
    let columns = families.into_iter().flat_map(|(family, qualifiers)| {
        qualifiers.into_iter().map(move |qualifier| (family.to_vec(), qualifier.map(Vec::from)))
    });
    let time = 0..checked_time(before)?.unwrap_or(i64::MAX);
    Ok(Selection { columns: columns.collect(), time, ..Selection::default() })
}

pub fn checked_time(timestamp: Option<i64>) -> Result<Option<i64>> {
    match timestamp {
        Some(negative @ ..0) => Err(Fault::illegal(format!("a timestamp cannot be negative, and this is {negative}"))),
        _ => Ok(timestamp),
    }
}
