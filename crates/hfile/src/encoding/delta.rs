//! Expanding cells that are stored as differences into flat ones.
//!
//! Sizes are varints. `common` counts the bytes that the flat key shares with the one before. `names` is the rest of
//! that key up to its timestamp, less the family, which is only given once. What a flag calls the same is left out.
//!
//! ```text
//! PREFIX    = (size of the rest, value size, common, rest of the key, value, ending)*
//! DIFF      = family size: u8, family, (flags, key size, value size, common, names, timestamp, kind, value, ending)*
//! FAST_DIFF = (flags, key size, value size, common, names, end of the timestamp, kind, value, ending)*
//! ending    = [tags size, tags], [sequence number: vlong]
//! ```

use howdah_fs::sequence::vint;

use super::tags::Dictionary;
use super::{Layout, fast_diff};
use crate::block::Slots;
use crate::input::Input;
use crate::key_value::{KEY_TAIL, sizes};
use crate::{CellKind, Encoding, Key};

/// A block may expand to this much more than twice its size. HBase ends a block by its expanded size, at 16 MiB at most.
const MAX_GROWTH: usize = 64 << 20;

/// The flags that begin a cell in DIFF. Bits 4 to 6 are one less than the size of its little-endian timestamp.
mod diff {
    pub const SAME_KEY_LEN: u8 = 1;
    pub const SAME_VALUE_LEN: u8 = 2;
    pub const SAME_KIND: u8 = 4;
    pub const TIMESTAMP_IS_DIFFERENCE: u8 = 8;
    pub const TIMESTAMP_IS_NEGATIVE: u8 = 128;
}

pub(super) fn expand(layout: Layout, input: Input, out: &mut Vec<u8>, slots: &mut Slots) -> Option<()> {
    out.clear();
    let limit = MAX_GROWTH + 2 * input.0.len();
    let mut cells = Expander { input, out, last: Last::default(), family: Input(&[]), family_len: 0 };
    let mut dictionary = layout.tags_compressed.then(Dictionary::default);
    match layout.encoding {
        Encoding::Diff => {
            cells.note_family(cells.input)?;
            cells.input.take(cells.family_len)?;
        }
        Encoding::FastDiff => {
            slots.push(0);
            cells.first_fast_diff()?;
            cells.ending(layout, &mut dictionary)?;
        }
        _ => {}
    }
    while !cells.input.0.is_empty() {
        slots.push(cells.out.len());
        match layout.encoding {
            Encoding::FastDiff => cells.fast_diff()?,
            Encoding::Diff => cells.diff()?,
            _ => cells.prefix()?,
        }
        cells.ending(layout, &mut dictionary)?;
        (cells.out.len() <= limit).then_some(())?;
    }
    Some(())
}

/// The cell that was expanded last.
#[derive(Clone, Copy, Default)]
struct Last {
    /// Where its key is in the output.
    key: usize,
    key_len: usize,
    value_len: usize,
    /// Where its row ends in its key.
    row_end: usize,
    timestamp: u64,
    kind: u8,
}

struct Expander<'a> {
    input: Input<'a>,
    out: &'a mut Vec<u8>,
    last: Last,
    /// Begins with the family behind its size, which take `family_len` bytes.
    family: Input<'a>,
    family_len: usize,
}

/// A copy up to this long is made at exactly this length and then trimmed, which takes no call and no loop.
const SHORT: usize = 16;

#[inline(always)]
fn copy(input: &mut Input, len: usize, out: &mut Vec<u8>) -> Option<()> {
    match (input.0.first_chunk::<SHORT>(), input.take(len)?) {
        (Some(padded), _) if len <= SHORT => {
            let end = out.len() + len;
            out.extend_from_slice(padded);
            out.truncate(end);
        }
        (_, bytes) => out.extend_from_slice(bytes),
    }
    Some(())
}

impl<'a> Expander<'a> {
    fn note_family(&mut self, family: Input<'a>) -> Option<()> {
        (self.family, self.family_len) = (family, 1 + usize::from(*family.0.first()?));
        Some(())
    }

    /// Writes a cell's sizes and the start of its key.
    #[inline(always)]
    fn begin(&mut self, key_len: usize, value_len: usize, common: usize) -> Option<()> {
        (common <= self.last.key_len.min(key_len) && key_len.max(value_len) <= u32::MAX as usize).then_some(())?;
        self.out.extend_from_slice(&sizes(key_len, value_len));
        let (from, key) = (self.last.key, self.out.len());
        match self.out[from..].first_chunk::<{ 2 * SHORT }>() {
            Some(&padded) if common <= padded.len() => {
                self.out.extend_from_slice(&padded);
                self.out.truncate(key + common);
            }
            _ => self.out.extend_from_within(from..from + common),
        }
        (self.last.key, self.last.key_len, self.last.value_len) = (key, key_len, value_len);
        Some(())
    }

