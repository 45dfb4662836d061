//! A line as Java sees it, and the way back to its bytes.

use std::ops::Range;

/// The characters that end a line for Java.
pub(super) const LINE_ENDS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// Kinds of line. Each includes those before it, and needs a slower translation of the pattern.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Lines {
    /// ASCII, not empty, and with no line end.
    Ascii,
    /// Not empty, and with no line end.
    Unicode,
    Any,
}

impl Lines {
    pub(super) const ALL: [Self; 3] = [Self::Ascii, Self::Unicode, Self::Any];

    #[inline]
    pub(super) fn of(text: &str) -> Self {
        // With no early exit, this loop is vectorised. These are the last bytes of the line ends.
        let suspect = |byte| matches!(byte, b'\n' | b'\r' | 0x85 | 0xa8 | 0xa9);
        let may_end = text.bytes().fold(false, |found, byte| found | suspect(byte));
        if text.is_empty() || (may_end && text.contains(LINE_ENDS)) {
            Self::Any
        } else if text.is_ascii() {
            Self::Ascii
        } else {
            Self::Unicode
        }
    }
}

/// Buffers for lines that are not UTF-8.
#[derive(Default)]
pub(super) struct Decoder {
    text: String,
    marks: Vec<(usize, usize)>,
}

pub(super) struct Decoded<'a> {
    pub(super) text: &'a str,
    /// The offset after each replacement: in `text`, and in the line.
    marks: &'a [(usize, usize)],
}

impl Decoder {
    #[inline]
    pub(super) fn decode<'a>(&'a mut self, line: &'a [u8]) -> Decoded<'a> {
        if let Ok(text) = str::from_utf8(line) {
            return Decoded { text, marks: &[] };
        }
        self.text.clear();
        self.marks.clear();
        let mut offset = 0;
        while let Some(chunk) = line[offset..].utf8_chunks().next() {
            self.text.push_str(chunk.valid());
            offset += chunk.valid().len();
            // Unlike Rust, Java replaces an encoded surrogate as a whole.
            offset += match line[offset..] {
                [] => break,
                [0xed, 0xa0..=0xbf, 0x80..=0xbf, ..] => 3,
                [0xed, 0xa0..=0xbf, ..] => 2,
                _ => chunk.invalid().len(),
            };
            self.text.push(char::REPLACEMENT_CHARACTER);
            self.marks.push((self.text.len(), offset));
        }
        Decoded { text: &self.text, marks: &self.marks }
    }
}

impl Decoded<'_> {
    /// The part of the line that `range` of the text stands for.
    #[inline]
    pub(super) fn original(&self, range: Range<usize>) -> Range<usize> {
        let map = |offset| match self.marks[..self.marks.partition_point(|mark| mark.0 <= offset)].last() {
            Some((in_text, in_line)) => in_line + (offset - in_text),
            None => offset,
        };
        map(range.start)..map(range.end)
    }
}
