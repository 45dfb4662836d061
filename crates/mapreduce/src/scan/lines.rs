//! Lines, as Hadoop ends them.

use super::simd::{self, Positions, STRETCH};

/// The lines of `text`, without their ends. LF, CR and CRLF each end a line, and the last line needs no end.
pub fn lines(text: &[u8]) -> Lines<'_> {
    Lines { finder: LineFinder::new(text, None), spans: Vec::new(), next: 0 }
}

/// See [`lines`].
pub struct Lines<'a> {
    finder: LineFinder<'a>,
    spans: Vec<Span>,
    next: usize,
}

impl Lines<'_> {
    /// Where the next line starts in the text.
    #[inline]
    pub fn offset(&self) -> usize {
        self.spans.get(self.next).map_or(self.finder.start, |span| span.start)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        if self.next == self.spans.len() {
            self.finder.find(&mut self.spans);
            self.next = 0;
        }
        let span = self.spans.get(self.next)?;
        self.next += 1;
        Some(&self.finder.text[span.start..span.end])
    }
}

/// Where a line is in a text.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub start: usize,
    /// Its first separator, or its end.
    pub key_end: usize,
    pub end: usize,
}

/// Finds many lines at a time, so that the loop over them has nothing else to do.
pub(crate) struct LineFinder<'a> {
    text: &'a [u8],
    separator: Option<u8>,
    /// Where the next line starts, its first separator if one has been seen, and how far the text has been looked at.
    start: usize,
    key_end: usize,
    scanned: usize,
    marks: Box<Positions>,
}

impl<'a> LineFinder<'a> {
    pub fn new(text: &'a [u8], separator: Option<u8>) -> Self {
        let separator = separator.filter(|byte| !b"\r\n".contains(byte));
        Self { text, separator, start: 0, key_end: usize::MAX, scanned: 0, marks: Box::new([0; _]) }
    }

    /// Replaces `spans` with the next lines. It is left empty at the end of the text.
    pub fn find(&mut self, spans: &mut Vec<Span>) {
        let Self { text, mut start, mut key_end, .. } = *self;
        spans.clear();
        while spans.is_empty() && start < text.len() {
            if self.scanned == text.len() {
                spans.push(Span { start, key_end: key_end.min(text.len()), end: text.len() });
                start = text.len();
                break;
            }
            let base = self.scanned.max(start);
            self.scanned = text.len().min(base + STRETCH);
            let found =
                simd::positions(&text[base..], [b'\n', b'\r', self.separator.unwrap_or(b'\n')], &mut self.marks);
            spans.reserve(found);
            for at in self.marks[..found].iter().map(|&at| base + usize::from(at)) {
                let next = match text[at] {
                    // The LF of a CRLF lies before the start of the next line.
                    b'\n' if at < start => continue,
                    b'\n' => at + 1,
                    b'\r' => at + 1 + usize::from(text.get(at + 1) == Some(&b'\n')),
                    _ => {
                        key_end = key_end.min(at);
                        continue;
                    }
                };
                spans.push(Span { start, key_end: key_end.min(at), end: at });
                (start, key_end) = (next, usize::MAX);
            }
        }
        (self.start, self.key_end) = (start, key_end);
    }
}
