//! Waiting for the JVM, and passing signals on to it.
//!
//! If this process is killed outright, the JVM notices within a moment and halts: see `Host.java`.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

/// How long the JVM's shutdown hooks may take after a signal.
const GRACE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(10);

/// Catches signals from before the JVM starts until it has ended.
pub(crate) struct Watch {
    signals: Signals,
    is_over: Arc<AtomicBool>,
}

/// How a run ended.
pub(crate) enum Ending {
    /// By itself.
    Exited(ExitStatus),
    /// Because this process got a signal.
    Interrupted(i32),
}

impl Watch {
    pub(crate) fn begin() -> io::Result<Watch> {
        let is_over = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, is_over.clone())?;
        }
        Ok(Watch { signals: Signals::new([SIGCHLD, SIGINT, SIGTERM])?, is_over })
    }

    pub(crate) fn wait(mut self, mut child: Child) -> io::Result<Ending> {
        let ending = loop {
            if let Some(signal) = self.signals.wait().find(|&signal| signal != SIGCHLD) {
                stop(&mut child)?;
                break Ending::Interrupted(signal);
            }
            if let Some(status) = child.try_wait()? {
                break Ending::Exited(status);
            }
        };
        self.is_over.store(true, SeqCst);
        Ok(ending)
    }
}

fn stop(child: &mut Child) -> io::Result<()> {
    // Until it is waited for, its id cannot be another process's.
    kill_process(Pid::from_child(child), Signal::TERM).or_else(|_| child.kill())?;
    let deadline = Instant::now() + GRACE;
    while child.try_wait()?.is_none() {
        if Instant::now() > deadline {
            child.kill()?;
        }
        thread::sleep(POLL);
    }
    Ok(())
}

impl Ending {
    pub(crate) fn is_success(&self) -> bool {
        matches!(self, Ending::Exited(status) if status.success())
    }

    /// The exit status. After a signal it ends this process by that signal, so that a script around it stops too.
    pub(crate) fn conclude(self) -> u8 {
        let code = match self {
            Ending::Exited(status) => status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default()),
            Ending::Interrupted(signal) => {
                let _ = low_level::emulate_default_handler(signal);
                128 + signal
            }
        };
        code as u8
    }
}
