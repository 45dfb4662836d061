//! Commands about whole tables.

use howdah_hfile::Escaped;
use howdah_store::{Error, Store, TableInfo, TableName};
use regex_lite::Regex;

use super::arguments::{bytes, text};
use super::{Arguments, Command, description, regions};
use crate::context::Context;
use crate::ruby::{Host, Value};
use crate::stop::{Result, fail};

pub(super) const COMMANDS: &[Command] = &[
    Command::new("list", 0..=1, list),
    Command::new("describe", 1..=1, describe),
    Command::new("desc", 1..=1, describe),
    Command::new("exists", 1..=1, exists),
    Command::new("get_table", 1..=1, |_, arguments| Ok(Value::Table(arguments.table()?.into()))),
    Command::new("get_splits", 1..=1, get_splits),
    Command::new("is_enabled", 1..=1, |context, arguments| is_in_state(context, arguments, true)),
    Command::new("is_disabled", 1..=1, |context, arguments| is_in_state(context, arguments, false)),
    Command::new("enable", 1..=1, |context, arguments| one(context, arguments, enable)),
    Command::new("disable", 1..=1, |context, arguments| one(context, arguments, disable)),
    Command::new("drop", 1..=1, |context, arguments| one(context, arguments, drop_table)),
    Command::new("enable_all", 1..=1, |context, arguments| all(context, arguments, "Enable", "enabled", enable)),
    Command::new("disable_all", 1..=1, |context, arguments| all(context, arguments, "Disable", "disabled", disable)),
    Command::new("drop_all", 1..=1, |context, arguments| all(context, arguments, "Drop", "dropped", drop_table)),
    Command::new("truncate", 1..=1, |context, arguments| truncate(context, arguments, false)),
    Command::new("truncate_preserve", 1..=1, |context, arguments| truncate(context, arguments, true)),
    Command::new("flush", 1..=2, |context, arguments| maintain(context, arguments, |table| table.flush())),
    Command::new("major_compact", 1..=3, major_compact),
    Command::new("compact", 1..=3, compact),
];

type Action = fn(&dyn Store, &TableName) -> howdah_store::Result<()>;

fn enable(store: &dyn Store, table: &TableName) -> howdah_store::Result<()> {
    if store.describe(table)?.is_enabled { Ok(()) } else { store.set_enabled(table, true) }
}

fn disable(store: &dyn Store, table: &TableName) -> howdah_store::Result<()> {
    if store.describe(table)?.is_enabled { store.set_enabled(table, false) } else { Ok(()) }
}

fn drop_table(store: &dyn Store, table: &TableName) -> howdah_store::Result<()> {
    store.drop_table(table)
}

/// `None` if there is no such table.
fn find(store: &dyn Store, table: &TableName) -> Result<Option<TableInfo>> {
    match store.describe(table) {
        Err(Error::NoTable(_)) => Ok(None),
        found => Ok(Some(found?)),
    }
}

/// HBase words a missing table differently in these commands than in reads and writes.
fn existing(context: &Context, arguments: Arguments) -> Result<TableInfo> {
    let table = arguments.table()?;
    let Some(info) = find(context.store()?, &table)? else { fail!("Table {table} does not exist.") };
    Ok(info)
}

pub(super) fn describe_all(store: &dyn Store) -> Result<Vec<TableInfo>> {
    store.tables()?.iter().filter_map(|table| find(store, table).transpose()).collect()
}

pub(super) fn state(info: &TableInfo) -> &'static str {
    if info.is_enabled { "ENABLED" } else { "DISABLED" }
}

pub(super) fn is_match(pattern: &Regex, table: &TableName) -> bool {
    pattern.is_match(&table.to_string()) || pattern.is_match(&format!("{}:{}", table.namespace(), table.qualifier()))
}

pub(super) fn strings(names: Vec<String>) -> Result<Value> {
    Value::array(names.into_iter().map(Value::string))
}

fn matching(context: &Context, arguments: Arguments) -> Result<Vec<TableName>> {
    let pattern = arguments.pattern(0)?;
    Ok(context.store()?.tables()?.into_iter().filter(|table| is_match(&pattern, table)).collect())
}

fn list(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let names: Vec<_> = matching(context, arguments)?.into_iter().map(String::from).collect();
    context.out.listing("TABLE", &names)?;
    strings(names)
}

