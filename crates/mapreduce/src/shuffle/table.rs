//! A hash table from keys to a little state, which takes a batch at a time.
//!
//! ```text
//! index     | 0 | tag, 2 | 0 | 0 | tag, 1 | tag, 3 | 0 |     four bytes a slot, probed linearly
//! entries   | key, state | key, state | key, state |         in the order in which the keys first came
//! ```
//!
//! Common keys come early, so their entries lie together and stay in the cache, and they get the first slot that they
//! try. A batch is looked up in passes, each of which prefetches what the next one reads. An entry holds a key of up
//! to 15 bytes itself; for a longer one it has the hash and a place in an arena.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;

use super::batch::{Batch, CAPACITY, Cell};
use super::pages;
use crate::Result;
use crate::scan::simd::prefetch;

/// An index with no more slots than this stays in the cache. It is kept sparse, and is not prefetched.
const CACHED_SLOTS: usize = 32 << 10;

/// Entries are numbered in 31 bits, with a few left for the tag.
const MOST_SLOTS: usize = 1 << 28;

/// Not the tag of a batch's long keys, so that no such cell equals an entry's.
const TAG: u8 = 0xfe;

pub struct Entry<S> {
    key: Cell,
    pub state: S,
}

/// Where a record's key is.
#[derive(Clone, Copy)]
pub struct Found(u32);

impl Found {
    const NEW: u32 = 1 << 31;

    #[inline(always)]
    pub fn number(self) -> usize {
        (self.0 & !Self::NEW) as usize
    }

    /// Whether this record brought the key, whose state is therefore the default.
    #[inline(always)]
    pub fn is_new(self) -> bool {
        self.0 >= Self::NEW
    }
}

pub struct Table<S> {
    /// A slot is 0, or has an entry's number plus one in the bits that number the slots and some of the key's hash in
    /// the rest. The length is a power of two, and at most half are in use.
    index: Vec<u32>,
    entries: Vec<Entry<S>>,
    /// The long keys, each after its length in four bytes.
    arena: Vec<u8>,
    hasher: KeyHasher,
    /// For each record of the batch at hand.
    hashes: [u64; CAPACITY],
    found: [Found; CAPACITY],
}

/// Seeded anew for each table, so that no input can be prepared to collide.
#[derive(Clone)]
struct KeyHasher {
    long: RandomState,
    seeds: (u64, u64),
}

impl KeyHasher {
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline(always)]
    fn short(&self, key: Cell) -> u64 {
        let product = u128::from(key.low ^ self.seeds.0) * u128::from(key.high ^ self.seeds.1);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(Self::SPREAD)
    }

    #[inline(always)]
    fn long(&self, key: &[u8]) -> u64 {
        let mut hasher = self.long.build_hasher();
        hasher.write(key);
        hasher.finish().wrapping_mul(Self::SPREAD)
    }
}

/// How a hash maps to the slots of an index of some size.
#[derive(Clone, Copy)]
struct Geometry {
    shift: u32,
    mask: u32,
}

impl Geometry {
    fn of(index: &[u32]) -> Self {
        Self { shift: 64 - index.len().ilog2(), mask: index.len() as u32 - 1 }
    }

    #[inline(always)]
    fn home(self, hash: u64) -> usize {
        (hash >> self.shift) as usize
    }

    #[inline(always)]
    fn after(self, at: usize) -> usize {
        (at + 1) & self.mask as usize
    }

    #[inline(always)]
    fn slot(self, hash: u64, number: usize) -> u32 {
        (hash as u32 & !self.mask) | (number as u32 + 1)
    }

    #[inline(always)]
    fn may_hold(self, slot: u32, hash: u64) -> bool {
        (slot ^ hash as u32) <= self.mask
    }

    /// The first entry whose tag matches, or a number that no entry has.
    #[inline(always)]
    fn guess(self, index: &[u32], hash: u64) -> Found {
        let mut at = self.home(hash);
        while !self.may_hold(index[at], hash) && index[at] != 0 {
            at = self.after(at);
        }
        Found(self.number(index[at]))
    }

    /// No entry has the number of an empty slot.
    #[inline(always)]
    fn number(self, slot: u32) -> u32 {
        (slot & self.mask).wrapping_sub(1)
    }
}

