//! The job that takes whole rows down the bulk path: those that another job wrote, `import`'s and `copytable`'s.

use std::sync::Arc;

use howdah_mapreduce::input::{InputFormat, Parser, SequenceFileInputFormat};
use howdah_mapreduce::{Bytes, Context, Error, Job, JobConf, Mapper, Result};
use howdah_store::filter::{CellFilter, Filter};
use howdah_store::{Cell, CellKind, Key};
use serde::{Deserialize, Serialize};

use super::{Row, RowKey, RowRef};
use crate::bulk::{COUNTERS, Cells, Plan};

pub const JOB: &str = "load-rows";

/// The counter of puts that were loaded although their family's TTL hides them.
pub const EXPIRED: &str = "Expired Cells";

const KEY: &str = "howdah.table.loader";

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
}

/// Loads files in `Export`'s form.
pub fn job(conf: &JobConf) -> Result<Job> {
    job_from(SequenceFileInputFormat::<RowKey, Row>::new(), conf)
}

pub fn job_from(format: impl InputFormat<Parser: Parser<Key = RowKey, Value = Row>>, conf: &JobConf) -> Result<Job> {
    let changes: Arc<Changes> =
        conf.get(KEY)?.map_or(Ok(Arc::default()), |json| serde_json::from_str(&json).map(Arc::new))?;
    let filter: Option<Filter> = changes.filter.as_deref().map(str::parse).transpose()?;
    let plan = Plan::of(conf)?;
    let cells = Cells::new(&plan);
    let new =
        move || Loader { changes: changes.clone(), filter: filter.as_ref().map(CellFilter::new), cells: cells.clone() };
    plan.job(Job::input(format).piece_mapper(new))
}

struct Loader {
    changes: Arc<Changes>,
    filter: Option<CellFilter>,
    cells: Cells,
}

impl Mapper for Loader {
    type KeyIn = RowKey;
    type ValueIn = Row;
    type KeyOut = Bytes;
    type ValueOut = Bytes;

    #[inline]
    fn map(&mut self, key: &[u8], row: RowRef, out: &mut Context<Bytes, Bytes>) -> Result<()> {
        let Changes { renames, horizons, .. } = &*self.changes;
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
            let renamed = renames.iter().find(|(old, _)| old.as_bytes() == cell.key.family);
            let family = renamed.map_or(cell.key.family, |(_, new)| new.as_bytes());
            let hides = |(name, least): &(String, i64)| cell.key.timestamp < *least && name.as_bytes() == family;
            if horizons.iter().any(hides) && cell.key.kind == CellKind::Put {
                out.count(COUNTERS, EXPIRED, 1)?;
            }
            self.cells.add(&Cell { key: Key { family, ..cell.key }, ..cell })?;
            has_cells = true;
        }
        if has_cells { self.cells.write(key, out) } else { Ok(()) }
    }
}
