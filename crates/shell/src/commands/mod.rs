//! The shell's commands. Each module lists its own, and `help.txt` has a section for each.

mod arguments;
mod description;
mod general;
mod namespaces;
mod read;
mod regions;
mod request;
mod schema;
mod settings;
mod snapshots;
mod splits;
mod tables;
mod write;

use std::ops::RangeInclusive;

pub(crate) use arguments::Arguments;
pub(crate) use general::{options_in_help, version};

use crate::context::Context;
use crate::ruby::Value;
use crate::stop::{Result, fail};

/// The end of the range of a command that takes any number of arguments.
const MANY: usize = usize::MAX;

const GROUPS: &[(&str, &[&[Command]])] = &[
    ("general", &[general::COMMANDS]),
    ("ddl", &[schema::COMMANDS, tables::COMMANDS, regions::COMMANDS]),
    ("dml", &[write::COMMANDS, read::COMMANDS]),
    ("namespace", &[namespaces::COMMANDS]),
    ("snapshots", &[snapshots::COMMANDS]),
];

pub(crate) struct Command {
    name: &'static str,
    arity: RangeInclusive<usize>,
    pub run: fn(&mut Context, Arguments) -> Result<Value>,
}

impl Command {
    const fn new(
        name: &'static str,
        arity: RangeInclusive<usize>,
        run: fn(&mut Context, Arguments) -> Result<Value>,
    ) -> Self {
        Self { name, arity, run }
    }

    pub fn is_timed(&self) -> bool {
        !matches!(self.name, "help" | "table_help" | "sleep")
    }
}

fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|group| group.1).copied().flatten()
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|command| command.name).chain(["exit"])
}

pub(crate) fn find(name: &str) -> Result<&'static Command> {
    if let Some(command) = all().find(|command| command.name == name) {
        return Ok(command);
    }
    let hint = arguments::nearest(name, names()).unwrap_or_else(|| "`help` lists the commands".into());
    fail!("`{name:.80}` is not a variable or a supported command; {hint}")
}
