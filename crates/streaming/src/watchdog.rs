//! Ending the children of a process that was killed.
//!
//! Each child leads a process group, so that its own children can be ended with it. But nothing can be done at
//! `kill -9`. So a small shell stands by, which is told of the groups through a pipe, and ends those that are left when
//! the pipe closes.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{self, ChildStdin, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::process::{Pid, Signal, kill_process_group};

const SCRIPT: &str =
    r#"while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done"#;

struct Watchdog {
    pipe: ChildStdin,
    groups: Vec<u32>,
}

static WATCHDOG: Mutex<Option<Watchdog>> = Mutex::new(None);

/// A process, with all that it starts. They are ended when this is dropped.
pub struct Group(pub process::Child);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        tell(|_| ())?;
        let group = Self(command.process_group(0).spawn()?);
        tell(|groups| groups.push(group.0.id()))?;
        Ok(group)
    }

    pub fn kill(&self) {
        // The leader has not been waited for, so its number cannot have gone to another process.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = tell(|groups| groups.retain(|&group| group != self.0.id()));
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Changes the list of groups, and sends it whole.
fn tell(change: impl FnOnce(&mut Vec<u32>)) -> io::Result<()> {
    let mut watchdog = WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
    let Watchdog { pipe, groups } = match &mut *watchdog {
        Some(watchdog) => watchdog,
        none => none.insert(start()?),
    };
    change(groups);
    let line: String = groups.iter().map(|group| format!("{group} ")).chain(["\n".into()]).collect();
    pipe.write_all(line.as_bytes()).map_err(|cause| io::Error::other(format!("the watchdog shell has gone: {cause}")))
}

fn start() -> io::Result<Watchdog> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "howdah-watchdog"]).env_clear().current_dir("/").process_group(0);
    let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let pipe = shell.map_err(|cause| io::Error::other(format!("cannot start /bin/sh: {cause}")))?.stdin.take();
    Ok(Watchdog { pipe: pipe.ok_or(io::ErrorKind::BrokenPipe)?, groups: Vec::new() })
}
