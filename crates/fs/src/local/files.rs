//! Local files that are open for reading, as scratch space, or to hold a lock.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::sync::atomic::{AtomicU64, Ordering};

use super::writer::{drop_clean_pages, write_behind};
use crate::{Lock, ReadAt, Scratch};

pub(super) struct LocalFile {
    file: File,
    size: u64,
}

impl LocalFile {
    pub(super) fn open(path: &str) -> io::Result<Self> {
        // Without the flag a named pipe would block here, before it could be refused. Regular files ignore it.
        let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
        match file.metadata()? {
            metadata if metadata.is_file() => Ok(Self { file, size: metadata.len() }),
            metadata if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
            _ => Err(io::Error::new(ErrorKind::NotSeekable, "it is a pipe or device; save its data to a file first")),
        }
    }
}

impl ReadAt for LocalFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, buf: &mut [u8], offset: u64) -> io::Result<usize> {
        self.file.read_at(buf, offset)
    }

    fn forget(&self, bytes: Range<u64>) {
        drop_clean_pages(&self.file, bytes);
    }
}

/// Up to this size, a scratch file is left to the system's cache, and may never reach the disk. What comes after it is
/// written and read through a few pages that are used again.
const CACHED_SCRATCH: u64 = 256 << 20;

pub(super) struct LocalScratch {
    file: File,
    size: AtomicU64,
}

impl LocalScratch {
    pub(super) fn create(folder: &str) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder)?, size: AtomicU64::new(0) })
    }
}

impl ReadAt for LocalScratch {
    fn size(&self) -> u64 {
        self.size.load(Ordering::Acquire)
    }

    fn read_at(&self, buf: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.file.read_at(buf, offset)?;
        if offset > CACHED_SCRATCH {
            // Only whole pages are dropped, so this reaches back over the one that the last read ended in.
            drop_clean_pages(&self.file, offset.saturating_sub(len as u64)..offset + len as u64);
        }
        Ok(len)
    }
}

impl Scratch for LocalScratch {
    fn write_all_at(&self, buf: &[u8], offset: u64) -> io::Result<()> {
        if !buf.is_empty() {
            self.file.write_all_at(buf, offset)?;
            if offset > CACHED_SCRATCH {
                write_behind(&self.file, offset..offset + buf.len() as u64);
            }
            self.size.fetch_max(offset + buf.len() as u64, Ordering::Release);
        }
        Ok(())
    }
}

/// Holds a `flock`.
struct Locked(File);

impl Drop for Locked {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread has just forked shares the descriptor until it execs.
        let _ = self.0.unlock();
    }
}

pub(super) fn try_lock(path: &str) -> io::Result<Option<Lock>> {
    let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    loop {
        // NFS locks a file only if it is open for writing, which a folder cannot be.
        let file = File::options().read(true).write(!fs::metadata(path)?.is_dir()).open(path)?;
        let locked = match file.try_lock() {
            Ok(()) => Locked(file),
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(e)) => return Err(e),
        };
        // Between our open and our lock, the last holder may have moved or deleted what we opened.
        if identity(locked.0.metadata()?) == identity(fs::metadata(path)?) {
            return Ok(Some(Lock::new(locked)));
        }
    }
}
