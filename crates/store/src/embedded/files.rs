//! A table's open HFiles.

use std::sync::Arc;

use howdah_fs::Path;
use howdah_hfile::{Block, BlockId, ReadBuffer, Reader, Summary};

use super::cache::{BlockCache, Shelf};
use super::manifest::FileInfo;
use super::merge::row_prefix;
use crate::{Error, Result};

pub struct StoreFile {
    pub info: FileInfo,
    pub reader: Reader,
    last_prefix: [u64; 2],
    shelf: Shelf,
}

impl StoreFile {
    pub fn open(folder: &Path, info: &FileInfo, cache: &Arc<BlockCache>) -> Result<Self> {
        let path = folder.join(&info.name());
        let reader = Reader::open(&path)?;
        if describe(info.number, &info.family, reader.summary()) != *info {
            return Err(Error::damaged(&path, "it is not the file that the manifest describes"));
        }
        let last_prefix = row_prefix(&info.last_row);
        Ok(Self { info: info.clone(), shelf: Shelf::new(cache, reader.block_groups()), reader, last_prefix })
    }

    /// A file that no manifest lists.
    pub fn loose(reader: Reader, cache: &Arc<BlockCache>) -> Self {
        let info = describe(0, &String::from_utf8_lossy(reader.family().unwrap_or_default()), reader.summary());
        Self { last_prefix: row_prefix(&info.last_row), shelf: Shelf::new(cache, reader.block_groups()), info, reader }
    }

    #[inline]
    pub fn ends_before(&self, row: &[u8], prefix: [u64; 2]) -> bool {
        self.last_prefix.cmp(&prefix).then_with(|| self.info.last_row[..].cmp(row)).is_lt()
    }

    #[inline]
    pub fn block(&self, id: BlockId, buffer: &mut ReadBuffer, fills_cache: bool) -> Result<Block> {
        if let Some(block) = self.shelf.get(id, fills_cache) {
            return Ok(block);
        }
        let block = self.reader.read_block(id, buffer)?;
        if fills_cache {
            self.shelf.insert(id, &block);
        }
        Ok(block)
    }
}

pub fn describe(number: u64, family: &str, summary: &Summary) -> FileInfo {
    let (first_row, last_row) = (summary.first_row.clone(), summary.last_row.clone());
    FileInfo { number, family: family.into(), len: summary.len, checksum: summary.unprotected_crc, first_row, last_row }
}
