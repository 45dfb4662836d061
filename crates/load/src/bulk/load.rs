//! The driver's side of the bulk path: looking at the table, running the job, and committing its files.

use howdah_conf::Configuration;
use howdah_fs::{Kind, Path};
use howdah_hfile::{Reader, WriterOptions};
use howdah_mapreduce::program::Report;
use howdah_mapreduce::{Counters, Driver, Error, JobConf, Result};
use howdah_store::{Custody, Error as StoreError, Family, IfExists, Row, Scan, Schema, Store, TableInfo, TableName};
use jiff::Timestamp;

use super::fields::strictest;
use super::plan::{Column, FamilyPlan, FileSettings, Plan};
use super::{COUNTERS, EMPTY_RECORDS, REJECTED, REPEATED_KEYS, REPLACED_CELLS, rejects};

/// The start of the keys by which HBase's jobs override a family's settings.
const OVERRIDES: &str = "hbase.mapreduce.hfileoutputformat.";

/// What a load does about the table that is there, or not there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It adds to the table, which must exist.
    Add,
    /// It adds to the table, or creates it with its rows.
    AddOrCreate,
    /// It creates the table with its rows. One that exists is replaced if it has no rows, and is an error if it has.
    Recreate,
    /// It creates the table with its rows, in place of any that exists.
    Replace,
}

/// A load of many rows into one table, which gets all of them or none.
#[derive(Clone, Debug)]
pub struct Load {
    /// The table's name. If it is created, it gets these families and attributes, and any other family that a cell names.
    pub schema: Schema,
    /// The settings of those others. A table that would have no family at all gets this one.
    pub new_family: Family,
    /// Whether the table is created.
    pub mode: Mode,
    /// Where the regions of a new table begin. By default they come from the shuffle's sample of the row keys.
    pub splits: Option<Vec<Vec<u8>>>,
    /// How many regions that makes at most. By default it follows the size of the load and the number of threads.
    pub regions: Option<usize>,
    /// The columns of [`Fields`](super::Fields).
    pub columns: Vec<Column>,
    /// The timestamp of cells that have none of their own. By default it is the time at which the load starts.
    pub timestamp: Option<i64>,
    /// Whether cells may have tags, such as a TTL of their own. That takes a byte more for each cell.
    pub has_tags: bool,
    /// Whether cells that are past their family's TTL are loaded, instead of failing the load.
    pub takes_expired: bool,
    /// A new folder to leave the HFiles in, for `completebulkload`. The table gets no rows, but is created if need be.
    pub output: Option<String>,
    /// Whether that folder may have families that the table lacks.
    pub takes_any_family: bool,
    /// The file for the [rejected](super::reject) lines, by default in Howdah's home. If it exists, a number is added.
    pub rejects: Option<String>,
    /// Whether it only reads, checks and counts.
    pub is_dry_run: bool,
}

impl Load {
    /// A load that adds to this table.
    pub fn new(table: TableName) -> Self {
        Self {
            schema: Schema::new(table, []),
            new_family: Family::new("cf"),
            mode: Mode::Add,
            splits: None,
            regions: None,
            columns: Vec::new(),
            timestamp: None,
            has_tags: false,
            takes_expired: false,
            output: None,
            takes_any_family: false,
            rejects: None,
            is_dry_run: false,
        }
    }

    /// Refuses the load if the table's state does, and returns the table that it would add to, if any. A driver with
    /// other jobs to run first calls this before them.
    pub fn check(&self, store: &dyn Store) -> Result<Option<TableInfo>> {
        let name = &self.schema.name;
        let check = || match (store.describe(name), self.mode) {
            (Err(StoreError::NoTable(_)), Mode::Add) => Err(Error::new(format!(
                "there is no table {name}; create it first, with `create '{name}', 'FAMILY'` in `hbase shell`"
            ))),
            (Err(StoreError::NoTable(_)), _) => match store.namespaces()?.contains_key(name.namespace()) {
                true => Ok(None),
                false => Err(StoreError::NoNamespace(name.namespace().into()).into()),
            },
            (Err(error), _) => Err(error.into()),
            (Ok(_), Mode::Replace) => Ok(None),
            (Ok(table), Mode::Recreate) => {
                let first_row = Scan { limit: Some(1), ..Scan::default() };
                let has_rows = table.is_enabled && store.table(name)?.scan(&first_row)?.next(&mut Row::new())?;
                if has_rows { Err(has_data(name)) } else { Ok(None) }
            }
            (Ok(table), _) if !table.is_enabled && self.output.is_none() => {
                Err(StoreError::Disabled(name.clone()).into())
            }
            (Ok(table), _) => Ok(Some(table)),
        };
        check().map_err(Error::refused)
    }

