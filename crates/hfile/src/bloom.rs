//! Bloom filters. Each is a series of chunks that cover consecutive keys, and an index of those.
//!
//! ```text
//! index = version: u32, bytes: u64, hashes: u32, hash kind: u32, keys: u64, capacity: u64, chunks: u32,
//!         comparator size: vlong, comparator, an index root
//! ```

use std::io::{self, Write};
use std::sync::OnceLock;

use crate::frame::{FrameWriter, Kind};
use crate::index::{Entries, Node};
use crate::input::Input;
use crate::source::Source;
use crate::{Bloom, Key, Result};

const VERSION: usize = 3;
const MURMUR: usize = 1;
const MAX_HASHES: usize = 64;

/// Each hash costs a cache miss. Four of them at 12 bits a row are wrong less often (0.65%) than HBase's seven at 9.6.
const HASHES: usize = 4;
const BITS_PER_ROW: usize = 12;
const ROWS_PER_CHUNK: usize = (32 << 10) * 8 / BITS_PER_ROW;

/// A row and its hashes, to test against the filters of many files.
#[derive(Clone, Copy, Debug)]
pub struct RowProbe<'a> {
    row: &'a [u8],
    hashes: Hashes,
}

impl<'a> RowProbe<'a> {
    /// Hashes a row.
    #[inline]
    pub fn new(row: &'a [u8]) -> Self {
        Self { row, hashes: Hashes::of(row) }
    }
}

#[derive(Clone, Copy, Debug)]
struct Hashes(i32, i32);

impl Hashes {
    #[inline]
    fn of(key: &[u8]) -> Self {
        let first = murmur(key, 0);
        Self(first as i32, murmur(key, first) as i32)
    }

    /// The byte and mask of each of the key's bits, in a chunk of `size` bytes.
    #[inline]
    fn bits(self, count: usize, size: usize) -> impl Iterator<Item = (usize, u8)> {
        // Lemire's way to take many remainders with one division. It is exact for numbers of 32 bits.
        let bits = 8 * size as u64;
        let reciprocal = u64::MAX / bits + 1;
        (0..count as i32).map(move |round| {
            let hash = self.0.wrapping_add(self.1.wrapping_mul(round)).unsigned_abs();
            let bit = (u128::from(reciprocal.wrapping_mul(hash.into())) * u128::from(bits)) >> 64;
            (bit as usize / 8, 1 << (bit % 8))
        })
    }
}

/// MurmurHash2 as Java has it: the last few bytes count as signed.
#[inline(always)]
fn murmur(key: &[u8], seed: u32) -> u32 {
    const M: u32 = 0x5bd1_e995;
    let (words, tail) = key.as_chunks();
    let mut hash = words.iter().fold(seed ^ key.len() as u32, |hash, word| {
        let word = u32::from_le_bytes(*word).wrapping_mul(M);
        hash.wrapping_mul(M) ^ (word ^ word >> 24).wrapping_mul(M)
    });
    if !tail.is_empty() {
        hash = tail.iter().zip([0, 8, 16]).fold(hash, |hash, (&byte, shift)| hash ^ (byte as i8 as u32) << shift);
        hash = hash.wrapping_mul(M);
    }
    hash = (hash ^ hash >> 13).wrapping_mul(M);
    hash ^ hash >> 15
}

/// A file's filter. Its chunks load on first use.
pub(crate) struct Filter {
    pub kind: Bloom,
    hashes: usize,
    index: Node,
    chunks: Box<[OnceLock<Box<[u8]>>]>,
}

impl Filter {
    /// Reads an index whose chunks end by `limit`. A filter with a hash other than HBase's default is of no use here.
    pub fn parse(block: &[u8], kind: Bloom, limit: u64) -> Option<Option<Self>> {
        let mut input = Input(block);
        let (version, _bytes, hashes, hash_kind) = (input.u32()?, input.u64()?, input.u32()?, input.u32()?);
        if version != VERSION || hash_kind != MURMUR || hashes > MAX_HASHES {
            return Some(None);
        }
        let (_keys, _capacity, count, _comparator) = (input.u64()?, input.u64()?, input.u32()?, input.counted()?);
        let index = Node::parse_root(&mut input, count, kind == Bloom::Row, limit).filter(|_| input.0.is_empty())?;
        Some(Some(Self { kind, hashes, index, chunks: (0..count).map(|_| OnceLock::new()).collect() }))
    }

