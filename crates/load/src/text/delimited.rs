//! Records of fields between separators.

use std::ops::Range;

use clap::ValueEnum;
use howdah_hfile::unescape;
use howdah_mapreduce::scan::{fields, integer};
use howdah_mapreduce::{Bytes, Context, Error, excerpt};
use memchr::{memchr, memmem};
use serde::{Deserialize, Serialize};

use super::mapper::Fault;
use super::{Command, Settings, separator};
use crate::bulk::Fields;

/// What a quote at the start of a field means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ValueEnum)]
pub enum Quoting {
    /// Quotes are text like any other.
    #[value(help = None)]
    None,
    /// A field may be in quotes, within which two quotes stand for one.
    #[value(help = None)]
    Csv,
    /// It could be either, so the load stops.
    #[value(skip)]
    Unknown,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dialect {
    pub separator: Vec<u8>,
    pub quoting: Quoting,
}

/// What each field of a file is, by its number.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Roles {
    /// How many fields a line may have, and how many it must.
    pub most: usize,
    pub least: usize,
    /// The parts of the row key, and what joins them.
    pub key: Vec<usize>,
    pub key_separator: Vec<u8>,
    pub timestamp: Option<usize>,
    pub ttl: Option<usize>,
    /// For each of the load's columns, its field.
    pub values: Vec<Option<usize>>,
    /// Those that have no name, and so must be empty.
    pub unnamed: Vec<usize>,
    /// Whether the file is as `dump` writes it: `\xNN` is a byte, and an empty field is a cell only if it is quoted.
    pub is_dump: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Delimited {
    pub dialect: Dialect,
    pub roles: Roles,
    /// The offset before which there are only the header and titles.
    pub data_start: u64,
    /// The header's line. It is skipped wherever it comes again, as it does in files that were joined.
    pub header: Vec<u8>,
}

/// The fields of one record.
#[derive(Default)]
pub struct Record {
    places: Vec<Place>,
    /// The fields that had two quotes for one.
    unquoted: Vec<u8>,
    key: Vec<u8>,
}

enum Place {
    Bare(Range<usize>),
    Quoted(Range<usize>),
    Unquoted(Range<usize>),
}

impl Dialect {
    pub fn new(separator: Vec<u8>, quoting: Quoting) -> Result<Self, Error> {
        if quoting == Quoting::Csv && (separator.len() > 1 || separator == b"\"") {
            return Err(Error::usage("CSV's quotes need a separator of one byte, which is not a quote"));
        }
        Ok(Self { separator, quoting })
    }

    /// The separator, if quotes are CSV's.
    pub fn quoted_by(&self) -> Option<u8> {
        self.separator.first().copied().filter(|_| self.quoting == Quoting::Csv)
    }

    /// Whether the line has nothing in it, as a spreadsheet's empty row has. Ctrl-Z ends some files from Windows.
    #[inline]
    pub fn is_blank(&self, line: &[u8]) -> bool {
        let is_nothing = |byte: &u8| b" \t\x1a".contains(byte) || self.separator.contains(byte);
        let is_empty = |field: &[u8]| field == b"\"\"" || field.iter().all(is_nothing);
        self.quoted_by().map_or_else(|| line.iter().all(is_nothing), |separator| fields(line, separator).all(is_empty))
    }
}

impl Record {
    /// Finds the fields of `line`.
    #[inline]
    pub fn split(&mut self, line: &[u8], dialect: &Dialect) -> Result<(), Fault> {
        self.places.clear();
        self.unquoted.clear();
        let mut start = 0;
        loop {
            let rest = &line[start..];
            let end = match (rest.first(), dialect.quoting, &dialect.separator[..]) {
                (Some(b'"'), Quoting::Csv, [separator, ..]) => self.push_quoted(line, start + 1, *separator)?,
                (Some(b'"'), Quoting::Unknown, _) => return Err(Fault::Quotes),
                (.., separator) => {
                    let len = match separator {
                        [byte] => fields(rest, *byte).next().map(<[u8]>::len),
                        _ => memmem::find(rest, separator),
                    };
                    let end = start + len.unwrap_or(rest.len());
                    self.places.push(Place::Bare(start..end));
                    end
                }
            };
            if end == line.len() {
                return Ok(());
            }
            start = end + dialect.separator.len();
        }
    }

