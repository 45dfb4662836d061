//! Lines, as Hadoop ends them.

use super::simd::{self, Positions, STRETCH};

/// The lines of `text`, without their ends. LF, CR and CRLF each end a line, and the last line needs no end.
#[inline]
pub fn lines(text: &[u8]) -> Lines<'_> {
    Lines { text, start: 0, base: 0, scanned: 0, ends: Box::new([0; _]), next: 0, found: 0 }
}

/// See [`lines`].
pub struct Lines<'a> {
    text: &'a [u8],
    /// Where the next line starts.
    start: usize,
    /// `ends[next..found]` are the unused line ends in `text[base..scanned]`, counted from `base`.
    base: usize,
    scanned: usize,
    ends: Box<Positions>,
    next: usize,
    found: usize,
}

impl Lines<'_> {
    /// Where the next line starts in the text.
    #[inline]
    pub fn offset(&self) -> usize {
        self.start
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        let Self { text, start, .. } = *self;
        loop {
            while self.next < self.found {
                let end = self.base + usize::from(self.ends[self.next % STRETCH]);
                self.next += 1;
                // The LF of a CRLF lies before the start of the next line.
                if let Some([line @ .., last]) = text.get(start..=end) {
                    self.start = end + 1;
                    if *last == b'\r' && text.get(end + 1) == Some(&b'\n') {
                        self.start += 1;
                    }
                    return Some(line);
                }
            }
            if self.scanned >= text.len() {
                self.start = text.len();
                return Some(&text[start..]).filter(|last| !last.is_empty());
            }
            (self.base, self.next) = (self.scanned, 0);
            self.found = simd::line_ends(&text[self.base..], &mut self.ends);
            self.scanned += STRETCH;
        }
    }
}
