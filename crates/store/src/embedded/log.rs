//! The write-ahead log. Each record is one commit group, and is synced before the next is written.
//!
//! ```text
//! file     "HWDHLOG1", and then records
//! record   u32  length of the cells
//!          u32  CRC32C of the cells
//!          i64  the clock
//!          u32  CRC32C of the record's position as a u64, and of the three fields above
//!          the cells: see `batch::encode`
//! ```
//!
//! Numbers are little-endian. Only the last record can be torn, and a header is valid only in its own place. So a bad
//! record is damage if a valid header follows it, or if it is known to have been published.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use crc_fast::{CrcAlgorithm, Digest, crc32_iscsi as crc32c};
use howdah_fs::{Path, ReadAt};

use super::manifest::LogInfo;
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"HWDHLOG1";
pub const HEADER: usize = 20;

/// How much is read at a time, unless a record is longer.
const WINDOW: usize = 1 << 20;

pub fn create(folder: &Path, log: &LogInfo) -> Result<()> {
    Ok(folder.join(&log.name()).write(MAGIC)?)
}

/// Where a position is in a log's file.
pub fn offset(log: &LogInfo, position: u64) -> u64 {
    MAGIC.len() as u64 + position - log.start
}

/// Writes the record at `position` whose cells are `parts`, one after another.
pub fn append<'a>(
    file: &mut dyn Write,
    position: u64,
    clock: i64,
    parts: impl Iterator<Item = &'a [u8]> + Clone,
) -> io::Result<()> {
    let mut digest = Digest::new(CrcAlgorithm::Crc32Iscsi);
    parts.clone().for_each(|part| digest.update(part));
    let (len, sum) = (digest.get_amount() as usize, digest.finalize() as u32);
    let mut header = [&(len as u32).to_le_bytes()[..], &sum.to_le_bytes(), &clock.to_le_bytes()].concat();
    header.extend(header_sum(position, &header).to_le_bytes());
    let mut out = BufWriter::with_capacity((HEADER + len).min(WINDOW), file);
    let written = out
        .write_all(&header)
        .and_then(|()| parts.clone().try_for_each(|part| out.write_all(part)))
        .and_then(|()| out.flush());
    // After an error nothing more may be written.
    let _unwritten = out.into_parts();
    written
}

fn header_sum(position: u64, fields: &[u8]) -> u32 {
    let mut bytes = [0; 24];
    bytes[..8].copy_from_slice(&position.to_le_bytes());
    bytes[8..].copy_from_slice(fields);
    crc32c(&bytes)
}

pub struct Record<'a> {
    pub clock: i64,
    /// The position of the cells.
    pub position: u64,
    pub cells: &'a [u8],
}

pub struct LogReader {
    path: Path,
    file: Arc<dyn ReadAt>,
    /// The position of the file's first byte, which may be below zero, and that of its end.
    origin: i64,
    end: u64,
    /// The position of the next record.
    pub position: u64,
    window: Vec<u8>,
    window_position: u64,
}

impl LogReader {
    pub fn open(folder: &Path, log: &LogInfo, position: u64) -> Result<Self> {
        let path = folder.join(&log.name());
        let (file, mut magic) = (path.open()?, [0; MAGIC.len()]);
        if file.size() < offset(log, position) {
            return Err(Error::damaged(&path, "it is cut short"));
        }
        file.read_exact_at(&mut magic, 0)?;
        match magic.split_last() {
            _ if magic == *MAGIC => {}
            Some((version, name)) if MAGIC.starts_with(name) => {
                return Err(Error::later_version(&path, version.escape_ascii()));
            }
            _ => return Err(Error::damaged(&path, "it does not begin as a log does")),
        }
        let origin = log.start as i64 - MAGIC.len() as i64;
        let end = file.size().saturating_add_signed(origin);
        Ok(Self { path, file, origin, end, position, window: Vec::new(), window_position: position })
    }

    /// The next record, which is known to be durable.
    pub fn next_published(&mut self) -> Result<Record<'_>> {
        match self.valid_record()? {
            Some((clock, len)) => {
                let position = self.position + HEADER as u64;
                self.position = position + len as u64;
                Ok(Record { clock, position, cells: self.bytes(position, len)?.unwrap_or_default() })
            }
            None => Err(self.damage()),
        }
    }

    /// Moves past all whole records, and tells whether a torn one follows them.
    pub fn find_end(&mut self) -> Result<bool> {
        while let Some((_, len)) = self.valid_record()? {
            self.position += (HEADER + len) as u64;
        }
        for later in self.position + 1..self.end {
            if self.header(later)?.is_some() {
                return Err(self.damage());
            }
        }
        Ok(self.position < self.end)
    }

    fn damage(&self) -> Error {
        let offset = self.position as i64 - self.origin;
        Error::damaged(&self.path, format_args!("the record at byte {offset} is cut short or has a wrong checksum"))
    }

    /// The clock and the length of the next record, if it is whole.
    fn valid_record(&mut self) -> Result<Option<(i64, usize)>> {
        let Some((len, sum, clock)) = self.header(self.position)? else { return Ok(None) };
        let cells = self.bytes(self.position + HEADER as u64, len)?;
        Ok(cells.is_some_and(|cells| crc32c(cells) == sum).then_some((clock, len)))
    }

    fn header(&mut self, position: u64) -> Result<Option<(usize, u32, i64)>> {
        let room = self.end.saturating_sub(position + HEADER as u64);
        let Some(header) = self.bytes(position, HEADER)? else { return Ok(None) };
        let word = |n: usize| u32::from_le_bytes(header.as_chunks().0[n]);
        // The length is looked at first, since a torn record is searched byte by byte, and 32 bits can match by chance.
        let is_valid = (1..=room).contains(&word(0).into()) && word(4) == header_sum(position, &header[..16]);
        Ok(is_valid.then(|| (word(0) as usize, word(1), i64::from(word(2)) | i64::from(word(3)) << 32)))
    }

    /// `None` past the end of the file.
    fn bytes(&mut self, position: u64, len: usize) -> Result<Option<&[u8]>> {
        if position + len as u64 > self.end {
            return Ok(None);
        }
        if position < self.window_position || position + len as u64 > self.window_position + self.window.len() as u64 {
            self.window.resize((len.max(WINDOW) as u64).min(self.end - position) as usize, 0);
            self.window_position = position;
            self.file.read_exact_at(&mut self.window, (position as i64 - self.origin) as u64)?;
        }
        Ok(Some(&self.window[(position - self.window_position) as usize..][..len]))
    }
}
