//! FAST_DIFF for the small puts of one row, whose columns were prepared beforehand.
//!
//! Each key's difference from the last is known, so nothing is compared. Short stretches are copied as [`STRIDE`] bytes
//! into room that was made once, so there are no calls, and no branches on lengths that cannot be predicted.

use std::ops::Range;

use super::encoder::{Encoder, flag, short_head};
use super::fast_diff;
use crate::columns::{Column, STRIDE};
use crate::key_value::SIZES;
use crate::prefix::hint;
use crate::{Encoding, Key};

/// The longest part of a row key, qualifier or value that is written here.
const LONGEST: usize = 2 * STRIDE;

/// A cell is begun only this far into the room, and takes at most its head, those three, a timestamp and no tags.
const LAST_START: usize = 127;
const ROOM: usize = 256 + LONGEST;
const _: () = assert!(LAST_START + 6 + 3 * LONGEST + 9 < 256);

/// A row's values: places in a text that is best followed by [`STRIDE`] bytes more.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub text: &'a [u8],
    pub places: &'a [Option<Range<usize>>],
}

/// What [`Encoder::next_puts`] appended.
pub(crate) struct Added<'c> {
    pub last: &'c Column,
    pub cells: usize,
    pub key_bytes: usize,
    pub value_bytes: usize,
}

/// The index is a byte, so no write needs a check.
struct Room<'a>(&'a mut [u8; ROOM], u8);

impl Room<'_> {
    /// Appends the first `len` of the bytes.
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N], len: usize) {
        self.0[usize::from(self.1)..][..N].copy_from_slice(&bytes);
        self.1 += len as u8;
    }

    #[inline(always)]
    fn copy(&mut self, text: &[u8], Range { start, end }: Range<usize>) {
        match text[start..].first_chunk::<STRIDE>() {
            Some(stride) if end - start <= STRIDE => self.put(*stride, end - start),
            _ => {
                self.0[usize::from(self.1)..][..end - start].copy_from_slice(&text[start..end]);
                self.1 += (end - start) as u8;
            }
        }
    }
}

impl Encoder {
    /// Appends puts after the put at `before`, for some of the first `columns`, which it takes off. `new_row` has their
    /// row, timestamp, and how much of the row is that of `before`. Without it they go on from the column before them.
    ///
    /// It stops at a cell that is not small, or when the block reaches `limit`, so it may append none.
    #[inline(always)]
    pub(crate) fn next_puts<'c>(
        &mut self,
        before: &Key,
        mut new_row: Option<(&[u8], i64, usize)>,
        columns: &mut &'c [Column],
        values: Values,
        limit: usize,
        out: &mut Vec<u8>,
    ) -> Option<Added<'c>> {
        let (row, timestamp, _) = new_row.unwrap_or((before.row, before.timestamp, 0));
        let qualifier_start = 2 + row.len() + 1 + before.family.len();
        if self.encoding != Encoding::FastDiff || self.flat_size == 0 {
            return None;
        }
        let start = out.len();
        out.extend_from_slice(&[0; ROOM]);
        let mut room = Room(out[start..].first_chunk_mut()?, 0);

        let (mut key_len, mut value_len, mut common) = (before.flat_len(), self.value.len(), usize::MAX);
        let (mut last, mut cells, mut key_bytes, mut value_bytes) = (None, 0, 0, 0);
        let (tags, mut flat_size, mut rest) = (usize::from(self.has_tags), self.flat_size, *columns);
        while let [column, others @ ..] = rest
            && flat_size < limit
            && usize::from(room.1) <= LAST_START
        {
            (rest, common) = (others, common.min(column.common));
            let Some(Some(value)) = values.places.get(column.value) else { continue };
            let lens = [qualifier_start + column.len + 9, value.len()];
            if lens[0] >= 0x80 || column.len.max(lens[1]) > LONGEST {
                break;
            }
            let is_new = [lens[0] != key_len, lens[1] != value_len];
            let flags = flag(!is_new[0], fast_diff::SAME_KEY_LEN) | flag(!is_new[1], fast_diff::SAME_VALUE_LEN);
            let head = |room: &mut Room, same_timestamp_bytes: usize, common: usize| {
                let flags = flags | fast_diff::SAME_KIND | same_timestamp_bytes as u8;
                let (bytes, len) = short_head(flags, is_new, [lens[0], lens[1], common]);
                room.put(bytes, len);
            };
            if let Some((_, _, same)) = new_row.take() {
                let is_as_long = row.len() == before.row.len();
                let same = if is_as_long { same } else { 0 };
                if row.len() - same > LONGEST {
                    break;
                }
                let same_timestamp_bytes = ((timestamp ^ before.timestamp) | 1).leading_zeros() as usize / 8;
                head(&mut room, same_timestamp_bytes, if is_as_long { 2 + same } else { 0 });
                room.put((row.len() as u16).to_be_bytes(), if is_as_long { 0 } else { 2 });
                match row.len() - same {
                    len @ ..=8 => room.put(hint(row, same).to_be_bytes(), len),
                    _ => room.copy(row, same..row.len()),
                }
                room.copy(&column.padded, 0..column.len);
                room.put((timestamp << (8 * same_timestamp_bytes)).to_be_bytes(), 8 - same_timestamp_bytes);
            } else {
                head(&mut room, 7, qualifier_start + common);
                room.copy(&column.padded, common..column.len);
                room.put([timestamp as u8], 1);
            }
            room.copy(values.text, value.clone());
            room.put([0], tags);

            [key_len, value_len] = lens;
            flat_size += SIZES + key_len + value_len + 2 * tags;
            (cells, key_bytes, value_bytes) = (cells + 1, key_bytes + key_len, value_bytes + value_len);
            (*columns, last, common) = (rest, Some(column), usize::MAX);
        }
        let end = start + usize::from(room.1);
        out.truncate(end);
        let last = last?;
        (self.value, self.flat_size) = (end - tags - value_len..end - tags, flat_size);
        Some(Added { last, cells, key_bytes, value_bytes })
    }
}
