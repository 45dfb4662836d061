//! `hbase shell`.

use std::fs::File;
use std::io::{self, BufReader, IsTerminal};
use std::process::ExitCode;

use howdah_client::Location;
use howdah_conf::{Configuration, Home, hadoop_user_name};
use howdah_mapreduce::{Error, Result};
use howdah_shell::{Connection, Input, Options, Script, Shell};
use signal_hook::consts::{SIGINT, SIGPIPE};
use signal_hook::flag;

use super::configuration;
use crate::output::print;

const USAGE: &str = "\
usage: hbase shell [OPTIONS] [SCRIPT [ARGUMENTS...]]

  -n, --noninteractive   stop at the first error, with status 1
  -D KEY=VALUE           override a setting of hbase-site.xml
  -h, --help             print this

The script runs first, and then standard input, unless the script says `exit`.

Example:
  echo \"create 'pets', 'info'\" | hbase shell -n
";

pub fn run(args: &[String]) -> Result<ExitCode> {
    let (mut conf, mut options, mut script) = (configuration()?, Options::default(), None);
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "-h" | "--help" => return print(USAGE),
            "-n" | "--noninteractive" => options.is_strict = true,
            // There is no log to make louder, values are always shown, and commands are always at the top level.
            "-d" | "--debug" | "-r" | "--return-values" | "--top-level-defs" => {}
            "-D" => define(&mut conf, args.next().map_or("", String::as_str))?,
            _ if let Some(setting) = arg.strip_prefix("-D") => define(&mut conf, setting)?,
            _ if arg.starts_with('-') => {
                return Err(Error::usage(format!("{arg} is not an option of the shell\n{}", USAGE.trim_end())));
            }
            _ => {
                let file = File::open(arg).map_err(|cause| Error::new(format!("cannot read {arg}: {cause}")))?;
                let (input, arguments) = (Input::stream(BufReader::new(file)), args.by_ref().cloned().collect());
                script = Some(Script { name: arg.clone(), input, arguments });
            }
        }
    }
    options.shows_epoch = conf.get_bool("hbase.shell.timestamp.format.epoch", false)?;
    options.user = hadoop_user_name();

    let home = Home::locate()?;
    let connection = Connection::to(Location::of(&conf, &home).map_err(Error::refused)?);
    let input = if io::stdin().is_terminal() {
        // The first Ctrl-C stops the statement. A second, if that has not stopped yet, ends the process.
        flag::register_conditional_default(SIGINT, options.interrupt.clone())?;
        flag::register(SIGINT, options.interrupt.clone())?;
        Input::terminal(home.folder("shell")?.join("history"))?
    } else {
        Input::stream(io::stdin().lock())
    };
    match Shell::new(connection, input, io::stdout(), options).run(script) {
        Ok(status) => Ok(status.into()),
        // Not a success, since the later statements did not run.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok((128 + SIGPIPE as u8).into()),
        Err(error) => Err(Error::new(format!("cannot read the shell's input or write its output: {error}"))),
    }
}

fn define(conf: &mut Configuration, setting: &str) -> Result<()> {
    let (key, value) = setting.split_once('=').ok_or_else(|| Error::usage("-D needs KEY=VALUE"))?;
    conf.set(key, value);
    Ok(())
}
