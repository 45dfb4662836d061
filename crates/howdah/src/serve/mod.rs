//! `howdah serve`, and HBase's commands that start and stop it.

mod arguments;
mod background;
mod binding;
mod scripts;

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::{Duration, Instant};

use howdah_client::Location;
use howdah_conf::{Configuration, Home};
use howdah_mapreduce::{Error, Result, machine_memory};
use howdah_server::{Options, Running, Server, Service};
use howdah_store::{Embedded, Store};
use jiff::Zoned;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use signal_hook::iterator::Signals;

pub use self::arguments::Arguments;
use self::binding::Bindings;
pub use self::scripts::{daemon, script};
use crate::hbase;
use crate::output::{print, warn};

/// Longer than a server waits for its requests, and then takes to flush its tables.
const STOP_TIME: Duration = Duration::from_secs(60);

/// The services that HBase's own client needs, which only work together.
const NATIVE: [Service; 3] = [Service::ZooKeeper, Service::Master, Service::RegionServer];

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if arguments.stop {
        return stop(|_| true);
    }
    if arguments.background && !background::is_child() {
        return background::start();
    }
    let (home, mut conf) = (Home::locate()?, hbase::configuration()?);
    arguments.apply(&mut conf)?;
    let mut options = Options { log: Arc::new(log), ..arguments.options(&conf, &home)? };
    raise_file_limit();

    // Daemons that a script starts side by side take turns here, so the later ones find the first.
    let turn = File::open(home.folder("servers")?).and_then(|folder| folder.lock().map(|()| folder))?;
    let (location, bindings) = match Location::of(&conf, &home)? {
        cluster @ Location::Remote(_) if arguments.may_be_gateway => {
            options.ports.retain(|&service, _| service == Service::Thrift);
            options.cluster = Some(cluster.to_string());
            (cluster, Bindings::default())
        }
        _ => (Location::of(&Configuration::default(), &home)?, Bindings::check(&conf, &options)?),
    };
    if let Some(other) = leave_to(&Running::on(&home)?, &mut options).filter(|_| options.ports.is_empty()) {
        bindings.make(&home)?;
        drop(turn);
        return join(other, arguments);
    }
    let log_file = arguments.background.then(|| background::open_log(&home)).transpose()?;
    let mut signals = stop_signals()?;
    let server = Server::start(&conf, open(&location, &conf)?, options)?;
    bindings.make(&home)?;
    drop(turn);

    if server.running().allows_unauthenticated {
        warn(&format!("whoever can connect to {} can read, change and delete every table", server.running().address));
    }
    announce(&format!("Howdah serves the tables in {location}"), server.running(), arguments)?;
    if let Some(log_file) = log_file {
        background::detach(log_file)?;
        log(&format!("started, with pid {}", server.running().pid));
    }
    signals.forever().next();
    log(if server.stop() { "stopped" } else { "stopped, and cut off requests that had not finished" });
    Ok(ExitCode::SUCCESS)
}

/// A server lives long enough to gain from a larger cache than a command has. It fills only as blocks are read.
fn open(location: &Location, conf: &Configuration) -> Result<Arc<dyn Store>> {
    let Location::Embedded(folder) = location else { return Ok(location.open()?) };
    let cache_size = conf.get_size("howdah.serve.cache")?.unwrap_or_else(|| machine_memory() / 8);
    Ok(Arc::new(Embedded::open(folder, howdah_store::Options { cache_size, ..Default::default() })?))
}

/// Takes out what the home's servers offer already, on the same ports and terms. Returns one of those.
fn leave_to<'a>(others: &'a [Running], options: &mut Options) -> Option<&'a Running> {
    let terms = (options.address, options.allows_unauthenticated, options.cluster.clone());
    let mut found = None;
    for other in others.iter().filter(|its| (its.address, its.allows_unauthenticated, its.cluster.clone()) == terms) {
        for group in [&NATIVE[..], &[Service::Thrift], &[Service::Status]] {
            let is_offered = |service| options.ports.get(service).is_some_and(|p| other.ports.get(service) == Some(p));
            if group.iter().all(is_offered) {
                options.ports.retain(|service, _| !group.contains(service));
                found.get_or_insert(other);
            }
        }
    }
    found
}

/// In the foreground this lasts as long as that server, since a container may live by this command.
fn join(server: &Running, arguments: &Arguments) -> Result<ExitCode> {
    announce("Howdah is running already", server, arguments)?;
    while !arguments.background && server.is_up() {
        thread::sleep(Duration::from_millis(200));
    }
    Ok(ExitCode::SUCCESS)
}

fn announce(title: &str, server: &Running, arguments: &Arguments) -> Result<ExitCode> {
    let Running { pid, host, ports, .. } = server;
    print(&match arguments.json {
        true => format!("{}\n", serde_json::json!({ "pid": pid, "host": host, "ports": ports })),
        false => format!("{title} (pid {pid})\n{}", addresses(server)),
    })
}

/// A line for each service.
pub fn addresses(server: &Running) -> String {
    let mut text = String::new();
    for (&service, &port) in &server.ports {
        let host = &server.host;
        let address =
            host.parse().map_or_else(|_| format!("{host}:{port}"), |ip| SocketAddr::new(ip, port).to_string());
        let address = if service == Service::Status { format!("http://{address}/") } else { address };
        let _ = writeln!(text, "  {:19}{address}", service.title());
    }
    text
}

/// Stops some of the home's servers, and waits until their tables are closed.
fn stop(is_meant: impl Fn(&Running) -> bool) -> Result<ExitCode> {
    let servers: Vec<_> = Running::on(&Home::locate()?)?.into_iter().filter(is_meant).collect();
    servers.iter().try_for_each(Running::ask_to_stop)?;
    let deadline = Instant::now() + STOP_TIME;
    while let Some(Running { pid, .. }) = servers.iter().find(|server| server.is_up()) {
        if Instant::now() > deadline {
            let advice = format!("`kill -9 {pid}` ends it, and loses no acknowledged write");
            return Err(Error::new(format!("the server has not stopped after {STOP_TIME:?}; {advice}")));
        }
        thread::sleep(Duration::from_millis(2));
    }
    let lines: String = servers.iter().map(|server| format!("Stopped the server (pid {}).\n", server.pid)).collect();
    print(if servers.is_empty() { "No server is running on this home.\n" } else { &lines })
}

/// The first of these signals is delivered. A second ends the process at once.
fn stop_signals() -> io::Result<Signals> {
    let has_come = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, has_come.clone())?;
        flag::register(signal, has_come.clone())?;
    }
    Signals::new([SIGINT, SIGTERM])
}

/// The usual limit of 256 or 1,024 open files is too few for the connections.
fn raise_file_limit() {
    // macOS reports no maximum, and refuses more than this.
    const OPEN_MAX: u64 = 10_240;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(maximum.unwrap_or(OPEN_MAX)));
    // The server works within a lower limit too.
    let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
}

fn log(line: &str) {
    let _ = io::stderr().write_all(format!("{} {line}\n", Zoned::now().strftime("%F %T")).as_bytes());
}
