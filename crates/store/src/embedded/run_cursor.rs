//! Reading one family's files of one run as if they were one.

use std::sync::Arc;

use howdah_hfile::{Block, BlockId, ReadBuffer};

use super::files::StoreFile;
use super::merge::row_prefix;
use crate::query::Cursor;
use crate::{Cell, Key, Result};

/// Files in row order.
pub type Files = Arc<[Arc<StoreFile>]>;

/// The first of the files that may have this row or a later one.
#[inline]
pub fn file_for(files: &[Arc<StoreFile>], row: &[u8]) -> usize {
    let prefix = row_prefix(row);
    files.partition_point(|file| file.ends_before(row, prefix))
}

/// A get borrows its files, and a scan owns them.
pub struct RunCursor<F> {
    files: F,
    fills_cache: bool,
    /// The file and the block that it is in, and the number of its cell there.
    place: Option<(usize, BlockId, Block)>,
    at: usize,
    buffer: ReadBuffer,
}

impl<F: AsRef<[Arc<StoreFile>]> + Send> RunCursor<F> {
    pub fn new(files: F, fills_cache: bool) -> Self {
        Self { files, fills_cache, place: None, at: 0, buffer: ReadBuffer::default() }
    }

    /// Goes to the first cell of a block, unless it is in that block already.
    #[inline]
    fn enter(&mut self, file: usize, id: BlockId) -> Result<&Block> {
        let held =
            self.place.take().filter(|(its_file, its_id, _)| (*its_file, its_id.offset()) == (file, id.offset()));
        let read = || self.files.as_ref()[file].block(id, &mut self.buffer, self.fills_cache);
        let block = held.map_or_else(read, |(_, _, block)| Ok(block))?;
        self.at = 0;
        Ok(&self.place.insert((file, id, block)).2)
    }

    /// Goes to the first cell at or after `key`, looking from this file on.
    fn seek_from(&mut self, first: usize, key: &Key) -> Result<()> {
        for file in first..self.files.as_ref().len() {
            if let Some(id) = self.files.as_ref()[file].reader.block_for(key)? {
                let block = self.enter(file, id)?;
                let (at, len) = (block.seek(key), block.len());
                self.at = at;
                return if at == len { self.next_block() } else { Ok(()) };
            }
        }
        self.place = None;
        Ok(())
    }

    #[inline(never)]
    fn next_block(&mut self) -> Result<()> {
        let Some((file, id, _)) = self.place else { return Ok(()) };
        match self.files.as_ref()[file].reader.next_block(id)? {
            Some(next) => self.enter(file, next).map(Block::warm),
            None => self.seek_from(file + 1, &Key::first_on_row(&[])),
        }
    }
}

impl<F: AsRef<[Arc<StoreFile>]> + Send> Cursor for RunCursor<F> {
    #[inline(always)]
    fn cell(&self) -> Option<Cell<'_>> {
        let (_, _, block) = self.place.as_ref()?;
        Some(block.cell(self.at))
    }

    #[inline(always)]
    fn advance(&mut self) -> Result<()> {
        self.at += 1;
        match &self.place {
            Some((_, _, block)) if self.at < block.len() => Ok(()),
            _ => self.next_block(),
        }
    }

    #[inline]
    fn seek(&mut self, key: &Key) -> Result<()> {
        self.seek_from(file_for(self.files.as_ref(), key.row), key)
    }

    fn row_before(&mut self, limit: Option<&[u8]>, row: &mut Vec<u8>) -> Result<bool> {
        let files = self.files.as_ref();
        let starts_before = files.partition_point(|file| limit.is_none_or(|limit| *file.info.first_row < *limit));
        let Some(file) = starts_before.checked_sub(1) else { return Ok(false) };
        let last_row = &files[file].info.last_row;
        let Some(key) = limit.filter(|&limit| *limit <= **last_row).map(Key::first_on_row) else {
            last_row.clone_into(row);
            return Ok(true);
        };
        let mut next = files[file].reader.block_for(&key)?;
        while let Some(id) = next {
            let block = self.enter(file, id)?;
            if let Some(before) = block.seek(&key).checked_sub(1) {
                block.cell(before).key.row.clone_into(row);
                return Ok(true);
            }
            next = self.files.as_ref()[file].reader.previous_block(id)?;
        }
        Ok(false)
    }
}
