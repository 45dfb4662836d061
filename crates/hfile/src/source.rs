//! An open file, as a source of checked blocks.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use howdah_fs::{Path, ReadAt};

use crate::frame::{self, Extent, HEADER, Kind};
use crate::{Compression, Error, Result};

/// The most that is read at once, unless a block is larger.
const MAX_READ_AHEAD: usize = 256 << 10;

pub(crate) struct Source {
    file: Arc<dyn ReadAt>,
    name: String,
    /// Unique in this process, and never 0.
    id: u64,
    pub len: u64,
    pub compression: Compression,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let (file, id) = (path.open()?, NEXT_ID.fetch_add(1, Ordering::Relaxed));
        Ok(Self { len: file.size(), file, name: path.to_string(), id, compression: Compression::None })
    }

    pub fn read(&self, offset: u64, size: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; size];
        self.fill(&mut bytes, offset).map(|()| bytes)
    }

    pub fn forget(&self, bytes: Range<u64>) {
        self.file.forget(bytes);
    }

    fn fill(&self, bytes: &mut [u8], offset: u64) -> Result<()> {
        self.file.read_exact_at(bytes, offset).map_err(|error| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => self.damaged(error),
            _ => howdah_fs::Error::new("read", &self.name, error).into(),
        })
    }

    /// Reads a block, and has `parse` make something of its plain bytes.
    pub fn load<T>(&self, at: Extent, kind: Kind, parse: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        self.parse(&self.read(at.offset, at.size as usize)?, at.offset, kind, &mut Vec::new(), parse)
    }

    /// As [`load`](Self::load), for a frame that was read already.
    pub fn parse<T>(
        &self,
        frame: &[u8],
        offset: u64,
        kind: Kind,
        plain: &mut Vec<u8>,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T> {
        let plain = frame::open(frame, kind, self.compression, plain).map_err(|why| self.bad_block(offset, why))?;
        parse(plain).ok_or_else(|| self.bad_block(offset, "its content is malformed"))
    }

    pub fn bad_block(&self, offset: u64, cause: impl Display) -> Error {
        self.damaged(format_args!("the block at byte {offset}: {cause}"))
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        Error::Damaged { file: self.name.clone(), cause: cause.to_string() }
    }

    pub fn unsupported(&self, cause: impl Display) -> Error {
        Error::Unsupported { file: self.name.clone(), cause: cause.to_string() }
    }
}

/// The part of a file that was read last.
#[derive(Default)]
pub(crate) struct Window {
    source: u64,
    bytes: Vec<u8>,
    /// The file's bytes from `start` to `end` are at the front of `bytes`.
    start: u64,
    end: u64,
    /// The end of the frame that was asked for last.
    asked: u64,
}

impl Window {
    /// The bytes of a frame, which lies within the file.
    pub fn frame(&mut self, source: &Source, at: Extent) -> Result<&[u8]> {
        let same_file = self.source == source.id;
        if !same_file || at.offset < self.start || at.end() > self.end {
            // Index and Bloom blocks lie between data blocks, so a sequence has gaps.
            // A frame may also be asked for after its header.
            let gap = (at.offset + HEADER as u64).checked_sub(self.asked).filter(|_| same_file);
            let ahead = match gap {
                Some(gap) if gap < MAX_READ_AHEAD as u64 => (2 * (self.end - self.start)).min(source.len - at.offset),
                _ => 0,
            };
            let size = (ahead as usize).min(MAX_READ_AHEAD).max(at.size as usize);
            if self.bytes.len() < size {
                self.bytes = vec![0; size];
            }
            self.source = 0;
            source.fill(&mut self.bytes[..size], at.offset)?;
            (self.source, self.start, self.end) = (source.id, at.offset, at.offset + size as u64);
        }
        self.asked = at.end();
        Ok(&self.bytes[(at.offset - self.start) as usize..][..at.size as usize])
    }
}