    /// Reads the sizes that are not as before, and writes the cell up to its timestamp.
    #[inline(always)]
    fn names(&mut self, same_key_len: bool, same_value_len: bool) -> Option<()> {
        let key_len = if same_key_len { self.last.key_len } else { self.input.varint()? };
        let value_len = if same_value_len { self.last.value_len } else { self.input.varint()? };
        let mut done = self.input.varint()?;
        self.begin(key_len, value_len, done)?;
        if done < 2 {
            copy(&mut self.input, 2 - done, self.out)?;
            (self.last.row_end, done) = (2 + Input(&self.out[self.last.key..]).u16()?, 2);
            self.rest_of_row(&mut done)?;
        } else if done < self.last.row_end {
            self.rest_of_row(&mut done)?;
        }
        (done >= self.last.row_end + self.family_len).then_some(())?;
        copy(&mut self.input, key_len.checked_sub(done + KEY_TAIL)?, self.out)
    }

    #[inline(always)]
    fn rest_of_row(&mut self, done: &mut usize) -> Option<()> {
        copy(&mut self.input, self.last.row_end - *done, self.out)?;
        *done = self.last.row_end + self.family_len;
        copy(&mut { self.family }, self.family_len, self.out)
    }

    #[inline(always)]
    fn timestamp_and_kind(&mut self, timestamp: u64, same_kind: bool) -> Option<()> {
        if !same_kind {
            self.last.kind = CellKind::from_code(self.input.u8()?)? as u8;
        }
        self.last.timestamp = timestamp;
        let mut tail = [self.last.kind; KEY_TAIL];
        tail[..8].copy_from_slice(&timestamp.to_be_bytes());
        self.out.extend_from_slice(&tail);
        Some(())
    }

    fn prefix(&mut self) -> Option<()> {
        let (rest, value_len, common) = (self.input.varint()?, self.input.varint()?, self.input.varint()?);
        self.begin(common + rest, value_len, common)?;
        copy(&mut self.input, rest + value_len, self.out)?;
        Key::from_flat(&self.out[self.last.key..][..common + rest]).map(drop)
    }

    fn diff(&mut self) -> Option<()> {
        let flags = self.input.u8()?;
        self.names(flags & diff::SAME_KEY_LEN != 0, flags & diff::SAME_VALUE_LEN != 0)?;
        let bytes = self.input.take(usize::from(flags >> 4 & 7) + 1)?;
        let mut timestamp = bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
        if flags & diff::TIMESTAMP_IS_NEGATIVE != 0 {
            timestamp = timestamp.wrapping_neg();
        }
        if flags & diff::TIMESTAMP_IS_DIFFERENCE != 0 {
            timestamp = self.last.timestamp.wrapping_sub(timestamp);
        }
        self.timestamp_and_kind(timestamp, flags & diff::SAME_KIND != 0)?;
        copy(&mut self.input, self.last.value_len, self.out)
    }

    /// The first cell has its whole key, family and all.
    fn first_fast_diff(&mut self) -> Option<()> {
        let (_flags, key_len, value_len) = (self.input.u8()?, self.input.varint()?, self.input.varint()?);
        let common = self.input.varint()?;
        self.begin(key_len, value_len, common)?;
        let key = Key::from_flat(self.input.0.get(..key_len)?)?;
        (self.last.row_end, self.last.timestamp, self.last.kind) =
            (2 + key.row.len(), key.timestamp as u64, key.kind as u8);
        self.note_family(Input(&self.input.0[self.last.row_end..]))?;
        copy(&mut self.input, key_len + value_len, self.out)
    }

    #[inline(always)]
    fn fast_diff(&mut self) -> Option<()> {
        let (flags, before) = (self.input.u8()?, self.last);
        self.names(flags & fast_diff::SAME_KEY_LEN != 0, flags & fast_diff::SAME_VALUE_LEN != 0)?;
        let same = u32::from(flags & fast_diff::SAME_TIMESTAMP_BYTES);
        let bytes = self.input.take(8 - same as usize)?;
        let start = before.timestamp.unbounded_shr(64 - 8 * same);
        let timestamp = bytes.iter().fold(start, |number, &byte| number << 8 | u64::from(byte));
        self.timestamp_and_kind(timestamp, flags & fast_diff::SAME_KIND != 0)?;
        if flags & fast_diff::SAME_VALUE == 0 {
            return copy(&mut self.input, self.last.value_len, self.out);
        }
        let value = before.key + before.key_len;
        (self.last.value_len == before.value_len).then(|| self.out.extend_from_within(value..value + before.value_len))
    }

    #[inline(always)]
    fn ending(&mut self, layout: Layout, dictionary: &mut Option<Dictionary<'a>>) -> Option<()> {
        if layout.has_tags {
            let len = self.input.varint()?;
            self.out.extend_from_slice(&u16::try_from(len).ok()?.to_be_bytes());
            match dictionary {
                Some(dictionary) => dictionary.expand(&mut self.input, len, self.out)?,
                None => copy(&mut self.input, len, self.out)?,
            }
        }
        if layout.has_sequence_numbers {
            vint::write(self.out, self.input.vlong()?);
        }
        Some(())
    }
}
