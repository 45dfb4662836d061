//! Fields between separators.

use super::simd::mask_or_end;

/// The fields of `line`, which has one more than it has separators. Quotes mean nothing.
#[inline(always)]
pub fn fields(line: &[u8], separator: u8) -> Fields<'_> {
    Fields { line, separator, start: 0, base: 0, ends: mask_or_end(line, [separator]) }
}

/// See [`fields`].
pub struct Fields<'a> {
    line: &'a [u8],
    separator: u8,
    /// Where the next field starts. Past the end of the line after the last.
    start: usize,
    /// The unused separators among the 64 bytes from `base`. The end of the line counts as one.
    base: usize,
    ends: u64,
}

impl<'a> Fields<'a> {
    /// All that follows the fields that were taken, separators included. `None` after the last field.
    #[inline(always)]
    pub fn rest(&self) -> Option<&'a [u8]> {
        self.line.get(self.start..)
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        self.rest()?;
        if self.ends == 0 {
            (self.base, self.ends) = next_mask(self.line, self.base, self.separator);
        }
        let end = self.base + self.ends.trailing_zeros() as usize;
        self.ends &= self.ends - 1;
        let field = &self.line[self.start..end];
        self.start = end + 1;
        Some(field)
    }
}

/// The first 64 bytes after those at `base` that have a separator or the end: where they start, and their mask.
#[inline(never)]
fn next_mask(line: &[u8], mut base: usize, separator: u8) -> (usize, u64) {
    loop {
        base += 64;
        if let ends @ 1.. = mask_or_end(&line[base..], [separator]) {
            return (base, ends);
        }
    }
}
