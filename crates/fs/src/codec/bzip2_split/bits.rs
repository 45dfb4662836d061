//! A bzip2 file as a string of bits, most significant first.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::ReadAt;
use crate::codec::Codec;

pub(super) const MAGIC_BITS: u64 = 48;
pub(super) const BLOCK_MAGIC: u64 = 0x3141_5926_5359;
pub(super) const END_MAGIC: u64 = 0x1772_4538_5090;

/// How much is read, and searched, at a time.
const STRIDE: u64 = 64 << 10;

pub(super) struct Bits {
    file: Arc<dyn ReadAt>,
    /// The file's bytes from `window_start` on, with zeros in place of those past its end.
    window: Vec<u8>,
    window_start: u64,
}

impl Bits {
    pub(super) fn new(file: Arc<dyn ReadAt>) -> Self {
        Self { file, window: Vec::new(), window_start: 0 }
    }

    pub(super) fn len(&self) -> u64 {
        self.file.size() * 8
    }

    /// The `count` bits at `position`: from 1 to 56 of them.
    pub(super) fn number(&mut self, position: u64, count: u64) -> io::Result<u64> {
        if position + count > self.len() {
            return Err(Codec::Bzip2.cut_short());
        }
        let word = word(self.bytes(position / 8, 8)?);
        Ok(word << (position % 8) >> (64 - count))
    }

    /// Replaces `out` with `count` bytes' worth of bits from `position` on.
    pub(super) fn copy(&mut self, position: u64, count: usize, out: &mut Vec<u8>) -> io::Result<()> {
        let shift = 8 - position % 8;
        let pairs = self.bytes(position / 8, count + 1)?.windows(2);
        out.clear();
        out.extend(pairs.map(|pair| (u16::from_be_bytes([pair[0], pair[1]]) >> shift) as u8));
        Ok(())
    }

    /// The first position in `range` at which either magic number begins.
    pub(super) fn find_magic(&mut self, range: Range<u64>) -> io::Result<Option<u64>> {
        let end = range.end.min(self.len().saturating_sub(MAGIC_BITS - 1));
        let mut offset = range.start / 8;
        while offset * 8 < end {
            let count = (end.div_ceil(8) - offset).min(STRIDE / 16);
            for bytes in self.bytes(offset, count as usize + 7)?.windows(8) {
                if MAY_BE_SECOND[usize::from(bytes[1])] {
                    for shift in 0..8 {
                        let position = offset * 8 + shift;
                        let found = matches!(word(bytes) << shift >> 16, BLOCK_MAGIC | END_MAGIC);
                        if found && (range.start..end).contains(&position) {
                            return Ok(Some(position));
                        }
                    }
                }
                offset += 1;
            }
        }
        Ok(None)
    }

    /// Whether every byte from `offset` on is zero.
    pub(super) fn only_zeros(&self, offset: u64) -> io::Result<bool> {
        crate::codec::streams::only_zeros(io::BufReader::new(crate::Reader::new(self.file.clone(), offset)))
    }

    fn bytes(&mut self, offset: u64, count: usize) -> io::Result<&[u8]> {
        if offset < self.window_start || offset + count as u64 > self.window_start + self.window.len() as u64 {
            let wanted = STRIDE.max(count as u64);
            let present = self.file.size().saturating_sub(offset).min(wanted);
            self.window_start = offset;
            self.window.clear();
            self.window.resize(wanted as usize, 0);
            self.file
                .read_exact_at(&mut self.window[..present as usize], offset)
                .inspect_err(|_| self.window.clear())?;
        }
        Ok(&self.window[(offset - self.window_start) as usize..][..count])
    }
}

/// The values that a byte can have if a magic number begins in the byte before it.
const MAY_BE_SECOND: [bool; 256] = {
    let mut table = [false; 256];
    let mut shift = 0;
    while shift < 8 {
        table[(BLOCK_MAGIC >> (32 + shift)) as u8 as usize] = true;
        table[(END_MAGIC >> (32 + shift)) as u8 as usize] = true;
        shift += 1;
    }
    table
};

fn word(bytes: &[u8]) -> u64 {
    bytes.first_chunk().map_or(0, |&bytes| u64::from_be_bytes(bytes))
}
