//! The bytes that a client is sent.

use std::io::{self, ErrorKind, IoSlice, Write};
use std::net::Shutdown;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::budget::Share;
use super::link::{Link, is_pause};
use super::pace::Pace;

/// Sends whole replies, unbuffered. Other threads may send through clones of it.
#[derive(Clone)]
pub struct Output {
    link: Arc<Link>,
    turn: Arc<Mutex<()>>,
}

impl Output {
    pub(super) fn new(link: Arc<Link>) -> Self {
        Self { link, turn: Arc::default() }
    }

    /// Sends a reply. If that fails, the connection is closed.
    pub fn send(&self, reply: &[u8]) -> io::Result<()> {
        self.send_parts(&mut [IoSlice::new(reply)])
    }

    /// The same for a reply in several parts.
    pub fn send_parts(&self, parts: &mut [IoSlice]) -> io::Result<()> {
        let _turn = self.turn.lock();
        self.write(parts).inspect_err(|_| self.link.shut_down(Shutdown::Both))
    }

    fn write(&self, mut parts: &mut [IoSlice]) -> io::Result<()> {
        let size: usize = parts.iter().map(|part| part.len()).sum();
        let (mut sent, mut stall) = (0, None);
        loop {
            let len = match (&self.link.stream).write_vectored(parts) {
                Err(error) if is_pause(&error) => 0,
                len => len?,
            };
            self.link.traffic().bytes_sent.add(len as u64);
            sent += len;
            if sent == size {
                return Ok(());
            }
            IoSlice::advance_slices(&mut parts, len);
            // The write has blocked for a second, so the reply is now memory that a slow client holds.
            let now = Instant::now();
            let begin = || (Pace::new(self.link.limits().patience, now), Share::of(&self.link.registry.replies));
            let (pace, share) = stall.get_or_insert_with(begin);
            pace.advance(len, now);
            if pace.is_too_slow(now, || false) || !share.grow_to(size, now) {
                return Err(io::Error::new(ErrorKind::TimedOut, "it did not read its reply"));
            }
        }
    }
}