    /// Runs the job, whose function must end in [`Plan::job`], and commits its rows.
    pub fn run(&self, driver: &Driver, store: &dyn Store, job: &JobConf) -> Result<Report> {
        let table = self.check(store)?;
        let mut job = job.clone();
        self.plan(store, table.as_ref(), &job).and_then(|plan| plan.save(&mut job)).map_err(Error::refused)?;
        let rejects_file = self.rejects.as_deref().map(|file| job.files().resolve(file)).transpose()?;

        let (name, mut saved) = (&self.schema.name, None);
        let finish = |folder: &Path, counters: &Counters| {
            saved = rejects::save(folder, counters, rejects_file, name)?;
            if self.is_dry_run { Ok(()) } else { self.commit(store, table.is_some(), folder) }
        };
        job.set_reducers(1);
        let report = match &self.output {
            _ if self.is_dry_run => driver.run_into(&job, "nothing, as this is a dry run", finish),
            Some(output) => driver.run_checked(job.set_output(output), finish),
            None => driver.run_into(&job, &format!("table {name}"), finish),
        }?;
        driver.log(notes(&report.counters, saved).as_bytes());
        Ok(report)
    }

    fn plan(&self, store: &dyn Store, table: Option<&TableInfo>, conf: &Configuration) -> Result<Plan> {
        let settings = |family: &Family| self.file_settings(store, family, conf);
        let family = |family: &Family| {
            // Such a family shows its last versions however old they are.
            let ttl = family.ttl.filter(|_| !self.takes_expired && family.min_versions == 0);
            Ok(FamilyPlan { name: family.name.clone(), files: settings(family)?, ttl })
        };
        let schema = table.map_or_else(|| self.new_schema([]), |table| table.schema.clone());
        let has_others = table.is_none() || self.takes_any_family && self.output.is_some();
        let mut splits = table.map(|table| &table.splits).or(self.splits.as_ref()).cloned().unwrap_or_default();
        splits.sort();
        let now = Timestamp::now().as_millisecond();
        let plan = Plan {
            table: schema.name,
            families: schema.families.iter().map(family).collect::<Result<_>>()?,
            other_families: has_others.then(|| settings(&self.new_family)).transpose()?,
            columns: self.columns.clone(),
            splits,
            ranges: self.regions.filter(|_| table.is_none()),
            now,
            timestamp: self.timestamp.unwrap_or(now),
            has_tags: self.has_tags,
            writes_files: !self.is_dry_run,
        };
        plan.columns.iter().try_for_each(|column| plan.files_of(column.family.as_bytes()).map(drop))?;
        plan.check_age(strictest(&plan).map(|family| &plan.families[family]), plan.timestamp, None)?;
        Ok(plan)
    }

    fn file_settings(&self, store: &dyn Store, family: &Family, conf: &Configuration) -> Result<FileSettings> {
        let mut options: WriterOptions = store.file_options(family);
        // These files may be for another store.
        if self.output.is_some() && family.block_size != Family::new("").block_size {
            options.block_size = family.block_size as usize;
        }
        let given = |name: &str| conf.get(&format!("{OVERRIDES}{name}"));
        let wrong = |name: &'static str| move |cause| Error::new(format!("{OVERRIDES}{name}: {cause}"));
        if let Some(name) = given("compression")? {
            options.compression = name.parse().map_err(wrong("compression"))?;
        }
        if let Some(name) = given("datablock.encoding")? {
            options.encoding = name.parse().map_err(wrong("datablock.encoding"))?;
        }
        options.check()?;
        Ok(options.into())
    }

