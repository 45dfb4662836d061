//! Requests and replies. Each is a list of strings, and all numbers are big-endian.
//!
//! ```text
//! u32 count, and then that many times:  u32 length, UTF-8
//! ```

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::str::FromStr;

const MAX_FIELDS: u32 = 16;
const MAX_FIELD_BYTES: u32 = 1 << 20;

/// The fields of a request that are yet to be used.
pub(super) struct Request(std::vec::IntoIter<String>);

impl Request {
    /// The next request, or nothing if the JVM has ended.
    pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Request>> {
        if input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let count = number(input, MAX_FIELDS)?;
        let field = |_| {
            let mut bytes = vec![0; number(input, MAX_FIELD_BYTES)?];
            input.read_exact(&mut bytes)?;
            String::from_utf8(bytes).map_err(|_| malformed())
        };
        Ok(Some(Request((0..count).map(field).collect::<io::Result<Vec<_>>>()?.into_iter())))
    }

    pub(super) fn next<T: FromStr>(&mut self) -> io::Result<T> {
        self.0.next().and_then(|field| field.parse().ok()).ok_or_else(malformed)
    }

    /// An empty field stands for nothing.
    pub(super) fn optional<T: FromStr>(&mut self) -> io::Result<Option<T>> {
        let field: String = self.next()?;
        (!field.is_empty()).then(|| field.parse().map_err(|_| malformed())).transpose()
    }
}

/// Writes a list of strings in one piece.
pub(super) fn write(output: &mut impl Write, fields: &[String]) -> io::Result<()> {
    let mut bytes = Vec::from((fields.len() as u32).to_be_bytes());
    for field in fields {
        bytes.extend((field.len() as u32).to_be_bytes());
        bytes.extend(field.as_bytes());
    }
    output.write_all(&bytes).and_then(|()| output.flush())
}

fn number(input: &mut impl Read, most: u32) -> io::Result<usize> {
    let mut bytes = [0; 4];
    input.read_exact(&mut bytes)?;
    Some(u32::from_be_bytes(bytes)).filter(|&number| number <= most).map(|number| number as usize).ok_or_else(malformed)
}

pub(super) fn malformed() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "Howdah does not understand this request from the JVM")
}
