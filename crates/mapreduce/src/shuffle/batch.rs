//! A few hundred records on their way from a mapper to the shuffle.
//!
//! Writing one inlines into the mapper's loop. Handing over a whole batch pays for one dynamic call, and lets the hash
//! table fetch the places of many keys at once.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::writable::Short;

/// The most records in a batch.
pub const CAPACITY: usize = 256;

/// A batch of large records is handed over at this many bytes.
const FULL_BYTES: usize = 16 << 10;

/// Whatever takes a mapper's records.
pub trait Absorb {
    fn absorb(&mut self, batch: &Batch) -> Result<()>;
}

/// Some bytes, in two words. The last byte is the length of up to 15 that are held here, with zeros after them.
/// Anything greater is a tag, and the words then locate the bytes for whoever chose that tag.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    pub low: u64,
    pub high: u64,
}

impl Cell {
    #[inline(always)]
    fn short(bytes: Short) -> Self {
        Self { low: bytes.bits() as u64, high: (bytes.bits() >> 64) as u64 | (bytes.len() as u64) << 56 }
    }

    #[inline(always)]
    pub fn long(tag: u8, low: u64, high: usize) -> Self {
        Self { low, high: high as u64 | u64::from(tag) << 56 }
    }

    /// The bytes, or the two numbers that locate them.
    #[inline(always)]
    pub fn open(&self) -> Result<&[u8], (u64, usize)> {
        let held = &bytemuck::bytes_of(self)[..Short::MAX];
        held.get(..(self.high >> 56) as usize).ok_or((self.low, (self.high << 8 >> 8) as usize))
    }
}

pub struct Batch {
    keys: [Cell; CAPACITY],
    values: [Cell; CAPACITY],
    len: usize,
    /// The length at which it must be handed over.
    full_len: usize,
    /// The keys and values that do not fit in a cell. Such a cell has their start and length.
    long: Vec<u8>,
    has_long_keys: bool,
}

impl Batch {
    const TAG: u8 = 0xff;

    pub fn new() -> Self {
        let cells = [Cell::zeroed(); _];
        Self { keys: cells, values: cells, len: 0, full_len: CAPACITY, long: Vec::new(), has_long_keys: false }
    }

    /// Adds a record. `pack` appends its value, unless that is `short`. Returns whether the batch is now full.
    #[inline(always)]
    pub fn push(&mut self, key: &[u8], short: Option<Short>, pack: impl FnOnce(&mut Vec<u8>)) -> bool {
        let n = self.len % CAPACITY;
        match short {
            Some(value) => self.values[n] = Cell::short(value),
            None => self.values[n] = self.hold(pack),
        }
        match Short::from_bytes(key) {
            Some(key) => self.keys[n] = Cell::short(key),
            None => self.hold_key(n, key),
        }
        self.len = n + 1;
        n + 1 >= self.full_len
    }

    #[inline(never)]
    fn hold_key(&mut self, n: usize, key: &[u8]) {
        self.keys[n] = self.hold(|long| long.extend_from_slice(key));
        self.has_long_keys = true;
    }

    #[inline(always)]
    fn hold(&mut self, append: impl FnOnce(&mut Vec<u8>)) -> Cell {
        let start = self.long.len();
        append(&mut self.long);
        if self.long.len() >= FULL_BYTES {
            self.full_len = 0;
        }
        Cell::long(Self::TAG, start as u64, self.long.len() - start)
    }

    pub fn clear(&mut self) {
        (self.len, self.full_len, self.has_long_keys) = (0, CAPACITY, false);
        self.long.clear();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The size of the keys and values that do not fit in a cell.
    pub fn long_bytes(&self) -> usize {
        self.long.len()
    }

    pub fn has_long_keys(&self) -> bool {
        self.has_long_keys
    }

    #[inline(always)]
    pub fn key_cells(&self) -> &[Cell] {
        &self.keys[..self.len]
    }

    #[inline(always)]
    pub fn key(&self, n: usize) -> &[u8] {
        self.bytes(&self.keys[n % CAPACITY])
    }

    #[inline(always)]
    pub fn value(&self, n: usize) -> &[u8] {
        self.bytes(&self.values[n % CAPACITY])
    }

    #[inline(always)]
    fn bytes<'a>(&'a self, cell: &'a Cell) -> &'a [u8] {
        cell.open().unwrap_or_else(|(start, len)| &self.long[start as usize..][..len])
    }
}
