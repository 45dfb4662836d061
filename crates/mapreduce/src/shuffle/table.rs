//! A hash table from keys to a little state, which takes a batch at a time.
//!
//! Slots are probed linearly, and hold keys of up to 15 bytes themselves. A slot with a longer key holds its hash and
//! its place in an arena. A key that is found away from its first slot changes places with the one there, so that
//! common keys are found at the first try. Once the table outgrows the cache, slots are prefetched well ahead.

use std::hash::{BuildHasher, Hasher};
use std::mem;

use foldhash::fast::RandomState;

use super::batch::{Batch, CAPACITY, PackedKey};
use super::pages;
use crate::Result;
use crate::scan::simd::prefetch;

/// A table no larger than this stays in the cache. It is kept sparse, since a collision costs more than a cache hit.
const CACHED_BYTES: usize = 256 << 10;

/// How many records ahead a slot is prefetched.
const AHEAD: usize = 32;

#[derive(Default)]
struct Slot<S> {
    key: PackedKey,
    state: S,
}

pub struct Table<S> {
    /// Their number is a power of two, and at most half of them are in use.
    slots: Vec<Slot<S>>,
    len: usize,
    /// The long keys, each after its length in four bytes.
    arena: Vec<u8>,
    hasher: KeyHasher,
    hashes: Box<[u64; CAPACITY + AHEAD]>,
}

/// Seeded anew for each table, so that no input can be prepared to collide.
struct KeyHasher {
    long: RandomState,
    seeds: (u64, u64),
}

