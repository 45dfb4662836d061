//! Putting the cells of one row in order, when they come from several records or name their own columns.

use std::ops::Range;

use howdah_mapreduce::{Error, Result};
use howdah_store::{Cell, CellKind, Key, ttl_tag};

use super::cells::{NAMED, Place, push_cell};
use super::fields;
use super::plan::Plan;

/// Replaced cells are not cleared away before a row takes this many bytes.
const LEAST_TO_CLEAR: usize = 1 << 20;

#[derive(Default)]
pub struct Merge {
    text: Vec<u8>,
    places: Vec<Place>,
    /// The timestamp of each record's first cell.
    timestamps: Vec<i64>,
    /// The size of the text after it was last cleared of replaced cells.
    settled: usize,
    values: Vec<Option<Range<usize>>>,
    pub repeated_keys: u64,
    pub replaced_cells: u64,
    pub empty_records: u64,
}

impl Merge {
    pub fn clear(&mut self) {
        self.text.clear();
        self.places.clear();
        self.timestamps.clear();
        self.settled = 0;
    }

    /// Adds a record's cells, which replace earlier ones with the same key. The row may take up to `limit` bytes.
    pub fn add(&mut self, plan: &Plan, row: &[u8], record: &[u8], limit: usize) -> Result<()> {
        let (mut at, first) = (self.text.len(), self.places.len());
        match record.split_first() {
            Some((&NAMED, cells)) => self.text.extend_from_slice(cells),
            _ => self.name(plan, record)?,
        }
        while at < self.text.len() {
            self.places.push(Place::take(&self.text, &mut at).ok_or_else(not_a_row)?);
        }
        match self.places.get(first) {
            Some(place) => self.timestamps.push(place.timestamp),
            None => self.empty_records += 1,
        }
        if self.text.len() > LEAST_TO_CLEAR.min(limit).max(2 * self.settled) {
            self.drop_replaced();
            if self.settled > limit {
                let advice = "check that this is the right key, or raise howdah.record.limit";
                return Err(Error::in_task(format!("the cells of one row take more than {limit} bytes; {advice}"))
                    .showing("key", row));
            }
        }
        Ok(())
    }

    /// The row's cells, in order.
    pub fn cells<'a>(&'a mut self, row: &'a [u8]) -> impl Iterator<Item = Cell<'a>> {
        self.sort();
        self.places.iter().map(|place| place.cell(row, &self.text))
    }

    /// Appends the cells of a record of fields.
    fn name(&mut self, plan: &Plan, record: &[u8]) -> Result<()> {
        let head = fields::unpack(record, &mut self.values).ok_or_else(not_a_row)?;
        let timestamp = head.timestamp.unwrap_or(plan.timestamp);
        let tags = head.ttl.map(ttl_tag);
        let tags = tags.as_ref().map_or(&[][..], |tag| tag);
        for (column, value) in plan.columns.iter().zip(&self.values) {
            let Some(value) = value else { continue };
            let (family, qualifier) = (column.family.as_bytes(), &column.qualifier[..]);
            let key = Key { row: &[], family, qualifier, timestamp, kind: CellKind::Put };
            push_cell(&mut self.text, &Cell { key, value: &record[value.clone()], tags });
        }
        Ok(())
    }

    fn sort(&mut self) {
        let (text, cells, records) = (&self.text, self.places.len(), self.timestamps.len());
        let key = |place: &Place| place.cell(&[], text).key;
        if !self.places.is_sorted_by(|a, b| key(a) < key(b)) {
            // The later of two comes first, and stays.
            self.places.sort_unstable_by(|a, b| key(a).cmp(&key(b)).then(b.value.start.cmp(&a.value.start)));
            self.places.dedup_by(|a, b| key(a) == key(b));
        }
        self.timestamps.sort_unstable();
        self.timestamps.dedup();
        self.replaced_cells += (cells - self.places.len()) as u64;
        self.repeated_keys += (records - self.timestamps.len()) as u64;
    }

    fn drop_replaced(&mut self) {
        self.sort();
        let (mut text, mut at) = (Vec::new(), 0);
        self.places.iter().for_each(|place| push_cell(&mut text, &place.cell(&[], &self.text)));
        self.places.clear();
        self.places.extend(std::iter::from_fn(|| Place::take(&text, &mut at)));
        (self.settled, self.text) = (text.len(), text);
    }
}

pub fn not_a_row() -> Error {
    Error::new("a mapper wrote a value that is not a row; write rows with `Cells` or `Fields`")
}
