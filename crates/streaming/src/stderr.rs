//! A program's standard error: counters, status, and everything else, which goes to the job's log.

use std::collections::VecDeque;

use howdah_mapreduce::scan::integer;
use howdah_mapreduce::{JobConf, Result, Task, excerpt};

/// A longer line is taken in parts.
const LONGEST_LINE: usize = 64 << 10;

/// How many lines a failure shows.
const TAIL: usize = 20;

pub struct Stderr {
    prefix: Vec<u8>,
    /// The last lines that were not for the reporter, each cut to what is shown.
    tail: VecDeque<Vec<u8>>,
}

impl Stderr {
    pub fn new(conf: &JobConf) -> Result<Self> {
        Ok(Self {
            prefix: conf.get_or("stream.stderr.reporter.prefix", "reporter:")?.into_bytes(),
            tail: VecDeque::new(),
        })
    }

    /// Returns how many bytes it has used.
    pub fn read(&mut self, bytes: &[u8], is_all: bool, task: &mut Task) -> Result<usize> {
        let whole = memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1);
        let used = if is_all || bytes.len() - whole > LONGEST_LINE { bytes.len() } else { whole };
        let mut logged = Vec::new();
        for line in bytes[..used].split_inclusive(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            if self.report(line, task)? {
                continue;
            }
            logged.extend_from_slice(line);
            logged.push(b'\n');
            let mut kept = if self.tail.len() == TAIL { self.tail.pop_front().unwrap_or_default() } else { Vec::new() };
            line[..line.len().min(256)].clone_into(&mut kept);
            self.tail.push_back(kept);
        }
        if !logged.is_empty() {
            task.log(&logged);
        }
        Ok(used)
    }

    /// Acts on `reporter:counter:GROUP,NAME,AMOUNT` or `reporter:status:TEXT`, and tells whether the line is one.
    fn report(&self, line: &[u8], task: &mut Task) -> Result<bool> {
        let Some(report) = line.strip_prefix(&self.prefix[..]) else { return Ok(false) };
        let report = String::from_utf8_lossy(report);
        if let Some(status) = report.strip_prefix("status:") {
            task.set_status(status.trim());
            return Ok(true);
        }
        let mut columns = report.strip_prefix("counter:").unwrap_or_default().trim().trim_end_matches(',').split(',');
        match [(); 4].map(|()| columns.next()) {
            [Some(group), Some(name), Some(amount), None] if let Some(amount) = integer(amount.as_bytes()) => {
                task.count(group, name, amount).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// The last lines, made safe for a terminal.
    pub fn tail(&self) -> Vec<String> {
        self.tail.iter().map(|line| excerpt(line).replace("\\t", "    ")).collect()
    }
}
