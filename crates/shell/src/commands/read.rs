//! Commands that read rows. A scan holds one row at a time.

use std::num::NonZeroU64;
use std::ops::Bound;

use howdah_hfile::Escaped;
use howdah_store::{Row, Scan, Selection};

use super::arguments::{Options, bytes, integer};
use super::request::{self, Style, split_column};
use super::{Arguments, Command, MANY, regions};
use crate::bytes::Formatter;
use crate::context::Context;
use crate::ruby::{Host, Value};
use crate::stop::Result;

pub(super) const COMMANDS: &[Command] = &[
    Command::new("get", 2..=MANY, get),
    Command::new("scan", 1..=2, scan),
    Command::new("count", 1..=2, count),
    Command::new("get_counter", 3..=3, get_counter),
];

fn get(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let (columns, hash) = match &arguments[2..] {
        [columns @ .., hash @ Value::Hash(_)] => (columns, Some(hash)),
        columns => (columns, None),
    };
    let mut options = Options::new(hash)?;
    let mut style = Style::new(&arguments.table()?, &mut options, context.options.shows_epoch)?;
    let selection = request::selection(columns, &mut options, &mut style)?;
    options.finish("get")?;
    let row = fetch(context, arguments, &selection)?;

    context.out.heading("COLUMN", "CELL")?;
    for cell in row.cells() {
        let (mut column, mut content) = Default::default();
        context.check_interrupt()?;
        style.column(&cell, &mut column)?;
        style.content(&cell, &mut content)?;
        context.out.columns(&column, &content)?;
    }
    context.out.footer(u8::from(!row.is_empty()))?;
    Ok(Value::Nil)
}

fn fetch(context: &Context, arguments: Arguments, selection: &Selection) -> Result<Row> {
    let (table, key, mut row) = (arguments.table()?, arguments[1].to_bytes(), Row::new());
    if regions::is_made_up(context, &table)? && !key.is_empty() {
        let [start, stop] = [(); 2].map(|()| Bound::Included(key.to_vec()));
        let scan = Scan { start, stop, selection: selection.clone(), ..Scan::default() };
        regions::scanner(context, &table, &scan)?.next(&mut row)?;
    } else {
        context.store()?.table(&table)?.get(&key, selection, &mut row)?;
    }
    Ok(row)
}

fn scan(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let mut options = Options::new(arguments.optional(1))?;
    let mut style = Style::new(&arguments.table()?, &mut options, context.options.shows_epoch)?;
    let scan = request::scan(&mut options, &mut style, true)?;
    options.finish("scan")?;
    let mut scanner = regions::scanner(context, &arguments.table()?, &scan)?;

    context.out.heading("ROW", "COLUMN+CELL")?;
    let (mut row, mut rows, mut key, mut text) = (Row::new(), 0u64, String::new(), String::new());
    while scanner.next(&mut row)? {
        key.clear();
        style.key(row.key(), &mut key)?;
        for cell in row.cells() {
            context.check_interrupt()?;
            text.clear();
            text += "column=";
            style.column(&cell, &mut text)?;
            text += ", ";
            style.content(&cell, &mut text)?;
            context.out.columns(&key, &text)?;
        }
        rows += 1;
    }
    context.out.footer(rows)?;
    Ok(Value::Nil)
}

/// Counts the rows that `scan` would show.
fn count(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let (number, hash) = match arguments.optional(1) {
        number @ Some(Value::Integer(_)) => (number, None),
        hash => (None, hash),
    };
    let mut options = Options::new(hash)?;
    let interval = options.take("INTERVAL").or(number).unwrap_or(&Value::Integer(1000));
    let interval: NonZeroU64 = integer("INTERVAL", interval)?;
    let scan = request::scan(&mut options, &mut Style::default(), false)?;
    options.finish("count")?;
    let mut scanner = regions::scanner(context, &arguments.table()?, &request::least_of_each_row(context, scan)?)?;

    let (mut row, mut rows) = (Row::new(), 0);
    while scanner.next(&mut row)? {
        context.check_interrupt()?;
        rows += 1;
        if rows % interval == 0 {
            context.print(format!("Current count: {rows}, row: {}\n", Escaped(row.key())).as_bytes())?;
        }
    }
    context.out.footer(rows)?;
    Ok(Value::Integer(rows as i64))
}

fn get_counter(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let (family, qualifier) = split_column(bytes("a column", &arguments[2])?);
    let row = fetch(context, arguments, &Selection::column(family, qualifier.unwrap_or_default()))?;
    show_counter(context, &row)
}

pub(super) fn show_counter(context: &mut Context, row: &Row) -> Result<Value> {
    match row.cells().next() {
        Some(cell) => {
            context.out.line(format_args!("COUNTER VALUE = {}", Formatter::Long.value(cell.value)?.inspect()))
        }
        None => context.out.line("No counter found at specified coordinates"),
    }?;
    Ok(Value::Nil)
}
