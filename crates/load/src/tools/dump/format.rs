//! A row as lines of CSV or JSON.
//!
//! ```text
//! :key,f:name,f:note        {":key":"a","f:name":"Ada","f:note":""}
//! a,Ada,""                  {":key":"b","f:note":"=1+1 \\xFF"}
//! b,,\x3D1+1 \xFF
//! ```
//!
//! An empty field is no cell, and `""` is an empty one. Bytes are escaped as in [`text`](crate::table::text), but tabs
//! and line feeds are left to the format's own quoting. The name `:key` tells `load` to undo that.

use std::cmp::Reverse;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use howdah_hfile::Escaped;
use howdah_mapreduce::{Error, Result};
use howdah_store::{Cell, Row};

use crate::table::text::escape_where;

/// Every line of CSV has a comma for each column.
pub const MOST_COLUMNS: usize = 16_384;

/// What makes a spreadsheet take a field for a formula.
const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Families and qualifiers.
pub type Columns = Vec<(Vec<u8>, Vec<u8>)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Csv,
    VerbatimCsv,
    Json,
}

pub struct Format {
    syntax: Syntax,
    has_timestamps: bool,
    /// Those of CSV.
    columns: Columns,
    are_sorted: bool,
    /// Whether it has failed for a cell that is in none of them.
    pub lacked_column: AtomicBool,
}

impl Format {
    pub fn new(syntax: Syntax, has_timestamps: bool, columns: Columns) -> Self {
        let are_sorted = columns.is_sorted_by(|a, b| a < b);
        Self { syntax, has_timestamps, columns, are_sorted, lacked_column: false.into() }
    }

    pub fn header(&self) -> Vec<u8> {
        let mut line = match self.syntax {
            Syntax::Json => return Vec::new(),
            Syntax::Csv => b":key".to_vec(),
            Syntax::VerbatimCsv => b"key".to_vec(),
        };
        line.extend(if self.has_timestamps { &b",:timestamp"[..] } else { b"" });
        for (family, qualifier) in &self.columns {
            line.push(b',');
            let name = [family, &b":"[..], qualifier].concat();
            // Readers trim the names in a header.
            let is_padded = String::from_utf8_lossy(&name).trim().len() < String::from_utf8_lossy(&name).len();
            self.unusual_field(&name, is_padded, &mut line);
        }
        line.push(b'\n');
        line
    }

    #[inline]
    pub fn print(&self, row: &Row, out: &mut Vec<u8>) -> Result<()> {
        if !self.has_timestamps {
            return self.line(row.key(), None, row.cells(), out);
        }
        let mut cells: Vec<_> = row.cells().collect();
        cells.sort_by_key(|cell| Reverse(cell.key.timestamp));
        let mut lines = cells.chunk_by(|a, b| a.key.timestamp == b.key.timestamp);
        lines.try_for_each(|cells| self.line(row.key(), Some(cells[0].key.timestamp), cells.iter().copied(), out))
    }

    #[inline]
    fn line<'a>(
        &self,
        key: &[u8],
        timestamp: Option<i64>,
        cells: impl Iterator<Item = Cell<'a>>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        if self.syntax == Syntax::Json {
            return json_line(key, timestamp, cells, out);
        }
        self.field(key, out);
        timestamp.map_or(Ok(()), |timestamp| write!(out, ",{timestamp}"))?;
        if self.are_sorted {
            let mut columns = self.columns.iter();
            for cell in cells {
                loop {
                    out.push(b',');
                    if is_in(&cell, columns.next().ok_or_else(|| self.lacks(&cell))?) {
                        break self.field(cell.value, out);
                    }
                }
            }
            out.extend(columns.map(|_| b','));
        } else {
            let cells: Vec<_> = cells.collect();
            for (family, qualifier) in &self.columns {
                out.push(b',');
                let found =
                    cells.binary_search_by(|cell| (cell.key.family, cell.key.qualifier).cmp(&(family, qualifier)));
                found.into_iter().for_each(|at| self.field(cells[at].value, out));
            }
        }
        out.push(b'\n');
        Ok(())
    }

    #[cold]
    fn lacks(&self, Cell { key, .. }: &Cell) -> Error {
        self.lacked_column.store(true, Relaxed);
        let (family, qualifier) = (Escaped(key.family), Escaped(key.qualifier));
        Error::new(format!(
            "the column {family}:{qualifier} appeared during the dump; use --columns, or --format=jsonl"
        ))
    }

    #[inline(always)]
    fn field(&self, bytes: &[u8], out: &mut Vec<u8>) {
        match bytes {
            [first, ..] if !matches!(first, b' ' | b'=' | b'+' | b'-' | b'@') && is_plain(bytes) => {
                out.extend_from_slice(bytes)
            }
            _ => self.unusual_field(bytes, false, out),
        }
    }

    fn unusual_field(&self, bytes: &[u8], escapes_spaces: bool, out: &mut Vec<u8>) {
        let start = out.len();
        if self.syntax == Syntax::VerbatimCsv || is_number(bytes) {
            out.extend_from_slice(bytes);
        } else {
            // Where a semicolon is the separator, a spreadsheet begins a field after it, and after a line feed.
            let mut may_begin = true;
            escape_where(bytes, out, |c| {
                let is_formula = may_begin && SIGNS.contains(&c);
                may_begin = matches!(c, ';' | '\t' | '\n') || may_begin && matches!(c, ' ' | '"');
                is_formula || is_unwanted(c) || escapes_spaces && c.is_whitespace()
            });
        }
        let has_spaces = bytes.starts_with(b" ") || bytes.ends_with(b" ");
        if bytes.is_empty() || has_spaces || out[start..].iter().any(|byte| b",\";\t\r\n".contains(byte)) {
            let text = out.split_off(start);
            out.push(b'"');
            text.iter().for_each(|&byte| out.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))));
            out.push(b'"');
        }
    }
}

