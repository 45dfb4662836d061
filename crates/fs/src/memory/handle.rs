//! Open files and locks in a [`MemoryFs`]. They belong to one run, and stop working at a restart.

use std::io::{self, Write};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, MutexGuard};

use super::disk::Id;
use super::{Machine, MemoryFs};
use crate::{Beacon, Lock, ReadAt, Scratch, Writer};

pub(super) struct Handle {
    fs: MemoryFs,
    id: Id,
    run: u64,
    /// The length at opening. A scratch file has none, and reports its current length.
    size: Option<u64>,
}

impl Handle {
    pub(super) fn open(fs: &MemoryFs, machine: &mut Machine, id: Id, size: Option<u64>) -> Self {
        machine.disk.open(id);
        Self { fs: fs.clone(), id, run: machine.run, size }
    }

    fn call(&self) -> io::Result<MutexGuard<'_, Machine>> {
        let machine = self.fs.call()?;
        if machine.run == self.run { Ok(machine) } else { Err(io::Error::other("it was opened before a restart")) }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let mut machine = self.fs.machine();
        if machine.run == self.run {
            machine.disk.close(self.id);
        }
    }
}

impl ReadAt for Handle {
    fn size(&self) -> u64 {
        self.size.unwrap_or_else(|| self.fs.machine().disk.nodes[self.id].data.size())
    }

    fn read_at(&self, buf: &mut [u8], offset: u64) -> io::Result<usize> {
        self.call()?.disk.nodes[self.id].data.read_at(buf, offset)
    }
}

impl Scratch for Handle {
    fn write_all_at(&self, buf: &[u8], offset: u64) -> io::Result<()> {
        let written = self.call()?.disk.write(self.id, buf, offset)?;
        if written == buf.len() { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
    }
}

impl Write for Handle {
    fn write(&mut self, buf: &[u8]) -> io::Result<usize> {
        let disk = &mut self.call()?.disk;
        disk.write(self.id, buf, disk.nodes[self.id].data.size())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Writer for Handle {
    fn sync(&mut self) -> io::Result<()> {
        self.call()?.disk.sync_file(self.id);
        Ok(())
    }
}

/// A handle whose node is locked.
pub(super) struct Locked(pub(super) Handle);

impl Drop for Locked {
    fn drop(&mut self) {
        let mut machine = self.0.fs.machine();
        if machine.run == self.0.run {
            machine.locks.remove(&self.0.id);
        }
    }
}

pub(super) struct MemoryBeacon {
    pub(super) words: Arc<[AtomicU64; 8]>,
    pub(super) file: Handle,
}

impl Beacon for MemoryBeacon {
    fn words(&self) -> &[AtomicU64; 8] {
        &self.words
    }

    fn lock(&self) -> io::Result<Lock> {
        loop {
            let mut machine = self.file.call()?;
            if machine.locks.insert(self.file.id) {
                return Ok(Lock::new(Locked(Handle::open(&self.file.fs, &mut machine, self.file.id, None))));
            }
            drop(machine);
            std::thread::yield_now();
        }
    }
}
