//! A merge, seen as groups of values.

use std::mem;

use super::{GroupLen, Merge};
use crate::writable::{Ref, Writable, unpack};
use crate::{Error, Result};

pub struct Groups<'m> {
    merge: Merge<'m>,
    /// The length of the partition's prefix.
    prefix: usize,
    group_len: Option<GroupLen>,
    /// Whether the merge is on a record of the current group.
    is_within: bool,
    /// How many values of that record are left, and where the next starts.
    left: u64,
    offset: usize,
    /// The number of values in all records so far.
    pub values: u64,
    failure: Option<Error>,
    scratch: Vec<u8>,
}

impl<'m> Groups<'m> {
    pub(super) fn new(merge: Merge<'m>, prefix: usize, group_len: Option<GroupLen>) -> Self {
        Self {
            merge,
            prefix,
            group_len,
            is_within: false,
            left: 0,
            offset: 0,
            values: 0,
            failure: None,
            scratch: Vec::new(),
        }
    }

    /// Starts the next group, whose first key it copies into `first`. Returns that key without its prefix, and the
    /// bytes by which the group is known to the other methods.
    #[inline(always)]
    pub fn next_group<'k>(&mut self, first: &'k mut Vec<u8>) -> Option<(&'k [u8], &'k [u8])> {
        let cursor = self.merge.current()?;
        first.clear();
        first.extend_from_slice(cursor.key());
        (self.is_within, self.left, self.offset) = (true, cursor.layout.count, 0);
        self.values += self.left;
        let key = self.without_prefix(first).unwrap_or_default();
        Some((key, self.group_len.map_or(first, |len| &first[..self.prefix + len(key, &mut self.scratch)])))
    }

    /// Skips what is left of the group. An error means that some of its values could not be read.
    #[inline(always)]
    pub fn end_group(&mut self, group: &[u8]) -> Result<()> {
        while self.is_within {
            self.advance(group);
        }
        self.failure()
    }

    #[inline(always)]
    pub fn failure(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    pub fn without_prefix<'k>(&self, key: &'k [u8]) -> Option<&'k [u8]> {
        key.get(self.prefix..)
    }

    /// The group's next value, with its key and room to decode that.
    #[inline(always)]
    pub fn next_value<V: Writable>(&mut self, group: &[u8]) -> Option<(&[u8], &mut Vec<u8>, Ref<'_, V>)> {
        if self.left == 0 && !(self.is_within && self.advance(group)) {
            return None;
        }
        let cursor = self.merge.current()?;
        let mut packed = &cursor.values()[self.offset..];
        let len = packed.len();
        let value = unpack::<V>(&mut packed).map_err(|error| self.failure = Some(error)).ok()?;
        self.offset += len - packed.len();
        self.left -= 1;
        Some((cursor.key().get(self.prefix..).unwrap_or_default(), &mut self.scratch, value))
    }

    /// Some of the group's packed values, and their number.
    #[inline(always)]
    pub fn next_values(&mut self, group: &[u8]) -> Option<(&[u8], u64)> {
        if self.left == 0 && !(self.is_within && self.advance(group)) {
            return None;
        }
        Some((&self.merge.current()?.values()[self.offset..], mem::take(&mut self.left)))
    }

    #[inline(always)]
    pub fn is_within_group(&self) -> bool {
        self.is_within
    }

    #[cold]
    pub fn fail(&mut self, error: Error) {
        (self.failure, self.is_within, self.left) = (Some(error), false, 0);
    }

    /// Moves to the next record, and tells whether it is in the group.
    #[inline(never)]
    fn advance(&mut self, group: &[u8]) -> bool {
        let next = match self.merge.advance() {
            Ok(_) if self.group_len.is_some() => self.merge.current().filter(|next| next.key().starts_with(group)),
            Ok(true) => self.merge.current().filter(|next| next.key() == group),
            Ok(false) => None,
            Err(error) => {
                self.failure = Some(error);
                None
            }
        };
        (self.is_within, self.left, self.offset) = (next.is_some(), next.map_or(0, |next| next.layout.count), 0);
        self.values += self.left;
        self.is_within
    }
}
