//! Commands about snapshots.

use howdah_store::Snapshot;

use super::arguments::{Options, shown, table_name, text};
use super::tables::{is_match, strings};
use super::{Arguments, Command};
use crate::context::Context;
use crate::ruby::Value;
use crate::stop::Result;
use crate::time;

pub(super) const COMMANDS: &[Command] = &[
    Command::new("snapshot", 2..=3, take),
    Command::new("restore_snapshot", 1..=1, restore),
    Command::new("clone_snapshot", 2..=2, clone),
    Command::new("delete_snapshot", 1..=1, delete),
    Command::new("list_snapshots", 0..=1, |context, arguments| list(context, by_name(context, arguments)?)),
    Command::new("list_table_snapshots", 1..=2, |context, arguments| list(context, by_table(context, arguments)?)),
    Command::new("delete_all_snapshot", 1..=1, delete_by_name),
    Command::new("delete_table_snapshots", 1..=2, delete_by_table),
];

fn name(value: &Value) -> Result<&str> {
    text("a snapshot's name", value)
}

fn take(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let mut options = Options::new(arguments.optional(2))?;
    // It allows a snapshot to leave out recent writes, and this one never does.
    options.ignore(&["SKIP_FLUSH"]);
    options.finish("snapshot")?;
    context.store()?.take_snapshot(&arguments.table()?, name(&arguments[1])?)?;
    Ok(Value::Nil)
}

fn restore(context: &mut Context, arguments: Arguments) -> Result<Value> {
    context.store()?.restore_snapshot(name(&arguments[0])?)?;
    Ok(Value::Nil)
}

fn clone(context: &mut Context, arguments: Arguments) -> Result<Value> {
    context.store()?.clone_snapshot(name(&arguments[0])?, &table_name(&arguments[1])?)?;
    Ok(Value::Nil)
}

fn delete(context: &mut Context, arguments: Arguments) -> Result<Value> {
    context.store()?.delete_snapshot(name(&arguments[0])?)?;
    Ok(Value::Nil)
}

fn by_name(context: &Context, arguments: Arguments) -> Result<Vec<Snapshot>> {
    let names = arguments.pattern(0)?;
    Ok(context.store()?.snapshots()?.into_iter().filter(|snapshot| names.is_match(&snapshot.name)).collect())
}

fn by_table(context: &Context, arguments: Arguments) -> Result<Vec<Snapshot>> {
    let (tables, names) = (arguments.pattern(0)?, arguments.pattern(1)?);
    let is_wanted = |snapshot: &Snapshot| is_match(&tables, &snapshot.table) && names.is_match(&snapshot.name);
    Ok(context.store()?.snapshots()?.into_iter().filter(is_wanted).collect())
}

fn show(context: &mut Context, snapshots: &[Snapshot]) -> Result<()> {
    context.out.heading("SNAPSHOT", "TABLE + CREATION TIME")?;
    for Snapshot { name, table, taken } in snapshots {
        context.out.columns(name, &format!("{table} ({})", time::with_zone(*taken)))?;
    }
    Ok(())
}

fn list(context: &mut Context, snapshots: Vec<Snapshot>) -> Result<Value> {
    show(context, &snapshots)?;
    context.out.footer(snapshots.len())?;
    strings(snapshots.into_iter().map(|snapshot| snapshot.name).collect())
}

fn delete_by_name(context: &mut Context, arguments: Arguments) -> Result<Value> {
    delete_all(context, by_name(context, arguments)?, arguments)
}

fn delete_by_table(context: &mut Context, arguments: Arguments) -> Result<Value> {
    delete_all(context, by_table(context, arguments)?, arguments)
}

fn delete_all(context: &mut Context, snapshots: Vec<Snapshot>, arguments: Arguments) -> Result<Value> {
    text("a pattern", &arguments[0])?;
    show(context, &snapshots)?;
    if snapshots.is_empty() {
        context.out.line(format_args!("No snapshots matched the regex {}", shown(&arguments[0])))?;
    } else if context.confirm(format_args!("Delete the above {} snapshots", snapshots.len()))? {
        let store = context.store()?;
        snapshots.iter().try_for_each(|snapshot| store.delete_snapshot(&snapshot.name))?;
        context.out.line(format_args!("{} snapshots successfully deleted.", snapshots.len()))?;
    }
    Ok(Value::Nil)
}
