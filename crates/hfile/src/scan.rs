//! Reading a file's cells in order.

use crate::{Block, BlockId, Key, ReadBuffer, Reader, Result};

/// The blocks of a file, from some block to the last. It ends after an error.
pub struct Blocks<'a> {
    reader: &'a Reader,
    next: Result<Option<BlockId>>,
    buffer: ReadBuffer,
}

impl Reader {
    /// Every block, in order.
    pub fn blocks(&self) -> Blocks<'_> {
        Blocks { reader: self, next: self.first_block(), buffer: ReadBuffer::default() }
    }

    /// The blocks from [`block_for`](Self::block_for) on.
    pub fn blocks_from(&self, key: &Key) -> Blocks<'_> {
        Blocks { reader: self, next: self.block_for(key), buffer: ReadBuffer::default() }
    }
}

impl Iterator for Blocks<'_> {
    type Item = Result<(BlockId, Block)>;

    fn next(&mut self) -> Option<Self::Item> {
        let id = std::mem::replace(&mut self.next, Ok(None)).transpose()?;
        Some(id.and_then(|id| {
            let block = self.reader.read_block(id, &mut self.buffer)?;
            self.next = self.reader.next_block(id);
            Ok((id, block))
        }))
    }
}
