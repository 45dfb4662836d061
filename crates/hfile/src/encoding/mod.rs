//! The layouts of cells in a data block.
//!
//! ```text
//! NONE                     = (flat cell, [sequence number: vlong])*
//! ROW_INDEX_V1             = encoding: u16, as NONE, an index of rows, size of the cells: u32
//! PREFIX, DIFF, FAST_DIFF  = encoding: u16, size as NONE: u32, each cell as its difference from the one before
//! ```

mod delta;
mod encoder;
mod row;
mod tags;

use std::ops::ControlFlow;

pub(crate) use self::encoder::{Encoder, Step};
pub(crate) use self::row::{Added, Values};
use crate::block::Slots;
use crate::frame::Kind;
use crate::input::Input;
use crate::{Block, Cell, Encoding};

/// The flags that begin a cell in FAST_DIFF.
mod fast_diff {
    /// How many leading bytes of the timestamp are as before.
    pub const SAME_TIMESTAMP_BYTES: u8 = 7;
    pub const SAME_KEY_LEN: u8 = 8;
    pub const SAME_VALUE_LEN: u8 = 16;
    pub const SAME_KIND: u8 = 32;
    pub const SAME_VALUE: u8 = 64;
}

impl Encoding {
    fn number(self) -> usize {
        match self {
            Self::None => 0,
            Self::Prefix => 2,
            Self::Diff => 3,
            Self::FastDiff => 4,
            Self::RowIndexV1 => 7,
        }
    }

    pub(crate) fn block_kind(self) -> Kind {
        if self == Self::None { Kind::Data } else { Kind::EncodedData }
    }
}

/// How the cells of a file are laid out.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub encoding: Encoding,
    pub has_tags: bool,
    pub tags_compressed: bool,
    /// A region server's order of writes. Equal keys are stored newest first, so reading them in order needs none.
    pub has_sequence_numbers: bool,
}

/// The reusable memory for decoding blocks.
#[derive(Default)]
pub(crate) struct Decoder {
    slots: Slots,
    cells: Vec<u8>,
}

impl Decoder {
    /// `None` if the block is malformed.
    pub fn decode(&mut self, layout: Layout, block: &[u8]) -> Option<Block> {
        let cells = flatten(layout, block, &mut self.cells, &mut self.slots)?;
        // Expanding notes where each cell starts. Cells that were flat already are still to be found and checked.
        if self.slots.is_empty() {
            let mut input = Input(cells);
            while !input.0.is_empty() {
                self.slots.push(cells.len() - input.0.len());
                layout.read(&mut input)?;
            }
        }
        Block::new(cells, &mut self.slots, layout.has_tags)
    }

    /// Gives each cell and its sequence number to `visit`. `None` if the block is malformed.
    #[inline]
    pub fn visit<B>(
        &mut self,
        layout: Layout,
        block: &[u8],
        mut visit: impl FnMut(Cell, i64) -> ControlFlow<B>,
    ) -> Option<ControlFlow<B>> {
        let mut input = Input(flatten(layout, block, &mut self.cells, &mut self.slots)?);
        loop {
            let (cell, sequence_number) = layout.read(&mut input)?;
            let flow = visit(cell, sequence_number);
            if flow.is_break() || input.0.is_empty() {
                return Some(flow);
            }
        }
    }
}

impl Layout {
    /// Reads a flat cell and its sequence number.
    #[inline(always)]
    fn read<'a>(self, input: &mut Input<'a>) -> Option<(Cell<'a>, i64)> {
        Some((Cell::read_flat(input, self.has_tags)?, if self.has_sequence_numbers { input.vlong()? } else { 0 }))
    }
}

/// The cells of a block as NONE has them: in the block itself, or else in `expanded`.
fn flatten<'a>(layout: Layout, block: &'a [u8], expanded: &'a mut Vec<u8>, slots: &mut Slots) -> Option<&'a [u8]> {
    let mut input = Input(block);
    if layout.encoding != Encoding::None && input.u16()? != layout.encoding.number() {
        return None;
    }
    slots.clear();
    match layout.encoding {
        Encoding::None => Some(input.0),
        Encoding::RowIndexV1 => {
            let (rest, size) = input.0.split_last_chunk()?;
            rest.get(..u32::from_be_bytes(*size) as usize)
        }
        Encoding::Prefix | Encoding::Diff | Encoding::FastDiff => {
            input.u32()?;
            delta::expand(layout, input, expanded, slots)?;
            Some(expanded)
        }
    }
}
