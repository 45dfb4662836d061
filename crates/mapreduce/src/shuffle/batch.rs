//! A few hundred records on their way from a mapper to the shuffle.
//!
//! Writing one inlines into the mapper's loop. Handing over a whole batch pays for one dynamic call, and lets the hash
//! table fetch the slots of many keys at once.

use crate::Result;
use crate::scan::simd::load_padded;

/// The most records in a batch.
pub const CAPACITY: usize = 256;

/// A batch of large records is handed over at this many bytes.
const FULL_BYTES: usize = 16 << 10;

/// The longest key that is held inline.
const SHORT: usize = 15;

/// The last byte of a key that is held elsewhere.
pub const LONG_TAG: u8 = 0xff;

/// Whatever takes a mapper's records.
pub trait Absorb {
    fn absorb(&mut self, batch: &Batch) -> Result<()>;
}

/// A key in 16 bytes, of which the last is never zero. A short key is its bytes, zeros, and its length plus one.
/// A long one is two numbers that locate it, and [`LONG_TAG`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(8))]
pub struct PackedKey([u8; 16]);

impl PackedKey {
    #[inline(always)]
    fn short(key: &[u8]) -> Self {
        Self((load_padded(key) | (key.len() as u128 + 1) << 120).to_le_bytes())
    }

    #[inline(always)]
    pub fn long(low: u64, high: usize) -> Self {
        Self((u128::from(low) | (high as u128) << 64 | u128::from(LONG_TAG) << 120).to_le_bytes())
    }

    #[inline(always)]
    pub fn words(self) -> (u64, u64) {
        let both = u128::from_le_bytes(self.0);
        (both as u64, (both >> 64) as u64)
    }

    /// Whether this is the default, which is no key.
    #[inline(always)]
    pub fn is_vacant(self) -> bool {
        self.0[15] == 0
    }

    /// A short key's bytes, or a long key's two numbers.
    #[inline(always)]
    pub fn unpack(&self) -> Result<&[u8], (u64, usize)> {
        let (low, high) = self.words();
        self.0.get(..usize::from(self.0[15]).wrapping_sub(1)).ok_or((low, (high << 8 >> 8) as usize))
    }
}

pub struct Batch {
    keys: [PackedKey; CAPACITY],
    /// Record `n`'s value is `values[value_ends[n]..value_ends[n + 1]]`.
    value_ends: [usize; CAPACITY + 1],
    len: usize,
    long_keys: Vec<u8>,
    values: Vec<u8>,
}

impl Batch {
    pub fn new() -> Self {
        Self { keys: [PackedKey::default(); _], value_ends: [0; _], len: 0, long_keys: Vec::new(), values: Vec::new() }
    }

    /// Adds a record, whose value `pack` appends. Returns whether the batch must now be handed over.
    #[inline(always)]
    pub fn push(&mut self, key: &[u8], pack: impl FnOnce(&mut Vec<u8>)) -> bool {
        let n = self.len % CAPACITY;
        self.keys[n] = if key.len() <= SHORT { PackedKey::short(key) } else { self.hold(key) };
        pack(&mut self.values);
        self.value_ends[n + 1] = self.values.len();
        self.len = n + 1;
        (n + 1 == CAPACITY) | (self.bytes() >= FULL_BYTES)
    }

    #[inline(never)]
    fn hold(&mut self, key: &[u8]) -> PackedKey {
        let start = self.long_keys.len();
        self.long_keys.extend_from_slice(key);
        PackedKey::long(start as u64, key.len())
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.long_keys.clear();
        self.values.clear();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The size of the values and of the keys that are not inline.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.long_keys.len() + self.values.len()
    }

    #[inline(always)]
    pub fn packed_keys(&self) -> &[PackedKey] {
        &self.keys[..self.len]
    }

    pub fn has_long_keys(&self) -> bool {
        !self.long_keys.is_empty()
    }

    #[inline(always)]
    pub fn key(&self, n: usize) -> &[u8] {
        self.keys[n].unpack().unwrap_or_else(|(start, len)| &self.long_keys[start as usize..][..len])
    }

    #[inline(always)]
    pub fn value(&self, n: usize) -> &[u8] {
        &self.values[self.value_ends[n]..self.value_ends[n + 1]]
    }
}