fn describe(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let info = existing(context, arguments)?;
    context.out.line(format_args!("Table {} is {}", info.schema.name, state(&info)))?;
    context.out.line(description::table(&info.schema))?;
    context.out.line("COLUMN FAMILIES DESCRIPTION")?;
    info.schema.families.iter().try_for_each(|family| context.out.line(description::family(family) + "\n"))?;
    context.out.footer(info.schema.families.len())?;
    context.out.line("Quota is disabled")?;
    Ok(Value::Nil)
}

fn exists(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let table = arguments.table()?;
    let exists = regions::is_made_up(context, &table)? || find(context.store()?, &table)?.is_some();
    context.out.line(format_args!("Table {table} does {}exist", if exists { "" } else { "not " }))?;
    Ok(Value::Bool(exists))
}

fn get_splits(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let info = context.store()?.describe(&arguments.table()?)?;
    let splits: Vec<_> = info.splits.iter().map(|split| Escaped(split).to_string()).collect();
    context.out.line(format_args!("Total number of splits = {}", splits.len() + 1))?;
    splits.iter().try_for_each(|split| context.out.line(split))?;
    strings(splits)
}

fn is_in_state(context: &mut Context, arguments: Arguments, enabled: bool) -> Result<Value> {
    let answer = context.store()?.describe(&arguments.table()?)?.is_enabled == enabled;
    context.out.line(answer)?;
    Ok(Value::Bool(answer))
}

fn one(context: &mut Context, arguments: Arguments, action: Action) -> Result<Value> {
    action(context.store()?, &existing(context, arguments)?.schema.name)?;
    Ok(Value::Nil)
}

fn all(context: &mut Context, arguments: Arguments, verb: &str, done: &str, action: Action) -> Result<Value> {
    let pattern = text("a pattern", &arguments[0])?;
    let tables = matching(context, arguments)?;
    tables.iter().try_for_each(|table| context.out.line(table))?;
    if tables.is_empty() {
        context.out.line(format_args!("No tables matched the regex {pattern}"))?;
    } else if context.confirm(format_args!("{verb} the above {} tables", tables.len()))? {
        let mut failures = Vec::new();
        for table in &tables {
            context.check_interrupt()?;
            failures.extend(action(context.store()?, table).err().map(|error| error.to_string()));
        }
        context.out.line(format_args!("{} tables successfully {done}", tables.len() - failures.len()))?;
        if !failures.is_empty() {
            fail!("{} tables not {done}: {}", failures.len(), failures.join(". "));
        }
    }
    Ok(Value::Nil)
}

fn truncate(context: &mut Context, arguments: Arguments, keeps_splits: bool) -> Result<Value> {
    let table = arguments.table()?;
    context.out.line(format_args!("Truncating '{table}' table (it may take a while):"))?;
    if context.store()?.describe(&table)?.is_enabled {
        context.out.line("Disabling table...")?;
        context.store()?.set_enabled(&table, false)?;
    }
    context.out.line("Truncating table...")?;
    context.store()?.truncate_table(&table, keeps_splits)?;
    Ok(Value::Nil)
}

/// HBase takes this as a hint. The embedded store merges files whenever that is worth it.
fn compact(context: &mut Context, arguments: Arguments) -> Result<Value> {
    maintain(context, arguments, |_| Ok(()))?;
    if let Some(cluster) = context.cluster()? {
        cluster.compact(&arguments.table()?)?;
    }
    Ok(Value::Nil)
}

fn major_compact(context: &mut Context, arguments: Arguments) -> Result<Value> {
    // It would drop the other families' markers too, which later puts can notice.
    if arguments.optional(1).is_some() && existing(context, arguments)?.schema.families.len() > 1 {
        fail!("a major compaction of one family among several is not supported; leave the family out");
    }
    maintain(context, arguments, |table| table.major_compact())
}

fn maintain(
    context: &mut Context,
    arguments: Arguments,
    work: fn(&dyn howdah_store::Table) -> howdah_store::Result<()>,
) -> Result<Value> {
    let (store, table) = (context.store()?, arguments.table()?);
    let info = store.describe(&table)?;
    if let Some(family) = arguments.optional(1) {
        info.schema.family(bytes("a family", family)?)?;
    }
    if arguments.optional(2).is_some_and(|kind| kind.to_bytes() != b"NORMAL") {
        fail!("only a NORMAL compaction is supported");
    }
    work(&*store.table(&table)?)?;
    Ok(Value::Nil)
}
