//! ZooKeeper's encoding. Numbers are big-endian, and bytes and text follow their length as an i32.

use std::io;

use crate::net::garbage;

/// The rest of a request.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn int(&mut self) -> io::Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    pub fn long(&mut self) -> io::Result<i64> {
        self.array().map(i64::from_be_bytes)
    }

    /// A length of -1 is Java's null.
    pub fn bytes(&mut self) -> io::Result<&'a [u8]> {
        let len = self.int()?.max(0) as usize;
        self.take(len)
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|at| bytes[at]))
    }

    fn take(&mut self, len: usize) -> io::Result<&'a [u8]> {
        self.0.split_off(..len).ok_or_else(|| garbage("a ZooKeeper request is cut short"))
    }
}

/// A reply, or part of one.
#[derive(Default)]
pub struct Record(pub Vec<u8>);

impl Record {
    pub fn int(self, value: i32) -> Self {
        self.raw(&value.to_be_bytes())
    }

    pub fn long(self, value: i64) -> Self {
        self.raw(&value.to_be_bytes())
    }

    pub fn bytes(self, value: &[u8]) -> Self {
        self.int(value.len() as i32).raw(value)
    }

    pub fn raw(mut self, value: &[u8]) -> Self {
        self.0.extend_from_slice(value);
        self
    }

    /// The record after its length.
    pub fn packet(self) -> Vec<u8> {
        Self::default().bytes(&self.0).0
    }
}
