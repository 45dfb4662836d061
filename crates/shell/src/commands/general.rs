//! Commands about the shell and the store as a whole.

use std::time::{Duration, Instant};

use howdah_client::ClusterSummary;

use super::arguments::{shown, text, wrong};
use super::{Arguments, Command, GROUPS, tables};
use crate::context::Context;
use crate::ruby::{Host, Value};
use crate::stop::{Result, fail};

pub(super) const COMMANDS: &[Command] = &[
    Command::new("help", 0..=2, help),
    Command::new("table_help", 0..=0, |context, _| say(context, section("table_help")?)),
    Command::new("status", 0..=1, status),
    Command::new("version", 0..=0, |context, _| say(context, &version())),
    Command::new("whoami", 0..=0, |context, _| say(context, &format!("{} (auth:SIMPLE)", context.options.user))),
    Command::new("sleep", 1..=1, sleep),
];

/// Sections that each begin with a line of `== ` and the names that it is for.
const HELP: &str = include_str!("help.txt");

pub(crate) fn version() -> String {
    format!("{}, Howdah {}", crate::HBASE_VERSION, env!("CARGO_PKG_VERSION"))
}

/// The words in capitals, for completion.
pub(crate) fn options_in_help() -> impl Iterator<Item = &'static str> {
    HELP.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_'))
}

fn say(context: &mut Context, text: &str) -> Result<Value> {
    context.out.line(text)?;
    Ok(Value::Nil)
}

fn section(topic: &str) -> Result<&'static str> {
    let mut sections = HELP.split("== ").filter_map(|section| section.split_once('\n'));
    match sections.find(|(names, _)| names.split(' ').any(|name| name == topic)) {
        Some((_, text)) => Ok(text.trim_end()),
        None => fail!("there is no help for `{topic:.80}`; `help` lists the commands"),
    }
}

fn help(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let topic =
        arguments.last().map(|topic| if let Value::Table(_) = topic { "table_help".into() } else { shown(topic) });
    let groups: Vec<_> = GROUPS.iter().filter(|group| topic.as_ref().is_none_or(|topic| topic == group.0)).collect();
    for (group, commands) in &groups {
        let mut line = format!("{:11}", format!("{group}:"));
        for command in commands.iter().copied().flatten() {
            if line.len() + command.name.len() >= 80 {
                context.out.line(std::mem::replace(&mut line, " ".repeat(11)))?;
            }
            line = line + " " + command.name;
        }
        context.out.line(line + "\n")?;
    }
    say(context, section(topic.as_deref().filter(|_| groups.is_empty()).unwrap_or("help"))?)
}

fn status(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let form = arguments.optional(0).map_or(Ok("summary"), |form| text("the form", form))?;
    if !matches!(form, "summary" | "simple" | "detailed") {
        fail!("status '{form:.80}' is not supported; use 'summary', 'simple' or 'detailed'");
    }
    if let Some(cluster) = context.cluster()? {
        return cluster_status(context, cluster.summary()?, form != "summary");
    }
    let infos = tables::describe_all(context.store()?)?;
    let regions: usize = infos.iter().filter(|info| info.is_enabled).map(|info| info.splits.len() + 1).sum();
    context
        .out
        .line(format_args!("1 active master, 0 backup masters, 1 servers, 0 dead, {regions}.0000 average load"))?;
    for info in infos.iter().filter(|_| form != "summary") {
        let (name, state, regions) = (&info.schema.name, tables::state(info), info.splits.len() + 1);
        let (files, size) = (info.files.len(), info.files.iter().map(|file| file.2).sum::<u64>());
        context.out.line(format_args!("    {name}: {state}, regions={regions}, storefiles={files}, bytes={size}"))?;
    }
    Ok(Value::Nil)
}

fn cluster_status(context: &mut Context, summary: ClusterSummary, lists_servers: bool) -> Result<Value> {
    let ClusterSummary { backup_masters, live, dead } = summary;
    let load = live.iter().map(|(_, regions)| regions).sum::<usize>() as f64 / live.len().max(1) as f64;
    context.out.line(format_args!(
        "1 active master, {backup_masters} backup masters, {} servers, {} dead, {load:.4} average load",
        live.len(),
        dead.len()
    ))?;
    if lists_servers {
        live.iter()
            .try_for_each(|(server, regions)| context.out.line(format_args!("    {server}: regions={regions}")))?;
        dead.iter().try_for_each(|server| context.out.line(format_args!("    {server}: dead")))?;
    }
    Ok(Value::Nil)
}

fn sleep(context: &mut Context, arguments: Arguments) -> Result<Value> {
    let length = shown(&arguments[0]).parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let length = length.ok_or_else(|| wrong("the time", "a number of seconds", &arguments[0]))?;
    let start = Instant::now();
    context.out.flush()?;
    while let Some(left) = length.checked_sub(start.elapsed()) {
        context.check_interrupt()?;
        std::thread::sleep(left.min(Duration::from_millis(20)));
    }
    Ok(Value::Integer(length.as_secs_f64().round() as i64))
}

#[test]
fn every_command_has_help_that_shows_it() {
    for name in super::names() {
        assert!(section(name).is_ok_and(|text| text.contains(name)), "{name}");
    }
}
