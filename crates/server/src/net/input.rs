//! The bytes that a client sends.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::budget::Share;
use super::garbage;
use super::link::{Link, is_pause};
use super::pace::Pace;
use crate::Limits;

/// The buffer of an idle connection.
const SMALL: usize = 8 << 10;
/// A buffer up to this size is not charged, so small requests never wait for large ones.
const FREE: usize = 64 << 10;

/// A buffer that grows with what arrives. Call [`next_request`](Self::next_request) before each request.
pub struct Input {
    link: Arc<Link>,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has arrived, and has not been taken.
    start: usize,
    end: usize,
    share: Share,
    /// From when this request first had to be waited for.
    pace: Option<Pace>,
}

impl Input {
    pub(super) fn new(link: Arc<Link>) -> Self {
        let share = Share::of(&link.registry.requests);
        Self { link, buffer: vec![0; SMALL], start: 0, end: 0, share, pace: None }
    }

    /// Waits, for any time, until a request begins. Returns false if the client has left or the server is stopping.
    pub fn next_request(&mut self) -> io::Result<bool> {
        self.pace = None;
        if self.share.is_wanted() {
            self.shrink();
        }
        if self.link.registry.is_draining() {
            return Ok(false);
        }
        if self.start < self.end {
            return Ok(true);
        }
        (self.start, self.end) = (0, 0);
        self.link.is_idle.store(true, Relaxed);
        let len = loop {
            match self.receive() {
                Err(error) if is_pause(&error) => {
                    self.shrink();
                    // Unlike the read, this has no timeout, so an idle connection takes no CPU.
                    let _ = poll(&mut [PollFd::new(&self.link.stream, PollFlags::IN)], None);
                }
                len => break len?,
            }
        };
        self.link.is_idle.store(false, Relaxed);
        self.link.is_silent.store(false, Relaxed);
        Ok(len > 0)
    }

    /// What has arrived and has not been taken. It may reach into later requests.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Waits until [`buffered`](Self::buffered) has at least `len` bytes, and returns it all.
    #[inline]
    pub fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        if self.end - self.start < len {
            self.fill(len)?;
        }
        Ok(self.buffered())
    }

    /// Waits for `len` bytes, and takes them.
    #[inline]
    pub fn take(&mut self, len: usize) -> io::Result<&[u8]> {
        self.peek(len)?;
        self.start += len;
        Ok(&self.buffer[self.start - len..self.start])
    }

    /// Waits for `N` bytes, and takes them.
    #[inline]
    pub fn take_array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|at| bytes[at]))
    }

    fn fill(&mut self, len: usize) -> io::Result<()> {
        let Limits { request_size: limit, patience, .. } = *self.link.limits();
        if len > limit {
            return Err(garbage(format!("a request has over {limit} bytes; hbase.ipc.max.request.size sets that")));
        }
        while self.end - self.start < len {
            if self.end == self.buffer.len() {
                self.make_room(limit, patience)?;
            }
            let more = match self.receive() {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Err(error) if is_pause(&error) => 0,
                more => more?,
            };
            let now = Instant::now();
            let pace = self.pace.get_or_insert_with(|| Pace::new(patience, now));
            pace.advance(more, now);
            if self.end - self.start < len && pace.is_too_slow(now, || self.share.is_awaited()) {
                return Err(io::Error::new(ErrorKind::TimedOut, "a request began, and the rest did not come"));
            }
        }
        Ok(())
    }

    fn make_room(&mut self, limit: usize, patience: Duration) -> io::Result<()> {
        if self.start > 0 {
            self.move_to_front();
            return Ok(());
        }
        let size = limit.min(2 * self.buffer.len());
        if size > FREE && !self.share.grow_to(size, Instant::now() + 2 * patience) {
            let cause = "other large requests held all of howdah.serve.request.memory for too long";
            return Err(io::Error::new(ErrorKind::TimedOut, cause));
        }
        // Any wait was not the client's fault.
        self.pace = None;
        self.buffer.resize(size, 0);
        Ok(())
    }

    fn move_to_front(&mut self) {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
    }

    fn shrink(&mut self) {
        if self.buffer.len() > SMALL && self.end - self.start <= FREE {
            self.move_to_front();
            self.buffer = self.buffer[..self.end.max(SMALL)].to_vec();
            self.share.release();
        }
    }

    /// Reads no more than [`shrink`](Self::shrink) can keep, if the buffer is wanted back.
    fn receive(&mut self) -> io::Result<usize> {
        let room = &mut self.buffer[self.end..];
        let most = if room.len() > FREE && self.share.is_wanted() { FREE } else { room.len() };
        let len = (&self.link.stream).read(&mut room[..most])?;
        self.end += len;
        self.link.traffic().bytes_received.add(len as u64);
        Ok(len)
    }
}
