//! Where runs are kept: in memory while the budget lasts, and then in files that have no name.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use howdah_fs::{Path, ReadAt, Scratch};

use super::pages::{Pages, Pool};
use super::run::{Place, RunWriter, Written};
use crate::{Error, Result};

/// A run's memory. Dropping it returns its size to the budget.
pub struct Resident {
    pub bytes: Pages,
    charge: Option<(Arc<AtomicUsize>, usize)>,
}

impl Resident {
    /// Takes `len` bytes from `budget`, if it has them.
    pub fn within(budget: &Arc<AtomicUsize>, len: usize, pool: &Pool) -> Result<Option<Self>> {
        let cost = len.next_multiple_of(4096);
        if budget.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(cost)).is_err() {
            return Ok(None);
        }
        Ok(Some(Self { bytes: pool.take(len)?, charge: Some((budget.clone(), cost)) }))
    }

    /// Memory that the caller accounts for.
    pub fn new(len: usize, pool: &Pool) -> Result<Self> {
        Ok(Self { bytes: pool.take(len)?, charge: None })
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        if let Some((budget, cost)) = &self.charge {
            budget.fetch_add(*cost, Relaxed);
        }
    }
}

impl ReadAt for Resident {
    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn read_at(&self, buf: &mut [u8], offset: u64) -> io::Result<usize> {
        io::Read::read(&mut self.bytes.get(offset as usize..).unwrap_or_default(), buf)
    }
}

/// A file that takes one thread's runs, one after another. It is gone when the last of them is dropped, or when the
/// process ends in whatever way.
pub struct SpillFile {
    folder: Path,
    file: Arc<dyn Scratch>,
    len: u64,
}

impl SpillFile {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = folder.scratch().map_err(|cause| cannot_spill(folder, cause))?;
        Ok(Self { folder: folder.clone(), file, len: 0 })
    }

    /// Appends the run that `fill` writes.
    pub(super) fn append(
        &mut self,
        buffer_len: usize,
        stride: u64,
        fill: impl FnOnce(RunWriter<BufWriter<&mut Self>>) -> Result<Written>,
    ) -> Result<(Written, Place)> {
        let place = Place::Spill(self.file.clone(), self.len);
        Ok((fill(RunWriter::new(BufWriter::with_capacity(buffer_len, self), stride))?, place))
    }
}

impl Write for SpillFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write_all_at(bytes, self.len);
        written.map_err(|cause| io::Error::other(cannot_spill(&self.folder, cause)))?;
        self.len += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn cannot_spill(folder: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(format!(
        "cannot spill to {folder}: {cause}; make room there, name another disk in mapreduce.cluster.local.dir, \
         or raise howdah.memory"
    ))
}
