//! A data block in memory.
//!
//! ```text
//! block = shared, slot*, cell*      `shared` is what every row begins with; cells are laid out as in NONE
//! slot  = hint: u32, start: u32     the four bytes of the row after `shared`, and where its cell is
//! ```
//!
//! A search reads the slots, which lie together, and then as a rule only the cell that it finds.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::input::Input;
use crate::key_value::SIZES;
use crate::prefix::{common_len, gallop, hint, hint_after};
use crate::{Cell, Key};

/// This few slots are counted and not bisected, so that their cache misses overlap.
const COUNTED_SLOTS: usize = 48;

const HINT_BITS: u64 = !(u32::MAX as u64);

type Slot = [u8; 8];

/// The cells of one data block, decoded. It has at least one, and its clones share them.
#[derive(Clone)]
pub struct Block {
    bytes: Arc<[u8]>,
    len: u32,
    shared: u16,
    has_tags: bool,
}

/// The slots of a block that is being decoded.
#[derive(Default)]
pub(crate) struct Slots(Vec<Slot>);

impl Slots {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes a cell that starts at `start`.
    #[inline]
    pub fn push(&mut self, start: usize) {
        self.0.push((start as u64).to_le_bytes());
    }
}

impl Block {
    /// The block of these flat cells, which were checked, or `None` if there are none.
    pub(crate) fn new(cells: &[u8], Slots(slots): &mut Slots, has_tags: bool) -> Option<Self> {
        let row = |slot: &Slot| {
            let mut input = Input(cells.get(start(slot) + SIZES..)?);
            input.u16().and_then(|len| input.take(len))
        };
        let first = row(slots.first()?)?;
        let shared = &first[..common_len(first, row(slots.last()?)?)];
        for slot in slots.iter_mut() {
            *slot = (hint(row(slot)?, shared.len()) & HINT_BITS | start(slot) as u64).to_le_bytes();
        }
        let bytes = concatenate([shared, slots.as_flattened(), cells]);
        Some(Self { bytes, len: slots.len() as u32, shared: shared.len() as u16, has_tags })
    }

    /// The number of cells.
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// The bytes of memory that it holds.
    pub fn memory(&self) -> usize {
        size_of::<Self>() + 2 * size_of::<usize>() + self.bytes.len()
    }

    /// Brings all of it into the processor's cache at once, which is quicker than a miss for each cell.
    pub fn warm(&self) {
        std::hint::black_box(self.bytes.iter().step_by(64).take(256).fold(0, |any, byte| any | byte));
    }

    /// The cell at `index`, which must be less than [`len`](Self::len).
    #[inline(always)]
    pub fn cell(&self, index: usize) -> Cell<'_> {
        let (slots, cells) = self.parts();
        let mut input = Input(&cells[start(&slots[index])..]);
        Cell::read_flat(&mut input, self.has_tags).expect("the cells were checked when they were decoded")
    }

    /// Every cell, in order.
    #[inline]
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell<'_>> + ExactSizeIterator {
        (0..self.len()).map(|index| self.cell(index))
    }

    /// The index of the first cell at or after `key`, or [`len`](Self::len) if there is none.
    pub fn seek(&self, key: &Key) -> usize {
        let wanted = match hint_after(key.row, &self.bytes[..self.shared.into()]) {
            Ok(hint) => hint & HINT_BITS,
            Err(Ordering::Less) => return 0,
            Err(_) => return self.len(),
        };
        let (slots, _) = self.parts();
        let hint = |slot: &Slot| u64::from_le_bytes(*slot) & HINT_BITS;
        let (mut low, mut high) = (0, slots.len());
        while high - low > COUNTED_SLOTS {
            let middle = low.midpoint(high);
            if hint(&slots[middle]) < wanted { low = middle + 1 } else { high = middle }
        }
        low += slots[low..high].iter().filter(|slot| hint(slot) < wanted).count();
        gallop(low, slots.len(), |index| hint(&slots[index]) == wanted && self.cell(index).key < *key)
    }

    #[inline(always)]
    fn parts(&self) -> (&[Slot], &[u8]) {
        let (slots, cells) = self.bytes[self.shared.into()..].split_at(self.len() * size_of::<Slot>());
        (slots.as_chunks().0, cells)
    }
}

#[inline(always)]
fn start(slot: &Slot) -> usize {
    u64::from_le_bytes(*slot) as u32 as usize
}

/// Joins `parts` with one allocation and one pass.
#[allow(unsafe_code)]
fn concatenate(parts: [&[u8]; 3]) -> Arc<[u8]> {
    let mut joined = Arc::new_uninit_slice(parts.iter().map(|part| part.len()).sum());
    let mut rest = Arc::get_mut(&mut joined).expect("it is not shared yet");
    for part in parts {
        let (target, after) = rest.split_at_mut(part.len());
        target.write_copy_of_slice(part);
        rest = after;
    }
    // SAFETY: its length is the sum of the parts' lengths, and they were written end to end.
    unsafe { joined.assume_init() }
}
