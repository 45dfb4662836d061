//! Commands about namespaces.

use std::collections::BTreeMap;

use howdah_store::Error;

use super::arguments::{Options, entries, regex, shown, text};
use super::tables::strings;
use super::{Arguments, Command, MANY};
use crate::context::Context;
use crate::ruby::Value;
use crate::stop::{Result, fail};

pub(super) const COMMANDS: &[Command] = &[
    Command::new("create_namespace", 1..=MANY, create),
    Command::new("alter_namespace", 2..=MANY, alter),
    Command::new("describe_namespace", 1..=1, describe),
    Command::new("drop_namespace", 1..=1, drop),
    Command::new("list_namespace", 0..=1, list),
    Command::new("list_namespace_tables", 1..=1, list_tables),
];

type Properties = BTreeMap<String, String>;

fn name<'a>(arguments: &'a Arguments) -> Result<&'a str> {
    text("a namespace's name", &arguments[0])
}

fn properties(context: &Context, name: &str) -> Result<Properties> {
    Ok(context.store()?.namespaces()?.remove(name).ok_or_else(|| Error::NoNamespace(name.into()))?)
}

fn set(properties: &mut Properties, hash: &Value) -> Result<()> {
    for (key, value) in entries("a namespace's properties", hash)?.into_iter().filter(|entry| entry.0 != "METHOD") {
        if key.starts_with("hbase.namespace.quota.") {
            fail!("{key} is not supported, since no quota is enforced");
        }
        properties.insert(key.into(), shown(value));
    }
    Ok(())
}

fn create(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let mut properties = Properties::new();
    arguments[1..].iter().try_for_each(|hash| set(&mut properties, hash))?;
    context.store()?.create_namespace(name(&arguments)?, properties)?;
    Ok(Value::Nil)
}

fn alter(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let mut properties = properties(context, name(&arguments)?)?;
    for hash in &arguments[1..] {
        let mut options = Options::new([hash])?;
        match (options.read("METHOD", text)?, options.read("NAME", text)?) {
            (Some("set"), _) => set(&mut properties, hash)?,
            (Some("unset"), Some(key)) => options.finish("unset").map(|()| _ = properties.remove(key))?,
            _ => fail!("give METHOD => 'set' with properties, or METHOD => 'unset' with a NAME"),
        }
    }
    context.store()?.alter_namespace(name(&arguments)?, properties)?;
    Ok(Value::Nil)
}

fn describe(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let name = name(&arguments)?;
    let rest: String = properties(context, name)?.iter().map(|(key, value)| format!(", {key} => '{value}'")).collect();
    context.out.line(format_args!("DESCRIPTION\n{{NAME => '{name}'{rest}}}\nQuota is disabled"))?;
    Ok(Value::Nil)
}

fn drop(context: &mut Context, arguments: Arguments) -> Result<Value> {
    context.store()?.drop_namespace(name(&arguments)?)?;
    Ok(Value::Nil)
}

/// Unlike the other patterns, HBase looks for this one anywhere in a name.
fn list(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let pattern = regex(arguments.optional(0).map_or(Ok(""), |pattern| text("a pattern", pattern))?)?;
    let names: Vec<_> = context.store()?.namespaces()?.into_keys().filter(|name| pattern.is_match(name)).collect();
    context.out.listing("NAMESPACE", &names)?;
    Ok(Value::Nil)
}

fn list_tables(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let name = name(&arguments)?;
    properties(context, name)?;
    let tables = context.store()?.tables()?;
    let names: Vec<_> = tables.iter().filter(|table| table.namespace() == name).map(|t| t.qualifier().into()).collect();
    context.out.listing("TABLE", &names)?;
    strings(names)
}
