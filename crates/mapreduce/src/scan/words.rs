//! Words, as Java's `StringTokenizer` cuts them.

use super::simd::mask_or_end;

const SPACES: [u8; 5] = *b" \t\n\r\x0c";

/// The words of `text`: what lies between spaces, tabs, line ends and form feeds.
#[inline]
pub fn words(text: &[u8]) -> Words<'_> {
    Words { window: text, rest: text, starts: 0, ends: 0 }
}

/// See [`words`].
pub struct Words<'a> {
    /// The masks tell where the words that have not been returned start and end in its first 64 bytes.
    window: &'a [u8],
    starts: u64,
    ends: u64,
    /// What follows the last word that ends in the window.
    rest: &'a [u8],
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        while self.ends == 0 {
            if self.rest.is_empty() {
                return None;
            }
            self.window = self.rest;
            let spaces = mask_or_end(self.window, SPACES);
            if spaces == 0 {
                let (word, rest) = long_word(self.window);
                self.rest = rest;
                return Some(word);
            }
            self.starts = !spaces & (spaces << 1 | 1);
            self.ends = spaces & (!spaces << 1);
            self.rest = &self.window[self.window.len().min(64 - spaces.leading_zeros() as usize)..];
        }
        let word = &self.window[self.starts.trailing_zeros() as usize..self.ends.trailing_zeros() as usize];
        self.starts &= self.starts - 1;
        self.ends &= self.ends - 1;
        Some(word)
    }
}

/// Splits off a word of 64 bytes or more.
fn long_word(text: &[u8]) -> (&[u8], &[u8]) {
    let mut len = 64;
    loop {
        match mask_or_end(&text[len..], SPACES) {
            0 => len += 64,
            spaces => return text.split_at(len + spaces.trailing_zeros() as usize),
        }
    }
}
