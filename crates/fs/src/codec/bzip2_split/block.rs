//! Decodes one bzip2 block, wherever it begins.
//!
//! The library reads only whole streams, so it is given a stream's header and then the block's bits, moved to a byte's
//! edge. A block does not state its length, but a magic number follows it, and the library gives no output before it
//! has the whole block. So it is fed up to each magic number in turn, until it gives output.

use std::io;

use super::bits::{Bits, MAGIC_BITS};
use crate::codec::Codec;
use crate::codec::streams::Engine;

/// No block is longer: 900,000 symbols of 20 bits, and their tables.
const MAX_BLOCK_BITS: u64 = 900_000 * 20 + 1_000_000;

const OUTPUT_STEP: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Block {
    pub(super) plain: Vec<u8>,
    packed: Vec<u8>,
}

/// The outcome of decoding, if the file could be read: the position of the magic number after the block, or what is
/// wrong with the block.
pub(super) type Decoded = io::Result<u64>;

impl Block {
    /// Decodes and checks the block at `start`.
    pub(super) fn decode(&mut self, bits: &mut Bits, start: u64) -> io::Result<Decoded> {
        let damaged = || Codec::Bzip2.damaged(format_args!("the block at byte {} cannot be decoded", start / 8));
        let mut engine = Engine::bzip2();
        self.plain.clear();
        self.packed.clear();
        self.packed.extend(b"BZh9");
        let mut sound = self.feed(&mut engine);
        let (mut fed, mut end) = (start, start);
        while sound && self.plain.is_empty() {
            end = match bits.find_magic(end + 1..start + MAX_BLOCK_BITS)? {
                Some(magic) => magic,
                None if start + MAX_BLOCK_BITS > bits.len() => return Ok(Err(Codec::Bzip2.cut_short())),
                None => return Ok(Err(damaged())),
            };
            let count = end.saturating_sub(fed).div_ceil(8);
            bits.copy(fed, count as usize, &mut self.packed)?;
            fed += count * 8;
            sound = self.feed(&mut engine);
        }
        // The library accepts these bits only if the block really ends at the magic number.
        bits.copy(fed, MAGIC_BITS as usize / 8, &mut self.packed)?;
        Ok(if sound && self.feed(&mut engine) { Ok(end) } else { Err(damaged()) })
    }

    /// Gives `packed` to the library and takes all its output. Returns false if it objects.
    fn feed(&mut self, engine: &mut Engine) -> bool {
        let mut packed = &self.packed[..];
        loop {
            let size = self.plain.len();
            self.plain.resize(size + OUTPUT_STEP, 0);
            let Ok(step) = engine.step(packed, &mut self.plain[size..]) else {
                self.plain.clear();
                return false;
            };
            self.plain.truncate(size + step.produced);
            packed = &packed[step.consumed..];
            if step.ended || step.produced < OUTPUT_STEP {
                return !step.ended;
            }
        }
    }
}
