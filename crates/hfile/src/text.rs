//! Bytes and keys as HBase prints them.

use std::fmt::{self, Display, Write};

use crate::{CellKind, Key};

/// Displays bytes with `\xNN` for the backslash and for all that is not printable ASCII.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a [u8]);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if byte != b'\\' => f.write_char(byte.into()),
            _ => write!(f, "\\x{byte:02X}"),
        })
    }
}

/// Turns each `\xNN` into its byte, which undoes [`Escaped`].
pub fn unescape(mut text: &[u8]) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let byte;
        (byte, text) = match text {
            [b'\\', b'x', high, low, rest @ ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                ((high * 16 + low) as u8, rest)
            }
            [byte, rest @ ..] => (*byte, rest),
            [] => return bytes,
        };
        bytes.push(byte);
    }
}

impl Display for CellKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// `row/family:qualifier/timestamp/kind`
impl Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.family.is_empty() { "" } else { ":" };
        write!(f, "{}/{}{colon}{}/", Escaped(self.row), Escaped(self.family), Escaped(self.qualifier))?;
        match self.timestamp {
            i64::MAX => write!(f, "LATEST_TIMESTAMP/{}", self.kind),
            i64::MIN => write!(f, "OLDEST_TIMESTAMP/{}", self.kind),
            timestamp => write!(f, "{timestamp}/{}", self.kind),
        }
    }
}
