//! Typed bytes, the binary format of `-io typedbytes`. A value is a type code and then, big-endian:
//!
//! ```text
//! 0 bytes    length (i32), bytes      5 float    4 bytes                 9 list    values, 255
//! 1 byte     1 byte                   6 double   8 bytes                 10 map    count (i32), keys and values
//! 2 bool     1 byte                   7 string   length (i32), UTF-8     50..=200  as bytes; the application's own
//! 3 int      4 bytes                  8 vector   count (i32), values
//! 4 long     8 bytes
//! ```

mod convert;
mod read;
#[cfg(test)]
mod tests;
mod text;

pub use convert::converter;
pub use read::frame_len;
pub use text::print;

const BYTES: u8 = 0;
const BYTE: u8 = 1;
const BOOL: u8 = 2;
const INT: u8 = 3;
const LONG: u8 = 4;
const FLOAT: u8 = 5;
const DOUBLE: u8 = 6;
const STRING: u8 = 7;
const VECTOR: u8 = 8;
const LIST: u8 = 9;
const MAP: u8 = 10;
/// A Writable with no code of its own: its class's name as a string without the code, then its serialised form.
const WRITABLE: u8 = 50;
const LAST_CUSTOM: u8 = 200;
const LIST_END: u8 = 255;
