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
