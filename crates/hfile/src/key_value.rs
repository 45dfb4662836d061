//! HBase's flat form of a key and of a cell.
//!
//! ```text
//! key  = row size: u16, row, family size: u8, family, qualifier, timestamp: i64, kind: u8
//! cell = key size: u32, value size: u32, key, value, [tags size: u16, tags]
//! ```

use crate::input::Input;
use crate::{Cell, CellKind, Error, Key, Result};

/// The longest row.
pub const MAX_ROW: usize = i16::MAX as usize;
/// The longest family.
pub const MAX_FAMILY: usize = i8::MAX as usize;
/// The longest qualifier that is written.
pub const MAX_QUALIFIER: usize = 4 << 20;
/// The longest value that is written.
pub const MAX_VALUE: usize = 256 << 20;
/// The most bytes of tags on a cell.
pub const MAX_TAGS: usize = u16::MAX as usize;

/// The size of the two sizes before a key.
pub(crate) const SIZES: usize = 8;
/// The size of the timestamp and kind that end a key.
pub(crate) const KEY_TAIL: usize = 9;

impl<'a> Key<'a> {
    /// The size of HBase's flat form of the key.
    #[inline]
    pub fn flat_len(&self) -> usize {
        2 + self.row.len() + 1 + self.family.len() + self.qualifier.len() + KEY_TAIL
    }

    #[inline]
    pub(crate) fn write_flat(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&(self.row.len() as u16).to_be_bytes());
        out.extend_from_slice(self.row);
        out.push(self.family.len() as u8);
        out.extend_from_slice(self.family);
        out.extend_from_slice(self.qualifier);
        out.extend_from_slice(&self.timestamp.to_be_bytes());
        out.push(self.kind as u8);
    }

    pub(crate) fn to_flat(self) -> Vec<u8> {
        let mut flat = Vec::with_capacity(self.flat_len());
        self.write_flat(&mut flat);
        flat
    }

    /// The key that has this flat form.
    #[inline(always)]
    pub fn from_flat(flat: &'a [u8]) -> Option<Self> {
        let (names, [timestamp @ .., kind]) = flat.split_last_chunk::<KEY_TAIL>()?;
        let mut input = Input(names);
        let row = input.u16().and_then(|len| input.take(len))?;
        let family = input.u8().and_then(|len| input.take(len.into()))?;
        let (timestamp, kind) = (i64::from_be_bytes(*timestamp), CellKind::from_code(*kind)?);
        Some(Self { row, family, qualifier: input.0, timestamp, kind })
    }
}

impl<'a> Cell<'a> {
    /// Refuses a cell that no HFile can hold: one past a limit, or of a kind that is only for seeking.
    #[inline]
    pub fn check(&self) -> Result<()> {
        let parts = [
            ("row", self.key.row, MAX_ROW),
            ("family", self.key.family, MAX_FAMILY),
            ("qualifier", self.key.qualifier, MAX_QUALIFIER),
            ("value", self.value, MAX_VALUE),
            ("list of tags", self.tags, MAX_TAGS),
        ];
        for (part, bytes, limit) in parts {
            if bytes.len() > limit {
                return Err(too_long(part, bytes.len(), limit));
            }
        }
        match self.key.kind {
            CellKind::Minimum | CellKind::Maximum => Err(Error::Refused("a cell's kind is only for seeking".into())),
            _ => Ok(()),
        }
    }

    /// The type and data of each tag, up to any that is malformed.
    pub fn each_tag(&self) -> impl Iterator<Item = (u8, &'a [u8])> + use<'a> {
        let mut input = Input(self.tags);
        std::iter::from_fn(move || {
            let (kind, data) = input.u16().and_then(|len| input.take(len))?.split_first()?;
            Some((*kind, data))
        })
    }

    #[inline(always)]
    pub(crate) fn read_flat(input: &mut Input<'a>, has_tags: bool) -> Option<Self> {
        let (key_len, value_len) = (input.u32()?, input.u32()?);
        let (key, value) = (Key::from_flat(input.take(key_len)?)?, input.take(value_len)?);
        let tags = if has_tags { input.u16().and_then(|len| input.take(len))? } else { &[] };
        Some(Self { key, value, tags })
    }
}

#[cold]
fn too_long(part: &str, len: usize, limit: usize) -> Error {
    Error::Refused(format!("a {part} of {len} bytes is past the limit of {limit}"))
}

/// The two sizes that begin a cell.
#[inline]
pub(crate) fn sizes(key_len: usize, value_len: usize) -> [u8; SIZES] {
    ((key_len as u64) << 32 | value_len as u64).to_be_bytes()
}
