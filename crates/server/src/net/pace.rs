//! How long a client may take over a transfer.
//!
//! It starts with some patience. Time uses that up and bytes restore it, but never to more than it was. So a client that
//! stalls or trickles is found out just as soon after a large start as after none.

use std::time::{Duration, Instant};

/// The bytes a second that restore as much as time uses.
const LEAST_RATE: f64 = (128 << 10) as f64;

pub struct Pace {
    patience: Duration,
    deadline: Instant,
}

impl Pace {
    pub fn new(patience: Duration, now: Instant) -> Self {
        Self { patience, deadline: now + patience }
    }

    pub fn advance(&mut self, bytes: usize, now: Instant) {
        self.deadline = (self.deadline + Duration::from_secs_f64(bytes as f64 / LEAST_RATE)).min(now + self.patience);
    }

    /// A client that holds up others gets only a tenth of the patience.
    pub fn is_too_slow(&self, now: Instant, holds_up_others: impl FnOnce() -> bool) -> bool {
        now > self.deadline || now + self.patience * 9 / 10 > self.deadline && holds_up_others()
    }
}

#[test]
fn a_large_start_buys_no_time_and_a_steady_client_has_all() {
    let start = Instant::now();
    let at = |second| start + Duration::from_secs(second);
    let seconds_allowed = |rate, holds_up_others| {
        let mut pace = Pace::new(Duration::from_secs(30), start);
        pace.advance(1 << 30, start);
        (1..1000).find(|&second| {
            pace.advance(rate, at(second));
            pace.is_too_slow(at(second), || holds_up_others)
        })
    };
    assert_eq!([seconds_allowed(1, false), seconds_allowed(1, true)], [Some(31), Some(4)]);
    assert_eq!(seconds_allowed(128 << 10, true), None);
}