impl KeyHasher {
    #[inline(always)]
    fn short(&self, key: PackedKey) -> u64 {
        let (low, high) = key.words();
        let product = u128::from(low ^ self.seeds.0) * u128::from(high ^ self.seeds.1);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    fn long(&self, key: &[u8]) -> u64 {
        let mut hasher = self.long.build_hasher();
        hasher.write(key);
        hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

impl<S: Default> Table<S> {
    pub const SLOT_BYTES: usize = size_of::<Slot<S>>();

    pub fn new() -> Self {
        let long = RandomState::default();
        let hasher = KeyHasher { seeds: (long.hash_one(1), long.hash_one(2)), long };
        Self { slots: Vec::new(), len: 0, arena: Vec::new(), hasher, hashes: Box::new([0; _]) }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Grows so that `batch` fits, unless that would take more than `limit` bytes. An empty table always makes room.
    pub fn make_room(&mut self, batch: &Batch, limit: usize) -> bool {
        let (len, bytes) = (self.len + batch.len(), self.slots.len() * Self::SLOT_BYTES);
        let (needed, wanted) = (2 * len, if bytes < CACHED_BYTES { 16 * self.len } else { 0 });
        // The arena doubles too, and both the old and the new slots exist while the keys move.
        let arena = 2 * (self.arena.len() + batch.bytes());
        let may_grow = 3 * bytes + arena <= limit || self.len == 0;
        if needed.max(wanted) > self.slots.len() && may_grow {
            self.grow((2 * self.slots.len()).max(4 * CAPACITY));
        }
        needed <= self.slots.len() && (bytes + arena <= limit || self.len == 0)
    }

    fn grow(&mut self, capacity: usize) {
        let mut slots = Vec::with_capacity(capacity);
        pages::prefer_huge(slots.spare_capacity_mut());
        slots.resize_with(capacity, Slot::default);
        let shift = 64 - capacity.ilog2();
        for slot in mem::replace(&mut self.slots, slots).into_iter().filter(|slot| !slot.key.is_vacant()) {
            let hash = slot.key.unpack().map_or_else(|(hash, _)| hash, |_| self.hasher.short(slot.key));
            let mut at = (hash >> shift) as usize;
            while !self.slots[at].key.is_vacant() {
                at = (at + 1) % capacity;
            }
            self.slots[at] = slot;
        }
    }

    /// Calls `update` with each record's number and its key's state, and whether that is a new, default one.
    /// There must be room for the batch.
    #[inline(always)]
    pub fn update(&mut self, batch: &Batch, mut update: impl FnMut(usize, &mut S, bool) -> Result<()>) -> Result<()> {
        let Self { slots, len, arena, hasher, hashes } = self;
        let (slots, keys) = (slots.as_mut_slice(), batch.packed_keys());
        for (hash, &key) in hashes.iter_mut().zip(keys) {
            *hash = hasher.short(key);
        }
        if batch.has_long_keys() {
            for n in (0..keys.len()).filter(|&n| keys[n].unpack().is_err()) {
                hashes[n] = hasher.long(batch.key(n));
            }
        }

        let shift = 64 - slots.len().ilog2();
        let first = slots.as_ptr();
        let fetch = |hash: u64| {
            let slot = first.wrapping_add((hash >> shift) as usize);
            prefetch(slot);
            prefetch(slot.wrapping_add(1).wrapping_byte_add(8));
        };
        let large = size_of_val(slots) > CACHED_BYTES;
        if large {
            hashes[..AHEAD].iter().copied().for_each(fetch);
        }
        for (n, &key) in keys.iter().enumerate().take(CAPACITY) {
            if large {
                fetch(hashes[n + AHEAD]);
            }
            let home = (hashes[n] >> shift) as usize;
            if slots[home].key == key && key.unpack().is_ok() {
                update(n, &mut slots[home].state, false)?;
                continue;
            }
            let (at, is_new) = match key.unpack() {
                Ok(_) => find(slots, home, |held| held == key, || key),
                Err(_) => {
                    if large && let Err((_, start)) = slots[(hashes[n + AHEAD / 2] >> shift) as usize].key.unpack() {
                        prefetch(arena.as_ptr().wrapping_add(start));
                        prefetch(arena.as_ptr().wrapping_add(start + 48));
                    }
                    find_long(slots, home, arena, hashes[n], batch.key(n))
                }
            };
            *len += usize::from(is_new);
            update(n, &mut slots[at].state, is_new)?;
        }
        Ok(())
    }

    /// Empties the table, and hands each key and state to `take`, in no order.
    pub fn drain(&mut self, mut take: impl FnMut(&[u8], S) -> Result<()>) -> Result<()> {
        // A stretch of the input may be far smaller than the one that made the table grow.
        let is_sparse = mem::take(&mut self.len) * 64 < self.slots.len();
        for slot in self.slots.iter_mut().filter(|slot| !slot.key.is_vacant()) {
            let Slot { key, state } = mem::take(slot);
            take(key.unpack().unwrap_or_else(|(_, start)| long_key(&self.arena, start)), state)?;
        }
        self.arena.clear();
        if is_sparse {
            self.slots = Vec::new();
        }
        Ok(())
    }
}

/// The slot of the key that `is_key` recognises, and whether it had to be added.
#[inline(always)]
fn find<S>(
    slots: &mut [Slot<S>],
    home: usize,
    is_key: impl Fn(PackedKey) -> bool,
    new_key: impl FnOnce() -> PackedKey,
) -> (usize, bool) {
    let mut at = home;
    loop {
        let held = slots[at].key;
        if is_key(held) {
            // The other key stays reachable: every slot from its own first one to here is in use.
            if at != home {
                slots.swap(at, home);
            }
            return (home, false);
        }
        if held.is_vacant() {
            slots[at].key = new_key();
            return (at, true);
        }
        at = (at + 1) & (slots.len() - 1);
    }
}

#[inline(never)]
fn find_long<S>(slots: &mut [Slot<S>], home: usize, arena: &mut Vec<u8>, hash: u64, key: &[u8]) -> (usize, bool) {
    let is_key = |held: PackedKey| matches!(held.unpack(), Err((h, start)) if h == hash && !held.is_vacant() && long_key(arena, start) == key);
    let (at, is_new) = find(slots, home, is_key, || PackedKey::long(hash, arena.len()));
    if is_new {
        arena.extend_from_slice(&(key.len() as u32).to_le_bytes());
        arena.extend_from_slice(key);
    }
    (at, is_new)
}

#[inline]
fn long_key(arena: &[u8], start: usize) -> &[u8] {
    let (len, rest) = arena[start..].split_at(4);
    &rest[..bytemuck::pod_read_unaligned::<u32>(len) as usize]
}
