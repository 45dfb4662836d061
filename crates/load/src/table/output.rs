//! A table as a job's output.
//!
//! A reducer may write any row, in any order, so its rows need a shuffle of their own. They go to scratch files in
//! `Export`'s form, and the [loader](super::loader) takes those down the bulk path.

use std::cell::RefCell;

use howdah_mapreduce::output::{Encoder, Layout, OutputFormat, SequenceFileOutputFormat};
use howdah_mapreduce::program::Report;
use howdah_mapreduce::writable::{Key, Ref, Writable};
use howdah_mapreduce::{Context, Driver, Error, JobConf, Result};
use howdah_store::{CellKind, Deletion, Schema};

use super::{Row, RowKey, RowRef, loader};
use crate::bulk::{Load, check_row};

/// The schema of the table that is added to, as JSON, or `null` if it is created.
const SCHEMA: &str = "howdah.table.output.schema";

/// Writes each value, a [`Row`], to a table. As in HBase, the key is not used. The job must be started by [`run`].
pub struct TableOutputFormat;

/// What a table reducer, or the mapper of a job with no reducer, writes to. See [`WriteRows`].
pub type TableContext<'a> = Context<'a, (), Row>;

/// Runs a job that ends in [`TableOutputFormat`]. The table gets all its rows if it succeeds, and is as it was otherwise.
///
/// Returns the report of that job. The program must have been [registered](super::register).
pub fn run(driver: &Driver, job: &JobConf, load: &Load) -> Result<Report> {
    let store = super::open(job)?;
    let schema = load.check(&*store)?.map(|table| table.schema);
    let scratch = driver.scratch()?;
    let (mut writer, rows) = (job.clone(), scratch.folder("rows"));
    writer.set_output(&rows.uri()).set_literal(SCHEMA, serde_json::to_string(&schema)?);
    let report = driver.run_into(&writer, &format!("the load of table {}", load.schema.name), |parts, _| {
        rows.mkdir()?;
        Ok(parts.list()?.iter().try_for_each(|part| part.path.rename(&rows.join(part.path.name())))?)
    })?;

    let mut loading = driver.job(loader::JOB);
    *loading = (**job).clone();
    loading.add_input_path(&rows).set_literal("mapreduce.job.name", format!("{}-load", report.name));
    // The job may pass on cells that have a TTL of their own.
    Load { has_tags: true, ..load.clone() }.run(driver, &*store, &loading)?;
    Ok(Report { output: format!("table {}", load.schema.name), ..report })
}

/// Ways to write to a [`TableContext`].
pub trait WriteRows {
    /// Writes a row's puts and deletes.
    fn write_row(&mut self, row: RowRef) -> Result<()>;

    /// Writes the row that `fill` adds cells to.
    fn row(&mut self, key: &[u8], fill: impl FnOnce(&mut Row) -> &mut Row) -> Result<()> {
        thread_local!(static SPARE: RefCell<Row> = RefCell::default());
        let mut row = SPARE.take();
        let written = self.write_row(fill(row.begin(key)).view());
        SPARE.set(row);
        written
    }

    /// Writes one value.
    fn put(&mut self, row: &[u8], family: &[u8], qualifier: &[u8], value: &[u8]) -> Result<()> {
        self.row(row, |row| row.put(family, qualifier, value))
    }

    /// Deletes a row, or a part of it. See [`Row::delete`].
    fn delete(&mut self, row: &[u8], what: Deletion) -> Result<()> {
        self.row(row, |row| row.delete(what, None))
    }
}

impl WriteRows for TableContext<'_> {
    #[inline]
    fn write_row(&mut self, row: RowRef) -> Result<()> {
        self.write((), row)
    }
}

impl<K: Key> OutputFormat<K, Row> for TableOutputFormat {
    fn layout(&self, conf: &JobConf) -> Result<Layout<K, Row>> {
        let missing = || Error::refused("this job writes to a table, so it must be started by `table::run`");
        let schema: Option<Schema> = serde_json::from_str(&conf.get(SCHEMA)?.ok_or_else(missing)?)?;
        let Layout { framing, encoder } = OutputFormat::<RowKey, Row>::layout(&SequenceFileOutputFormat, conf)?;
        Ok(Layout { framing, encoder: Box::new(move |folder| Box::new(Checked(schema.clone(), encoder(folder)))) })
    }
}

/// Refuses a row while the record that gave it can still be named.
struct Checked(Option<Schema>, Box<dyn Encoder<RowKey, Row>>);

impl<K: Writable> Encoder<K, Row> for Checked {
    fn encode(&mut self, _: Ref<K>, row: RowRef, out: &mut Vec<u8>) -> Result<()> {
        let mut key = None;
        for cell in row.cells() {
            check_row(key.get_or_insert(cell.key.row))?;
            match (cell.key.kind, &self.0) {
                (CellKind::Delete | CellKind::DeleteFamilyVersion, _) if cell.key.timestamp == i64::MAX => {
                    return Err(Error::new("a job can delete one version only by its timestamp; give that"));
                }
                (CellKind::Maximum, _) | (_, None) => {}
                (_, Some(schema)) => _ = schema.family(cell.key.family)?,
            }
        }
        key.map_or(Ok(()), |key| self.1.encode(key, row, out))
    }

    fn finish(&mut self, out: &mut Vec<u8>) -> Result<()> {
        self.1.finish(out)
    }
}
