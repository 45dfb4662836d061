//! A record in a sort buffer or a run: a key with one or more of its values.
//!
//! ```text
//! varint  length of the key
//! varint  length of the values * 2, plus 1 if there is more than one
//! varint  number of values, if there is more than one
//! bytes   the partition, big-endian and as wide as the job needs, and the key
//! bytes   the packed values, one after another
//! ```
//!
//! A key may have any number of records, so none has to hold more than [`GATHERED`] bytes of small values.

use std::ops::Range;

use crate::scan::simd::load_padded;
use crate::writable::varint;

/// The size, or number, at which the values gathered for a key become a record.
pub const GATHERED: usize = 8 << 10;

pub const MAX_HEADER: usize = 3 * varint::MAX_LEN;

/// The room that [`copy`] needs past the end of what it writes.
pub const SLACK: usize = 16;

/// Where a record's parts lie in the bytes that hold it.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub key: usize,
    pub values: usize,
    pub end: usize,
    pub count: u64,
}

impl Layout {
    /// Reads the header at `start`. The rest of the record may lie past the end of `bytes`.
    #[inline(always)]
    pub fn read(bytes: &[u8], start: usize) -> Option<Self> {
        let mut input = bytes.get(start..)?;
        let key_len = varint::read(&mut input)? as u32;
        let values = varint::read(&mut input)?;
        let count = if values & 1 == 1 { varint::read(&mut input)? } else { 1 };
        let key = bytes.len() - input.len();
        let values_at = key + key_len as usize;
        Some(Self { key, values: values_at, end: values_at + (values >> 1) as u32 as usize, count })
    }

    #[inline(always)]
    pub fn key_range(&self) -> Range<usize> {
        self.key..self.values
    }
}

/// Writes a header at the start of `out`, and returns its length.
#[inline(always)]
pub fn write_header(out: &mut [u8], key_len: usize, values_len: usize, count: u64) -> usize {
    let mut len = 0;
    let mut put = |byte| {
        out[len] = byte;
        len += 1;
    };
    varint::write(key_len as u64, &mut put);
    varint::write((values_len as u64) << 1 | u64::from(count != 1), &mut put);
    if count != 1 {
        varint::write(count, &mut put);
    }
    len
}

/// Copies `bytes` to `out[at..]`, and may overwrite [`SLACK`] bytes after them. A short copy is then one store.
#[inline(always)]
pub fn copy(bytes: &[u8], out: &mut [u8], at: usize) {
    if bytes.len() > SLACK {
        out[at..at + bytes.len()].copy_from_slice(bytes);
    } else if !bytes.is_empty() {
        out[at..at + SLACK].copy_from_slice(&load_padded(bytes).to_le_bytes());
    }
}
