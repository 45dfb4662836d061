//! Decodes the records of a piece.

use std::io;

use super::frame::{Frame, Framing, Input, Stop};
use super::{Compression, Header, invalid, vint};
use crate::codec::Codec;

/// The serialised keys and values in a piece from [`SplitReader::next_piece`](super::SplitReader::next_piece).
pub struct Records<'a> {
    framing: Framing,
    input: Input<'a>,
    /// The plain value of a compressed record.
    value: Vec<u8>,
    /// How many of the current block's records are left.
    left: usize,
    keys: Column,
    values: Column,
}

impl<'a> Records<'a> {
    /// Starts at the piece's first record. One of more than `max_record` plain bytes is an error.
    pub fn new(header: &Header, piece: &'a [u8], max_record: usize) -> Self {
        Self {
            framing: Framing::new(header, max_record),
            input: Input(piece),
            value: Vec::new(),
            left: 0,
            keys: Column::default(),
            values: Column::default(),
        }
    }

    /// The next key and value.
    #[expect(clippy::should_implement_trait, reason = "an iterator cannot lend")]
    #[inline]
    pub fn next(&mut self) -> io::Result<Option<(&[u8], &[u8])>> {
        while self.left == 0 {
            if !self.keys.is_spent() || !self.values.is_spent() {
                return Err(mismatch());
            }
            if self.input.0.is_empty() {
                return Ok(None);
            }
            let frame = self.framing.parse(&mut self.input).map_err(|stop| match stop {
                Stop::Invalid(error) => error,
                Stop::Short(_) => invalid("a piece of the SequenceFile ends within a record"),
            })?;
            match (frame, self.framing.compression) {
                (Frame::Record { key, value }, Compression::Record(codec)) => {
                    self.value.clear();
                    codec.decompress(value, &mut self.value, self.framing.max_record)?;
                    self.framing.check_size(key.len() + self.value.len())?;
                    return Ok(Some((key, &self.value)));
                }
                (Frame::Record { key, value }, _) => return Ok(Some((key, value))),
                (Frame::Block { count, parts: [key_sizes, keys, value_sizes, values] }, Compression::Block(codec)) => {
                    self.keys.unpack(codec, key_sizes, keys, self.framing.max_part())?;
                    self.values.unpack(codec, value_sizes, values, self.framing.max_part())?;
                    self.left = count;
                }
                _ => {}
            }
        }
        self.left -= 1;
        let (key, value) = self.keys.next().zip(self.values.next()).ok_or_else(mismatch)?;
        self.framing.check_size(key.len() + value.len())?;
        Ok(Some((key, value)))
    }
}

fn mismatch() -> io::Error {
    invalid("the SequenceFile is damaged: a block's sizes do not match its contents")
}

/// A block's keys, or its values.
#[derive(Default)]
struct Column {
    sizes: Vec<u8>,
    sizes_read: usize,
    items: Vec<u8>,
    items_read: usize,
}

impl Column {
    fn unpack(&mut self, codec: Codec, sizes: &[u8], items: &[u8], limit: usize) -> io::Result<()> {
        (self.sizes_read, self.items_read) = (0, 0);
        self.sizes.clear();
        self.items.clear();
        codec.decompress(sizes, &mut self.sizes, limit)?;
        codec.decompress(items, &mut self.items, limit)
    }

    #[inline]
    fn next(&mut self) -> Option<&[u8]> {
        let mut sizes = &self.sizes[self.sizes_read..];
        let size = usize::try_from(vint::read(&mut sizes)?).ok()?;
        let item = self.items[self.items_read..].get(..size)?;
        self.sizes_read = self.sizes.len() - sizes.len();
        self.items_read += size;
        Some(item)
    }

    #[inline]
    fn is_spent(&self) -> bool {
        self.sizes_read == self.sizes.len() && self.items_read == self.items.len()
    }
}