    #[inline]
    pub fn may_contain_row(&self, source: &Source, probe: &RowProbe) -> Result<bool> {
        Ok(self.kind != Bloom::Row || self.test(source, &Key::first_on_row(probe.row), probe.hashes)?)
    }

    pub fn may_contain_column(&self, source: &Source, probe: &RowProbe, qualifier: &[u8]) -> Result<bool> {
        if self.kind != Bloom::RowCol {
            return self.may_contain_row(source, probe);
        }
        let key = Key::first_on_column(probe.row, &[], qualifier);
        self.test(source, &key, Hashes::of(&key.to_flat()))
    }

    #[inline]
    fn test(&self, source: &Source, key: &Key, hashes: Hashes) -> Result<bool> {
        let Some(number) = self.index.find(key) else { return Ok(false) };
        let chunk = self.chunks[number].get().map_or_else(|| self.load(source, number), |chunk| Ok(chunk))?;
        // Most absent rows fail at the first bit, and each further one is another cache miss.
        Ok(hashes.bits(self.hashes, chunk.len()).all(|(byte, mask)| chunk[byte] & mask != 0))
    }

    #[cold]
    fn load(&self, source: &Source, number: usize) -> Result<&[u8]> {
        let parse = |bits: &[u8]| (!bits.is_empty()).then(|| bits.into());
        let chunk = source.load(self.index.extent(number), Kind::BloomChunk, parse)?;
        Ok(self.chunks[number].get_or_init(|| chunk))
    }
}

/// Builds a filter of rows.
#[derive(Default)]
pub(crate) struct FilterWriter {
    /// Of the rows in the chunk that is not yet written.
    hashes: Vec<Hashes>,
    first_row: Vec<u8>,
    index: Entries,
    rows: u64,
    bytes: u64,
}

impl FilterWriter {
    #[inline]
    pub fn add(&mut self, row: &[u8]) {
        if self.hashes.is_empty() {
            row.clone_into(&mut self.first_row);
        }
        self.hashes.push(Hashes::of(row));
    }

    /// Call between data blocks. A chunk is sized for the rows that it has by then.
    pub fn write_chunk(&mut self, frames: &mut FrameWriter<impl Write>, is_last: bool) -> io::Result<()> {
        if self.hashes.len() < if is_last { 1 } else { ROWS_PER_CHUNK } {
            return Ok(());
        }
        let size = (self.hashes.len() * BITS_PER_ROW).div_ceil(64) * 8;
        (self.rows, self.bytes) = (self.rows + self.hashes.len() as u64, self.bytes + size as u64);
        let chunk = frames.write(Kind::BloomChunk, |out| {
            let start = out.len();
            out.resize(start + size, 0);
            let bits = &mut out[start..];
            for hashes in self.hashes.drain(..) {
                hashes.bits(HASHES, size).for_each(|(byte, mask)| bits[byte] |= mask);
            }
        })?;
        self.index.push(chunk, &self.first_row);
        Ok(())
    }

    pub fn write_index(&self, out: &mut Vec<u8>) {
        out.extend((VERSION as u32).to_be_bytes());
        out.extend(self.bytes.to_be_bytes());
        out.extend((HASHES as u32).to_be_bytes());
        out.extend((MURMUR as u32).to_be_bytes());
        out.extend(self.rows.to_be_bytes());
        out.extend(self.rows.to_be_bytes());
        out.extend((self.index.len() as u32).to_be_bytes());
        out.push(0); // No comparator: the keys are bare rows.
        self.index.write_root(out);
    }
}
