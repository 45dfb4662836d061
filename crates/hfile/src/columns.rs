//! The columns that many rows share.

use crate::prefix::common_len;
use crate::{Error, MAX_QUALIFIER, Result};

/// Short stretches of bytes are copied as this many, which takes one instruction and no call.
pub(crate) const STRIDE: usize = 16;

/// A family and some of its qualifiers, prepared for [`Writer::append_row`](crate::Writer::append_row).
#[derive(Clone, Debug)]
pub struct Columns {
    pub(crate) family: Vec<u8>,
    pub(crate) columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    /// The qualifier, and then [`STRIDE`] bytes more.
    pub padded: Box<[u8]>,
    pub len: usize,
    /// How many of its first bytes are those of the qualifier before it.
    pub common: usize,
    /// Which of a row's values is its own.
    pub value: usize,
}

impl Column {
    #[inline(always)]
    pub fn qualifier(&self) -> &[u8] {
        &self.padded[..self.len]
    }

    #[inline(always)]
    pub fn copy_qualifier(&self, to: &mut Vec<u8>) {
        to.clear();
        match self.padded.first_chunk::<STRIDE>() {
            Some(stride) if self.len <= STRIDE => to.extend_from_slice(stride),
            _ => to.extend_from_slice(&self.padded),
        }
        to.truncate(self.len);
    }
}

impl Columns {
    /// Takes distinct qualifiers in any order, each with the place of its value among those of a row.
    pub fn new<'a>(family: &[u8], qualifiers: impl IntoIterator<Item = (&'a [u8], usize)>) -> Result<Self> {
        let mut sorted: Vec<_> = qualifiers.into_iter().collect();
        sorted.sort_unstable();
        let mut columns: Vec<Column> = Vec::new();
        for (qualifier, value) in sorted {
            let before = columns.last().map(Column::qualifier);
            if before == Some(qualifier) || qualifier.len() > MAX_QUALIFIER {
                return Err(Error::Refused(format!("qualifiers must differ, and have at most {MAX_QUALIFIER} bytes")));
            }
            let common = common_len(before.unwrap_or_default(), qualifier);
            columns.push(Column {
                padded: [qualifier, &[0; STRIDE]].concat().into(),
                len: qualifier.len(),
                common,
                value,
            });
        }
        Ok(Self { family: family.into(), columns })
    }
}
