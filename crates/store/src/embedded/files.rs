//! A table's open HFiles, and the cache of their blocks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use howdah_fs::Path;
use howdah_hfile::{Block, BlockId, ReadBuffer, Reader, Summary};
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::manifest::FileInfo;
use super::merge::row_prefix;
use crate::{Error, Result};

/// Decoded blocks, by the id of their file and their offset.
pub struct BlockCache(Cache<(u64, u64), Block, ByMemory>);

#[derive(Clone)]
struct ByMemory;

impl Weighter<(u64, u64), Block> for ByMemory {
    fn weight(&self, _: &(u64, u64), block: &Block) -> u64 {
        block.memory() as u64 + 64
    }
}

impl BlockCache {
    pub fn new(size: u64) -> Self {
        Self(Cache::with_weighter((size >> 13) as usize + 1, size, ByMemory))
    }
}

pub struct StoreFile {
    pub info: FileInfo,
    pub reader: Reader,
    last_prefix: [u64; 2],
    id: u64,
    cache: Arc<BlockCache>,
}

impl StoreFile {
    pub fn open(folder: &Path, info: &FileInfo, cache: &Arc<BlockCache>) -> Result<Self> {
        static IDS: AtomicU64 = AtomicU64::new(0);
        let path = folder.join(&info.name());
        let reader = Reader::open(&path)?;
        if describe(info.number, &info.family, reader.summary()) != *info {
            return Err(Error::damaged(&path, "it is not the file that the manifest describes"));
        }
        let last_prefix = row_prefix(&info.last_row);
        Ok(Self { info: info.clone(), reader, last_prefix, id: IDS.fetch_add(1, Relaxed), cache: cache.clone() })
    }

    #[inline]
    pub fn ends_before(&self, row: &[u8], prefix: [u64; 2]) -> bool {
        self.last_prefix.cmp(&prefix).then_with(|| self.info.last_row[..].cmp(row)).is_lt()
    }

    #[inline]
    pub fn block(&self, id: BlockId, buffer: &mut ReadBuffer, fills_cache: bool) -> Result<Block> {
        let key = (self.id, id.offset());
        if let Some(block) = if fills_cache { self.cache.0.get(&key) } else { self.cache.0.peek(&key) } {
            return Ok(block);
        }
        let block = self.reader.read_block(id, buffer)?;
        if fills_cache {
            self.cache.0.insert(key, block.clone());
        }
        Ok(block)
    }
}

pub fn describe(number: u64, family: &str, summary: &Summary) -> FileInfo {
    let (first_row, last_row) = (summary.first_row.clone(), summary.last_row.clone());
    FileInfo { number, family: family.into(), len: summary.len, checksum: summary.unprotected_crc, first_row, last_row }
}
