//! A row whose cells each name their column.
//!
//! ```text
//! record = NAMED, cell*
//! cell   = kind: u8, timestamp: i64, family, qualifier, value, tags        each of those four is a field
//! ```

use std::ops::Range;
use std::sync::Arc;

use howdah_mapreduce::{Bytes, Context, Error, Result};
use howdah_store::{Cell, CellKind, Key};

use super::fields::{push_field, take_field};
use super::plan::{Plan, check_row};
use super::{COUNTERS, EMPTY_RECORDS};

/// The first byte of such a record.
pub(super) const NAMED: u8 = 0x80;

/// Each has a file open in each thread.
const MOST_NEW_FAMILIES: usize = 100;

/// Gathers any cells of one row in a mapper, and writes them. [`Fields`](super::Fields) is quicker if the columns are
/// known beforehand.
#[derive(Clone)]
pub struct Cells {
    plan: Arc<Plan>,
    bytes: Vec<u8>,
    /// Those that the table lacks, and whose names have been checked.
    new_families: Vec<Vec<u8>>,
}

/// Where a cell's parts are in a text.
#[derive(Clone)]
pub(super) struct Place {
    pub family: Range<usize>,
    pub qualifier: Range<usize>,
    pub value: Range<usize>,
    pub tags: Range<usize>,
    pub timestamp: i64,
    pub kind: CellKind,
}

impl Cells {
    /// A row with no cells yet.
    pub fn new(plan: &Arc<Plan>) -> Self {
        Self { plan: plan.clone(), bytes: vec![NAMED], new_families: Vec::new() }
    }

    /// Adds a value with the load's timestamp.
    #[inline]
    pub fn put(&mut self, family: &[u8], qualifier: &[u8], value: &[u8]) -> Result<()> {
        let key = Key { row: &[], family, qualifier, timestamp: i64::MAX, kind: CellKind::Put };
        self.add(&Cell { key, value, tags: &[] })
    }

    /// Adds a put or a marker, whose own row is not looked at. As in a [`Batch`](howdah_store::Batch), a timestamp of
    /// `i64::MAX` stands for the load's, and the kind `Maximum` deletes the row.
    #[inline]
    pub fn add(&mut self, cell: &Cell) -> Result<()> {
        let Cell { key, value, tags } = *cell;
        if key.kind == CellKind::Maximum {
            return self.delete_row(key.timestamp);
        }
        cell.check()?;
        if !tags.is_empty() && !self.plan.has_tags {
            return Err(Error::new("a cell has tags, but the load was begun without `has_tags`"));
        }
        let timestamp = if key.timestamp == i64::MAX { self.plan.timestamp } else { key.timestamp };
        let family = self.plan.family(key.family)?;
        if family.is_none() && !self.new_families.iter().any(|name| name == key.family) {
            self.plan.files_of(key.family)?;
            if self.new_families.len() == MOST_NEW_FAMILIES {
                return Err(Error::new(format!("a load may add {MOST_NEW_FAMILIES} families, and this has more")));
            }
            self.new_families.push(key.family.into());
        }
        self.plan.check_age(family.filter(|_| key.kind == CellKind::Put), timestamp, None)?;
        push_cell(&mut self.bytes, &Cell { key: Key { timestamp, ..key }, value, tags });
        Ok(())
    }

    fn delete_row(&mut self, timestamp: i64) -> Result<()> {
        self.plan.clone().families().try_for_each(|family| {
            let key =
                Key { timestamp, kind: CellKind::DeleteFamily, ..Key::first_on_column(&[], family.as_bytes(), &[]) };
            self.add(&Cell { key, value: &[], tags: &[] })
        })
    }

    /// Writes the cells as those of this row, and starts again with none.
    #[inline]
    pub fn write(&mut self, row: &[u8], out: &mut Context<Bytes, Bytes>) -> Result<()> {
        let written = check_row(row).and_then(|()| match self.bytes.len() {
            1 => out.count(COUNTERS, EMPTY_RECORDS, 1),
            _ => out.write(row, &self.bytes),
        });
        self.clear();
        written
    }

    /// Forgets the cells that were added.
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.truncate(1);
    }
}

#[inline]
pub(super) fn push_cell(out: &mut Vec<u8>, Cell { key, value, tags }: &Cell) {
    out.push(key.kind as u8);
    out.extend_from_slice(&key.timestamp.to_le_bytes());
    for field in [key.family, key.qualifier, value, tags] {
        push_field(out, Some(field));
    }
}

impl Place {
    /// The cell that begins at `at`, which is moved past it.
    #[inline]
    pub fn take(text: &[u8], at: &mut usize) -> Option<Self> {
        let [kind, timestamp @ ..] = *text.get(*at..)?.first_chunk::<9>()?;
        *at += 9;
        let mut field = || take_field(text, at).filter(|field| field.end <= text.len());
        let (family, qualifier, value, tags) = (field()?, field()?, field()?, field()?);
        let (timestamp, kind) = (i64::from_le_bytes(timestamp), CellKind::from_code(kind)?);
        Some(Self { family, qualifier, value, tags, timestamp, kind })
    }

    #[inline(always)]
    pub fn cell<'a>(&self, row: &'a [u8], text: &'a [u8]) -> Cell<'a> {
        let part = |range: &Range<usize>| &text[range.clone()];
        let (timestamp, kind) = (self.timestamp, self.kind);
        let key = Key { row, family: part(&self.family), qualifier: part(&self.qualifier), timestamp, kind };
        Cell { key, value: part(&self.value), tags: part(&self.tags) }
    }
}
