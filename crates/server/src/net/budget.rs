//! Memory that connections share.
//!
//! A request is charged as it arrives, so several may each be half there when the budget runs out. Then one of them
//! may overdraw it while the others wait, so they all finish, and the total stays under the budget plus one request.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};

pub struct Budget {
    size: usize,
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    used: usize,
    is_overdrawn: bool,
    waiting: usize,
}

/// One connection's part of a budget. Dropping it gives that back.
pub struct Share {
    budget: Arc<Budget>,
    size: usize,
    overdraws: bool,
}

impl Budget {
    pub fn new(size: usize) -> Arc<Self> {
        Arc::new(Self { size, state: Mutex::default(), freed: Condvar::new() })
    }
}

impl Share {
    pub fn of(budget: &Arc<Budget>) -> Self {
        Self { budget: budget.clone(), size: 0, overdraws: false }
    }

    /// Makes it at least `size`. Returns false if there is no room by the deadline.
    pub fn grow_to(&mut self, size: usize, deadline: Instant) -> bool {
        let more = size.saturating_sub(self.size);
        let mut state = self.budget.state.lock();
        while more > 0 && !self.overdraws && state.used + more > self.budget.size {
            if !state.is_overdrawn {
                (state.is_overdrawn, self.overdraws) = (true, true);
                break;
            }
            state.waiting += 1;
            let has_timed_out = self.budget.freed.wait_until(&mut state, deadline).timed_out();
            state.waiting -= 1;
            if has_timed_out {
                return false;
            }
        }
        state.used += more;
        self.size += more;
        true
    }

    /// Whether others need it back.
    pub fn is_wanted(&self) -> bool {
        let is_short = |state: &State| state.is_overdrawn || state.waiting > 0;
        self.size > 0 && is_short(&self.budget.state.lock())
    }

    /// Whether they cannot go on without it.
    pub fn is_awaited(&self) -> bool {
        self.size > 0 && self.budget.state.lock().waiting > 0
    }

    pub fn release(&mut self) {
        if self.size > 0 {
            let mut state = self.budget.state.lock();
            state.used -= std::mem::take(&mut self.size);
            state.is_overdrawn &= !std::mem::take(&mut self.overdraws);
            self.budget.freed.notify_all();
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.release();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_share_at_a_time_may_overdraw() {
        let (budget, now) = (Budget::new(100), Instant::now());
        let [mut first, mut second] = [(); 2].map(|()| Share::of(&budget));
        assert!(first.grow_to(50, now) && second.grow_to(50, now) && !second.is_wanted());
        assert!(first.grow_to(150, now) && first.grow_to(200, now));
        assert!(!second.grow_to(51, now) && second.is_wanted());
        drop(first);
        assert!(second.grow_to(500, now));
        second.release();
        assert_eq!(budget.state.lock().used, 0);
    }
}
