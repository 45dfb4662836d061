//! From a range of sorted rows to HFiles.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use howdah_hfile::Columns;
use howdah_mapreduce::{Bytes, Context, Reducer, Result, Task, Values};

use super::cells::NAMED;
use super::files::Files;
use super::merge::{Merge, not_a_row};
use super::plan::Plan;
use super::{CELLS, COUNTERS, EMPTY_RECORDS, REPEATED_KEYS, REPLACED_CELLS, ROWS, fields, rejects};

/// The plan, with its columns sorted by family.
pub struct Layout {
    plan: Arc<Plan>,
    /// `None` if a column is named twice.
    families: Option<Vec<(String, Columns)>>,
}

impl Layout {
    pub fn new(plan: Arc<Plan>) -> Result<Self> {
        let mut by_family: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (index, column) in plan.columns.iter().enumerate() {
            by_family.entry(&column.family).or_default().push((&column.qualifier[..], index));
        }
        let prepare = |(family, columns): (&str, _)| Ok((family.into(), Columns::new(family.as_bytes(), columns)?));
        let are_distinct = HashSet::<_>::from_iter(&plan.columns).len() == plan.columns.len();
        let families = are_distinct.then(|| by_family.into_iter().map(prepare).collect::<Result<_>>()).transpose()?;
        Ok(Self { plan, families })
    }
}

pub struct RangeWriter {
    layout: Arc<Layout>,
    files: Files,
    merge: Merge,
    row_limit: usize,
    /// A copy of the row's first record, and room after it.
    text: Vec<u8>,
    values: Vec<Option<Range<usize>>>,
    cells: u64,
    rows: u64,
}

impl RangeWriter {
    pub fn new(layout: Arc<Layout>) -> Self {
        let (files, merge, text, values) = Default::default();
        Self { layout, files, merge, row_limit: 0, text, values, cells: 0, rows: 0 }
    }

    /// Writes a row that has one record of fields, `len` bytes long. Returns the number of cells, or `None` if it takes
    /// a [`Merge`].
    #[inline(always)]
    fn write_fields(&mut self, row: &[u8], len: usize, task: &mut Task) -> Result<Option<u64>> {
        let Layout { plan, families: Some(families) } = &*self.layout else { return Ok(None) };
        if self.text[0] == NAMED || !plan.writes_files {
            return Ok(None);
        }
        let head = fields::unpack(&self.text[..len], &mut self.values).ok_or_else(not_a_row)?;
        if head.ttl.is_some() {
            return Ok(None);
        }
        let (timestamp, mut cells) = (head.timestamp.unwrap_or(plan.timestamp), 0);
        for (family, columns) in families {
            let file = self.files.of(family.as_bytes(), plan, task)?;
            cells += file.append_row(row, timestamp, columns, &self.text, &self.values)?;
        }
        self.merge.empty_records += u64::from(cells == 0);
        Ok(Some(cells))
    }

    fn write_merged(&mut self, row: &[u8], task: &mut Task) -> Result<u64> {
        let (plan, mut cells) = (&*self.layout.plan, 0);
        for cell in self.merge.cells(row) {
            if plan.writes_files {
                self.files.of(cell.key.family, plan, task)?.append(&cell)?;
            }
            cells += 1;
        }
        Ok(cells)
    }

    fn begin_merge(&mut self, row: &[u8], len: usize) -> Result<()> {
        self.merge.clear();
        self.merge.add(&self.layout.plan, row, &self.text[..len], self.row_limit)
    }
}

impl Reducer for RangeWriter {
    type KeyIn = Bytes;
    type ValueIn = Bytes;
    type KeyOut = ();
    type ValueOut = ();

    fn setup(&mut self, out: &mut Context<(), ()>) -> Result<()> {
        self.row_limit = out.conf().record_limit()?;
        Ok(())
    }

    #[inline]
    fn reduce(&mut self, row: &[u8], mut records: Values<Bytes, Bytes>, out: &mut Context<(), ()>) -> Result<()> {
        if row.is_empty() {
            return rejects::write(records, out.task());
        }
        self.files.move_to(row, &self.layout.plan, out.task())?;
        let Some(first) = records.next_ref() else { return Ok(()) };
        let len = first.len();
        self.text.clear();
        self.text.extend_from_slice(first);
        self.text.extend_from_slice(&[0; 16]);

        let cells = if let Some(second) = records.next_ref() {
            self.begin_merge(row, len)?;
            self.merge.add(&self.layout.plan, row, second, self.row_limit)?;
            while let Some(record) = records.next_ref() {
                self.merge.add(&self.layout.plan, row, record, self.row_limit)?;
            }
            self.write_merged(row, out.task())?
        } else if let Some(cells) = self.write_fields(row, len, out.task())? {
            cells
        } else {
            self.begin_merge(row, len)?;
            self.write_merged(row, out.task())?
        };
        (self.cells, self.rows) = (self.cells + cells, self.rows + u64::from(cells > 0));
        if cells > 0 { out.write((), ()) } else { Ok(()) }
    }

    fn cleanup(&mut self, out: &mut Context<(), ()>) -> Result<()> {
        self.files.end(out.task())?;
        let Merge { repeated_keys, replaced_cells, empty_records, .. } = self.merge;
        let counts = [
            (ROWS, self.rows),
            (CELLS, self.cells),
            (REPEATED_KEYS, repeated_keys),
            (REPLACED_CELLS, replaced_cells),
            (EMPTY_RECORDS, empty_records),
        ];
        counts.into_iter().try_for_each(|(name, count)| out.count(COUNTERS, name, count as i64))
    }
}
