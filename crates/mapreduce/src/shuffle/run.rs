//! A run: records in key order, with their index. It lies in memory, in a spill file, or in a file of its own that
//! another process can read.
//!
//! Such a file, version 1:
//!
//! ```text
//! records      see `record`
//! index        see `Index::write`
//! u64          length of the records, little-endian
//! u64          length of the largest record
//! "HWDHRUN1"
//! ```

use std::io::{self, Write};
use std::sync::Arc;

use howdah_fs::{Path, ReadAt};

use super::Position;
use super::index::{Index, MAX_KEY};
use super::sort::common_prefix;
use crate::{Error, Result};

const MAGIC: [u8; 8] = *b"HWDHRUN1";

pub struct Run {
    /// Where its stretch of the input starts, and which of that stretch's runs it is.
    pub order: (Position, u64),
    pub(super) place: Place,
    pub(super) index: Index,
    pub(super) largest_record: usize,
}

pub(super) enum Place {
    Memory(Arc<dyn ReadAt>),
    Spill(Arc<dyn ReadAt>, u64),
    /// It is opened only while it is merged, since a job may have more runs than a process may have open files.
    File(Path),
}

impl Run {
    /// What holds the records, and where they start.
    pub(super) fn open(&self) -> Result<(Arc<dyn ReadAt>, u64)> {
        Ok(match &self.place {
            Place::Memory(bytes) => (bytes.clone(), 0),
            Place::Spill(file, start) => (file.clone(), *start),
            Place::File(path) => (path.open()?, 0),
        })
    }

    /// Reads the index of a run's file.
    pub fn load(path: Path, order: Position) -> Result<Self> {
        let damaged = || Error::new(format!("{path}: this is not a whole shuffle file of this version of Howdah"));
        let file = path.open()?;
        let mut footer = [[0; 8]; 3];
        let index_end = file.size().checked_sub(size_of_val(&footer) as u64).ok_or_else(damaged)?;
        file.read_exact_at(footer.as_flattened_mut(), index_end)?;
        let [len, largest_record, _] = footer.map(u64::from_le_bytes);
        let index_len = index_end.checked_sub(len).filter(|_| footer[2] == MAGIC).ok_or_else(damaged)?;
        let mut bytes = vec![0; index_len as usize];
        file.read_exact_at(&mut bytes, len)?;
        let index = Index::read(&bytes).filter(|index| index.len() == len).ok_or_else(damaged)?;
        Ok(Self { order: (order, 0), place: Place::File(path), index, largest_record: largest_record as usize })
    }
}

/// Takes records in key order, writes them to `out` and indexes them.
pub(super) struct RunWriter<W> {
    out: W,
    index: Index,
    stride: u64,
    len: u64,
    weight: u64,
    largest_record: usize,
    /// The weight at which the next mark is due, and the key of the record before it.
    mark_due: u64,
    key_before: Vec<u8>,
}

/// What is known of the records that were written.
pub(super) struct Written {
    pub index: Index,
    pub largest_record: usize,
}

impl<W: Write> RunWriter<W> {
    pub fn new(out: W, stride: u64) -> Self {
        let (index, key_before) = (Index::default(), Vec::new());
        Self { out, index, stride, len: 0, weight: 0, largest_record: 0, mark_due: 0, key_before }
    }

    #[inline(always)]
    pub fn push(&mut self, record: &[u8], key: &[u8], count: u64) -> io::Result<()> {
        if self.weight >= self.mark_due {
            self.mark(key);
        }
        self.out.write_all(record)?;
        self.len += record.len() as u64;
        // Values that take no room, such as `()`, still take time.
        self.weight += record.len() as u64 + 2 * count;
        self.largest_record = self.largest_record.max(record.len());
        if self.weight >= self.mark_due {
            self.key_before.clear();
            self.key_before.extend_from_slice(&key[..key.len().min(MAX_KEY)]);
        }
        Ok(())
    }

    /// Marks the place before `key` with as little of it as tells it from the key before.
    fn mark(&mut self, key: &[u8]) {
        let needed = if self.len == 0 { key.len() } else { common_prefix(&self.key_before, key) + 1 };
        self.index.push(&key[..needed.min(key.len())], self.len, self.weight);
        self.mark_due = self.weight + self.stride;
    }

    /// `last_key` is no less than any key that was pushed.
    pub fn finish(mut self, last_key: &[u8]) -> io::Result<Written> {
        self.index.push(last_key, self.len, self.weight);
        self.out.flush()?;
        Ok(Written { index: self.index, largest_record: self.largest_record })
    }
}

impl Written {
    pub fn into_run(self, order: (Position, u64), place: Place) -> Run {
        Run { order, place, index: self.index, largest_record: self.largest_record }
    }

    /// What follows the records in a run's own file.
    pub fn trailer(&self) -> Vec<u8> {
        let mut trailer = Vec::new();
        self.index.write(&mut trailer);
        trailer.extend([self.index.len().to_le_bytes(), (self.largest_record as u64).to_le_bytes(), MAGIC].concat());
        trailer
    }
}
