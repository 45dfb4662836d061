//! Sorting 128-bit entries that stand for records.
//!
//! ```text
//! bits 127..40   eleven bytes of the key, from some depth, padded with zeros
//! bits  39..32   how many bytes the key has from that depth; 12 for more than eleven
//! bits  31..0    the record's place, which breaks ties and so makes the sort stable
//! ```
//!
//! Entries order as their keys do, except that two which agree on eleven bytes and have more are *undecided*.

use std::ops::Range;

use crate::scan::simd::load_padded;

pub type Entry = u128;

const HELD: usize = 11;
const MORE: u8 = HELD as u8 + 1;

/// Slices up to this length are sorted by comparison.
const SMALL: usize = 24;

/// The widest digit of the radix sort.
const DIGIT_BITS: u32 = 11;

#[inline(always)]
pub fn entry(key: &[u8], place: u32) -> Entry {
    entry_of(load_padded(key).swap_bytes(), key.len(), place)
}

/// The entry for a key of `len` bytes, given its first ones as a big-endian number.
#[inline(always)]
pub fn entry_of(start: u128, len: usize, place: u32) -> Entry {
    start >> 40 << 40 | (len.min(MORE.into()) as u128) << 32 | u128::from(place)
}

#[inline(always)]
pub fn place(entry: Entry) -> usize {
    entry as u32 as usize
}

/// Whether two entries hold the same of their keys.
#[inline(always)]
pub fn agree(a: Entry, b: Entry) -> bool {
    (a ^ b) >> 32 == 0
}

/// Whether the key goes on after the bytes that the entry holds.
#[inline(always)]
pub fn has_more(entry: Entry) -> bool {
    (entry >> 32) as u8 == MORE
}

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let equal_eights = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).take_while(|(a, b)| a == b).count();
    let len = 8 * equal_eights;
    len + a[len..].iter().zip(&b[len..]).take_while(|(a, b)| a == b).count()
}

/// Sorts entries, which are in the order of their places, by their whole keys. Returns the number of distinct keys.
/// Afterwards only the entries' places mean anything. `scratch` is at least as long.
pub fn sort<'a>(entries: &mut [Entry], scratch: &mut [Entry], key_at: impl Fn(usize) -> &'a [u8]) -> usize {
    let mut distinct = 0;
    let mut undecided: Vec<(Range<usize>, usize)> = vec![(0..entries.len(), 0)];
    while let Some((range, mut depth)) = undecided.pop() {
        let mut start = range.start;
        let group = &mut entries[range];
        if depth > 0 {
            depth = reload(group, depth, &key_at);
        }
        if !group.is_sorted() {
            radix_sort(group, scratch);
        }
        for equal in group.chunk_by_mut(|&a, &b| agree(a, b)) {
            let deeper = depth + HELD;
            if equal.len() == 1 || !has_more(equal[0]) {
                distinct += 1;
            } else if equal.len() > 4 {
                undecided.push((start..start + equal.len(), deeper));
            } else {
                let rest = |entry: &Entry| &key_at(place(*entry))[deeper..];
                equal.sort_by_key(rest);
                distinct += equal.chunk_by(|a, b| rest(a) == rest(b)).count();
            }
            start += equal.len();
        }
    }
    distinct
}

/// Fills the entries from where their keys, which agree up to `depth`, first differ. Returns that depth.
fn reload<'a>(entries: &mut [Entry], depth: usize, key_at: impl Fn(usize) -> &'a [u8]) -> usize {
    let mut shared = &key_at(place(entries[0]))[depth..];
    for &other in &entries[1..] {
        shared = &shared[..common_prefix(shared, &key_at(place(other))[depth..])];
        if shared.is_empty() {
            break;
        }
    }
    let depth = depth + shared.len();
    for held in entries {
        *held = entry(&key_at(place(*held))[depth..], place(*held) as u32);
    }
    depth
}

