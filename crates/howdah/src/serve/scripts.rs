//! HBase's ways to start and stop its daemons. Whichever is asked for, one process is all of them.

use std::iter;
use std::process::ExitCode;

use clap::Parser;
use howdah_conf::Home;
use howdah_mapreduce::{Error, Result};
use howdah_server::{Options, Running, Service};

use super::{Arguments, addresses, background, run, stop};
use crate::output::print;

/// `start-hbase.sh`, `stop-hbase.sh`, `hbase-daemon.sh` and `hbase-daemons.sh`.
pub fn script(name: &str, args: &[String]) -> Result<ExitCode> {
    match (name, args) {
        ("start-hbase.sh", _) => run(&Arguments { background: true, ..parse(name, args) }),
        ("stop-hbase.sh", []) => stop(|_| true),
        ("stop-hbase.sh", _) => Err(Error::new("usage: stop-hbase.sh [--config DIR]\nIt stops this home's servers.")),
        (_, [action, daemon, args @ ..]) if action == "foreground_start" => act(daemon, "start", args, false),
        (_, [action, daemon, args @ ..]) => act(daemon, action, args, true),
        _ => Err(Error::new(format!(
            "usage: {name} [--config DIR] start|stop|restart|status master|regionserver|zookeeper|thrift [OPTIONS]"
        ))),
    }
}

/// `hbase master start`, `hbase thrift -p 9091 start` and the like, in the foreground.
pub fn daemon(daemon: &str, args: &[String]) -> Result<ExitCode> {
    let mut args = args.to_vec();
    match args.iter().position(|arg| arg == "start" || arg == "stop").map(|at| args.remove(at)) {
        Some(action) => act(daemon, &action, &args, false),
        None if daemon == "zookeeper" => act(daemon, "start", &args, false),
        None => Err(Error::new(format!("usage: hbase {daemon} start|stop [OPTIONS]\nSee `howdah serve --help`."))),
    }
}

fn act(daemon: &str, action: &str, args: &[String], background: bool) -> Result<ExitCode> {
    let unsupported = || Error::new(format!("HBase's `{daemon}` is not supported; Howdah serves RPC and Thrift 1"));
    let service = Service::ALL.into_iter().find(|service| service.name() == daemon).ok_or_else(unsupported)?;
    let offers = |server: &Running| server.ports.contains_key(&service);
    // The master takes the others with it. They stop alone only where they were started alone.
    let goes = |server: &Running| offers(server) && (service == Service::Master || server.ports.len() == 1);
    let servers: Vec<_> = Running::on(&Home::locate()?)?.into_iter().filter(offers).collect();
    match (action, servers.first()) {
        ("start" | "restart", _) => {
            let is_thrift = service == Service::Thrift;
            let args = if is_thrift { thrift_options(args)? } else { args.to_vec() };
            let mut arguments = Arguments { may_be_gateway: is_thrift, ..parse(daemon, &args) };
            arguments.background |= background;
            if action == "restart" && !background::is_child() && servers.iter().any(goes) {
                stop(goes)?;
            }
            run(&arguments)
        }
        ("stop", Some(Running { pid, .. })) if !servers.iter().any(goes) => {
            print(&format!("{} is part of the server (pid {pid}), which stop-hbase.sh stops.\n", service.title()))
        }
        ("stop", _) => stop(goes),
        ("status", Some(server)) => print(&format!("Howdah is running (pid {})\n{}", server.pid, addresses(server))),
        ("status", None) => print(&format!("{} is not running.\n", service.title())).map(|_| ExitCode::FAILURE),
        _ => Err(Error::new(format!("`{action}` is not supported; use start, stop, restart or status"))),
    }
}

fn parse(name: &str, args: &[String]) -> Arguments {
    Arguments::parse_from(iter::once(name).chain(args.iter().map(String::as_str)))
}

/// Turns the options of HBase's Thrift server into those of `howdah serve`.
fn thrift_options(args: &[String]) -> Result<Vec<String>> {
    let (mut own, mut args) = (Vec::new(), args.iter());
    while let Some(arg) = args.next() {
        let option = if arg.starts_with('-') { arg.trim_start_matches('-') } else { "" };
        let (option, attached) = option.split_once('=').map_or((option, None), |(option, value)| (option, Some(value)));
        let mut value = || {
            let value = attached.or_else(|| args.next().map(String::as_str));
            value.ok_or_else(|| Error::new(format!("{arg} needs a value")))
        };
        match option {
            "p" | "port" => own.push(format!("--thrift-port={}", value()?)),
            "b" | "bind" => own.push(format!("-D{}={}", Options::ADDRESS, value()?)),
            // Each connection shows its own transport and protocol, and has a thread for as long as it likes.
            "f" | "framed" | "c" | "compact" | "threadpool" | "nonblocking" | "hsha" | "threadedselector" => {}
            "m" | "minWorkers" | "w" | "workers" | "q" | "queue" | "k" | "keepAliveSec" | "t" | "readTimeout" | "s"
            | "selectors" | "infoport" => _ = value()?,
            "http" => return Err(Error::new("`thrift -http` is not supported; Howdah serves Thrift on plain TCP")),
            _ => own.push(arg.clone()),
        }
    }
    Ok(own)
}
