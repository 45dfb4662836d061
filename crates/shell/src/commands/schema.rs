//! `create` and `alter`.

use howdah_store::{Family, Schema};

use super::arguments::{Options, flag, shown, table_name, text};
use super::{Arguments, Command, MANY, settings, splits};
use crate::context::Context;
use crate::ruby::Value;
use crate::stop::{Result, fail};

pub(super) const COMMANDS: &[Command] = &[
    Command::new("create", 1..=MANY, create),
    Command::new("alter", 2..=MANY, alter),
    Command::new("alter_async", 2..=MANY, |context, arguments| change(context, arguments).map(|()| Value::Nil)),
    Command::new("alter_status", 1..=1, alter_status),
    Command::new("clone_table_schema", 2..=3, clone_table_schema),
];

const MAX_FAMILIES: usize = 1000;

fn create(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let (mut schema, mut points) = (Schema::new(arguments.table()?, []), Vec::new());
    for part in Value::flatten(&arguments[1..]).into_iter().filter(|part| **part != Value::Nil) {
        let (name, mut options) = named(part)?;
        if let Some(name) = name {
            if schema.family(name.as_bytes()).is_ok() {
                context.out.line(format_args!("Family '{name}' already exists, the old one will be replaced"))?;
            }
            if let Value::String(_) = part {
                schema.families.retain(|family| family.name != name);
            }
            set_family(&mut schema, name, options)?;
            continue;
        }
        if options.read("METHOD", text)?.is_some_and(|method| method != "table_att") {
            fail!("the only METHOD of `create` is 'table_att'");
        }
        points = splits::take(&mut options, &mut schema)?.unwrap_or(points);
        settings::of_table(&mut schema, options)?;
    }
    let table = Value::Table(schema.name.clone().into());
    context.store()?.create_table(schema, points)?;
    context.out.line(format_args!("Created table {}", shown(&arguments[0])))?;
    Ok(table)
}

/// An argument is a family's name, or a hash that may have one.
fn named(part: &Value) -> Result<(Option<&str>, Options<'_>)> {
    if let Value::String(_) = part {
        return Ok((Some(text("a family's name", part)?), Options::default()));
    }
    let mut options = Options::new([part])?;
    Ok((options.read("NAME", text)?, options))
}

fn set_family(schema: &mut Schema, name: &str, options: Options) -> Result<()> {
    let known = schema.families.iter().position(|family| family.name == name);
    let mut family = known.map_or_else(|| Family::new(name), |index| schema.families.remove(index));
    settings::of_family(&mut family, options)?;
    schema.families.push(family);
    if schema.families.len() > MAX_FAMILIES {
        fail!("a table may have {MAX_FAMILIES} families");
    }
    Ok(())
}

fn alter(context: &mut Context, arguments: Arguments) -> Result<Value> {
    change(context, arguments)?;
    context.out.line("Updating all regions with the new schema...")?;
    alter_status(context, arguments)
}

fn alter_status(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let regions = context.store()?.describe(&arguments.table()?)?.splits.len() + 1;
    context.out.line(format_args!("{regions}/{regions} regions updated.\nDone."))?;
    Ok(Value::Nil)
}

fn change(context: &mut Context, arguments: Arguments) -> Result<()> {
    let mut schema = context.store()?.describe(&arguments.table()?)?.schema;
    for part in Value::flatten(&arguments[1..]) {
        if let Value::String(_) = part {
            set_family(&mut schema, text("a family's name", part)?, Options::default())?;
            continue;
        }
        let mut options = Options::new([part])?;
        let (method, name) = match options.take("delete") {
            Some(name) => (Some("delete"), Some(name)),
            None => (options.read("METHOD", text)?, options.take("NAME")),
        };
        match (method, name) {
            (None, Some(name)) => set_family(&mut schema, text("NAME", name)?, options)?,
            (None | Some("table_att"), None) => settings::of_table(&mut schema, options)?,
            (Some("delete"), Some(name)) => {
                options.finish("a family's deletion")?;
                let name = text("NAME", name)?;
                schema.families.retain(|family| family.name != name);
            }
            (Some(method @ ("table_att_unset" | "table_conf_unset")), Some(names)) => {
                options.finish(method)?;
                for name in Value::flatten(std::slice::from_ref(names)) {
                    if schema.attributes.remove(text("NAME", name)?).is_none() {
                        fail!("the table has no attribute {}", shown(name));
                    }
                }
            }
            _ => fail!(
                "METHOD is 'table_att' without a NAME, or 'delete', 'table_att_unset' or 'table_conf_unset' with one"
            ),
        }
    }
    Ok(context.store()?.alter_table(schema)?)
}

fn clone_table_schema(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let info = context.store()?.describe(&arguments.table()?)?;
    let keeps_splits = arguments.optional(2).map_or(Ok(true), |keeps| flag("the third argument", keeps))?;
    let schema = Schema { name: table_name(&arguments[1])?, ..info.schema };
    context.store()?.create_table(schema, if keeps_splits { info.splits } else { Vec::new() })?;
    Ok(Value::Nil)
}