/// A most-significant-digit radix sort. Text uses few of a byte's bits, so a digit is made of those that vary.
fn radix_sort(entries: &mut [Entry], scratch: &mut [Entry]) {
    if entries.len() <= SMALL {
        return insertion_sort(entries);
    }
    let varying = entries.iter().fold(0, |varying, entry| varying | (entry ^ entries[0]));
    if varying >> 32 == 0 {
        return;
    }
    let digit = Digit::new(varying, entries.len().ilog2().min(DIGIT_BITS));
    let mut ends = vec![0u32; 1 << digit.bits];
    for entry in &*entries {
        ends[digit.of(entry)] += 1;
    }
    let mut total = 0;
    for end in &mut ends {
        total += std::mem::replace(end, total);
    }
    for entry in &*entries {
        let end = &mut ends[digit.of(entry)];
        scratch[*end as usize] = *entry;
        *end += 1;
    }
    entries.copy_from_slice(&scratch[..entries.len()]);

    // Neighbouring small buckets are finished together, since an entry moves only within its own.
    let (mut unsorted, mut start) = (0, 0);
    for end in ends.into_iter().map(|end| end as usize) {
        if end - start > SMALL {
            insertion_sort(&mut entries[unsorted..start]);
            radix_sort(&mut entries[start..end], scratch);
            unsorted = end;
        }
        start = end;
    }
    insertion_sort(&mut entries[unsorted..]);
}

#[inline]
fn insertion_sort(entries: &mut [Entry]) {
    for n in 1..entries.len() {
        let (moving, mut at) = (entries[n], n);
        while at > 0 && entries[at - 1] > moving {
            entries[at] = entries[at - 1];
            at -= 1;
        }
        entries[at] = moving;
    }
}

/// The highest bits that vary, from up to three bytes of an entry.
struct Digit {
    /// A byte of the entry, the bits to take from it, and the factor that moves them to their place times 256.
    parts: [(usize, u8, u32); 3],
    bits: u32,
}

impl Digit {
    fn new(varying: u128, most: u32) -> Self {
        let varying = varying.to_le_bytes();
        let (mut parts, mut bits) = ([(0, 0, 0); 3], 0);
        for (part, byte) in (0..3).zip((4..16).rev().filter(|&byte| varying[byte] != 0)) {
            let top = varying[byte].ilog2() + 1;
            let width = top.min(most - bits);
            let low = top - width;
            parts.iter_mut().for_each(|(_, _, factor)| *factor <<= width);
            parts[part] = (byte, (((1u32 << width) - 1) << low) as u8, 256 >> low);
            bits += width;
        }
        Self { parts, bits }
    }

    #[inline(always)]
    fn of(&self, entry: &Entry) -> usize {
        let bytes: &[u8; 16] = bytemuck::cast_ref(entry);
        let moved = self.parts.map(|(byte, mask, factor)| u32::from(bytes[byte % 16] & mask) * factor);
        ((moved[0] + moved[1] + moved[2]) >> 8) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_a_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (shared, longest, letters) = (rng.usize(..30), rng.usize(..40), 1 << rng.u32(..=8));
            let key = |rng: &mut fastrand::Rng| {
                let len = rng.usize(..=shared + longest);
                (0..len).map(|at| if at < shared { 0xee } else { rng.u32(..letters) as u8 }).collect()
            };
            let len = rng.usize(..2000);
            let keys: Vec<Vec<u8>> = (0..len).map(|_| key(&mut rng)).collect();
            let mut entries: Vec<_> = keys.iter().zip(0..).map(|(key, n)| entry(key, n)).collect();
            let distinct = sort(&mut entries, &mut vec![0; len], |n| &keys[n]);

            let mut expected: Vec<_> = (0..len).collect();
            expected.sort_by_key(|&n| &keys[n]);
            assert_eq!(entries.into_iter().map(place).collect::<Vec<_>>(), expected);
            assert_eq!(distinct, expected.chunk_by(|&a, &b| keys[a] == keys[b]).count());
        }
    }
}
