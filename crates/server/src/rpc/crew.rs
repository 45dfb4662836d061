//! The threads of one connection.
//!
//! A Java program sends the calls of all its threads down one connection, so a slow call must not hold up the rest. But
//! handing a get to another thread costs more than the get. So whichever thread has the connection's input answers quick
//! calls itself, and before a slow one it *steps aside*: it leaves the input for another thread, which is started if none
//! is waiting. When all are busy, nothing is read, and that holds the client back.

use std::io;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::net::Input;

const MOST_THREADS: usize = 8;

/// How long a thread other than the first waits for work before it ends.
const LINGER: Duration = Duration::from_secs(5);

pub struct Crew<'a> {
    state: Mutex<State<'a>>,
    has_changed: Condvar,
}

struct State<'a> {
    /// While no thread has it.
    input: Option<&'a mut Input>,
    threads: usize,
    waiting: usize,
    /// Why the connection is over.
    end: Option<io::Result<()>>,
}

impl<'a> Crew<'a> {
    pub fn new(input: &'a mut Input) -> Self {
        let state = State { input: Some(input), threads: 1, waiting: 0, end: None };
        Self { state: Mutex::new(state), has_changed: Condvar::new() }
    }

    /// Waits until the input is free. `None` tells the thread to end.
    pub fn take_input(&self, is_first: bool) -> Option<&'a mut Input> {
        let (mut state, mut is_spare) = (self.state.lock(), false);
        while state.end.is_none() && state.input.is_none() && !is_spare {
            state.waiting += 1;
            match is_first {
                true => self.has_changed.wait(&mut state),
                false => is_spare = self.has_changed.wait_for(&mut state, LINGER).timed_out(),
            }
            state.waiting -= 1;
        }
        let input = state.input.take().filter(|_| state.end.is_none());
        state.threads -= usize::from(input.is_none());
        input
    }

    /// Leaves the input for another thread. `start` starts one, and tells whether it could.
    pub fn leave_input(&self, input: &'a mut Input, start: impl FnOnce() -> bool) {
        let mut state = self.state.lock();
        state.input = Some(input);
        if state.waiting > 0 {
            drop(state);
            self.has_changed.notify_one();
        } else if state.threads < MOST_THREADS && start() {
            state.threads += 1;
        }
    }

    /// Lets the threads end when they have finished their calls. The first reason counts.
    pub fn end(&self, reason: io::Result<()>) {
        self.state.lock().end.get_or_insert(reason);
        self.has_changed.notify_all();
    }

    /// Why the connection ended.
    pub fn reason(&self) -> io::Result<()> {
        self.state.lock().end.take().unwrap_or(Ok(()))
    }
}
