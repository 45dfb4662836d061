//! Reading the fields of an encoded key.

use std::mem;

/// What follows a zero byte in encoded text: the zero belongs to the text, or the text ends here.
pub(super) const ESCAPED_ZERO: u8 = 0xff;
pub(super) const TEXT_END: u8 = 0x01;

/// The rest of a key that [`Key::encode`](super::Key::encode) wrote. Past its end there are zeros.
pub struct KeyReader<'a> {
    bytes: &'a [u8],
    /// All ones within a descending field, whose bytes are stored inverted.
    flip: u8,
    /// Room for text that cannot be borrowed as it is stored.
    scratch: &'a mut [u8],
}

impl<'a> KeyReader<'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8], scratch: &'a mut Vec<u8>) -> Self {
        if scratch.len() < bytes.len() {
            scratch.resize(bytes.len(), 0);
        }
        Self { bytes, flip: 0, scratch }
    }

    /// How many bytes have not been read.
    pub(crate) fn remaining(&self) -> usize {
        self.bytes.len()
    }

    /// The next `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        let (array, rest) = self.bytes.split_first_chunk().unwrap_or((&[0; N], &[]));
        let array = array.map(|byte| byte ^ self.flip);
        self.bytes = rest;
        array
    }

    pub(super) fn inverted<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.flip = !self.flip;
        let field = read(self);
        self.flip = !self.flip;
        field
    }

    pub(super) fn text(&mut self) -> &'a [u8] {
        if self.flip == 0
            && let Some(zero) = memchr::memchr(0, self.bytes)
            && let (text, [_, TEXT_END, rest @ ..]) = self.bytes.split_at(zero)
        {
            self.bytes = rest;
            return text;
        }
        let mut len = 0;
        while !self.bytes.is_empty() {
            let [byte] = self.array();
            if byte == 0 && self.array() != [ESCAPED_ZERO] {
                break;
            }
            self.scratch[len] = byte;
            len += 1;
        }
        let (text, rest) = mem::take(&mut self.scratch).split_at_mut(len);
        self.scratch = rest;
        text
    }
}
