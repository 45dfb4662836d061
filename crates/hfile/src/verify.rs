//! Checking a whole file.

use crate::frame::{self, Extent, HEADER, Header};
use crate::source::Window;
use crate::{Block, BlockId, Bloom, Key, Reader, Result, RowProbe, info};

/// Of a larger file, what has been checked is dropped from the system's cache this much at a time.
const KEPT_IN_CACHE: u64 = 16 << 20;

impl Reader {
    /// Reads every block, and checks that the cells are in order and of one family, and that the index, the Bloom
    /// filter, the trailer and the file info agree with them.
    pub fn verify(&self) -> Result<()> {
        let (mut cells, mut before, mut blocks) = (0, None::<Block>, self.blocks());
        self.verify_frames(|| {
            let Some((id, block)) = blocks.next().transpose()? else { return Ok(None) };
            self.verify_cells(id, &block, before.as_ref().map(last_key))?;
            cells += block.len() as u64;
            before = Some(block);
            Ok(Some(id))
        })?;
        self.verify_count(cells)?;
        if self.last_key() != before.as_ref().map(last_key) {
            return Err(self.source.damaged("its file info does not have its last key"));
        }
        Ok(())
    }

    /// Finds any damage that [`verify`](Self::verify) would. A file that Howdah wrote is sound if it is unchanged, which
    /// its checksums show without a look at its cells. Any other is verified.
    pub fn verify_unless_own(&self) -> Result<()> {
        let Some(Ok(cells)) = self.info().get(info::OWN_CELLS).map(<[u8; 8]>::try_from) else { return self.verify() };
        let mut last = None;
        let has_checksums = self.verify_frames(|| {
            last = last.map_or_else(|| self.first_block(), |last| self.next_block(last))?;
            Ok(last)
        })?;
        if has_checksums { self.verify_count(u64::from_be_bytes(cells)) } else { self.verify() }
    }

    /// Checks the frames up to the trailer, whose data blocks must be those that `next_block` gives. Returns whether
    /// all have checksums.
    fn verify_frames(&self, mut next_block: impl FnMut() -> Result<Option<BlockId>>) -> Result<bool> {
        let (source, end, mut window) = (&self.source, self.tail.offset, Window::default());
        let (mut offset, mut forgotten, mut has_checksums) = (0, 0, true);
        let (mut first, mut last, mut expected) = (u64::MAX, u64::MAX, next_block()?);
        while offset < end {
            // The trailer follows, so there is a header's worth.
            let header = Header::parse(window.frame(source, Extent { offset, size: HEADER as u32 })?);
            let header = header.filter(|header| header.size as u64 <= end - offset);
            let header = header.ok_or_else(|| source.bad_block(offset, "its header is wrong"))?;
            let extent = Extent { offset, size: header.size as u32 };
            frame::check(window.frame(source, extent)?, header.kind).map_err(|why| source.bad_block(offset, why))?;
            has_checksums &= header.has_checksums();
            if header.kind == self.encoding().block_kind() {
                if expected.map(|id| id.extent) != Some(extent) {
                    return Err(source.bad_block(offset, "it is missing from the index"));
                } else if header.previous != last {
                    return Err(source.bad_block(offset, "it does not point to the data block before it"));
                }
                (first, last, expected) = (first.min(offset), offset, next_block()?);
            }
            offset = extent.end();
            if offset > forgotten + 2 * KEPT_IN_CACHE {
                source.forget(forgotten..forgotten + KEPT_IN_CACHE);
                forgotten += KEPT_IN_CACHE;
            }
        }
        let trailer = self.trailer();
        match expected {
            Some(id) => Err(source.bad_block(id.offset(), "the index has it, but the file does not")),
            None if last != u64::MAX && (trailer.first_block_offset, trailer.last_block_offset) != (first, last) => {
                Err(source.damaged("its trailer does not point to its first and last blocks"))
            }
            None => Ok(has_checksums),
        }
    }

    fn verify_count(&self, cells: u64) -> Result<()> {
        match self.trailer().cells {
            stated if stated == cells => Ok(()),
            stated => Err(self.source.damaged(format_args!("it has {cells} cells, not {stated}"))),
        }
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
}

fn last_key(block: &Block) -> Key<'_> {
    block.cell(block.len() - 1).key
}
