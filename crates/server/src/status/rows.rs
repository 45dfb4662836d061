//! The row browser.

use std::ops::Bound;

use howdah_hfile::{Escaped, unescape};
use howdah_store::filter::Filter;
use howdah_store::{Cell, Row, Scan, TableName};
use indicatif::HumanBytes;
use jiff::Timestamp;
use maud::{Markup, html};

use super::http::{Request, Response, Result, link};
use super::layout::{self, grid, readable, time};
use crate::Context;

/// The most rows of a page, cells of a row, and bytes of a name or a value that are shown.
const ROWS: usize = 25;
const CELLS: usize = 50;
const BYTES: usize = 300;
/// About the most of a row that is read.
const PART_SIZE: usize = 1 << 20;

pub fn page(context: &Context, request: &Request) -> Result<Response> {
    let name: TableName = request.get("table").parse()?;
    context.store.describe(&name)?;
    let (title, [from, prefix, filter]) = (name.to_string(), ["from", "prefix", "filter"].map(|key| request.get(key)));
    let found = scan(&from, &prefix, &filter).and_then(|scan| read(context, &name, scan));
    let status = found.as_ref().map_or_else(|problem| problem.status, |_| 200);
    let content = html! {
        h1 { "Rows of " a href=(link("/table", &[("name", &title)])) { (title) } }
        form action="/rows" {
            input type="hidden" name="table" value=(title);
            label { "Prefix" input name="prefix" value=(prefix) spellcheck="false"; }
            label { "From row" input name="from" value=(from) placeholder="\\xNN is any byte" spellcheck="false"; }
            label.wide { "Filter" input name="filter" value=(filter) placeholder="ValueFilter(=, 'substring:abc')" spellcheck="false"; }
            button.button { "Scan" }
        }
        @match found {
            Err(problem) => pre.error { (problem.message) },
            Ok((rows, next)) => {
                (grid(&["Row", "Column", "Value", "#Written"], rows, html! { "No row is selected." }))
                @if let Some(next) = next {
                    @let parameters = [("table", &*title), ("from", &next), ("prefix", &prefix), ("filter", &filter)];
                    p.pager { a.button rel="next" href=(link("/rows", &parameters)) { "Next rows" } }
                }
            }
        }
    };
    Ok(Response { status, ..layout::page("Tables", &format!("Rows of {title}"), content) })
}

fn scan(from: &str, prefix: &str, filter: &str) -> Result<Scan> {
    let [from, prefix] = [from, prefix].map(|key| unescape(key.as_bytes()));
    let mut scan = Scan { fills_cache: false, part_size: Some(PART_SIZE), ..Scan::with_prefix(&prefix) };
    scan.start = Bound::Included(from.max(prefix));
    if !filter.trim().is_empty() {
        scan.selection.filter = Some(Filter::parse(&unescape(filter.as_bytes()))?);
    }
    Ok(scan)
}

/// A page of rows, and the key of the next.
fn read(context: &Context, name: &TableName, mut scan: Scan) -> Result<(Markup, Option<String>)> {
    let open = |scan: &Scan| context.tables.with(name, |table| table.scan(scan));
    let (mut scanner, mut row, mut shown) = (open(&scan)?, Row::new(), Vec::new());
    while scanner.next(&mut row)? && shown.len() < ROWS {
        shown.push(show_row(&row));
        if row.is_cut() {
            scan.start = Bound::Excluded(row.key().into());
            scanner = open(&scan)?;
        }
        row.clear();
    }
    let next = (shown.len() == ROWS && !row.is_empty()).then(|| readable(row.key(), &[]));
    Ok((html! { @for row in shown { (row) } }, next))
}

fn show_row(row: &Row) -> Markup {
    let count = row.cells().count();
    let has_more = count > CELLS || row.is_cut();
    html! {
        @for (index, Cell { key, value, .. }) in row.cells().take(CELLS).enumerate() {
            tr.further[index > 0] {
                @if index == 0 { th.key scope="row" rowspan=(count.min(CELLS) + usize::from(has_more)) { (excerpt(key.row)) } }
                td.column { code { span.faint { (readable(key.family, &[])) ":" } } (excerpt(key.qualifier)) }
                td.value { (excerpt(value)) @if let Some(number) = counter(value) { span.faint { " = " (number) } } }
                td.number.faint title=(key.timestamp) { (written(key.timestamp)) }
            }
        }
        @if has_more { tr.further { td.faint colspan="3" { "and more columns, which a filter can select" } } }
    }
}

fn excerpt(bytes: &[u8]) -> Markup {
    let start = &bytes[..bytes.len().min(BYTES)];
    // Text may have been cut in the middle of a character.
    let is_binary = str::from_utf8(start).is_err_and(|error| error.error_len().is_some());
    let shown = if is_binary { &start[..start.len().min(BYTES / 5)] } else { start };
    html! {
        @if is_binary { code.binary { (Escaped(shown)) } } @else { code { (readable(shown, &[])) } }
        @if shown.len() < bytes.len() { span.faint { " … " (HumanBytes(bytes.len() as u64)) " in all" } }
    }
}

/// The number in what looks like a counter: eight bytes, of which the first is only a sign.
fn counter(value: &[u8]) -> Option<i64> {
    value.try_into().ok().filter(|bytes: &[u8; 8]| matches!(bytes[0], 0 | 0xff)).map(i64::from_be_bytes)
}

/// Applications also use small numbers as timestamps, and those are no dates in 1970.
fn written(timestamp: i64) -> String {
    let date = Timestamp::from_millisecond(timestamp).ok().filter(|_| timestamp >= 100_000_000_000);
    date.map_or_else(|| timestamp.to_string(), time)
}
