//! Commands that change rows.

use howdah_hfile::Escaped;
use howdah_store::{Batch, Change, Deletion, Row, Scan};

use super::arguments::{Options, bytes, integer};
use super::read::show_counter;
use super::request::{least_of_each_row, split_column};
use super::{Arguments, Command};
use crate::context::Context;
use crate::ruby::{Host, Value};
use crate::stop::{Result, fail};

pub(super) const COMMANDS: &[Command] = &[
    Command::new("put", 4..=6, put),
    Command::new("delete", 3..=5, |context, arguments| delete(context, arguments, false)),
    Command::new("deleteall", 2..=5, |context, arguments| delete(context, arguments, true)),
    Command::new("incr", 3..=5, incr),
    Command::new("append", 4..=5, append),
];

/// How many rows of a prefix are deleted in one write.
const ROWS_AT_ONCE: usize = 10_000;

/// What may end a write's arguments: a number, then options.
fn ending<'a>(what: &str, rest: &'a [Value]) -> Result<(Option<i64>, Options<'a>)> {
    let (number, hashes) = match rest {
        [] | [Value::Hash(_), ..] => (None, rest),
        [Value::Nil, hashes @ ..] => (None, hashes),
        [number, hashes @ ..] => (Some(integer(what, number)?), hashes),
    };
    let mut options = Options::new(hashes)?;
    // Only coprocessors read them.
    options.ignore(&["ATTRIBUTES"]);
    Ok((number, options))
}

/// The family and qualifier of the third argument.
fn column<'a>(arguments: &'a Arguments) -> Result<(&'a [u8], &'a [u8])> {
    let (family, qualifier) = split_column(bytes("a column", &arguments[2])?);
    Ok((family, qualifier.unwrap_or_default()))
}

fn put(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let (row, (family, qualifier), value) = (arguments[1].to_bytes(), column(&arguments)?, arguments[3].to_bytes());
    let (timestamp, mut options) = ending("a timestamp", &arguments[4..])?;
    let mut batch = Batch::new();
    match options.read("TTL", integer)? {
        Some(ttl) => batch.put_expiring(&row, family, qualifier, timestamp, &value, ttl),
        None => batch.put(&row, family, qualifier, timestamp, &value),
    };
    options.finish("put")?;
    context.store()?.table(&arguments.table()?)?.write(&batch)?;
    Ok(Value::Nil)
}

fn delete(context: &mut Context, arguments: Arguments, takes_all: bool) -> Result<Value> {
    let column = arguments.optional(2).map_or(Ok(&[][..]), |column| bytes("a column", column))?;
    let what = match (split_column(column), takes_all) {
        (([], None), true) => Deletion::Row,
        (([], None), false) => fail!("`delete` needs a column; `deleteall` deletes a row"),
        ((family, None), true) => Deletion::Family(family),
        ((family, None), false) => Deletion::FamilyVersion(family),
        ((family, Some(qualifier)), true) => Deletion::Column(family, qualifier),
        ((family, Some(qualifier)), false) => Deletion::Version(family, qualifier),
    };
    let (timestamp, options) = ending("a timestamp", arguments[..].get(3..).unwrap_or_default())?;
    options.finish("a delete")?;
    let (table, mut batch) = (context.store()?.table(&arguments.table()?)?, Batch::new());
    let Value::Hash(_) = &arguments[1] else {
        table.write(batch.delete(&arguments[1].to_bytes(), what, timestamp))?;
        return Ok(Value::Nil);
    };

    let mut rows = Options::new([&arguments[1]])?;
    let prefix = rows.read("ROWPREFIXFILTER", bytes)?;
    rows.ignore(&["CACHE"]);
    rows.finish("a delete")?;
    let Some(prefix) = prefix else { fail!("a hash in place of a row needs a ROWPREFIXFILTER") };
    let scan = least_of_each_row(context, Scan { fills_cache: false, ..Scan::with_prefix(prefix) })?;
    let (mut scanner, mut row) = (table.scan(&scan)?, Row::new());
    while scanner.next(&mut row)? {
        if batch.delete(row.key(), what, timestamp).len() >= ROWS_AT_ONCE {
            table.write(&batch)?;
            batch.clear();
            context.check_interrupt()?;
        }
    }
    table.write(&batch)?;
    Ok(Value::Nil)
}

fn change(context: &Context, arguments: Arguments, change: Change) -> Result<Row> {
    Ok(context.store()?.table(&arguments.table()?)?.change(&arguments[1].to_bytes(), &[change])?)
}

fn incr(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let ((family, qualifier), (amount, options)) = (column(&arguments)?, ending("the amount", &arguments[3..])?);
    options.finish("incr")?;
    let (family, qualifier, amount) = (family.into(), qualifier.into(), amount.unwrap_or(1));
    let row = change(context, arguments, Change::Increment { family, qualifier, amount })?;
    show_counter(context, &row)
}

fn append(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let (family, qualifier) = column(&arguments)?;
    let mut options = Options::new(arguments.optional(4))?;
    options.ignore(&["ATTRIBUTES"]);
    options.finish("append")?;
    let (family, qualifier, bytes) = (family.into(), qualifier.into(), arguments[3].to_bytes());
    for cell in change(context, arguments, Change::Append { family, qualifier, bytes })?.cells() {
        context.out.line(format_args!("CURRENT VALUE = {}", Escaped(cell.value)))?;
    }
    Ok(Value::Nil)
}
