//! A row of the columns that the load named beforehand. It is no longer than the line that it came from.
//!
//! ```text
//! record = flags: u8, [timestamp: i64], [ttl: i64], field*         as many fields as columns, or fewer
//! field  = length: u8, bytes  |  LONG, length: u32, bytes  |  ABSENT
//! ```

use std::ops::Range;
use std::sync::Arc;

use howdah_hfile::MAX_VALUE;
use howdah_mapreduce::scan::fields;
use howdah_mapreduce::{Bytes, Context, Error, Result};

use super::plan::{Plan, check_row};

const HAS_TIMESTAMP: u8 = 1;
const HAS_TTL: u8 = 2;

const LONG: u8 = 254;
const ABSENT: u8 = 255;

/// Gathers one row's values for the [load's columns](super::Load::columns) in a mapper, and writes them.
#[derive(Clone)]
pub struct Fields {
    plan: Arc<Plan>,
    /// Of the families of the columns, the one that keeps cells for the shortest time.
    strictest: Option<usize>,
    bytes: Vec<u8>,
}

/// What a record has besides its fields.
pub(super) struct Head {
    pub timestamp: Option<i64>,
    pub ttl: Option<i64>,
}

impl Fields {
    /// Call [`begin`](Self::begin) before each row's values.
    pub fn new(plan: &Arc<Plan>) -> Self {
        Self { plan: plan.clone(), strictest: strictest(plan), bytes: Vec::new() }
    }

    /// Starts a row. Its cells have this timestamp or else the load's, and expire `ttl` milliseconds after it.
    #[inline]
    pub fn begin(&mut self, timestamp: Option<i64>, ttl: Option<i64>) -> Result<()> {
        let strictest = self.strictest.map(|family| &self.plan.families[family]);
        self.plan.check_age(strictest, timestamp.unwrap_or(self.plan.timestamp), ttl)?;
        if ttl.is_some() && !self.plan.has_tags {
            return Err(Error::new("a row has a TTL, but the load was begun without `has_tags`"));
        }
        self.bytes.clear();
        self.bytes.push(timestamp.map_or(0, |_| HAS_TIMESTAMP) | ttl.map_or(0, |_| HAS_TTL));
        for number in timestamp.into_iter().chain(ttl) {
            self.bytes.extend_from_slice(&number.to_le_bytes());
        }
        Ok(())
    }

    /// Adds the next column's value. `None` makes no cell, and neither do the columns after the last that is added.
    #[inline]
    pub fn push(&mut self, value: Option<&[u8]>) -> Result<()> {
        if let Some(len) = value.map(<[u8]>::len).filter(|&len| len > MAX_VALUE) {
            return Err(Error::new(format!("a value has {len} bytes, and the limit is {MAX_VALUE}")));
        }
        push_field(&mut self.bytes, value);
        Ok(())
    }

    /// Writes the values as those of this row.
    #[inline]
    pub fn write(&mut self, row: &[u8], out: &mut Context<Bytes, Bytes>) -> Result<()> {
        check_row(row)?;
        out.write(row, &self.bytes)
    }

    /// The quick way for a usual line of a load with no timestamps of its own: the field at `key` is the row key, and
    /// the others are the values. Each separator becomes the length of the field after it.
    ///
    /// It writes nothing and returns false unless the line has a key and a field for each column, and each field is
    /// short and `is_plain`.
    #[inline(always)]
    pub fn write_separated(
        &mut self,
        line: &[u8],
        (separator, key, skips_empty): (u8, usize, bool),
        is_plain: impl Fn(&[u8]) -> bool,
        out: &mut Context<Bytes, Bytes>,
    ) -> Result<bool> {
        self.bytes.clear();
        self.bytes.extend_from_slice(&[0, 0]);
        self.bytes.extend_from_slice(line);
        let (mut at, mut count, mut row, mut row_at) = (1, 0, &line[..0], 0);
        let bytes = &mut self.bytes[..];
        for field in fields(line, separator) {
            if field.len() >= LONG.into() || !is_plain(field) {
                return Ok(false);
            }
            if count == key {
                (row, row_at) = (field, at);
            }
            bytes[at] = if skips_empty && field.is_empty() { ABSENT } else { field.len() as u8 };
            (at, count) = (at + 1 + field.len(), count + 1);
        }
        if row.is_empty() || count != self.plan.columns.len() + 1 {
            return Ok(false);
        }
        // What stands before the key moves up over it.
        let start = 1 + row.len();
        if key == 0 {
            bytes[start] = 0;
        } else {
            bytes.copy_within(..row_at, start);
        }
        out.write(row, &bytes[start..]).map(|()| true)
    }
}

pub(super) fn strictest(plan: &Plan) -> Option<usize> {
    let is_used = |name: &str| plan.columns.iter().any(|column| column.family == name);
    let used = plan.families.iter().enumerate().filter(|(_, family)| family.ttl.is_some() && is_used(&family.name));
    used.min_by_key(|(_, family)| family.ttl).map(|(index, _)| index)
}

/// Finds the fields of the record that `text` is.
#[inline(always)]
pub(super) fn unpack(text: &[u8], values: &mut Vec<Option<Range<usize>>>) -> Option<Head> {
    let (flags, mut at) = (*text.first()?, 1);
    let mut number = |flag: u8| {
        let bytes = text[at..].first_chunk().filter(|_| flags & flag != 0)?;
        at += 8;
        Some(i64::from_le_bytes(*bytes))
    };
    let head = Head { timestamp: number(HAS_TIMESTAMP), ttl: number(HAS_TTL) };
    values.clear();
    while at < text.len() {
        values.push(take_field(text, &mut at));
    }
    (at == text.len()).then_some(head)
}

#[inline(always)]
pub(super) fn push_field(out: &mut Vec<u8>, field: Option<&[u8]>) {
    let Some(field) = field else { return out.push(ABSENT) };
    if field.len() < LONG.into() {
        out.push(field.len() as u8);
    } else {
        out.push(LONG);
        out.extend_from_slice(&(field.len() as u32).to_le_bytes());
    }
    if !field.is_empty() {
        out.extend_from_slice(field);
    }
}

/// The place of the field that begins at `at`, which is moved past it.
#[inline(always)]
pub(super) fn take_field(text: &[u8], at: &mut usize) -> Option<Range<usize>> {
    let first = *text.get(*at)?;
    *at += 1;
    let len = match first {
        ABSENT => return None,
        LONG => {
            *at += 4;
            u32::from_le_bytes(*text.get(*at - 4..)?.first_chunk()?) as usize
        }
        len => len.into(),
    };
    *at += len;
    Some(*at - len..*at)
}
