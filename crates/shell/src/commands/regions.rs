//! Commands about regions, and `hbase:meta`, which lists them.

use howdah_client::Remote;
use howdah_client::protocol::admin::{RegionInfo, ServerName, meta, meta_table};
use howdah_hfile::Escaped;
use howdah_store::{Cell, Row, Scan, Scanner, TableName};

use super::{Arguments, Command};
use crate::context::Context;
use crate::ruby::Value;
use crate::stop::{Result, Stop};

pub(super) const COMMANDS: &[Command] =
    &[Command::new("locate_region", 2..=2, locate), Command::new("split", 2..=2, split)];

/// Whether this is an `hbase:meta` that the store does not have, and that is made up from its tables.
pub(super) fn is_made_up(context: &Context, table: &TableName) -> Result<bool> {
    Ok(*table == meta_table() && context.cluster()?.is_none())
}

pub(super) fn scanner(context: &Context, table: &TableName, scan: &Scan) -> Result<Box<dyn Scanner>> {
    if is_made_up(context, table)? {
        let rows = meta::scan(context.connection.opened()?.store.clone(), no_server(), scan)?;
        return Ok(Box::new(Limited(rows, scan.limit.unwrap_or(u64::MAX))));
    }
    Ok(context.store()?.table(table)?.scan(scan)?)
}

/// A scanner, and how many more rows it may give.
struct Limited(Box<dyn Scanner>, u64);

impl Scanner for Limited {
    fn next(&mut self, into: &mut Row) -> howdah_store::Result<bool> {
        into.clear();
        let Some(left) = self.1.checked_sub(1) else { return Ok(false) };
        self.1 = left;
        self.0.next(into)
    }
}

/// A cell of `hbase:meta` in words, if its bytes would not be readable.
pub(super) fn meta_value(Cell { key, value, .. }: &Cell) -> Option<String> {
    match (key.family, key.qualifier) {
        (b"info", b"serverstartcode") => Some(i64::from_be_bytes((*value).try_into().ok()?).to_string()),
        (b"info", b"regioninfo" | b"splitA" | b"splitB" | [b'm', b'e', b'r', b'g', b'e', ..]) => {
            RegionInfo::from_cell_value(value).ok().as_ref().map(shown)
        }
        _ => None,
    }
}

fn no_server() -> ServerName {
    ServerName { host: "localhost".into(), ..ServerName::default() }
}

fn shown(region: &RegionInfo) -> String {
    let (encoded, name, start, end) =
        (region.encoded_name(), region.name(), Escaped(&region.start), Escaped(&region.end));
    let offline = if region.is_offline { ", OFFLINE => true" } else { "" };
    let split = if region.is_split { ", SPLIT => true" } else { "" };
    format!(
        "{{ENCODED => {encoded}, NAME => '{}', STARTKEY => '{start}', ENDKEY => '{end}'{offline}{split}}}",
        Escaped(&name)
    )
}

fn cluster<'a>(context: &'a Context, command: &str) -> Result<&'a Remote> {
    context
        .cluster()?
        .ok_or_else(|| Stop::new(format!("`{command}` needs a cluster; the home's tables have no servers")))
}

fn locate(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let (regions, row) = (cluster(context, "locate_region")?.regions(&arguments.table()?)?, arguments[1].to_bytes());
    let found = regions.iter().find(|(region, _)| region.contains(&row));
    context.out.heading("HOST", "REGION")?;
    if let Some((region, server)) = found {
        context.out.columns(&server.as_ref().map(ServerName::address).unwrap_or_default(), &shown(region))?;
    }
    context.out.footer(u8::from(found.is_some()))?;
    Ok(Value::Nil)
}

fn split(context: &mut Context, arguments: Arguments) -> Result<Value> {
    cluster(context, "split")?.split(&arguments.table()?, &arguments[1].to_bytes())?;
    Ok(Value::Nil)
}
