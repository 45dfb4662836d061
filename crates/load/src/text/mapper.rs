//! From records to rows, and what becomes of a bad one.

use std::sync::Arc;

use howdah_hfile::{MAX_ROW, unescape};
use howdah_mapreduce::{Bytes, Context, Error, Mapper, Result, Text, excerpt};

use super::delimited::{Quoting, Record};
use super::{BYTE_ORDER_MARK, Command, Layout, Settings};
use crate::bulk::{self, Cells, Fields, Plan};

/// HBase's name for the group of the counter of bad lines.
pub const COUNTERS: &str = "ImportTsv";
pub const BAD_LINES: &str = "Bad Lines";

/// Why a record is not a row.
pub enum Fault {
    /// It may be skipped. It has the name of its kind's counter, and its cause.
    Bad(&'static str, String),
    /// A field begins with a quote, which may or may not be CSV's.
    Quotes,
    /// The rest of the file is within quotes.
    OpenQuote,
    Other(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl Fault {
    #[cold]
    pub fn bad(kind: &'static str, cause: String) -> Self {
        Self::Bad(kind, cause)
    }

    pub fn of_cell(error: Error) -> Self {
        Self::bad("Refused Cells", error.to_string())
    }

    /// Makes `key` of its parts, unless that is no row key.
    #[inline]
    pub fn join_key<'a>(
        key: &mut Vec<u8>,
        parts: impl Iterator<Item = &'a [u8]>,
        separator: &[u8],
        is_escaped: bool,
    ) -> Result<(), Self> {
        key.clear();
        for (number, part) in parts.enumerate() {
            key.extend_from_slice(if number == 0 { &[] } else { separator });
            key.extend_from_slice(part);
        }
        if is_escaped && key.contains(&b'\\') {
            *key = unescape(key);
        }
        match key.len() {
            1..=MAX_ROW => Ok(()),
            len => {
                Err(Self::bad("Bad Row Keys", format!("a row key must have 1 to {MAX_ROW} bytes, and this has {len}")))
            }
        }
    }

    /// The error for the first of a file's records, or for any other.
    pub(super) fn into_error(self, command: Command) -> Error {
        let quoting = |value| command.option("quoting", value);
        match self {
            Self::Bad(_, cause) => {
                let skip = command.option("skip.bad.lines", "true");
                Error::new(format!("{cause}. Nothing was loaded; {skip} would set such lines aside and load the rest"))
            }
            Self::Quotes => Error::new(format!(
                "a field begins with a quote. If fields are quoted as in CSV, add {}; to keep the quotes as part of the \
                 values, add {}",
                quoting("csv"),
                quoting("none")
            )),
            Self::OpenQuote => {
                Error::new(format!("a quote is never closed; close it, or add {} if it is text", quoting("none")))
            }
            Self::Other(error) => error,
        }
    }
}

/// The mapper. Each sees only one file.
pub struct Rows {
    settings: Arc<Settings>,
    columns: usize,
    /// The number of the file's layout, once it is known.
    layout: Option<usize>,
    shortcut: Option<Shortcut>,
    data_start: i64,
    record: Record,
    fields: Fields,
    key: Vec<u8>,
    cells: Cells,
}

/// What it takes to write a usual line with no more than a glance at each field.
struct Shortcut {
    separator: u8,
    key: usize,
    minds_quotes: bool,
    header: Vec<u8>,
}

impl Rows {
    pub(super) fn new(plan: &Arc<Plan>, settings: &Arc<Settings>) -> Self {
        Self {
            settings: settings.clone(),
            columns: plan.columns().len(),
            layout: None,
            shortcut: None,
            data_start: 0,
            record: Record::default(),
            fields: Fields::new(plan),
            key: Vec::new(),
            cells: Cells::new(plan),
        }
    }

    #[cold]
    fn begin(&mut self, out: &mut Context<Bytes, Bytes>) -> Result<usize> {
        let split = out.task().split().ok_or_else(|| Error::new("a mapper has no split"))?;
        let number = self.settings.layout_of(split)?;
        if let Layout::Delimited(layout) = &self.settings.layouts[number] {
            // The offsets in a compressed file's later splits start again.
            self.data_start =
                if split.start == 0 || split.origin.codec().is_none() { layout.data_start as i64 } else { 0 };
            self.shortcut = layout.shortcut(self.columns).map(|(separator, key)| Shortcut {
                separator,
                key,
                minds_quotes: layout.dialect.quoting != Quoting::None,
                header: layout.header.clone(),
            });
        }
        out.count(COUNTERS, BAD_LINES, 0)?;
        Ok(*self.layout.insert(number))
    }

    #[inline(never)]
    fn map_any(&mut self, offset: i64, line: &[u8], out: &mut Context<Bytes, Bytes>) -> Result<()> {
        let number = self.layout.map_or_else(|| self.begin(out), Ok)?;
        let (line, settings) = (line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line), &*self.settings);
        let written = match &settings.layouts[number] {
            Layout::Delimited(layout) if layout.dialect.is_blank(line) => Ok(()),
            Layout::Delimited(layout) if offset < self.data_start || line == layout.header => {
                return out.count(COUNTERS, "Header Lines", 1);
            }
            Layout::Delimited(layout) => layout.write(line, settings, (&mut self.record, &mut self.fields), out),
            Layout::Json(_) if matches!(line.trim_ascii(), b"" | b"\x1a") => Ok(()),
            Layout::Json(layout) => {
                layout.write(line, settings, (&mut self.key, &mut self.fields, &mut self.cells), out)
            }
        };
        match written {
            Ok(()) => Ok(()),
            Err(Fault::Bad(kind, cause)) if settings.skips_bad_lines => {
                if settings.logs_bad_lines {
                    let file = out.task().split().map(|split| split.origin.to_string()).unwrap_or_default();
                    out.task().log(
                        format!("bad line in {file} at byte {offset}: {cause}\n  line: {}\n", excerpt(line)).as_bytes(),
                    );
                }
                out.count(COUNTERS, BAD_LINES, 1)?;
                out.count(COUNTERS, kind, 1)?;
                bulk::reject(line, out)
            }
            Err(fault) => Err(fault.into_error(settings.command)),
        }
    }
}

impl Mapper for Rows {
    type KeyIn = i64;
    type ValueIn = Text;
    type KeyOut = Bytes;
    type ValueOut = Bytes;

    #[inline(always)]
    fn map(&mut self, offset: i64, line: &[u8], out: &mut Context<Bytes, Bytes>) -> Result<()> {
        if let Some(Shortcut { separator, key, minds_quotes, header }) = &self.shortcut
            && offset >= self.data_start
            // It is not blank, has no byte order mark, and is not the header.
            && let Some(&first) = line.first()
            && first > b' '
            && first != BYTE_ORDER_MARK[0]
            && (header.first() != Some(&first) || line != header)
        {
            let is_plain = |field: &[u8]| !(field.first() == Some(&b'"') && *minds_quotes);
            if self.fields.write_separated(line, (*separator, *key, self.settings.skips_empty), is_plain, out)? {
                return Ok(());
            }
        }
        self.map_any(offset, line, out)
    }
}
