//! Laying out cells as NONE or FAST_DIFF.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::fast_diff;
use crate::key_value::{SIZES, sizes};
use crate::prefix::compare;
use crate::{Cell, Encoding, Key};

/// How a key differs from the one before it in the same family.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// Another row, which begins with this many of the same bytes.
    Row(usize),
    /// Another qualifier in the same row, which begins with this many of the same bytes.
    Column(usize),
    /// Another timestamp or kind in the same column.
    Version,
    Same,
}

impl Step {
    /// `None` if it is a step back.
    #[inline]
    pub fn between(before: &Key, key: &Key) -> Option<Self> {
        let (order, step) = match compare(before.row, key.row) {
            (Ordering::Equal, _) => match compare(before.qualifier, key.qualifier) {
                (Ordering::Equal, _) => match (key.timestamp, key.kind).cmp(&(before.timestamp, before.kind)) {
                    Ordering::Equal => return Some(Self::Same),
                    order => (order, Self::Version),
                },
                (order, common) => (order, Self::Column(common)),
            },
            (order, common) => (order, Self::Row(common)),
        };
        order.is_lt().then_some(step)
    }

    /// The shortest key that is at or before `key` and not before the key that the step came from.
    pub fn separator(self, key: Key) -> Key {
        match self {
            Self::Row(common) => Key::first_on_row(&key.row[..=common]),
            Self::Column(common) => Key::first_on_column(key.row, key.family, &key.qualifier[..=common]),
            Self::Version | Self::Same => key,
        }
    }
}

/// Appends the cells of a block to a buffer.
pub(crate) struct Encoder {
    pub(super) encoding: Encoding,
    pub(super) has_tags: bool,
    /// Where the last value that was written out is in the buffer.
    pub(super) value: Range<usize>,
    /// The size of the block's cells when flat. It is 0 between blocks.
    pub flat_size: usize,
}

impl Encoder {
    pub fn new(encoding: Encoding, has_tags: bool) -> Self {
        Self { encoding, has_tags, value: 0..0, flat_size: 0 }
    }

    /// Begins a block with `cell`.
    pub fn first(&mut self, cell: &Cell, out: &mut Vec<u8>) {
        if self.encoding == Encoding::None {
            return self.flat(cell, out);
        }
        out.extend((self.encoding.number() as u16).to_be_bytes());
        out.extend([0; 4]);
        for number in [0, cell.key.flat_len(), cell.value.len(), 0] {
            varint(out, number);
        }
        cell.key.write_flat(out);
        self.fast_diff_ending(cell, false, out);
    }

    #[inline]
    pub fn next(&mut self, cell: &Cell, before: &Key, step: Step, out: &mut Vec<u8>) {
        if self.encoding == Encoding::None { self.flat(cell, out) } else { self.fast_diff(cell, before, step, out) }
    }

    /// Completes `block`, which is all that was appended since [`first`](Self::first).
    pub fn end(&mut self, block: &mut [u8]) {
        if self.encoding != Encoding::None {
            block[2..6].copy_from_slice(&(self.flat_size as u32).to_be_bytes());
        }
        self.flat_size = 0;
    }

    #[inline]
    fn flat(&mut self, cell: &Cell, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&sizes(cell.key.flat_len(), cell.value.len()));
        cell.key.write_flat(out);
        out.extend_from_slice(cell.value);
        if self.has_tags {
            out.extend_from_slice(&(cell.tags.len() as u16).to_be_bytes());
            out.extend_from_slice(cell.tags);
        }
        self.flat_size += out.len() - start;
    }

    #[inline]
    fn fast_diff(&mut self, cell: &Cell, before: &Key, step: Step, out: &mut Vec<u8>) {
        let key = &cell.key;
        let same_key_len = key.flat_len() == before.flat_len();
        let same_value_len = cell.value.len() == self.value.len();
        let last_value = &out[self.value.clone()];
        let same_value = same_value_len && cell.value.last() == last_value.last() && cell.value == last_value;
        let same_kind = key.kind == before.kind;
        let same_timestamp_bytes = ((key.timestamp ^ before.timestamp) | 1).leading_zeros() as usize / 8;
        let flags = same_timestamp_bytes as u8
            | flag(same_key_len, fast_diff::SAME_KEY_LEN)
            | flag(same_value_len, fast_diff::SAME_VALUE_LEN)
            | flag(same_kind, fast_diff::SAME_KIND)
            | flag(same_value, fast_diff::SAME_VALUE);
        let qualifier_start = 2 + key.row.len() + 1 + key.family.len();
        let (common, row, qualifier) = match step {
            Step::Row(common) if key.row.len() == before.row.len() => (2 + common, &key.row[common..], key.qualifier),
            Step::Row(_) => (0, key.row, key.qualifier),
            Step::Column(common) => (qualifier_start + common, &[][..], &key.qualifier[common..]),
            Step::Version | Step::Same => (qualifier_start + key.qualifier.len(), &[][..], &[][..]),
        };
        head(out, flags, [!same_key_len, !same_value_len], [key.flat_len(), cell.value.len(), common]);
        if common == 0 {
            out.extend_from_slice(&(key.row.len() as u16).to_be_bytes());
        }
        if !row.is_empty() {
            out.extend_from_slice(row);
        }
        out.extend_from_slice(qualifier);
        out.extend_from_slice(&(key.timestamp << (8 * same_timestamp_bytes)).to_be_bytes());
        out.truncate(out.len() - same_timestamp_bytes);
        if !same_kind {
            out.push(key.kind as u8);
        }
        self.fast_diff_ending(cell, same_value, out);
    }

    #[inline]
    fn fast_diff_ending(&mut self, cell: &Cell, same_value: bool, out: &mut Vec<u8>) {
        if !same_value {
            self.value = out.len()..out.len() + cell.value.len();
            out.extend_from_slice(cell.value);
        }
        self.flat_size += SIZES + cell.key.flat_len() + cell.value.len();
        if self.has_tags {
            varint(out, cell.tags.len());
            out.extend_from_slice(cell.tags);
            self.flat_size += 2 + cell.tags.len();
        }
    }
}

#[inline(always)]
pub(super) fn flag(is_set: bool, flag: u8) -> u8 {
    if is_set { flag } else { 0 }
}

/// Appends a cell's flags, the lengths of its key and its value where they are new, and that of its key's common start.
#[inline(always)]
fn head(out: &mut Vec<u8>, flags: u8, is_new: [bool; 2], numbers: [usize; 3]) {
    if numbers[0] | numbers[1] < 0x80 {
        let (bytes, len) = short_head(flags, is_new, numbers);
        out.extend_from_slice(&bytes);
        return out.truncate(out.len() - (bytes.len() - len));
    }
    out.push(flags);
    for (number, is_written) in numbers.into_iter().zip([is_new[0], is_new[1], true]) {
        if is_written {
            varint(out, number);
        }
    }
}

/// The same and its length, where each number takes one byte. Which are new cannot be predicted, so it has no branch.
#[inline(always)]
pub(super) fn short_head(flags: u8, is_new: [bool; 2], [key_len, value_len, common]: [usize; 3]) -> ([u8; 4], usize) {
    let word = select_unpredictable(is_new[1], common << 8 | value_len, common);
    let word = select_unpredictable(is_new[0], word << 8 | key_len, word);
    (((word as u32) << 8 | u32::from(flags)).to_le_bytes(), 2 + usize::from(is_new[0]) + usize::from(is_new[1]))
}

#[inline]
fn varint(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
