//! Decoding a message at a bounded cost.
//!
//! Two bytes on the wire can be an empty message of two hundred in memory. So the parts of a large message are counted
//! before any is built.

use std::fmt::Display;

use bytes::Bytes;
use howdah_store::{Error, Result};
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost::{DecodeError, Message};

/// The most strings and inner messages in one message. A put in a batch is three, with its cells in a block.
pub const MAX_PARTS: usize = 1 << 21;

/// The numbers of a message's fields that are messages with repeated fields inside, each with its own shape.
pub struct Shape(pub &'static [(u32, Shape)]);

impl Shape {
    /// That of a message with no such field.
    pub const FLAT: Self = Self(&[]);

    fn count(&self, mut bytes: &[u8], parts: &mut usize) -> Result<(), DecodeError> {
        while !bytes.is_empty() && *parts <= MAX_PARTS {
            let (number, wire_type) = decode_key(&mut bytes)?;
            let mut field = bytes;
            skip_field(wire_type, number, &mut bytes, DecodeContext::default())?;
            *parts += usize::from(wire_type == WireType::LengthDelimited);
            if let Some((_, inner)) = self.0.iter().find(|(inner, _)| *inner == number) {
                field = &field[..field.len() - bytes.len()];
                decode_varint(&mut field)?;
                inner.count(field, parts)?;
            }
        }
        Ok(())
    }

    /// Decodes a message of this shape.
    pub fn decode<M: Message + Default>(&self, bytes: Bytes) -> Result<M> {
        let mut parts = 0;
        if bytes.len() > 2 * MAX_PARTS {
            self.count(&bytes, &mut parts).map_err(malformed)?;
        }
        if parts > MAX_PARTS {
            return Err(Error::Invalid(format!("a message may have {MAX_PARTS} parts; send smaller batches")));
        }
        M::decode(bytes).map_err(malformed)
    }
}

/// A message that may be as large as a frame.
pub trait Shaped: Message + Default {
    /// Where its repeated fields are.
    const SHAPE: Shape = Shape::FLAT;
}

/// Decodes a message with no more than [`MAX_PARTS`].
pub fn decode<M: Shaped>(bytes: Bytes) -> Result<M> {
    M::SHAPE.decode(bytes)
}

#[cold]
pub(super) fn malformed(cause: impl Display) -> Error {
    Error::Invalid(format!("a message is malformed: {cause}"))
}
