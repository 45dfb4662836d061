//! What a table consists of at one moment.

use std::collections::BTreeMap;

use howdah_fs::Path;
use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::document;
use crate::{Result, Schema};

const KIND: &str = "manifest";

/// Logs, runs and files are numbered from one counter. Of two logs or runs, the one with the greater number is newer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub schema: Schema,
    pub is_enabled: bool,
    pub splits: Vec<Vec<u8>>,
    /// For each family, the first log whose cells are its own. Earlier ones may have those of a namesake.
    pub first_logs: BTreeMap<String, u64>,
    /// The oldest first. The last is the one that is written to. A snapshot has none.
    pub logs: Vec<LogInfo>,
    /// The oldest first.
    pub runs: Vec<Run>,
    pub next_number: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LogInfo {
    pub number: u64,
    /// The position of its first record, which is where the log before it ends.
    pub start: u64,
    /// As it stood then.
    pub clock: Clock,
}

/// Files of one age, of which no two have the same row of the same family.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub number: u64,
    /// By family and then by row.
    pub files: Vec<FileInfo>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FileInfo {
    pub number: u64,
    pub family: String,
    pub len: u64,
    /// Of the parts of the file that have no checksum of their own.
    pub checksum: u32,
    pub first_row: Vec<u8>,
    pub last_row: Vec<u8>,
}

impl Manifest {
    /// A table with no cells and no log yet.
    pub fn new(schema: Schema, splits: Vec<Vec<u8>>) -> Self {
        let first_logs = schema.families.iter().map(|family| (family.name.clone(), 0)).collect();
        Self { schema, is_enabled: true, splits, first_logs, logs: Vec::new(), runs: Vec::new(), next_number: 1 }
    }

    pub fn name(number: u64) -> String {
        format!("{number:06}.{KIND}")
    }

    pub fn number_in(name: &str) -> Option<u64> {
        name.strip_suffix(KIND)?.strip_suffix('.')?.parse().ok()
    }

    pub fn read(folder: &Path, number: u64) -> Result<Self> {
        document::read(&folder.join(&Self::name(number)), KIND)
    }

    pub fn write(&self, folder: &Path, number: u64) -> Result<()> {
        document::write(&folder.join(&Self::name(number)), KIND, self)
    }

    pub fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number - 1
    }

    pub fn files(&self) -> impl Iterator<Item = &FileInfo> {
        self.runs.iter().flat_map(|run| &run.files)
    }

    /// Whether what a log holds under this family's name belongs to the table.
    pub fn has_family_in(&self, family: &str, log: u64) -> bool {
        self.first_logs.get(family).is_some_and(|&first| first <= log)
    }

    pub fn add_run(&mut self, mut run: Run) {
        run.files.sort_by(|a, b| (&a.family, &a.first_row).cmp(&(&b.family, &b.first_row)));
        if !run.files.is_empty() {
            self.runs.insert(self.runs.partition_point(|other| other.number < run.number), run);
        }
    }
}

impl LogInfo {
    pub fn name(&self) -> String {
        format!("{:06}.log", self.number)
    }
}

impl Run {
    pub fn len(&self) -> u64 {
        self.files.iter().map(|file| file.len).sum()
    }
}

impl FileInfo {
    pub fn name(&self) -> String {
        format!("{:06}.hfile", self.number)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.family == other.family && self.first_row <= other.last_row && other.first_row <= self.last_row
    }
}
