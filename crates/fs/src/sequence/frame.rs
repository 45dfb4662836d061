//! The syncs, records and blocks that follow the header, parsed from bytes that may stop anywhere.

use std::io;

use super::{Compression, Header, invalid, vint};

/// Stands where a record's size would, before the marker.
pub(super) const SYNC_ESCAPE: [u8; 4] = [0xff; 4];
pub(super) const SYNC_SIZE: usize = 20;

/// By how much each of a block's four parts may exceed the limit on one record. Hadoop's blocks are 1 MB by default.
const BLOCK_ALLOWANCE: usize = 128 << 20;

/// Why parsing stopped.
pub(super) enum Stop {
    /// At least this many more bytes are needed.
    Short(usize),
    Invalid(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Invalid(error)
    }
}

/// The bytes that are still to be parsed.
pub(super) struct Input<'a>(pub(super) &'a [u8]);

impl<'a> Input<'a> {
    #[inline]
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Stop> {
        self.0.split_off(..count).ok_or_else(|| Stop::Short(count - self.0.len()))
    }

    #[inline]
    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], Stop> {
        let (array, rest) = self.0.split_first_chunk().ok_or_else(|| Stop::Short(N - self.0.len()))?;
        self.0 = rest;
        Ok(*array)
    }

    /// A size or count as an `i32`.
    #[inline]
    pub(super) fn fixed_size(&mut self) -> Result<usize, Stop> {
        size(i32::from_be_bytes(self.array()?).into())
    }

    /// A size or count as a vint.
    #[inline]
    pub(super) fn variable_size(&mut self) -> Result<usize, Stop> {
        size(vint::read(&mut self.0).ok_or(Stop::Short(1))?)
    }
}

#[inline]
fn size(number: i64) -> Result<usize, Stop> {
    match number {
        0..=0x7fff_ffff => Ok(number as usize),
        _ => Err(invalid(format!("the SequenceFile is damaged: it gives {number} as a size")).into()),
    }
}

/// One item of the file, still compressed.
pub(super) enum Frame<'a> {
    Sync,
    Record { key: &'a [u8], value: &'a [u8] },
    Block { count: usize, parts: [&'a [u8]; 4] },
}

/// What it takes to parse one file's frames.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub(super) compression: Compression,
    marker: [u8; 16],
    pub(super) max_record: usize,
}

impl Framing {
    pub(super) fn new(header: &Header, max_record: usize) -> Self {
        Self { compression: header.compression, marker: header.sync, max_record }
    }

    /// The limit on each part of a block.
    pub(super) fn max_part(&self) -> usize {
        self.max_record.saturating_add(BLOCK_ALLOWANCE)
    }

    #[inline]
    pub(super) fn parse<'a>(&self, input: &mut Input<'a>) -> Result<Frame<'a>, Stop> {
        if let Compression::Block(_) = self.compression {
            return self.block(input);
        }
        if input.0.starts_with(&SYNC_ESCAPE) {
            return self.sync(input).map(|()| Frame::Sync);
        }
        let (size, key_size) = (input.fixed_size()?, input.fixed_size()?);
        if key_size > size {
            return Err(invalid("the SequenceFile is damaged: a key is longer than its record").into());
        }
        // Compression can make a value longer. Its plain size is checked when it is unpacked.
        let growth = if self.compression == Compression::None { 0 } else { size / 4 + 1024 };
        self.check_size(size.saturating_sub(growth))?;
        let (key, value) = input.bytes(size)?.split_at(key_size);
        Ok(Frame::Record { key, value })
    }

    pub(super) fn sync(&self, input: &mut Input<'_>) -> Result<(), Stop> {
        if input.array()? != SYNC_ESCAPE || input.array()? != self.marker {
            return Err(invalid("the SequenceFile is damaged: a sync marker is wrong").into());
        }
        Ok(())
    }

    fn block<'a>(&self, input: &mut Input<'a>) -> Result<Frame<'a>, Stop> {
        self.sync(input)?;
        let count = input.variable_size()?;
        let mut parts = [&[][..]; 4];
        for part in &mut parts {
            let (size, limit) = (input.variable_size()?, self.max_part());
            if size > limit {
                return Err(invalid(format!("a block of {size} bytes is past the limit of {limit}")).into());
            }
            *part = input.bytes(size)?;
        }
        Ok(Frame::Block { count, parts })
    }

    #[inline]
    pub(super) fn check_size(&self, size: usize) -> io::Result<()> {
        if size > self.max_record {
            return Err(invalid(format!("a record is longer than the limit of {} bytes", self.max_record)));
        }
        Ok(())
    }
}
