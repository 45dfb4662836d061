//! What `get`, `scan` and `count` ask the store for, and how the answer is shown.

use std::collections::HashMap;
use std::mem::swap;
use std::ops::{Bound, Range};

use howdah_client::protocol::admin::meta_table;
use howdah_store::filter::Filter;
use howdah_store::{Cell, CellKind, Scan, Selection, TableName};

use super::arguments::{Options, bytes, flag, integer, text, wrong};
use super::regions::meta_value;
use crate::bytes::Formatter;
use crate::context::Context;
use crate::ruby::{Value, filter_text};
use crate::stop::{Result, fail};
use crate::time;

/// These say how a cluster is to find the answer, and not what it is.
const TUNING: &[&str] =
    &["ATTRIBUTES", "CACHE", "CONSISTENCY", "ISOLATION_LEVEL", "MAX_RESULT_SIZE", "READ_TYPE", "REGION_REPLICA_ID"];

/// A family, and what follows its colon if it has one.
pub(super) fn split_column(column: &[u8]) -> (&[u8], Option<&[u8]>) {
    memchr::memchr(b':', column).map_or((column, None), |colon| (&column[..colon], Some(&column[colon + 1..])))
}

/// How cells are shown.
#[derive(Default)]
pub(super) struct Style {
    formatter: Formatter,
    /// By family, then qualifier.
    of_column: HashMap<Vec<u8>, HashMap<Vec<u8>, Formatter>>,
    max_length: Option<usize>,
    shows_epoch: bool,
    is_meta: bool,
    /// The last timestamp that was spelled. The cells of a row, and the rows of an import, often share one.
    time: Option<(i64, String)>,
}

impl Style {
    pub fn new(table: &TableName, options: &mut Options, shows_epoch: bool) -> Result<Self> {
        if options.read("FORMATTER_CLASS", text)?.is_some_and(|class| class != Formatter::CLASS) {
            fail!("the only supported FORMATTER_CLASS is {}", Formatter::CLASS);
        }
        let formatter = options.read("FORMATTER", bytes)?.map_or(Ok(Formatter::Binary), Formatter::parse)?;
        let max_length = options.read("MAXLENGTH", integer::<i64>)?.and_then(|length| length.try_into().ok());
        Ok(Self { formatter, max_length, shows_epoch, is_meta: *table == meta_table(), ..Self::default() })
    }

    pub fn key(&self, key: &[u8], text: &mut String) -> Result<()> {
        self.formatter.for_keys().append(key, text)
    }

    /// Appends `family:qualifier`.
    pub fn column(&self, cell: &Cell, text: &mut String) -> Result<()> {
        self.key(cell.key.family, text)?;
        text.push(':');
        self.key(cell.key.qualifier, text)
    }

    /// Appends `timestamp=..., value=...`.
    pub fn content(&mut self, cell @ Cell { key, value, .. }: &Cell, text: &mut String) -> Result<()> {
        let start = text.len();
        self.time.take_if(|time| time.0 != key.timestamp);
        let spell = if self.shows_epoch { |millis: i64| millis.to_string() } else { time::of_cell };
        text.extend(["timestamp=", &self.time.get_or_insert_with(|| (key.timestamp, spell(key.timestamp))).1]);
        if let Some(words) = self.is_meta.then(|| meta_value(cell)).flatten() {
            text.extend([", value=", &words]);
        } else if key.kind == CellKind::Put {
            *text += ", value=";
            let own = self.of_column.get(key.family).and_then(|family| family.get(key.qualifier));
            own.unwrap_or(&self.formatter).append(value, text)?;
        } else {
            *text += &format!(", type={}", key.kind);
        }
        if let Some((end, _)) = self.max_length.and_then(|length| text[start..].char_indices().nth(length)) {
            text.truncate(start + end);
        }
        Ok(())
    }

    /// Takes a formatter such as `:toLong` off the end of a qualifier. Any other colon belongs to the qualifier.
    fn note<'a>(&mut self, family: &[u8], qualifier: &'a [u8]) -> Result<&'a [u8]> {
        let Some(colon) = memchr::memrchr(b':', qualifier) else { return Ok(qualifier) };
        let (own, suffix) = (&qualifier[..colon], &qualifier[colon + 1..]);
        if !matches!(suffix, [b't', b'o', b'A'..=b'Z', ..] | [b'c', b'(', ..]) {
            return Ok(qualifier);
        }
        self.of_column.entry(family.into()).or_default().insert(own.into(), Formatter::parse(suffix)?);
        Ok(own)
    }
}

