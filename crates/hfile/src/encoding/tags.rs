//! Compressed tags: a tag that was seen lately in the same block is stored as its number.
//!
//! ```text
//! tag = 0xff, size: varint, type and data  |  number: u16
//! ```

use crate::input::Input;

const CAPACITY: usize = 127;
const NEW_TAG: u8 = 0xff;

/// Once it is full, a new tag takes the number of the one that was used longest ago.
#[derive(Default)]
pub(super) struct Dictionary<'a> {
    /// Each tag, and the `clock` when it was last used.
    tags: Vec<(&'a [u8], u64)>,
    clock: u64,
}

impl<'a> Dictionary<'a> {
    /// Appends the `len` bytes of one cell's tags.
    pub fn expand(&mut self, input: &mut Input<'a>, len: usize, out: &mut Vec<u8>) -> Option<()> {
        let end = out.len() + len;
        while out.len() < end {
            let tag = self.next_tag(input)?;
            out.extend_from_slice(&u16::try_from(tag.len()).ok()?.to_be_bytes());
            out.extend_from_slice(tag);
        }
        (out.len() == end).then_some(())
    }

    fn next_tag(&mut self, input: &mut Input<'a>) -> Option<&'a [u8]> {
        self.clock += 1;
        if *input.0.first()? != NEW_TAG {
            let (tag, used) = self.tags.get_mut(input.u16()?)?;
            *used = self.clock;
            return Some(tag);
        }
        input.u8()?;
        let tag = input.varint().and_then(|len| input.take(len))?;
        if self.tags.len() < CAPACITY {
            self.tags.push((tag, self.clock));
        } else {
            *self.tags.iter_mut().min_by_key(|(_, used)| *used)? = (tag, self.clock);
        }
        Some(tag)
    }
}
