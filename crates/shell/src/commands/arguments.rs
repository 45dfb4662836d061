//! A command's arguments and option hashes, as the types that it needs.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::str::FromStr;

use howdah_store::TableName;
use regex_lite::Regex;

use super::{Command, MANY};
use crate::ruby::Value;
use crate::stop::{Result, Stop, fail};

/// As many values as the command takes.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(&'a [Value]);

impl<'a> Arguments<'a> {
    pub fn new(command: &Command, values: &'a [Value]) -> Result<Self> {
        let expected = match (*command.arity.start(), *command.arity.end()) {
            _ if command.arity.contains(&values.len()) => return Ok(Self(values)),
            (least, MANY) => format!("{least}+"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least}..{most}"),
        };
        fail!("wrong number of arguments (given {}, expected {expected})", values.len())
    }

    /// The table that the first one names.
    pub fn table(self) -> Result<TableName> {
        table_name(&self[0])
    }

    /// An argument that may be left out or nil.
    pub fn optional(self, index: usize) -> Option<&'a Value> {
        self.0.get(index).filter(|value| **value != Value::Nil)
    }

    /// A pattern that must match a whole name. If it is left out, any name does.
    pub fn pattern(self, index: usize) -> Result<Regex> {
        let pattern = self.optional(index).map_or(Ok(".*"), |pattern| text("a pattern", pattern))?;
        regex(pattern)?;
        regex(&format!("^(?:{pattern})$"))
    }
}

impl Deref for Arguments<'_> {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.0
    }
}

pub(super) fn regex(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).map_err(|error| Stop::new(format!("cannot use the pattern {pattern:.80}: {error}")))
}

pub(super) fn table_name(value: &Value) -> Result<TableName> {
    match value {
        Value::Table(name) => Ok(TableName::clone(name)),
        _ => Ok(text("a table's name", value)?.parse()?),
    }
}

pub(super) fn wrong(what: &str, wanted: &str, value: &Value) -> Stop {
    Stop::new(format!("{what} must be {wanted}, and {:.80} is not", value.inspect()))
}

pub(super) fn bytes<'a>(what: &str, value: &'a Value) -> Result<&'a [u8]> {
    if let Value::String(bytes) = value { Ok(bytes) } else { Err(wrong(what, "a string", value)) }
}

pub(super) fn text<'a>(what: &str, value: &'a Value) -> Result<&'a str> {
    str::from_utf8(bytes(what, value)?).map_err(|_| wrong(what, "UTF-8", value))
}

/// Any value, as `to_s` gives it.
pub(super) fn shown(value: &Value) -> String {
    String::from_utf8_lossy(&value.to_bytes()).into_owned()
}

/// An integer, or a string that holds one.
pub(super) fn integer<T: FromStr>(what: &str, value: &Value) -> Result<T> {
    shown(value).parse().map_err(|_| wrong(what, "an integer in its range", value))
}

pub(super) fn flag(what: &str, value: &Value) -> Result<bool> {
    shown(value).to_ascii_lowercase().parse().map_err(|_| wrong(what, "true or false", value))
}

/// The entries of a hash whose keys are strings, in order.
pub(super) fn entries<'a>(what: &str, value: &'a Value) -> Result<Vec<(&'a str, &'a Value)>> {
    let Value::Hash(hash) = value else { return Err(wrong(what, "a hash", value)) };
    hash.items.iter().map(|(key, value)| Ok((text("the key in KEY => value", key)?, value))).collect()
}

/// The options of some hashes. A command takes those that it knows, and [`finish`](Self::finish) refuses the rest.
#[derive(Default)]
pub(super) struct Options<'a> {
    values: BTreeMap<&'a str, &'a Value>,
    known: Vec<&'static str>,
}

impl<'a> Options<'a> {
    pub fn new(hashes: impl IntoIterator<Item = &'a Value>) -> Result<Self> {
        let mut options = Self::default();
        for hash in hashes {
            options.values.extend(entries("the options", hash)?);
        }
        Ok(options)
    }

    pub fn take(&mut self, name: &'static str) -> Option<&'a Value> {
        self.known.push(name);
        self.values.remove(name).filter(|value| **value != Value::Nil)
    }

    pub fn read<T>(&mut self, name: &'static str, convert: fn(&str, &'a Value) -> Result<T>) -> Result<Option<T>> {
        self.take(name).map(|value| convert(name, value)).transpose()
    }

    /// Accepts options that cannot change a result.
    pub fn ignore(&mut self, names: &[&'static str]) {
        names.iter().for_each(|name| _ = self.take(name));
    }

    /// `whose` completes "is not a supported option of".
    pub fn finish(self, whose: &str) -> Result<()> {
        let Some(name) = self.values.keys().next() else { return Ok(()) };
        let hint = nearest(&name.to_uppercase(), self.known).map(|hint| format!("; {hint}")).unwrap_or_default();
        fail!("{name:.80} is not a supported option of {whose}{hint}")
    }
}

/// A question about the known word that `word` may be a slip for.
pub(super) fn nearest(word: &str, known: impl IntoIterator<Item = &'static str>) -> Option<String> {
    let candidates = known.into_iter().filter(|name| name.len().abs_diff(word.len()) <= 2);
    let (distance, name) = candidates.map(|name| (strsim::osa_distance(word, name), name)).min()?;
    (distance <= (word.len() / 3).min(2)).then(|| format!("did you mean {name}?"))
}
