//! A connection's writes that wait to be committed.

use std::time::Instant;

use parking_lot::{Condvar, Mutex};

use super::Write;

/// With this many bytes waiting, the connection is not read.
const FULL: usize = 4 << 20;

/// A write, and the call that waits for it.
pub struct Queued {
    pub call_id: u32,
    pub method: &'static str,
    pub began: Instant,
    pub write: Write,
}

#[derive(Default)]
pub struct Backlog {
    state: Mutex<State>,
    has_room: Condvar,
}

#[derive(Default)]
struct State {
    queued: Vec<Queued>,
    size: usize,
    is_claimed: bool,
}

impl Backlog {
    pub fn push(&self, queued: Queued) {
        let mut state = self.state.lock();
        state.size += queued.write.size;
        state.queued.push(queued);
    }

    pub fn is_full(&self) -> bool {
        self.state.lock().size >= FULL
    }

    /// Tells whether the caller must now [take](Self::take) writes until none is left. If another thread does that, it
    /// waits until the backlog is not full.
    pub fn claim(&self) -> bool {
        let mut state = self.state.lock();
        self.has_room.wait_while(&mut state, |state| state.is_claimed && state.size >= FULL);
        !state.queued.is_empty() && !std::mem::replace(&mut state.is_claimed, true)
    }

    /// Takes all that are waiting. If there are none, the claim is over.
    pub fn take(&self) -> Option<Vec<Queued>> {
        let mut state = self.state.lock();
        (state.size, state.is_claimed) = (0, !state.queued.is_empty());
        self.has_room.notify_all();
        Some(std::mem::take(&mut state.queued)).filter(|_| state.is_claimed)
    }

    /// Keeps a panic of the claim's holder from leaving the reader waiting for ever.
    pub fn release_on_panic(&self) -> impl Drop {
        struct Guard<'a>(&'a Backlog);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                while std::thread::panicking() && self.0.take().is_some() {}
            }
        }
        Guard(self)
    }
}
