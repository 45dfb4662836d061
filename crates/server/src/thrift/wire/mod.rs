//! Thrift's two encodings.
//!
//! ```text
//!           binary (big-endian)                      compact (varints; signed ones zigzag)
//! message   80 01 00 TYPE, name, i32 sequence        82, TYPE << 5 | 1, sequence, name
//! field     kind, i16 id                             id's step << 4 | kind; with a step of 0 the id follows
//! string    i32 length, bytes                        length, bytes
//! list      kind, i32 length                         length << 4 | kind; with a length of 15 the real one follows
//! map       key kind, value kind, i32 length         length, and unless that is 0, key kind << 4 | value kind
//! ```
//!
//! A struct ends with a 0. In a compact field a boolean's value is its kind. Old binary clients begin a message with its
//! name, followed by its type. A framed transport puts the message's length in front, in four bytes.
//!
//! The `thrift` crate allocates each string, at whatever length is announced. Here a request is checked where it lies,
//! and then read in place, so decoding takes no memory.

mod reader;
mod value;
mod writer;

pub use self::reader::Envelope;
pub use self::value::{Field, Map, Struct};
pub use self::writer::Writer;

/// An encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Binary,
    Compact,
}

/// The first byte of a message in each.
const BINARY: u8 = 0x80;
const COMPACT: u8 = 0x82;

/// The types of messages.
pub const CALL: u8 = 1;
pub const REPLY: u8 = 2;
pub const EXCEPTION: u8 = 3;

/// The type of a value. Its number is its code in the binary protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool = 2,
    Byte = 3,
    Double = 4,
    I16 = 6,
    I32 = 8,
    I64 = 10,
    Bytes = 11,
    Struct = 12,
    Map = 13,
    Set = 14,
    List = 15,
}

/// The compact codes of a true and a false boolean.
const TRUE: u8 = 1;
const FALSE: u8 = 2;

impl Kind {
    /// In the order of their compact codes, from [`FALSE`].
    const ALL: [Self; 11] = {
        use Kind::*;
        [Bool, Byte, I16, I32, I64, Double, Bytes, List, Set, Map, Struct]
    };

    const fn code(self, protocol: Protocol) -> u8 {
        let mut index = 0;
        while Self::ALL[index] as u8 != self as u8 {
            index += 1;
        }
        if matches!(protocol, Protocol::Binary) { self as u8 } else { FALSE + index as u8 }
    }

    #[inline]
    fn from_code(code: u8, protocol: Protocol) -> Option<Self> {
        const BY_CODE: [[Option<Kind>; 16]; 2] = {
            let (mut kinds, mut index) = ([[None; 16]; 2], 0);
            while index < Kind::ALL.len() {
                let kind = Kind::ALL[index];
                kinds[Protocol::Binary as usize][kind.code(Protocol::Binary) as usize] = Some(kind);
                kinds[Protocol::Compact as usize][kind.code(Protocol::Compact) as usize] = Some(kind);
                index += 1;
            }
            kinds[Protocol::Compact as usize][TRUE as usize] = Some(Kind::Bool);
            kinds
        };
        *BY_CODE[protocol as usize].get(usize::from(code))?
    }
}
