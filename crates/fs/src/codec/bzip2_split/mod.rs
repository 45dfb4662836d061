//! Reads a bzip2 file from the middle, so that tasks can share it.
//!
//! ```text
//! file   = stream*, zero padding
//! stream = "BZh", a digit, block*, end magic: 48 bits, CRC of the blocks' CRCs: 32 bits, padding to a byte's edge
//! block  = block magic: 48 bits, CRC: 32 bits, data: any number of bits
//! ```
//!
//! As in Hadoop, a block belongs to the split that holds the first bit of its magic number, except that the file's
//! first block belongs to the first split.
//!
//! A split searches for its first block, and passes over a magic number that no sound block follows, since compressed
//! data can hold one by chance. From there it follows the file's structure strictly, and it knows its boundary only
//! once it has decoded the next split's first block. So what one split passes over, the one before it has checked.
//! A stream's own CRC is checked by a split that sees all its blocks.
//!
//! One block is in memory at a time: about 1 MB, or up to 46 MB of long runs of one byte.

mod bits;
mod block;

use std::io::{self, Read};
use std::sync::Arc;

use self::bits::{BLOCK_MAGIC, Bits, END_MAGIC, MAGIC_BITS};
use self::block::Block;
use super::Codec;
use super::decode::Fuse;
use crate::ReadAt;

const CRC_BITS: u64 = 32;

/// How many magic numbers without a sound block a split passes over. Chance gives one in 35 TB.
const MAX_FALSE_STARTS: usize = 64;

/// The plain bytes of a bzip2 file, from the first block of a split to the end of the file.
pub struct Bzip2Split {
    bits: Bits,
    block: Block,
    /// How much of `block` has been handed out.
    taken: usize,
    /// The bit position of the magic number after `block`, until the file ends.
    next: Option<u64>,
    /// The CRC of this stream's blocks so far, if all were seen.
    stream_crc: Option<u32>,
    /// The offset in the file at which the split ends.
    end: u64,
    /// The plain size of the blocks so far.
    decoded: u64,
    boundary: Option<u64>,
    fuse: Fuse,
}

impl Bzip2Split {
    /// Opens the split from offset `start` up to `end`. One that owns no block gives no bytes.
    pub fn open(file: Arc<dyn ReadAt>, start: u64, end: u64) -> io::Result<Self> {
        let mut split = Self {
            bits: Bits::new(file),
            block: Block::default(),
            taken: 0,
            next: None,
            stream_crc: None,
            end,
            decoded: 0,
            boundary: None,
            fuse: Fuse::default(),
        };
        let magic = split.enter_stream(0)?;
        match split.next_block(magic)? {
            Some(first) if start == 0 => split.decode(first)?,
            Some(first) => split.search(start.saturating_mul(8).max(first + 1))?,
            None => {}
        }
        if split.next.is_none() {
            split.block.plain.clear();
            split.boundary = Some(0);
        }
        Ok(split)
    }

    /// How many plain bytes the split's own blocks hold. It is known once a read has returned a byte past them, or
    /// has found the end of the file. Damage may go unreported if the caller stops before it is known.
    pub fn boundary(&self) -> Option<u64> {
        self.boundary
    }

    /// Decodes the split's first sound block at or after the position `from`, if it has one.
    fn search(&mut self, mut from: u64) -> io::Result<()> {
        self.stream_crc = None;
        let mut false_starts = 0;
        while let Some(position) = self.bits.find_magic(from..self.end.saturating_mul(8))? {
            if self.bits.number(position, MAGIC_BITS)? == BLOCK_MAGIC {
                match self.block.decode(&mut self.bits, position)? {
                    Ok(next) => return self.accept(position, next),
                    Err(damage) if false_starts == MAX_FALSE_STARTS => return Err(damage),
                    Err(_) => false_starts += 1,
                }
            }
            from = position + 1;
        }
        Ok(())
    }

    fn decode(&mut self, position: u64) -> io::Result<()> {
        let next = self.block.decode(&mut self.bits, position)??;
        self.accept(position, next)
    }

    /// Accounts for the block that has just been decoded.
    fn accept(&mut self, position: u64, next: u64) -> io::Result<()> {
        let crc = self.bits.number(position + MAGIC_BITS, CRC_BITS)? as u32;
        self.stream_crc = self.stream_crc.map(|so_far| so_far.rotate_left(1) ^ crc);
        self.decoded += self.block.plain.len() as u64;
        self.taken = 0;
        self.next = Some(next);
        Ok(())
    }

    /// Checks the header of the stream at `offset`, and returns the position after it, or `None` if the file ends.
    fn enter_stream(&mut self, offset: u64) -> io::Result<Option<u64>> {
        let position = offset * 8;
        if position == self.bits.len() || (offset > 0 && self.bits.only_zeros(offset)?) {
            return Ok(None);
        }
        let header = self.bits.number(position, 32)? as u32;
        if !matches!(header.to_be_bytes(), [b'B', b'Z', b'h', b'1'..=b'9']) {
            return Err(Codec::Bzip2.foreign(offset));
        }
        self.stream_crc = Some(0);
        Ok(Some(position + 32))
    }

    /// Goes from where a magic number is due to the next block, over the ends and headers of streams.
    fn next_block(&mut self, mut magic: Option<u64>) -> io::Result<Option<u64>> {
        while let Some(position) = magic {
            let damaged = |what| Codec::Bzip2.damaged(format_args!("the {what} at byte {} is wrong", position / 8));
            match self.bits.number(position, MAGIC_BITS)? {
                BLOCK_MAGIC => break,
                END_MAGIC => {}
                _ => return Err(damaged("magic number")),
            }
            let stored = self.bits.number(position + MAGIC_BITS, CRC_BITS)? as u32;
            if self.stream_crc.is_some_and(|crc| crc != stored) {
                return Err(damaged("checksum of the stream that ends"));
            }
            magic = self.enter_stream((position + MAGIC_BITS + CRC_BITS).div_ceil(8))?;
        }
        Ok(magic)
    }

    /// Decodes the next block, if there is one.
    fn advance(&mut self) -> io::Result<()> {
        let before = self.decoded;
        let position = self.next_block(self.next)?;
        match position {
            Some(position) => self.decode(position)?,
            None => self.next = None,
        }
        if position.is_none_or(|position| position / 8 >= self.end) {
            self.boundary.get_or_insert(before);
        }
        Ok(())
    }
}

impl Read for Bzip2Split {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fuse.check()?;
        if self.taken == self.block.plain.len() {
            self.advance().inspect_err(|error| self.fuse.blow(error))?;
        }
        let count = (&self.block.plain[self.taken..]).read(out)?;
        self.taken += count;
        Ok(count)
    }
}
