//! One table: its families, its regions and their sizes.

use std::collections::BTreeMap;

use howdah_client::protocol::admin::RegionInfo;
use howdah_store::{Error, TableInfo, TableName};
use indicatif::{HumanBytes, HumanCount};
use jiff::Timestamp;
use maud::{Markup, html};

use super::http::{Request, Response, Result, link};
use super::layout::{self, badge, grid, readable, tiles, time};
use crate::Context;

/// The most regions that are listed.
const LISTED: usize = 1000;

pub const ABOUT_SIZES: &str = "Sizes leave out the latest writes, which are in the log until a flush.";

/// Each table, or what is wrong with it.
pub fn all(context: &Context) -> Result<Vec<(TableName, howdah_store::Result<TableInfo>)>> {
    let described = context.store.tables()?.into_iter().map(|name| (name.clone(), context.store.describe(&name)));
    Ok(described.filter(|(_, info)| !matches!(info, Err(Error::NoTable(_)))).collect())
}

/// The bytes of its HFiles.
pub fn size(info: &TableInfo) -> u64 {
    info.files.iter().map(|(.., size)| size).sum()
}

pub fn state(info: &TableInfo) -> &'static str {
    if info.is_enabled { "enabled" } else { "disabled" }
}

pub fn page(context: &Context, request: &Request) -> Result<Response> {
    let name: TableName = request.get("name").parse()?;
    let (info, title) = (context.store.describe(&name)?, name.to_string());
    let mut snapshots = context.store.snapshots()?;
    snapshots.retain(|snapshot| snapshot.table == name);
    let snapshots = html! {
        @for snapshot in snapshots {
            tr { td { (snapshot.name) } td { (time(Timestamp::from_millisecond(snapshot.taken).unwrap_or_default())) } }
        }
    };
    let content = html! {
        h1 {
            (title) " " (badge(state(&info)))
            @if info.is_enabled { a.button href=(link("/rows", &[("table", &title)])) { "Browse rows" } }
        }
        p.subtitle { (ABOUT_SIZES) " " (settings(&info.schema.attributes)) }
        (tiles(&[
            ("In HFiles", &HumanBytes(size(&info))),
            ("HFiles", &HumanCount(info.files.len() as u64)),
            ("Families", &info.schema.families.len()),
            ("Regions", &HumanCount(info.splits.len() as u64 + 1)),
        ]))
        h2 { "Families" }
        (families(&info))
        h2 { "Regions" }
        (regions(&info))
        h2 { "Snapshots" }
        (grid(&["Snapshot", "Taken"], snapshots, html! { "It has none." }))
    };
    Ok(layout::page("Tables", &title, content))
}

fn settings(attributes: &BTreeMap<String, String>) -> Markup {
    html! { @for (key, value) in attributes { code { (key) "=" (value) } " " } }
}

fn families(info: &TableInfo) -> Markup {
    let rows = html! {
        @for family in &info.schema.families {
            @let sizes = || info.files.iter().filter(|(name, ..)| *name == family.name).map(|(.., size)| size);
            tr {
                td { (family.name) }
                td.number { (family.max_versions) }
                td.number { (family.ttl.map_or("forever".into(), |ttl| format!("{} s", HumanCount(ttl.into())))) }
                td { (family.compression) }
                td { (family.encoding) }
                td { (family.bloom) }
                td { (settings(&family.attributes)) }
                td.number { (sizes().count()) }
                td.number { (HumanBytes(sizes().sum())) }
            }
        }
    };
    let headings = ["Family", "#Versions", "#TTL", "Compression", "Encoding", "Bloom", "Other", "#HFiles", "#Size"];
    grid(&headings, rows, html! {})
}

fn regions(info: &TableInfo) -> Markup {
    let name = info.schema.name.to_string();
    let rows = html! {
        @for region in RegionInfo::of_table(&info.schema.name, &info.splits).take(LISTED) {
            @let start = readable(&region.start, &[]);
            tr {
                td { code { (region.encoded_name()) } }
                td { @if start.is_empty() { span.faint { "the first row" } } @else { code { (start) } } }
                td { @if region.end.is_empty() { span.faint { "the end" } } @else { code { (readable(&region.end, &[])) } } }
                td.number { @if info.is_enabled { a href=(link("/rows", &[("table", &name), ("from", &start)])) { "Browse" } } }
            }
        }
        @if info.splits.len() >= LISTED { tr { td.faint colspan="4" { "and " (info.splits.len() + 1 - LISTED) " more" } } }
    };
    grid(&["Region", "From", "Until", "#Rows"], rows, html! {})
}
