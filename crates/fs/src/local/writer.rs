//! Writes a local file, and starts sending it to the disk early so that the final sync is short.
//!
//! If the disk keeps up, a large file's pages are also given back soon after they reach it, so that the same few are
//! used again. Fresh memory costs more than the copy into it, most of all in a virtual machine. Pages that a slower disk
//! has not taken yet stay in the cache, so reading the file back from disk never takes much longer than writing it did.

use std::fs::File;
use std::io::{self, IoSlice, Write};
use std::ops::Range;

use crate::Writer;

/// Write-back starts for each stretch of this many bytes as soon as it is complete.
const WRITE_BACK_STEP: u64 = 8 << 20;

/// How far behind the end of the file its pages are given back.
const CACHED: u64 = 32 << 20;

pub(super) struct LocalWriter {
    file: File,
    written: u64,
}

impl LocalWriter {
    pub(super) fn new(file: File) -> Self {
        Self { file, written: 0 }
    }

    fn advance(&mut self, bytes: usize) {
        let start = self.written;
        self.written += bytes as u64;
        write_behind(&self.file, start..self.written);
    }
}

/// Call it after appending these bytes.
pub(super) fn write_behind(file: &File, appended: Range<u64>) {
    let [started, complete] = [appended.start, appended.end].map(|offset| offset - offset % WRITE_BACK_STEP);
    if complete > started {
        start_write_back(file, started..complete);
        if complete > CACHED {
            drop_clean_pages(file, started.saturating_sub(CACHED)..complete - CACHED);
        }
    }
}

impl Write for LocalWriter {
    fn write(&mut self, buf: &[u8]) -> io::Result<usize> {
        self.file.write(buf).inspect(|&bytes| self.advance(bytes))
    }

    fn write_vectored(&mut self, bufs: &[IoSlice<'_>]) -> io::Result<usize> {
        self.file.write_vectored(bufs).inspect(|&bytes| self.advance(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Writer for LocalWriter {
    fn sync(&mut self) -> io::Result<()> {
        self.file.sync_data()
    }
}

/// Only a hint: it does not wait, and a failed write-back is reported by the final sync.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn start_write_back(file: &File, range: Range<u64>) {
    use std::os::fd::AsRawFd;

    let (offset, len) = (range.start as _, (range.end - range.start) as _);
    // SAFETY: the call takes no pointers, and `file` keeps the descriptor open while it runs.
    unsafe { libc::sync_file_range(file.as_raw_fd(), offset, len, libc::SYNC_FILE_RANGE_WRITE) };
}

/// Only a hint too.
#[cfg(target_os = "linux")]
pub(super) fn drop_clean_pages(file: &File, range: Range<u64>) {
    let len = std::num::NonZero::new(range.end - range.start);
    let _ = rustix::fs::fadvise(file, range.start, len, rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn start_write_back(_: &File, _: Range<u64>) {}

#[cfg(not(target_os = "linux"))]
pub(super) fn drop_clean_pages(_: &File, _: Range<u64>) {}
