//! A run's sparse index.
//!
//! A mark stands between two records. Its key is no greater than any key after it and, unless it was cut to
//! [`MAX_KEY`] bytes, no less than any before it. The first mark is at the start of the run and the last at its end.

use std::ops::Range;

use crate::writable::varint;

/// Keys that agree on this many bytes are not told apart, and so are merged by one thread.
pub const MAX_KEY: usize = 512;

#[derive(Clone, Copy)]
pub struct Mark {
    pub offset: u64,
    /// The work of reducing all that comes before, in bytes.
    pub weight: u64,
    key_start: u32,
    key_len: u32,
}

#[derive(Default)]
pub struct Index {
    marks: Vec<Mark>,
    keys: Vec<u8>,
}

impl Index {
    pub fn push(&mut self, key: &[u8], offset: u64, weight: u64) {
        let key = &key[..key.len().min(MAX_KEY)];
        self.marks.push(Mark { offset, weight, key_start: self.keys.len() as u32, key_len: key.len() as u32 });
        self.keys.extend_from_slice(key);
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub fn key(&self, mark: &Mark) -> &[u8] {
        &self.keys[mark.key_start as usize..][..mark.key_len as usize]
    }

    /// The starts of the run's least and greatest keys.
    pub fn extremes(&self) -> impl Iterator<Item = &[u8]> {
        self.marks.first().into_iter().chain(self.marks.last()).map(|mark| self.key(mark))
    }

    pub fn weight(&self) -> u64 {
        self.marks.last().map_or(0, |end| end.weight)
    }

    pub fn len(&self) -> u64 {
        self.marks.last().map_or(0, |end| end.offset)
    }

    pub fn memory(&self) -> usize {
        self.marks.capacity() * size_of::<Mark>() + self.keys.capacity()
    }

    /// Where the records that are less than `key` end: all before this stretch are, and none after it.
    pub fn locate(&self, key: &[u8]) -> Range<u64> {
        let after = self.marks.partition_point(|mark| self.key(mark) < key);
        let offset = |n: usize| self.marks.get(n).map_or(self.len(), |mark| mark.offset);
        offset(after.saturating_sub(1))..offset(after)
    }

    /// Drops marks until they are at least `stride` apart.
    pub fn thin(&mut self, stride: u64) {
        let (mut thinned, mut next) = (Self::default(), 0);
        for (n, mark) in self.marks.iter().enumerate() {
            if mark.weight >= next || n + 1 == self.marks.len() {
                thinned.push(self.key(mark), mark.offset, mark.weight);
                next = mark.weight + stride;
            }
        }
        thinned.marks.shrink_to_fit();
        thinned.keys.shrink_to_fit();
        *self = thinned;
    }

    /// For each mark: its offset, its weight and the length of its key as varints, and then the key.
    pub fn write(&self, out: &mut Vec<u8>) {
        for mark in &self.marks {
            for number in [mark.offset, mark.weight, mark.key_len.into()] {
                varint::write(number, |byte| out.push(byte));
            }
            out.extend_from_slice(self.key(mark));
        }
    }

    pub fn read(mut input: &[u8]) -> Option<Self> {
        let mut index = Self::default();
        while !input.is_empty() {
            let [offset, weight, len] = [(); 3].map(|()| varint::read(&mut input));
            let (offset, weight) = (offset.filter(|&n| n >= index.len())?, weight.filter(|&n| n >= index.weight())?);
            index.push(input.split_off(..len? as usize)?, offset, weight);
        }
        Some(index)
    }
}
