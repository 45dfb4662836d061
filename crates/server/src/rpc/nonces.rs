//! The increments and appends that have been applied, so that a client's retry does not apply one twice.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::RandomState;
use howdah_client::protocol::{Exception, class};
use parking_lot::Mutex;

use super::Result;

/// At least so many are remembered, and at most twice as many. They take 9 MB each time.
const GENERATION: usize = 900_000;

#[derive(Default)]
pub struct Nonces {
    hasher: RandomState,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    running: HashSet<u64, RandomState>,
    /// The newer generation first.
    applied: [HashSet<u64, RandomState>; 2],
}

/// The right to apply an operation. If it is dropped, a retry gets that right.
pub struct Attempt {
    key: u64,
    state: Arc<Mutex<State>>,
    pub was_applied: bool,
}

impl Nonces {
    /// `None` if the operation has been applied.
    pub fn begin(&self, group: u64, nonce: u64) -> Result<Option<Attempt>> {
        let (key, mut state) = (self.hasher.hash_one((group, nonce)), self.state.lock());
        if state.applied.iter().any(|generation| generation.contains(&key)) {
            return Ok(None);
        }
        if !state.running.insert(key) {
            return Err(Exception::passing(class::REGION_TOO_BUSY, "an earlier try of this operation is under way"));
        }
        Ok(Some(Attempt { key, state: self.state.clone(), was_applied: false }))
    }
}

impl Drop for Attempt {
    fn drop(&mut self) {
        let mut state = self.state.lock();
        state.running.remove(&self.key);
        if self.was_applied {
            if state.applied[0].len() == GENERATION {
                state.applied.swap(0, 1);
                state.applied[0].clear();
            }
            state.applied[0].insert(self.key);
        }
    }
}
