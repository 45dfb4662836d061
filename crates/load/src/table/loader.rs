//! The job that takes whole rows down the bulk path: those that another job wrote, `import`'s and `copytable`'s.
//!
//! Most rows of most tables have the same few columns, and one timestamp. If the load knows those columns, such a row
//! goes through the shuffle as its values alone, which is a quarter of the bytes.

use std::collections::BTreeSet;
use std::sync::Arc;

use howdah_mapreduce::input::{InputFormat, Parser, Piece, SequenceFileInputFormat};
use howdah_mapreduce::{Bytes, Context, Error, Job, JobConf, Mapper, Result};
use howdah_store::filter::{CellFilter, Filter};
use howdah_store::{Cell, CellKind, Key};
use serde::{Deserialize, Serialize};

use super::{Row, RowKey, RowRef};
use crate::bulk::{COUNTERS, Cells, Column, Fields, Plan};

pub const JOB: &str = "load-rows";

/// The counter of puts that were loaded although their family's TTL hides them.
pub const EXPIRED: &str = "Expired Cells";

const KEY: &str = "howdah.table.loader";

/// The usual columns are those in this many bytes at the start of the input, if they are no more than this many.
const SAMPLE: usize = 64 << 10;
const MOST_COLUMNS: usize = 256;

/// A format whose records are rows.
pub trait RowFormat: InputFormat<Parser: Parser<Key = RowKey, Value = Row>> {}

impl<F: InputFormat<Parser: Parser<Key = RowKey, Value = Row>>> RowFormat for F {}

/// What is done to the cells on their way.
#[derive(Default, Serialize, Deserialize)]
pub struct Changes {
    /// In the shell's language. It sees the old names of the families.
    pub filter: Option<String>,
    /// The old and the new names of families.
    pub renames: Vec<(String, String)>,
    /// For each family with a TTL, by its new name, the least timestamp that is visible.
    pub horizons: Vec<(String, i64)>,
}

impl Changes {
    pub fn save(&self, conf: &mut JobConf) -> Result<()> {
        conf.set_literal(KEY, serde_json::to_string(self)?);
        Ok(())
    }

    /// A guess at the columns that most rows have: under their new names, in the order of their old.
    pub fn usual_columns(&self, format: &impl RowFormat, conf: &JobConf) -> Vec<Column> {
        let mut found = BTreeSet::new();
        let mut sample = || {
            let Some(first) = conf.splits(format)?.into_iter().next() else { return Ok(()) };
            let ((mut reader, parser), mut piece) = (format.open(&first, conf)?, Piece::default());
            reader.read(&mut piece, SAMPLE)?;
            parser.parse(&piece, |_, row| {
                found.extend(
                    row.cells()
                        .take(MOST_COLUMNS + 1)
                        .map(|Cell { key, .. }| (key.family.to_vec(), key.qualifier.to_vec())),
                );
                Ok(())
            })
        };
        // The job meets the same error, and says where.
        if self.filter.is_some() || sample().is_err() || found.len() > MOST_COLUMNS {
            return Vec::new();
        }
        let column = |(family, qualifier): (Vec<u8>, _)| {
            Some(Column { family: str::from_utf8(self.renamed(&family)).ok()?.into(), qualifier })
        };
        found.into_iter().filter_map(column).collect()
    }

    #[inline]
    fn renamed<'a>(&'a self, family: &'a [u8]) -> &'a [u8] {
        self.renames.iter().find(|(old, _)| old.as_bytes() == family).map_or(family, |(_, new)| new.as_bytes())
    }

    #[inline]
    fn has_expired(&self, family: &[u8], timestamp: i64) -> bool {
        self.horizons.iter().any(|(name, least)| timestamp < *least && name.as_bytes() == family)
    }
}

/// Loads files in `Export`'s form.
pub fn job(conf: &JobConf) -> Result<Job> {
    job_from(SequenceFileInputFormat::<RowKey, Row>::new(), conf)
}

pub fn job_from(format: impl RowFormat, conf: &JobConf) -> Result<Job> {
    let changes: Arc<Changes> =
        conf.get(KEY)?.map_or(Ok(Arc::default()), |json| serde_json::from_str(&json).map(Arc::new))?;
    let filter: Option<Filter> = changes.filter.as_deref().map(str::parse).transpose()?;
    let plan = Plan::of(conf)?;
    plan.clone().job(Job::input(format).piece_mapper(move || Loader {
        changes: changes.clone(),
        filter: filter.as_ref().map(CellFilter::new),
        cells: Cells::new(&plan),
        fields: Fields::new(&plan),
        plan: plan.clone(),
    }))
}

struct Loader {
    changes: Arc<Changes>,
    filter: Option<CellFilter>,
    cells: Cells,
    fields: Fields,
    plan: Arc<Plan>,
}

impl Loader {
    /// Gathers the row in `fields`, if it has only plain puts, of one time, to the usual columns.
    #[inline(always)]
    fn take_usual(&mut self, key: &[u8], row: RowRef) -> Result<bool> {
        let (mut columns, mut timestamp) = (self.plan.columns().iter(), None);
        for Cell { key: cell, value, tags } in row.cells() {
            if timestamp.is_none() && (0..i64::MAX).contains(&cell.timestamp) {
                timestamp = Some(cell.timestamp);
                self.fields.begin(timestamp, None)?;
            }
            let family = self.changes.renamed(cell.family);
            let is_plain = cell.kind == CellKind::Put && tags.is_empty() && cell.row == key;
            if !is_plain || timestamp != Some(cell.timestamp) || self.changes.has_expired(family, cell.timestamp) {
                return Ok(false);
            }
            loop {
                let Some(column) = columns.next() else { return Ok(false) };
                if column.qualifier == cell.qualifier && column.family.as_bytes() == family {
                    break self.fields.push(Some(value))?;
                }
                self.fields.push(None)?;
            }
        }
        Ok(timestamp.is_some())
    }
}

impl Mapper for Loader {
    type KeyIn = RowKey;
    type ValueIn = Row;
    type KeyOut = Bytes;
    type ValueOut = Bytes;

    #[inline]
    fn map(&mut self, key: &[u8], row: RowRef, out: &mut Context<Bytes, Bytes>) -> Result<()> {
        if !self.plan.columns().is_empty() && self.take_usual(key, row)? {
            return self.fields.write(key, out);
        }
        if !self.filter.as_mut().map_or(Ok(true), |filter| filter.takes_row(key))? {
            return Ok(());
        }
        let mut has_cells = false;
        for cell in row.cells() {
            if cell.key.row != key {
                return Err(Error::new("a cell is of another row than its record; the file is damaged"));
            }
            if !self.filter.as_mut().map_or(Ok(true), |filter| filter.takes_cell(&cell))? {
                continue;
            }
            let family = self.changes.renamed(cell.key.family);
            if self.changes.has_expired(family, cell.key.timestamp) && cell.key.kind == CellKind::Put {
                out.count(COUNTERS, EXPIRED, 1)?;
            }
            self.cells.add(&Cell { key: Key { family, ..cell.key }, ..cell })?;
            has_cells = true;
        }
        if has_cells { self.cells.write(key, out) } else { Ok(()) }
    }
}
