//! Leaving the server running.
//!
//! The command starts itself again with the same arguments, and passes on what that child prints. The child turns its
//! output to the log once it is serving, which ends the pipes. So the command returns at that moment, with no polling.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode, Stdio};

use howdah_conf::Home;
use howdah_mapreduce::{Error, Result};

use crate::output::print;

const IS_CHILD: &str = "HOWDAH_SERVE_DETACHES";

/// A log that has grown past this is set aside at the next start, in place of the one before.
const LOG_SIZE: u64 = 10 << 20;

pub fn is_child() -> bool {
    env::var_os(IS_CHILD).is_some()
}

pub fn start() -> Result<ExitCode> {
    let mut args = env::args_os();
    let mut command = Command::new(env::current_exe()?);
    command.arg0(args.next().unwrap_or_default()).args(args).env(IS_CHILD, "1");
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    if let Some(mut errors) = child.stderr.take() {
        let mut text = Vec::new();
        errors.read_to_end(&mut text)?;
        // There is nowhere to report that standard error is closed.
        let _ = io::stderr().write_all(&text);
    }
    let announcement = child.stdout.take().map(io::read_to_string).transpose()?.unwrap_or_default();
    if !announcement.is_empty() {
        return print(&announcement);
    }
    let status = child.wait()?;
    let code = status.code().ok_or_else(|| Error::new(format!("the server ended as it started, by {status}")))?;
    Ok(ExitCode::from(code as u8))
}

/// Opens `servers/server.log`, and makes the child outlive its terminal.
pub fn open_log(home: &Home) -> Result<File> {
    let path = home.folder("servers")?.join("server.log");
    if fs::metadata(&path).is_ok_and(|log| log.len() > LOG_SIZE) {
        fs::rename(&path, path.with_extension("log.old"))?;
    }
    rustix::process::setsid()?;
    let log = File::options().create(true).append(true).open(&path);
    log.map_err(|cause| Error::new(format!("cannot open {}: {cause}", path.display())))
}

/// Lets the command return.
pub fn detach(log: File) -> Result<()> {
    io::stdout().flush()?;
    rustix::stdio::dup2_stdout(&log)?;
    Ok(rustix::stdio::dup2_stderr(&log)?)
}