    /// The schema, with the families of the columns and these.
    fn new_schema<'a>(&'a self, others: impl IntoIterator<Item = &'a String>) -> Schema {
        let mut schema = self.schema.clone();
        for name in self.columns.iter().map(|column| &column.family).chain(others) {
            if schema.family(name.as_bytes()).is_err() {
                schema.families.push(Family { name: name.clone(), ..self.new_family.clone() });
            }
        }
        schema
    }

    fn commit(&self, store: &dyn Store, existed: bool, folder: &Path) -> Result<()> {
        let (name, files) = (&self.schema.name, hfiles(folder)?);
        let mut schema = self.new_schema(files.iter().map(|(family, _)| family));
        schema.families.extend(schema.families.is_empty().then(|| self.new_family.clone()));
        let adopt = || store.table(name)?.adopt(&files, Custody::Fresh);
        let committed = match (self.output.is_some(), existed) {
            (true, true) => Ok(()),
            (true, false) => match store.create_table(schema, self.splits.clone().unwrap_or_default()) {
                Err(StoreError::TableExists(_)) => Ok(()),
                created => created,
            },
            (false, true) => adopt(),
            (false, false) => {
                let splits = self.splits.clone().map_or_else(|| splits_between(&files), Ok)?;
                let if_exists = match self.mode {
                    Mode::Add | Mode::AddOrCreate => IfExists::Refuse,
                    Mode::Recreate => IfExists::ReplaceEmpty,
                    Mode::Replace => IfExists::Replace,
                };
                match store.create_table_from(schema, splits, &files, Custody::Fresh, if_exists) {
                    // Another load has created it meanwhile.
                    Err(StoreError::TableExists(_)) if if_exists == IfExists::Refuse => adopt(),
                    Err(StoreError::TableExists(_)) => return Err(has_data(name)),
                    created => created,
                }
            }
        };
        Ok(committed?)
    }
}

fn has_data(table: &TableName) -> Error {
    Error::new(format!("the table {table} exists and has rows; add --replace to replace it, or name another"))
}

/// The files in a job's folder, each with its family.
fn hfiles(folder: &Path) -> Result<Vec<(String, Path)>> {
    let mut files = Vec::new();
    for family in folder.list()?.into_iter().filter(|entry| entry.kind == Kind::Dir) {
        files.extend(family.path.list()?.into_iter().map(|file| (family.path.name().into(), file.path)));
    }
    Ok(files)
}

/// The rows at which files begin and none is cut.
pub(crate) fn splits_between(files: &[(String, Path)]) -> Result<Vec<Vec<u8>>> {
    let summaries = files.iter().map(|(_, path)| Ok(Reader::open(path)?.summary().clone()));
    let mut summaries = summaries.collect::<Result<Vec<_>>>()?;
    summaries.retain(|summary| summary.cells > 0);
    summaries.sort_by(|a, b| a.first_row.cmp(&b.first_row));
    let (mut splits, mut end) = (Vec::new(), None::<Vec<u8>>);
    for summary in summaries {
        if end.as_ref().is_some_and(|end| *end < summary.first_row) {
            splits.push(summary.first_row);
        }
        end = end.max(Some(summary.last_row));
    }
    Ok(splits)
}

/// What the user should know, beyond the number of rows.
fn notes(counters: &Counters, rejects: Option<Path>) -> String {
    let count = |name| counters.get(COUNTERS, name);
    let mut notes = String::new();
    if let (repeated @ 1.., replaced @ 1..) = (count(REPEATED_KEYS), count(REPLACED_CELLS)) {
        notes += &format!(
            "note: {repeated} record(s) had the key and timestamp of an earlier one, and replaced {replaced} cell(s)\n"
        );
    }
    if let empty @ 1.. = count(EMPTY_RECORDS) {
        notes += &format!("note: {empty} record(s) had a key but no value, so they made no row\n");
    }
    if let Some(file) = rejects {
        notes += &format!("note: {} bad line(s) were not loaded; they are in {file}\n", count(REJECTED));
    }
    notes
}
