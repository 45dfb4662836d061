//! Reading HFiles that belong to no table here, as the table that had them would.

use std::sync::Arc;

use howdah_fs::Path;
use howdah_hfile::Reader;

use super::cache::BlockCache;
use super::files::StoreFile;
use super::merge::{Merge, Source};
use super::run_cursor::{Files, RunCursor};
use crate::query::RowScanner;
use crate::{Result, Scan, Scanner, Schema};

/// Some open HFiles, of any families and rows. They are neither copied nor changed.
pub struct LooseFiles {
    schema: Schema,
    /// The newest first.
    files: Vec<Files>,
}

impl LooseFiles {
    /// Of two cells with the same key, that in the later file wins. The schema says which versions are visible.
    pub fn open(schema: &Schema, paths: &[Path]) -> Result<Self> {
        let (cache, mut files) = (Arc::new(BlockCache::new(0)), Vec::new());
        for path in paths.iter().rev() {
            let reader = Reader::open(path)?;
            let Some(family) = reader.family() else { continue };
            schema.family(family)?;
            files.push([Arc::new(StoreFile::loose(reader, &cache))].into());
        }
        Ok(Self { schema: schema.clone(), files })
    }

    /// Starts a scan, for which cells expire by the time `now`.
    pub fn scan(&self, scan: &Scan, now: i64) -> Result<Box<dyn Scanner>> {
        let wanted = self.files.iter().filter(|file| scan.selection.wants_family(file[0].info.family.as_bytes()));
        let cursor = Merge::new(wanted.map(|file| Source::Run(RunCursor::new(file.clone(), false))).collect());
        Ok(Box::new(RowScanner::new(cursor, scan, &self.schema, now)?))
    }
}
