//! Checking a whole file.

use crate::frame::{Extent, HEADER, Header};
use crate::{Block, BlockId, Bloom, Key, Reader, Result, RowProbe};

impl Reader {
    /// Reads every block, and checks that the cells are in order and of one family, and that the index, the Bloom
    /// filter, the trailer and the file info agree with them.
    pub fn verify(&self) -> Result<()> {
        let (mut cells, mut before) = (0, None::<(BlockId, Block)>);
        for block in self.blocks() {
            let (id, block) = block?;
            let start = before.as_ref().map_or(0, |(id, _)| id.extent.end());
            self.verify_other_blocks(start, id.offset())?;
            let header = Header::parse(&self.source.read(id.offset(), HEADER)?);
            if header.map(|header| header.previous) != Some(before.as_ref().map_or(u64::MAX, |(id, _)| id.offset())) {
                return Err(self.source.bad_block(id.offset(), "it does not point to the data block before it"));
            }
            self.verify_cells(id, &block, before.as_ref().map(|(_, block)| last_key(block)))?;
            cells += block.len() as u64;
            before = Some((id, block));
        }
        self.verify_other_blocks(before.as_ref().map_or(0, |(id, _)| id.extent.end()), self.tail.offset)?;

        let trailer = self.trailer();
        if cells != trailer.cells {
            return Err(self.source.damaged(format_args!("it has {cells} cells, not {}", trailer.cells)));
        }
        let (Some(first), Some((last, block))) = (self.first_block()?, before) else { return Ok(()) };
        if (trailer.first_block_offset, trailer.last_block_offset) != (first.offset(), last.offset()) {
            return Err(self.source.damaged("its trailer does not point to its first and last blocks"));
        }
        if self.last_key() != Some(last_key(&block)) {
            return Err(self.source.damaged("its file info does not have its last key"));
        }
        Ok(())
    }

    fn verify_cells<'a>(&self, id: BlockId, block: &'a Block, mut before: Option<Key<'a>>) -> Result<()> {
        let fault = |cause: String| Err(self.source.bad_block(id.offset(), cause));
        let (index_key, first) = (self.index_key(id)?, block.cell(0).key);
        if !before.map_or(index_key == first, |before| before <= index_key && index_key <= first) {
            return fault(format!("it begins with {first}, which does not fit its key in the index, {index_key}"));
        }
        let family = self.family();
        for key in block.cells().map(|cell| cell.key) {
            if Some(key.family) != family {
                return fault(format!("{key} is not of the same family as the last cell"));
            }
            if let Some(before) = before.filter(|before| *before > key) {
                return fault(format!("{key} is out of order after {before}"));
            }
            if let Some(filter) = &self.filter
                && (filter.kind == Bloom::RowCol || before.is_none_or(|before| before.row != key.row))
                && !filter.may_contain_column(&self.source, &RowProbe::new(key.row), key.qualifier)?
            {
                return fault(format!("{key} is missing from the Bloom filter"));
            }
            before = Some(key);
        }
        Ok(())
    }

    /// Checks the blocks from `offset` to `end`, where the index has no data block.
    fn verify_other_blocks(&self, mut offset: u64, end: u64) -> Result<()> {
        while offset < end {
            let header = Header::parse(&self.source.read(offset, HEADER)?);
            let header = header.filter(|header| header.size as u64 <= end - offset);
            let header = header.ok_or_else(|| self.source.bad_block(offset, "its header is wrong"))?;
            if header.kind == self.encoding().block_kind() {
                return Err(self.source.bad_block(offset, "it is missing from the index"));
            }
            let extent = Extent { offset, size: header.size as u32 };
            self.source.load(extent, header.kind, |_| Some(()))?;
            offset = extent.end();
        }
        Ok(())
    }
}

fn last_key(block: &Block) -> Key<'_> {
    block.cell(block.len() - 1).key
}