impl<S: Default> Table<S> {
    pub fn new() -> Self {
        let long = RandomState::default();
        let hasher = KeyHasher { seeds: (long.hash_one(1), long.hash_one(2)), long };
        Self { index: Vec::new(), entries: Vec::new(), arena: Vec::new(), hasher, hashes: [0; _], found: [Found(0); _] }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Grows so that `batch` fits, unless that would take more than `limit` bytes. An empty table always makes room.
    pub fn make_room(&mut self, batch: &Batch, limit: usize) -> bool {
        let len = self.len() + batch.len();
        let arena = self.arena.len() + batch.long_bytes() + 4 * batch.len();
        let slots = (2 * len).max((128 * self.len()).min(CACHED_SLOTS).min(limit / 32)).next_power_of_two();
        let bytes = 4 * slots.max(self.index.len()) + len * size_of::<Entry<S>>() + arena;
        if self.len() > 0 && (bytes > limit || slots > MOST_SLOTS) {
            return false;
        }
        pages::reserve(&mut self.entries, len, limit);
        if batch.has_long_keys() {
            pages::reserve(&mut self.arena, arena, limit);
        }
        if slots > self.index.len() {
            self.rebuild_index(slots);
        }
        true
    }

    fn rebuild_index(&mut self, slots: usize) {
        self.index = Vec::new();
        pages::reserve(&mut self.index, slots, 0);
        self.index.resize(slots, 0);
        let geometry = Geometry::of(&self.index);
        for (number, Entry { key, .. }) in self.entries.iter().enumerate() {
            let hash = key.open().map_or_else(|(hash, _)| hash, |_| self.hasher.short(*key));
            let mut at = geometry.home(hash);
            while self.index[at] != 0 {
                at = geometry.after(at);
            }
            self.index[at] = geometry.slot(hash, number);
        }
    }

    /// Finds or adds the key of each record. There must be room for the batch.
    pub fn find(&mut self, batch: &Batch) -> (&[Found], &mut [Entry<S>]) {
        let (keys, geometry, hasher) = (batch.key_cells(), Geometry::of(&self.index), self.hasher.clone());
        // Nearly all guesses are right. A long key's is checked by `probe`.
        let mut wrong = [0u64; CAPACITY / 64];
        let (index, entries, found) = (&self.index[..], &self.entries[..], &mut self.found[..keys.len()]);
        let is_right = |guess: Found, key: Cell| entries.get(guess.0 as usize).is_some_and(|entry| entry.key == key);
        if index.len() <= CACHED_SLOTS && !batch.has_long_keys() {
            for (n, (found, &key)) in found.iter_mut().zip(keys).enumerate() {
                let hash = hasher.short(key);
                *found = geometry.guess(index, hash);
                if !is_right(*found, key) {
                    self.hashes[n % CAPACITY] = hash;
                    wrong[n % CAPACITY / 64] |= 1 << (n % 64);
                }
            }
        } else {
            let hashes = &mut self.hashes[..keys.len()];
            for (n, (hash, key)) in hashes.iter_mut().zip(keys).enumerate() {
                *hash = if key.open().is_ok() { hasher.short(*key) } else { hasher.long(batch.key(n)) };
                prefetch(index.as_ptr().wrapping_add(geometry.home(*hash)));
            }
            for (found, &hash) in found.iter_mut().zip(&*hashes) {
                *found = geometry.guess(index, hash);
                let entry = entries.as_ptr().wrapping_add(found.0 as usize);
                prefetch(entry);
                prefetch(entry.wrapping_add(1).wrapping_byte_sub(1));
            }
            for (n, (&guess, &key)) in found.iter().zip(keys).enumerate() {
                if !is_right(guess, key) {
                    wrong[n % CAPACITY / 64] |= 1 << (n % 64);
                    if let Some(Err((_, start))) = entries.get(guess.0 as usize).map(|entry| entry.key.open()) {
                        prefetch(self.arena.as_ptr().wrapping_add(start));
                        prefetch(self.arena.as_ptr().wrapping_add(start + 48));
                    }
                }
            }
        }
        for (word, mut bits) in wrong.into_iter().enumerate() {
            while bits != 0 {
                let n = 64 * word + bits.trailing_zeros() as usize;
                self.found[n] = self.probe(keys[n], batch.key(n), self.hashes[n], geometry);
                bits &= bits - 1;
            }
        }
        (&self.found[..keys.len()], &mut self.entries)
    }

    #[inline(always)]
    fn probe(&mut self, cell: Cell, key: &[u8], hash: u64, geometry: Geometry) -> Found {
        let is_short = cell.open().is_ok();
        let mut at = geometry.home(hash);
        while let slot @ 1.. = self.index[at] {
            if geometry.may_hold(slot, hash) {
                let held = &self.entries[geometry.number(slot) as usize].key;
                if if is_short { *held == cell } else { held.low == hash && key_of(held, &self.arena) == key } {
                    return Found(geometry.number(slot));
                }
            }
            at = geometry.after(at);
        }
        let number = self.len();
        self.index[at] = geometry.slot(hash, number);
        let held = if is_short { cell } else { Cell::long(TAG, hash, self.arena.len()) };
        if !is_short {
            self.arena.extend_from_slice(&(key.len() as u32).to_ne_bytes());
            self.arena.extend_from_slice(key);
        }
        self.entries.push(Entry { key: held, state: S::default() });
        Found(number as u32 | Found::NEW)
    }

    /// Empties the table, and hands each key and state to `take`.
    pub fn drain(&mut self, mut take: impl FnMut(&[u8], S) -> Result<()>) -> Result<()> {
        // The next stretch of the input may be far smaller than the one that made the index grow.
        self.index.truncate((4 * self.len()).next_power_of_two());
        self.index.fill(0);
        self.entries.drain(..).try_for_each(|Entry { key, state }| take(key_of(&key, &self.arena), state))?;
        self.arena.clear();
        Ok(())
    }
}

#[inline(always)]
fn key_of<'a>(cell: &'a Cell, arena: &'a [u8]) -> &'a [u8] {
    cell.open().unwrap_or_else(|(_, start)| {
        let (len, rest) = arena[start..].split_at(4);
        &rest[..bytemuck::pod_read_unaligned::<u32>(len) as usize]
    })
}
