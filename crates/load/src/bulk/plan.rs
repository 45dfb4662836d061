//! What the tasks of a load know about its table.

use std::sync::Arc;

use howdah_hfile::{Escaped, MAX_ROW, WriterOptions};
use howdah_mapreduce::job::Mapped;
use howdah_mapreduce::output::NullOutputFormat;
use howdah_mapreduce::{Bytes, Error, Job, JobConf, Result};
use howdah_store::{Family, Schema, TableName};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::reducer::{Layout, RangeWriter};
use super::rejects;

const KEY: &str = "howdah.bulk.plan";

/// HBase loads no more files than this into one family of a region at once.
const MOST_FILES: usize = 32;

/// A range of rows is worth a thread of its own from the first size, and is halved past the second.
const RANGE_BYTES: [u64; 2] = [2 << 20, 128 << 20];

/// A family and a qualifier.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Column {
    pub family: String,
    pub qualifier: Vec<u8>,
}

/// What a [`Load`](super::Load) has decided, for its tasks.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub(super) table: TableName,
    pub(super) families: Vec<FamilyPlan>,
    /// How any other family is written, if there may be others.
    pub(super) other_families: Option<FileSettings>,
    pub(super) columns: Vec<Column>,
    /// The first row of each region but the first.
    pub(super) splits: Vec<Vec<u8>>,
    /// How many ranges of rows are wanted.
    pub(super) ranges: Option<usize>,
    pub(super) now: i64,
    pub(super) timestamp: i64,
    pub(super) has_tags: bool,
    pub(super) writes_files: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FamilyPlan {
    pub name: String,
    pub files: FileSettings,
    /// Its TTL in seconds, if cells that are past it are refused.
    pub ttl: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FileSettings {
    compression: String,
    encoding: String,
    bloom: String,
    block_size: usize,
}

impl From<WriterOptions> for FileSettings {
    fn from(WriterOptions { compression, encoding, bloom, block_size, .. }: WriterOptions) -> Self {
        let (compression, encoding, bloom) = (compression.to_string(), encoding.to_string(), bloom.to_string());
        Self { compression, encoding, bloom, block_size }
    }
}

impl Plan {
    /// The plan in the configuration of a job that a [`Load`](super::Load) runs.
    pub fn of(conf: &JobConf) -> Result<Arc<Self>> {
        let missing = || Error::refused("this job writes to a table, so it must be run by `Load::run`");
        Ok(serde_json::from_str::<Self>(&conf.get(KEY)?.ok_or_else(missing)?)?.into())
    }

    /// Completes a job whose mappers write [`Cells`](super::Cells) or [`Fields`](super::Fields).
    pub fn job(self: &Arc<Self>, rows: Mapped<Bytes, Bytes>) -> Result<Job> {
        let (wanted, layout) = (self.ranges, Arc::new(Layout::new(self.clone())?));
        let ranges = move |bytes, threads| wanted.unwrap_or_else(|| ranges(bytes, threads));
        Ok(rows.range_reducer(ranges, move || RangeWriter::new(layout.clone())).output(NullOutputFormat))
    }

    /// The columns of [`Fields`](super::Fields), in their order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The table's families, as far as they are known.
    pub fn families(&self) -> impl Iterator<Item = &str> {
        self.families.iter().map(|family| family.name.as_str())
    }

    /// The timestamp of cells that have none of their own.
    pub fn timestamp(&self) -> i64 {
        self.timestamp
    }

    pub(super) fn save(&self, conf: &mut JobConf) -> Result<()> {
        conf.set_literal(KEY, serde_json::to_string(self)?);
        Ok(())
    }

    /// The family with this name. `None` for one that the load will add.
    pub(super) fn family(&self, name: &[u8]) -> Result<Option<&FamilyPlan>> {
        let known = self.families.iter().find(|family| family.name.as_bytes() == name);
        if known.is_none() && self.other_families.is_none() {
            let (table, all) = (&self.table, self.families().collect::<Vec<_>>().join(", "));
            let name = Escaped(name);
            return Err(Error::new(format!(
                "the table {table} has no family {name}, only {all}; use one of those, or add it with `alter`"
            )));
        }
        Ok(known)
    }

    /// The name and the options of a family's files. The name is that of their folder too.
    pub(super) fn files_of(&self, name: &[u8]) -> Result<(String, WriterOptions)> {
        let settings = self.family(name)?.map(|family| &family.files).or(self.other_families.as_ref());
        let (Some(settings), Ok(name)) = (settings, str::from_utf8(name)) else {
            return Err(Error::new(format!("the family {} is not UTF-8", Escaped(name))));
        };
        Schema::new(self.table.clone(), [Family::new(name)]).checked()?;
        if ["_SUCCESS", "_temporary", rejects::NAME].contains(&name) {
            return Err(Error::new(format!("a job's output has a {name} of its own; give the family another name")));
        }
        let options = WriterOptions {
            compression: settings.compression.parse().map_err(Error::new)?,
            encoding: settings.encoding.parse().map_err(Error::new)?,
            bloom: settings.bloom.parse().map_err(Error::new)?,
            block_size: settings.block_size,
            has_tags: self.has_tags,
            created: self.now,
            ..WriterOptions::default()
        };
        Ok((name.into(), options))
    }

    /// Refuses a put that no read would ever return. `own_ttl` is in milliseconds.
    #[inline]
    pub(super) fn check_age(&self, family: Option<&FamilyPlan>, timestamp: i64, own_ttl: Option<i64>) -> Result<()> {
        let of_family = family.and_then(|family| family.ttl).map(|seconds| 1000 * i64::from(seconds));
        match of_family.into_iter().chain(own_ttl).min() {
            _ if !(0..i64::MAX).contains(&timestamp) => {
                Err(Error::new(format!("{timestamp} is not a valid timestamp")))
            }
            Some(ttl) if self.now - timestamp > ttl => Err(expired(timestamp, ttl)),
            _ => Ok(()),
        }
    }
}

/// Two ranges for each thread even the work out.
fn ranges(bytes: u64, threads: usize) -> usize {
    let [least, most] = RANGE_BYTES;
    let wanted = (bytes.div_ceil(most) as usize).next_multiple_of(2 * threads);
    wanted.min((bytes / least) as usize).min(MOST_FILES)
}

#[inline(always)]
pub(crate) fn check_row(row: &[u8]) -> Result<()> {
    match row.len() {
        1..=MAX_ROW => Ok(()),
        0 => Err(Error::new("the row key is empty")),
        len => Err(Error::new(format!("the row key has {len} bytes, and the limit is {MAX_ROW}"))),
    }
}

#[cold]
fn expired(timestamp: i64, ttl: i64) -> Error {
    let time = Timestamp::from_millisecond(timestamp).unwrap_or_default();
    Error::new(format!(
        "the timestamp {timestamp} is {time}, so the cells are past their TTL of {} s already and could never be read; \
         timestamps are in milliseconds, not seconds. Correct it, or raise the TTL",
        ttl as f64 / 1000.0
    ))
}
