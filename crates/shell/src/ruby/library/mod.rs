//! The methods of Ruby's own classes, and of the few Java ones that HBase's tutorials use.

pub(super) mod collection;
mod format;
pub(super) mod java;
pub(super) mod kernel;
pub(super) mod operator;
mod scalar;

use std::rc::Rc;

use super::Value;
use super::value::check_size;
use crate::stop::{Result, Stop, fail};

/// The methods with a name that change their receiver.
pub(super) const CHANGES: &[&str] = &["push", "addFilter", "setFilterIfMissing", "setLatestVersionOnly"];

/// Calls a method that has no block.
pub(super) fn method(receiver: &Value, name: &str, arguments: &[Value]) -> Result<Value> {
    let found = match (receiver, name, arguments) {
        (_, "to_s", []) => Some(Value::string(receiver.to_bytes())),
        (_, "inspect", []) => Some(Value::string(receiver.inspect())),
        (_, "nil?", []) => Some(Value::Bool(*receiver == Value::Nil)),
        (Value::Table(table), "name", []) => Some(Value::string(table.to_string())),
        (Value::Class(class), ..) => java::member(class, name, arguments)?,
        (Value::String(text), ..) => scalar::of_string(text, name, arguments)?,
        (Value::Array(_) | Value::Hash(_) | Value::Range(_), ..) => collection::method(receiver, name, arguments)?,
        _ => scalar::of_number(receiver, name, arguments)?,
    };
    found.ok_or_else(|| unsupported(receiver, name, arguments))
}

/// Calls a method that changes its receiver.
pub(super) fn change(receiver: &mut Value, name: &str, arguments: Vec<Value>) -> Result<()> {
    match (&mut *receiver, name, &arguments[..]) {
        (Value::Array(list), "<<" | "push", _) => arguments.into_iter().try_for_each(|item| alone(list)?.push(item)),
        (Value::Hash(hash), "[]=", [key, value]) => alone(hash)?.insert(key.clone(), value.clone()),
        (Value::String(text), "<<", [Value::String(more)]) => {
            check_size(text.len() + more.len())?;
            alone(text)?.extend(more.iter());
            Ok(())
        }
        (Value::Object(class, parts), _, [argument]) if java::is_setter(class, name, argument) => {
            alone(parts)?.push(java::setting(name, argument)?)
        }
        _ => Err(unsupported(receiver, name, &arguments)),
    }
}

fn alone<T>(value: &mut Rc<T>) -> Result<&mut T> {
    let Some(value) = Rc::get_mut(value) else { fail!("a value cannot be changed while something else holds it too") };
    Ok(value)
}

fn unsupported(receiver: &Value, name: &str, arguments: &[Value]) -> Stop {
    let receiver = if let Value::Class(class) = receiver { class } else { receiver.kind() };
    let kinds: Vec<_> = arguments.iter().take(8).map(Value::kind).collect();
    let with = if kinds.is_empty() { String::new() } else { format!(" with {}", kinds.join(", ")) };
    Stop::new(format!("`{name}` is not supported on {receiver}{with}"))
}