#[inline(always)]
fn is_in(cell: &Cell, (family, qualifier): &(Vec<u8>, Vec<u8>)) -> bool {
    // Names are a few bytes long, which is not worth a call.
    let same = |a: &[u8], b: &[u8]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b);
    same(cell.key.qualifier, qualifier) && same(cell.key.family, family)
}

/// Adds a row's columns to `found`, which is in order.
pub fn note_columns(row: &Row, found: &mut Columns) {
    let mut next = 0;
    for cell in row.cells() {
        if !found.get(next).is_some_and(|column| is_in(&cell, column)) {
            let column = (cell.key.family, cell.key.qualifier);
            next = found
                .binary_search_by(|(family, qualifier)| (&family[..], &qualifier[..]).cmp(&column))
                .unwrap_or_else(|at| {
                    found.insert(at, (column.0.into(), column.1.into()));
                    at
                });
        }
        next += 1;
    }
}

/// Whether neither format has to escape or quote any of it.
#[inline(always)]
fn is_plain(bytes: &[u8]) -> bool {
    // With no early exit, this is vectorised.
    let is_usual =
        |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b',') & (byte != b';') & (byte != b'\\');
    bytes.iter().fold(true, |all, &byte| all & is_usual(byte))
}

/// A signed number is no formula, and is left as it is.
fn is_number(bytes: &[u8]) -> bool {
    bytes.last().is_some_and(u8::is_ascii_digit) && str::from_utf8(bytes).is_ok_and(|text| text.parse::<f64>().is_ok())
}

/// Readers drop a byte order mark.
fn is_unwanted(c: char) -> bool {
    c.is_control() && c != '\t' && c != '\n' || c == '\u{feff}'
}

#[inline]
fn json_line<'a>(
    key: &[u8],
    timestamp: Option<i64>,
    cells: impl Iterator<Item = Cell<'a>>,
    out: &mut Vec<u8>,
) -> Result<()> {
    out.extend_from_slice(b"{\":key\":\"");
    json_text(key, out)?;
    out.push(b'"');
    timestamp.map_or(Ok(()), |timestamp| write!(out, ",\":timestamp\":{timestamp}"))?;
    for cell in cells {
        out.extend_from_slice(b",\"");
        json_text(cell.key.family, out)?;
        out.push(b':');
        json_text(cell.key.qualifier, out)?;
        out.extend_from_slice(b"\":\"");
        json_text(cell.value, out)?;
        out.push(b'"');
    }
    out.extend_from_slice(b"}\n");
    Ok(())
}

/// What goes between a string's quotes.
#[inline(always)]
fn json_text(bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
    if is_plain(bytes) {
        out.extend_from_slice(bytes);
        return Ok(());
    }
    unusual_json_text(bytes, out)
}

fn unusual_json_text(bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
    let start = out.len();
    escape_where(bytes, out, |c| is_unwanted(c) && c != '\r');
    if out[start..].iter().any(|byte| b"\"\\\t\r\n".contains(byte)) {
        let quoted = serde_json::to_vec(str::from_utf8(&out[start..])?)?;
        out.truncate(start);
        out.extend_from_slice(&quoted[1..quoted.len() - 1]);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_field_is_a_formula() {
        let fields = [
            ("=1+1", r"\x3D1+1"),
            ("@A1", r"\x40A1"),
            ("-2+3", r"\x2D2+3"),
            ("+inf", r"\x2Binf"),
            (" =A", r#"" \x3DA""#),
            ("a;=B", r#""a;\x3DB""#),
            ("\t=A", "\"\t\\x3DA\""),
            ("\r=A", r"\x0D=A"),
            ("＝A", r"\xEF\xBC\x9DA"),
            ("-1.5e3", "-1.5e3"),
            ("a=b-c", "a=b-c"),
            ("say \"a,b\"", r#""say ""a,b""""#),
            ("", r#""""#),
        ];
        for (value, expected) in fields {
            let mut out = Vec::new();
            Format::new(Syntax::Csv, false, Vec::new()).field(value.as_bytes(), &mut out);
            assert_eq!(String::from_utf8(out).unwrap(), expected);
        }
    }
}
