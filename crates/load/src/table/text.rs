//! A row as a line of text, as streaming programs read and write it:
//!
//! ```text
//! ROW <tab> FAMILY:QUALIFIER <tab> VALUE <tab> FAMILY:QUALIFIER <tab> VALUE ...
//! ```
//!
//! In each field `\xNN` stands for a byte. It is written for control characters, for what is not UTF-8, and for a
//! backslash that would otherwise read as the start of such an escape. Any other backslash is itself.

use std::borrow::Cow;

use howdah_hfile::unescape;
use howdah_mapreduce::scan::fields;
use howdah_mapreduce::{Error, Result, excerpt};

use super::{Row, RowRef};

/// Appends a field.
#[inline]
pub fn escape(bytes: &[u8], out: &mut Vec<u8>) {
    // With no early exit, this is vectorised.
    let is_plain = bytes.iter().fold(true, |is_plain, &byte| is_plain & matches!(byte, b' '..=b'~') & (byte != b'\\'));
    if is_plain { out.extend_from_slice(bytes) } else { escape_where(bytes, out, char::is_control) }
}

/// Appends `bytes` as UTF-8, with escapes where they are needed, and for each character that `is_unwanted`.
pub(crate) fn escape_where(bytes: &[u8], out: &mut Vec<u8>, mut is_unwanted: impl FnMut(char) -> bool) {
    let digit = |n: u8| b"0123456789ABCDEF"[usize::from(n)];
    let escaped = |byte: &u8| [b'\\', b'x', digit(byte >> 4), digit(byte & 15)];
    let mut at = 0;
    for chunk in bytes.utf8_chunks() {
        let mut written = at;
        for c in chunk.valid().chars() {
            let reads_as_escape =
                || matches!(bytes[at..], [_, b'x', a, b, ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit());
            let end = at + c.len_utf8();
            if is_unwanted(c) || c == '\\' && reads_as_escape() {
                out.extend_from_slice(&bytes[written..at]);
                out.extend(bytes[at..end].iter().flat_map(escaped));
                written = end;
            }
            at = end;
        }
        out.extend_from_slice(&bytes[written..at]);
        out.extend(chunk.invalid().iter().flat_map(escaped));
        at += chunk.invalid().len();
    }
}

/// Appends what follows the row's key and its tab.
pub fn print(row: RowRef, out: &mut Vec<u8>) {
    for (n, cell) in row.cells().enumerate() {
        out.extend((n > 0).then_some(b'\t'));
        escape(cell.key.family, out);
        out.push(b':');
        escape(cell.key.qualifier, out);
        out.push(b'\t');
        escape(cell.value, out);
    }
}

/// Replaces `row` with the puts of a line, which is given as its first field and the rest. If there are `columns`, the
/// line has only their values.
pub fn parse(key: &[u8], rest: &[u8], columns: &[String], row: &mut Row) -> Result<()> {
    row.begin(&plain(key));
    let mut put = |column: &[u8], value: &[u8]| {
        let colon = memchr::memchr(b':', column).ok_or_else(|| not_a_column(column))?;
        row.put(&plain(&column[..colon]), &plain(&column[colon + 1..]), &plain(value));
        Ok::<_, Error>(())
    };
    let mut fields = fields(rest, b'\t');
    if columns.is_empty() {
        while let Some(column) = fields.next() {
            let value = fields.next().ok_or_else(|| not_a_column(column))?;
            put(column, value)?;
        }
        return Ok(());
    }
    columns.iter().zip(&mut fields).try_for_each(|(column, value)| put(column.as_bytes(), value))?;
    match fields.next() {
        Some(_) => Err(Error::new(format!("the line has more values than the {} column(s) named", columns.len()))),
        None => Ok(()),
    }
}

#[inline]
fn plain(field: &[u8]) -> Cow<'_, [u8]> {
    if field.contains(&b'\\') { unescape(field).into() } else { field.into() }
}

#[cold]
fn not_a_column(field: &[u8]) -> Error {
    Error::new(format!(
        "`{}` is not a column followed by its value; a line for a table is ROW<TAB>FAMILY:QUALIFIER<TAB>VALUE",
        excerpt(field)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_readable() {
        let mut out = Vec::new();
        escape(b"C:\\temp \\x41 \xc3\xbc\t\xff\xc2\x85", &mut out);
        assert_eq!(str::from_utf8(&out).unwrap(), r"C:\temp \x5Cx41 ü\x09\xFF\xC2\x85");
    }

    #[test]
    fn any_row_comes_back_from_its_line() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut field = || -> Vec<u8> {
                (0..rng.usize(..7)).map(|_| *rng.choice(b"\\\\xx4a:\t\n\0\xc3\xbc\xff").unwrap()).collect()
            };
            let mut row = Row::new(&field());
            row.put(b"f", &field(), &field()).put(b"g", &field(), &field());
            let (mut key, mut rest, mut back) = (Vec::new(), Vec::new(), Row::default());
            escape(row.view().key(), &mut key);
            print(row.view(), &mut rest);
            assert!(str::from_utf8(&rest).is_ok_and(|rest| !rest.contains('\n')));
            parse(&key, &rest, &[], &mut back).unwrap();
            assert_eq!(back, row);
        }
    }
}
