//! Reading a file's cells in order.

use std::ops::ControlFlow;

use crate::{Block, BlockId, Cell, Key, ReadBuffer, Reader, Result};

/// The blocks of a file, in order. It ends after an error.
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

    /// Gives each cell at or after `from` to `visit`, until that breaks. This is the fastest way through a file, since
    /// it builds no [`Block`]. The number is the cell's place in a region server's order of writes, or else 0.
    #[inline]
    pub fn scan<B>(&self, from: &Key, mut visit: impl FnMut(Cell, i64) -> ControlFlow<B>) -> Result<Option<B>> {
        let ReadBuffer { window, plain, decoder } = &mut ReadBuffer::default();
        let (mut next, mut has_begun) = (self.block_for(from)?, false);
        while let Some(id) = next {
            let frame = window.frame(&self.source, id.extent)?;
            let flow = self.source.parse(frame, id.offset(), self.encoding().block_kind(), plain, |block| {
                decoder.visit(self.layout, block, |cell, sequence_number| {
                    has_begun = has_begun || cell.key >= *from;
                    if has_begun { visit(cell, sequence_number) } else { ControlFlow::Continue(()) }
                })
            })?;
            if flow.is_break() {
                return Ok(flow.break_value());
            }
            next = self.next_block(id)?;
        }
        Ok(None)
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
