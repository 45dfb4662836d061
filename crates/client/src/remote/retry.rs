//! When a call is sent again.
//!
//! | What became of it | A read, or a write that can be repeated | Any other write |
//! |---|---|---|
//! | It was not sent, or the server turned it away | again | again |
//! | Its answer was lost, or the server failed in it | again | an error that says so |
//! | The server refused it for good | that error | that error |

use std::time::Instant;

use howdah_store::{Error, Result};

use super::Settings;
use super::cluster::Call;
use crate::protocol::{Exception, class};

/// How many pauses each retry waits. The last repeats.
const BACKOFF: [u32; 8] = [1, 2, 3, 5, 10, 20, 40, 100];

/// The most retries while there is no sign of a cluster, or of a read in which a server fails. They take four seconds.
const FEW_RETRIES: u32 = 6;

pub type Attempt<T> = Result<T, Failure>;

/// Why one attempt failed.
#[derive(Clone, Debug)]
pub enum Failure {
    /// It had no effect, and the next may succeed.
    NotRun(String),
    /// The same, but none of the cluster answers.
    Unheard(String),
    /// It may have had its effect.
    Unknown(String),
    /// The next would fail too.
    Final(Error),
}

impl Failure {
    /// Sorts what a server threw.
    pub fn thrown(exception: &Exception, server: &str, call: Call) -> Self {
        use class::*;
        match &*exception.class {
            NOT_SERVING_REGION
            | REGION_MOVED
            | REGION_OPENING
            | WRONG_REGION
            | REGION_TOO_BUSY
            | THROTTLED
            | CALL_QUEUE_TOO_BIG
            | CALL_DROPPED
            | PLEASE_HOLD
            | MASTER_NOT_RUNNING
            | SERVER_NOT_RUNNING_YET
            | UNKNOWN_SCANNER
            | OUT_OF_ORDER_SCANNER
            | SCANNER_RESET
            | LEASE => Self::NotRun(format!("{server} says {exception}")),
            SERVER_STOPPED | SERVER_ABORTED if call.effect == Effect::None => {
                Self::NotRun(format!("{server} has stopped"))
            }
            _ if exception.is_final => Self::Final(exception.to_error(call.subject)),
            _ => Self::Unknown(format!("{server} says {exception}")),
        }
    }

    /// What the failure of a look-up means for the call that needed it.
    pub fn before_sending(self) -> Self {
        if let Self::Unknown(cause) = self { Self::NotRun(cause) } else { self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

/// What a call does to the cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// The same, however often it runs.
    Repeatable,
    /// It must run no more than once.
    Once,
}

/// The attempts at one operation.
pub struct Retry<'a> {
    settings: &'a Settings,
    effect: Effect,
    retries: u32,
    first_failure: Option<Instant>,
    pub may_have_run: bool,
}

impl<'a> Retry<'a> {
    pub fn new(settings: &'a Settings, effect: Effect) -> Self {
        Self { settings, effect, retries: 0, first_failure: None, may_have_run: false }
    }

    /// Calls `attempt` until it succeeds, or may not be called again.
    #[inline]
    pub fn run<T>(mut self, mut attempt: impl FnMut() -> Attempt<T>) -> Result<T> {
        loop {
            match attempt() {
                Ok(value) => return Ok(value),
                Err(failure) => self.after(failure)?,
            }
        }
    }

    /// Waits until the next attempt is due, or gives the operation's error.
    #[cold]
    pub fn after(&mut self, failure: Failure) -> Result<()> {
        self.may_have_run |= matches!(failure, Failure::Unknown(_)) && self.effect != Effect::None;
        let (cause, most) = match failure {
            Failure::Final(error) if self.may_have_run => return Err(uncertain(error)),
            Failure::Final(error) => return Err(error),
            Failure::Unknown(cause) if self.effect == Effect::Once => return Err(uncertain(cause)),
            Failure::Unknown(cause) if self.effect == Effect::None => (cause, self.settings.retries.min(FEW_RETRIES)),
            Failure::Unheard(cause) => (cause, self.settings.retries.min(FEW_RETRIES)),
            Failure::NotRun(cause) | Failure::Unknown(cause) => (cause, self.settings.retries),
        };
        let pause = self.settings.pause * BACKOFF[(self.retries as usize).min(BACKOFF.len() - 1)];
        let spent = self.first_failure.get_or_insert_with(Instant::now).elapsed();
        if self.retries >= most || spent + pause > self.settings.operation_timeout {
            let cause = format!("{cause}; gave up after {} attempts", self.retries + 1);
            return Err(if self.may_have_run { uncertain(cause) } else { Error::Unavailable(cause) });
        }
        self.retries += 1;
        // Clients that failed together should not come back together.
        std::thread::sleep(pause.mul_f64(0.9 + fastrand::f64() / 5.0));
        Ok(())
    }
}

fn uncertain(cause: impl std::fmt::Display) -> Error {
    Error::Io(format!("{cause}; the change may or may not have been made, so look before you repeat it"))
}
