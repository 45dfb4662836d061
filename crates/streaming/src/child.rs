//! A running program and its three pipes.
//!
//! One thread serves all three with `poll`, and never blocks on any one. So nothing that the program does, or fails to
//! do, can deadlock the task.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use howdah_mapreduce::{Error, Result};
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use crate::watchdog::Group;

/// What is read at a time, and how large the pipes become once the input has proved to be large.
const READ_SIZE: usize = 256 << 10;

/// How often a task that waits looks whether the job has ended.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

/// Takes what a program writes.
pub trait Listener {
    /// `bytes` begin with those that were not used the last time. Returns how many it has used.
    fn output(&mut self, bytes: &[u8], is_all: bool) -> Result<usize>;

    /// The same for standard error.
    fn errors(&mut self, bytes: &[u8], is_all: bool) -> Result<usize>;

    /// An error if there is no point in waiting any more.
    fn check(&mut self) -> Result<()>;
}

/// Why a program cannot be talked to any more.
pub enum Stop {
    /// It has read and written nothing for the time allowed.
    Silent,
    Error(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

pub struct Child {
    stdin: Option<OwnedFd>,
    stdout: Inflow,
    stderr: Inflow,
    /// How much of its input the pipe has taken.
    pub sent: u64,
    timeout: Option<Duration>,
    group: Group,
}

struct Inflow {
    pipe: Option<OwnedFd>,
    bytes: Vec<u8>,
    /// How many were left unused. They are offered again when they have doubled, so a long record is no slower.
    unused: usize,
}

impl Child {
    pub fn spawn(command: &mut Command, timeout: Option<Duration>) -> io::Result<Self> {
        let mut group = Group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let process = &mut group.0;
        let pipes = [
            process.stdin.take().map(OwnedFd::from),
            process.stdout.take().map(Into::into),
            process.stderr.take().map(Into::into),
        ];
        pipes.iter().flatten().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        let [stdin, stdout, stderr] = pipes;
        let inflow = |pipe| Inflow { pipe, bytes: Vec::new(), unused: 0 };
        Ok(Self { stdin, stdout: inflow(stdout), stderr: inflow(stderr), sent: 0, timeout, group })
    }

    /// Sends all of `input`, and takes what the program writes meanwhile. Returns false if it has closed its input.
    pub fn feed(&mut self, mut input: &[u8], listener: &mut impl Listener) -> Result<bool, Stop> {
        let mut heard = Instant::now();
        while !input.is_empty() && self.stdin.is_some() {
            self.serve(&mut input, listener, &mut heard, &TICK)?;
        }
        Ok(input.is_empty())
    }

    /// Closes the program's input, takes all its output and waits for its end.
    pub fn finish(&mut self, listener: &mut impl Listener) -> Result<Exit, Stop> {
        self.stdin = None;
        let (mut heard, mut pause) = (Instant::now(), Duration::from_micros(50));
        while self.stdout.pipe.is_some() {
            self.serve(&mut &[][..], listener, &mut heard, &TICK)?;
        }
        loop {
            // Something that it left in the background may keep its standard error open, and is not waited for.
            let exit = self.exit()?;
            let was_quiet = !self.serve(&mut &[][..], listener, &mut heard, &Timespec::default())?;
            match exit {
                Some(exit) if was_quiet || self.stderr.pipe.is_none() => {
                    listener.errors(&self.stderr.bytes, true)?;
                    return Ok(exit);
                }
                Some(_) => self.group.kill(),
                None if was_quiet => {
                    thread::sleep(pause);
                    pause = (pause * 3 / 2).min(Duration::from_millis(20));
                }
                None => {}
            }
        }
    }

    /// How it ended, if it has. It is left to be waited for.
    pub fn exit(&self) -> io::Result<Option<Exit>> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.group.0)), options)?;
        Ok(status
            .and_then(|status| status.exit_status().map(Exit::Code).or(status.terminating_signal().map(Exit::Signal))))
    }

    /// Waits up to `wait` for a pipe to be ready, and serves those that are. Returns whether any was.
    fn serve(
        &mut self,
        input: &mut &[u8],
        listener: &mut impl Listener,
        heard: &mut Instant,
        wait: &Timespec,
    ) -> Result<bool, Stop> {
        listener.check()?;
        let [can_write, has_output, has_errors] = self.poll(wait)?;
        if can_write {
            self.write(input)?;
        }
        if has_errors {
            self.stderr.read(4096, |bytes, is_all| listener.errors(bytes, is_all))?;
        }
        if has_output {
            self.stdout.read(READ_SIZE, |bytes, is_all| listener.output(bytes, is_all))?;
        }
        let was_ready = can_write || has_output || has_errors;
        if was_ready {
            *heard = Instant::now();
        } else if self.timeout.is_some_and(|timeout| heard.elapsed() >= timeout) {
            return Err(Stop::Silent);
        }
        Ok(was_ready)
    }

    fn poll(&self, wait: &Timespec) -> io::Result<[bool; 3]> {
        let pipes =
            [(&self.stdin, PollFlags::OUT), (&self.stdout.pipe, PollFlags::IN), (&self.stderr.pipe, PollFlags::IN)];
        let open =
            pipes.iter().filter_map(|(pipe, wanted)| Some(PollFd::from_borrowed_fd(pipe.as_ref()?.as_fd(), *wanted)));
        let mut open: Vec<_> = open.collect();
        match poll(&mut open, Some(wait)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut events = open.iter().map(|pipe| !pipe.revents().is_empty());
        Ok(pipes.map(|(pipe, _)| pipe.is_some() && events.next() == Some(true)))
    }

    fn write(&mut self, input: &mut &[u8]) -> io::Result<()> {
        let Some(stdin) = &self.stdin else { return Ok(()) };
        match rustix::io::write(stdin, input) {
            Ok(len) => {
                // Not at first: a program that stops reading is noticed only when the pipe is full.
                if self.sent < READ_SIZE as u64 && self.sent + len as u64 >= READ_SIZE as u64 {
                    self.stdout.pipe.iter().chain([stdin]).for_each(enlarge);
                }
                self.sent += len as u64;
                *input = &input[len..];
            }
            Err(Errno::PIPE) => self.stdin = None,
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

impl Inflow {
    fn read(&mut self, size: usize, take: impl FnOnce(&[u8], bool) -> Result<usize>) -> Result<()> {
        let Some(pipe) = &self.pipe else { return Ok(()) };
        self.bytes.reserve(size);
        let is_all = match rustix::io::read(pipe, spare_capacity(&mut self.bytes)) {
            Err(Errno::AGAIN | Errno::INTR) => return Ok(()),
            len => len? == 0,
        };
        if is_all {
            self.pipe = None;
        }
        if is_all || self.bytes.len() >= 2 * self.unused || self.unused < size {
            let used = take(&self.bytes, is_all)?;
            self.bytes.drain(..used);
            self.unused = self.bytes.len();
        }
        Ok(())
    }
}

/// Fewer, larger reads and writes. If the system declines, the pipe works as it is.
fn enlarge(pipe: &OwnedFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, READ_SIZE);
    #[cfg(not(target_os = "linux"))]
    let _ = pipe;
}
