//! The layouts of cells in a data block.
//!
//! ```text
//! NONE                     = (flat cell, [sequence number: vlong])*
//! ROW_INDEX_V1             = encoding: u16, as NONE, an index of rows, size of the cells: u32
//! PREFIX, DIFF, FAST_DIFF  = encoding: u16, size as NONE: u32, each cell as its difference from the one before
//! ```

mod delta;
mod encoder;
mod tags;

pub(crate) use self::encoder::{Encoder, Step};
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
        let mut input = Input(block);
        if layout.encoding != Encoding::None && input.u16()? != layout.encoding.number() {
            return None;
        }
        self.slots.clear();
        let cells = match layout.encoding {
            Encoding::None => self.locate(layout, input.0)?,
            Encoding::RowIndexV1 => {
                let (rest, size) = input.0.split_last_chunk()?;
                self.locate(layout, rest.get(..u32::from_be_bytes(*size) as usize)?)?
            }
            Encoding::Prefix | Encoding::Diff | Encoding::FastDiff => {
                input.u32()?;
                delta::expand(layout, input, &mut self.cells, &mut self.slots)?;
                &self.cells
            }
        };
        Block::new(cells, &mut self.slots, layout)
    }

    /// Checks cells that are flat already, and notes where each starts.
    fn locate<'a>(&mut self, layout: Layout, cells: &'a [u8]) -> Option<&'a [u8]> {
        let mut input = Input(cells);
        while !input.0.is_empty() {
            self.slots.push(cells.len() - input.0.len());
            Cell::read_flat(&mut input, layout.has_tags)?;
            if layout.has_sequence_numbers {
                input.vlong()?;
            }
        }
        Some(cells)
    }
}
