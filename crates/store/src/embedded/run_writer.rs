//! Writing the files of a new run, and moving them into the table.

use std::sync::atomic::Ordering::Relaxed;

use howdah_fs::{Path, Writer as FileWriter};
use howdah_hfile::{Writer, WriterOptions};

use super::core::Core;
use super::files::describe;
use super::manifest::{FileInfo, Manifest};
use crate::query::{Cursor, Retention};
use crate::{Bloom, Cell, Compression, Encoding, Error, Family, Key, Result, Schema};

/// A finished and synced file that is not in the table yet.
pub struct Staged {
    pub path: Path,
    pub info: FileInfo,
}

impl Staged {
    /// Within a change of the manifest: gives the file a number, and moves it into the table's folder.
    pub fn install(mut self, manifest: &mut Manifest, folder: &Path) -> Result<FileInfo> {
        self.info.number = manifest.take_number();
        self.path.replace(&folder.join(&self.info.name()))?;
        Ok(self.info)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Flush,
    /// One that gives up when the handle is closed, and is left to any other who is at it.
    BackgroundCompaction,
    /// One that is left to any other too.
    ClosingCompaction,
    Compaction,
    MajorCompaction,
}

/// Writes what is worth keeping of the cursor's cells into `folder`.
pub fn write_run(
    core: &Core,
    schema: &Schema,
    mut cursor: impl Cursor,
    folder: &Path,
    purpose: Purpose,
) -> Result<Vec<Staged>> {
    let now = core.now();
    let writer = |(n, family)| FamilyWriter {
        core,
        family,
        retention: Retention::new(family, now, purpose == Purpose::MajorCompaction),
        stem: folder.join(&format!("{n}")),
        open: None,
        last_row: None,
        staged: Vec::new(),
    };
    let mut writers: Vec<_> = schema.families.iter().enumerate().map(writer).collect();
    cursor.seek(&Key::first_on_row(&[]))?;
    while let Some(cell) = cursor.cell() {
        if purpose == Purpose::BackgroundCompaction && core.is_closing.load(Relaxed) {
            return Err(Error::Invalid("the table is being closed".into()));
        }
        match &mut writers[..] {
            [only] => only.append(&cell)?,
            all => all
                .iter_mut()
                .filter(|writer| writer.family.name.as_bytes() == cell.key.family)
                .try_for_each(|writer| writer.append(&cell))?,
        }
        cursor.advance()?;
    }
    writers.iter_mut().try_for_each(FamilyWriter::end_file)?;
    Ok(writers.into_iter().flat_map(|writer| writer.staged).collect())
}

struct FamilyWriter<'a> {
    core: &'a Core,
    family: &'a Family,
    retention: Retention,
    stem: Path,
    open: Option<(Path, Writer<Box<dyn FileWriter>>)>,
    /// The row with which the file ends, once it is full.
    last_row: Option<Vec<u8>>,
    staged: Vec<Staged>,
}

impl FamilyWriter<'_> {
    #[inline]
    fn append(&mut self, cell: &Cell) -> Result<()> {
        if !self.retention.keeps(cell) {
            return Ok(());
        }
        if self.last_row.as_deref().is_some_and(|last| last != cell.key.row) {
            self.end_file()?;
        }
        let (_, writer) = match &mut self.open {
            Some(open) => open,
            none => {
                let path = self.stem.join(&format!("../{}-{}", self.stem.name(), self.staged.len()));
                let writer = Writer::new(path.create()?, &options(self.family, self.core.options.block_size))?;
                none.insert((path, writer))
            }
        };
        writer.append(cell)?;
        if self.last_row.is_none() && writer.size() >= self.core.options.file_size {
            self.last_row = Some(cell.key.row.into());
        }
        Ok(())
    }

    fn end_file(&mut self) -> Result<()> {
        let Some((path, writer)) = self.open.take() else { return Ok(()) };
        let (mut file, summary) = writer.finish()?;
        file.sync()?;
        self.staged.push(Staged { path, info: describe(0, &self.family.name, &summary) });
        self.last_row = None;
        Ok(())
    }
}

/// Small blocks make gets quick, and FAST_DIFF keeps a row's key from being stored again with each cell.
pub fn options(family: &Family, block_size: usize) -> WriterOptions {
    let block_size = if family.compression == Compression::None { block_size } else { 4 * block_size };
    WriterOptions {
        compression: family.compression,
        encoding: Encoding::FastDiff,
        bloom: if family.bloom == Bloom::None { Bloom::None } else { Bloom::Row },
        block_size: block_size.min(family.block_size as usize),
        has_tags: true,
        ..WriterOptions::default()
    }
}