    /// Takes the field whose text begins at `start`, and returns where it ends.
    #[inline]
    fn push_quoted(&mut self, line: &[u8], start: usize, separator: u8) -> Result<usize, Fault> {
        let (mut at, own_start) = (start, self.unquoted.len());
        loop {
            let quote = at + memchr(b'"', &line[at..]).ok_or(Fault::OpenQuote)?;
            match line.get(quote + 1) {
                Some(b'"') => self.unquoted.extend_from_slice(&line[at..=quote]),
                Some(&next) if next != separator => {
                    let number = self.places.len() + 1;
                    let cause =
                        format!("field {number} goes on after its closing quote; write a quote within quotes as two");
                    return Err(Fault::bad("Broken Quotes", cause));
                }
                _ if at == start => {
                    self.places.push(Place::Quoted(start..quote));
                    return Ok(quote + 1);
                }
                _ => {
                    self.unquoted.extend_from_slice(&line[at..quote]);
                    self.places.push(Place::Unquoted(own_start..self.unquoted.len()));
                    return Ok(quote + 1);
                }
            }
            at = quote + 2;
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// A field of the line that was split.
    #[inline]
    pub fn get<'a>(&'a self, line: &'a [u8], number: usize) -> Option<&'a [u8]> {
        Some(match self.places.get(number)? {
            Place::Bare(range) | Place::Quoted(range) => &line[range.clone()],
            Place::Unquoted(range) => &self.unquoted[range.clone()],
        })
    }
}

impl Delimited {
    /// The separator and the key's field, if a usual line can be written as it is.
    pub fn shortcut(&self, columns: usize) -> Option<(u8, usize)> {
        let Roles { most, key, values, is_dump, .. } = &self.roles;
        let (&[separator], &[key]) = (&self.dialect.separator[..], &key[..]) else { return None };
        let others = (0..*most).filter(|&field| field != key).map(Some);
        (!is_dump && values.len() == columns && others.eq(values.iter().copied())).then_some((separator, key))
    }

    /// Writes the line as a row.
    pub(super) fn write(
        &self,
        line: &[u8],
        settings: &Settings,
        (record, row): (&mut Record, &mut Fields),
        out: &mut Context<Bytes, Bytes>,
    ) -> Result<(), Fault> {
        let roles = &self.roles;
        record.split(line, &self.dialect)?;
        if !(roles.least.max(2)..=roles.most).contains(&record.len()) {
            return Err(self.miscounted(line, record.len(), settings.command));
        }
        let mut key = std::mem::take(&mut record.key);
        let field = |number: usize| record.get(line, number).unwrap_or_default();
        if let Some(number) = roles.unnamed.iter().find(|&&number| !field(number).trim_ascii().is_empty()) {
            return Err(Fault::bad(
                "Too Many Fields",
                format!("field {} has a value, but no name in the header", number + 1),
            ));
        }
        let timestamp = roles.timestamp.map(|number| timestamp(field(number))).transpose()?;
        let ttl = roles.ttl.map(|number| ttl(field(number))).transpose()?.flatten();
        row.begin(timestamp, ttl).map_err(Fault::of_cell)?;

        for &number in &roles.values {
            let is_bare = |number: usize| matches!(record.places[number], Place::Bare(_));
            let value = number.and_then(|number| {
                let is_absent =
                    |value: &&[u8]| value.is_empty() && (settings.skips_empty || roles.is_dump && is_bare(number));
                record.get(line, number).filter(|value| !is_absent(value))
            });
            match value {
                Some(value) if roles.is_dump && value.contains(&b'\\') => row.push(Some(&unescape(value))),
                _ => row.push(value),
            }
            .map_err(Fault::of_cell)?;
        }
        Fault::join_key(&mut key, roles.key.iter().map(|&number| field(number)), &roles.key_separator, roles.is_dump)?;
        row.write(&key, out)?;
        record.key = key;
        Ok(())
    }

    #[cold]
    fn miscounted(&self, line: &[u8], count: usize, command: Command) -> Fault {
        let (Roles { most, least, .. }, shown) = (&self.roles, separator::show(&self.dialect.separator));
        if count > *most {
            let advice = format!("name them all, or look for a {shown} within a value or at the end");
            return Fault::bad(
                "Too Many Fields",
                format!("it has {count} fields, but {most} columns are named; {advice}"),
            );
        }
        if count > 1 {
            let cause = format!("it has {count} fields, but the key, a timestamp or a TTL is field {least}");
            return Fault::bad("Too Few Fields", cause);
        }
        let counts = separator::USUAL.map(|other| (other, fields(line, other).count()));
        let others = counts.into_iter().filter(|&(other, count)| count > 1 && self.dialect.separator != [other]);
        let advice = match others.min_by_key(|(_, count)| count.abs_diff(*most)) {
            Some((other, _)) => {
                format!("that is likely the wrong one; try {}", command.option("separator", &separator::show(&[other])))
            }
            None => "check the separator, or remove the line if it is a title or a comment".into(),
        };
        Fault::bad("No Separator", format!("it does not have the separator {shown}; {advice}"))
    }
}

pub fn timestamp(field: &[u8]) -> Result<i64, Fault> {
    integer(field).ok_or_else(|| {
        Fault::bad(
            "Bad Timestamp",
            format!("the timestamp `{}` is not a number of milliseconds since 1970", excerpt(field)),
        )
    })
}

/// Milliseconds, in digits or as the eight bytes that HBase takes. Nothing or 0 means that the cells have no TTL.
fn ttl(field: &[u8]) -> Result<Option<i64>, Fault> {
    let binary = || Some(i64::from_be_bytes(field.try_into().ok()?)).filter(|_| field[0] < b' ');
    match if field.is_empty() { Some(0) } else { integer(field).or_else(binary) } {
        Some(ttl) => Ok(Some(ttl).filter(|&ttl| ttl > 0)),
        None => Err(Fault::bad("Bad TTL", format!("the TTL `{}` is not a number of milliseconds", excerpt(field)))),
    }
}