/// `listed` has the columns that were given outside the options.
pub(super) fn selection(listed: &[Value], options: &mut Options, style: &mut Style) -> Result<Selection> {
    let named = [options.take("COLUMN"), options.take("COLUMNS")].into_iter().flatten();
    let columns: Vec<_> = listed.iter().chain(named).cloned().collect();
    // As in HBase's client, a family and a column of it each replace the other, so the later one counts.
    let mut families = indexmap::IndexMap::<_, Vec<_>>::new();
    for column in Value::flatten(&columns).into_iter().filter(|column| **column != Value::Nil) {
        let (family, qualifier) = split_column(bytes("a column", column)?);
        let qualifiers = families.entry(family).or_default();
        match qualifier {
            Some(qualifier) => qualifiers.push(style.note(family, qualifier)?.to_vec()),
            None => qualifiers.clear(),
        }
    }
    let mut selection = Selection::default();
    for (family, qualifiers) in families {
        selection.columns.extend(qualifiers.is_empty().then(|| (family.into(), None)));
        selection.columns.extend(qualifiers.into_iter().map(|qualifier| (family.into(), Some(qualifier))));
    }

    let instant = options.read("TIMESTAMP", integer::<i64>)?.map(|time| time..time.saturating_add(1));
    selection.time = options.read("TIMERANGE", time_range)?.or(instant).unwrap_or(selection.time);
    if selection.time.start < 0 || selection.time.end < selection.time.start {
        fail!("a timestamp cannot be negative, and a TIMERANGE cannot end before it starts");
    }
    selection.versions = options.read("VERSIONS", integer::<i64>)?.unwrap_or(1).clamp(1, i32::MAX.into()) as u32;
    if let Some(filter) = options.take("FILTER") {
        selection.filter = Some(Filter::parse(&filter_text(filter)?)?);
    }
    options.ignore(TUNING);
    Ok(selection)
}

fn time_range(name: &str, value: &Value) -> Result<Range<i64>> {
    match value {
        Value::Array(ends) if let [start, end] = &ends.items[..] => Ok(integer(name, start)?..integer(name, end)?),
        _ => Err(wrong(name, "[start, end], in milliseconds", value)),
    }
}

pub(super) fn scan(options: &mut Options, style: &mut Style, fills_cache: bool) -> Result<Scan> {
    let mut row = |name| options.read(name, bytes).map(|row| row.filter(|row| !row.is_empty()));
    let (start, stop, prefix) = (row("STARTROW")?, row("STOPROW")?.or(row("ENDROW")?), row("ROWPREFIXFILTER")?);
    let is_reversed = options.read("REVERSED", flag)?.unwrap_or(false);
    let mut scan = prefix.map(Scan::with_prefix).unwrap_or_default();
    if prefix.is_none() {
        scan.start = start.map_or(Bound::Unbounded, |row| Bound::Included(row.into()));
        let end = if start == stop { Bound::Included } else { Bound::Excluded };
        scan.stop = stop.map_or(Bound::Unbounded, |row| end(row.into()));
    } else if start.or(stop).is_some() {
        fail!(
            "HBase ignores STARTROW and STOPROW beside ROWPREFIXFILTER; use FILTER => \"PrefixFilter('...')\" with them"
        );
    } else if is_reversed {
        swap(&mut scan.start, &mut scan.stop);
    }
    let limit = options.read("LIMIT", integer::<i64>)?.filter(|&limit| limit > 0).map(i64::unsigned_abs);
    let fills_cache = options.read("CACHE_BLOCKS", flag)?.unwrap_or(fills_cache);
    let is_raw = options.read("RAW", flag)?.unwrap_or(false);
    let selection = Selection { is_raw, ..selection(&[], options, style)? };
    Ok(Scan { is_reversed, limit, fills_cache, selection, ..scan })
}

/// A scan of the same rows, with as little of each as will do. A filter may need to see more than the first cell.
pub(super) fn least_of_each_row(context: &Context, mut scan: Scan) -> Result<Scan> {
    let mut filter = scan.selection.filter.take().unwrap_or(Filter::FirstKeyOnly);
    // Without a network, to leave the values out costs more than it saves.
    if context.cluster()?.is_some() {
        filter = Filter::All(vec![filter, Filter::KeyOnly { shows_length: false }]);
    }
    scan.selection.filter = Some(filter);
    Ok(scan)
}
