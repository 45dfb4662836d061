//! The folder from which a region server takes HFiles.
//!
//! Its name is new for each load, so a server on another machine cannot find some other file under the same name.

use std::fs::{self, File, Permissions};
use std::ops::ControlFlow;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path as LocalPath, PathBuf};

use howdah_fs::Path;
use howdah_hfile::{Reader, Writer, WriterOptions};
use howdah_store::filter::RowRange;
use howdah_store::{Bloom, Cell, Encoding, Error, Family, Key, Result};
use tempfile::TempDir;

/// An HFile that is to be loaded, and that has cells.
pub struct Source {
    pub family: Family,
    pub path: Path,
    pub first_row: Vec<u8>,
    pub last_row: Vec<u8>,
}

impl Source {
    /// Whether it may have any of these rows.
    pub fn reaches(&self, rows: &RowRange) -> bool {
        self.last_row >= rows.start && !rows.ends_before(&self.first_row)
    }

    /// Shows each of its cells in these rows.
    pub fn each_cell(&self, rows: &RowRange, mut each: impl FnMut(Cell) -> Result<()>) -> Result<()> {
        let visit = |cell: Cell, _| match rows.ends_before(cell.key.row) {
            true => ControlFlow::Break(Ok(())),
            false => each(cell).err().map_or(ControlFlow::Continue(()), |error| ControlFlow::Break(Err(error))),
        };
        let stop = Reader::open(&self.path)?.scan(&Key::first_on_row(&rows.start), visit)?;
        stop.unwrap_or(Ok(()))
    }
}

/// The options nearest to a family's that Howdah can write.
pub fn writer_options(family: &Family) -> WriterOptions {
    WriterOptions {
        compression: family.compression,
        encoding: if family.encoding == Encoding::None { Encoding::None } else { Encoding::FastDiff },
        bloom: if family.bloom == Bloom::None { Bloom::None } else { Bloom::Row },
        block_size: family.block_size as usize,
        ..WriterOptions::default()
    }
}

/// One region's files. They go when it is dropped.
pub struct Staged {
    folder: TempDir,
    /// Whether other users and machines may read it. If not, it is private and whole files are symbolic links.
    is_shared: bool,
    /// Each with the name of its family.
    pub files: Vec<(String, PathBuf)>,
}

impl Staged {
    pub fn new(shared: Option<&LocalPath>) -> Result<Self> {
        let parent = std::path::absolute(shared.map_or_else(std::env::temp_dir, Into::into))?;
        let mode = Permissions::from_mode(if shared.is_some() { 0o755 } else { 0o700 });
        let folder =
            tempfile::Builder::new().prefix("howdah-load-").rand_bytes(16).permissions(mode).tempdir_in(&parent);
        let folder =
            folder.map_err(|error| Error::Io(format!("cannot stage HFiles in {}: {error}", parent.display())))?;
        Ok(Self { folder, is_shared: shared.is_some(), files: Vec::new() })
    }

    /// Adds the cells of a file in these rows.
    pub fn add(&mut self, source: &Source, rows: &RowRange) -> Result<()> {
        let target = self.folder.path().join(format!("{:032x}", self.files.len()));
        let is_inside = rows.start <= source.first_row && !rows.ends_before(&source.last_row);
        match source.path.local().filter(|_| is_inside) {
            Some(whole) if self.is_shared => _ = std::io::copy(&mut File::open(whole)?, &mut File::create(&target)?)?,
            Some(whole) => symlink(whole, &target)?,
            None => {
                let has_tags = Reader::open(&source.path)?.has_tags();
                let options = WriterOptions { has_tags, ..writer_options(&source.family) };
                let (mut writer, mut is_empty) = (Writer::new(File::create(&target)?, &options)?, true);
                source.each_cell(rows, |cell| {
                    is_empty = false;
                    Ok(writer.append(&cell)?)
                })?;
                writer.finish()?;
                if is_empty {
                    return Ok(fs::remove_file(target)?);
                }
            }
        }
        self.files.push((source.family.name.clone(), target));
        Ok(())
    }
}
