//! The commands that prepare, start and stop Hadoop's daemons. Howdah needs none.

use std::io;
use std::process::ExitCode;

use howdah_conf::{Configuration, Home, Uri, redact_url};
use howdah_fs::{Loopback, Namespace, Resolver};
use howdah_fsshell::Streams;
use howdah_mapreduce::{Error, Result};

use super::admin::configure;
use crate::output::print;

/// Succeeds only if what the daemons would serve can be used.
pub fn start(needs_files: bool) -> Result<ExitCode> {
    let mut text =
        "Nothing to start: files and jobs need no daemons, and start-hbase.sh serves the tables.\n".to_owned();
    if needs_files {
        let root = Resolver::new(&Configuration::load()?)?.resolve("/")?;
        text += &format!("{} is ready. `howdah status` shows where it is kept.\n", root.uri());
    }
    print(&text)
}

pub fn stop() -> Result<ExitCode> {
    print("Nothing to stop: files and jobs need no daemons, and stop-hbase.sh stops the tables' server.\n")
}

/// `namenode -format`: binds the configured address to the embedded namespace, and empties that.
pub fn namenode(args: &[String]) -> Result<ExitCode> {
    let (conf, args) = configure(args)?;
    let (mut formats, mut is_forced, mut may_ask, mut args) = (false, false, true, args.iter());
    while let Some(arg) = args.next() {
        match arg.to_ascii_lowercase().as_str() {
            "-format" => formats = true,
            "-force" => is_forced = true,
            "-noninteractive" => may_ask = false,
            "-clusterid" => drop(args.next()),
            _ => return Err(Error::new(format!("`namenode {arg}` is not supported; Howdah has -format"))),
        }
    }
    if !formats {
        return Err(Error::new("Howdah has no NameNode to run: `hadoop fs` works without one"));
    }

    let (address, namespace) = (free_address(&conf)?, Namespace::of(&Home::locate()?)?);
    let folder = namespace.files();
    if let Some(address) = address {
        // Whatever the answer below is: after a no, Hadoop too serves the old files at this address.
        namespace.bind(address)?;
        print(&format!("{} now stands for Howdah's embedded namespace.\n", conf.default_fs()?))?;
    }
    if is_forced {
        namespace.format()?;
    } else if namespace.has_data()? {
        let mut streams =
            Streams { input: &mut io::stdin().lock(), output: &mut io::sink(), errors: &mut io::stderr() };
        let question = format!("This deletes every file in it. Re-format filesystem in Storage Directory {folder} ?");
        if !may_ask || !streams.confirm(&question)? {
            return Err(Error::new(format!("Format aborted: the files in {folder} are kept; -force deletes them")));
        }
        namespace.format()?;
    } else {
        // Nothing is deleted without a yes, not even a file that has arrived since the check.
        namespace.ensure()?;
    }
    print(&format!("Storage directory {folder} has been successfully formatted.\n"))
}

/// The address in `fs.defaultFS`, if it has one. It must be on this machine, with nothing listening.
fn free_address(conf: &Configuration) -> Result<Option<Loopback>> {
    let default_fs = conf.default_fs()?;
    let uri = Uri::parse(&default_fs);
    let is_hdfs = uri.scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("hdfs"));
    let problem = match Loopback::parse(uri.authority).filter(|_| is_hdfs) {
        _ if uri.is_local() || is_hdfs && uri.authority.is_empty() => return Ok(None),
        Some(address) if !address.has_listener() => return Ok(Some(address)),
        Some(_) => "another program listens there, perhaps a real NameNode; stop it, or choose another port",
        None => "Howdah formats only its embedded namespace; set it to hdfs:/// or hdfs://localhost:9000 for that",
    };
    Err(Error::new(format!("nothing was formatted: fs.defaultFS is {}, and {problem}", redact_url(&default_fs))))
}
