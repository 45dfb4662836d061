//! Ctrl-C and `kill`. While a job runs they stop it cleanly; at any other time they end the process as usual.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::Result;

/// The default has no handlers, and is never interrupted.
#[derive(Clone, Default)]
pub struct Signals {
    /// The signal that came, or 0.
    pub received: Arc<AtomicUsize>,
    is_idle: Arc<AtomicBool>,
}

impl Signals {
    pub fn install() -> Result<Self> {
        let signals = Self { received: Arc::default(), is_idle: Arc::new(AtomicBool::new(true)) };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, signals.is_idle.clone())?;
            flag::register_usize(signal, signals.received.clone(), signal as usize)?;
        }
        Ok(signals)
    }

    /// Runs `work`, during which a signal is only noted.
    pub fn deferred<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_idle.store(false, SeqCst);
        let result = work();
        self.is_idle.store(true, SeqCst);
        result
    }

    pub fn is_interrupted(&self) -> bool {
        self.received.load(SeqCst) != 0
    }

    /// Ends the process by the signal that came, so that a shell script around it stops too.
    pub fn die_if_interrupted(&self) {
        if self.is_interrupted() {
            let _ = low_level::emulate_default_handler(self.received.load(SeqCst) as i32);
        }
    }
}
