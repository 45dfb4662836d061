//! Lines of a key and a value.

use memchr::memmem;

use super::text::LineParser;
use super::{InputFormat, Inputs, Parser, Piece, PieceReader, Split, TextInputFormat};
use crate::scan::Span;
use crate::{JobConf, Result, Text};

const SEPARATOR: &str = "mapreduce.input.keyvaluelinerecordreader.key.value.separator";

/// Each line is a key and a value, on either side of its first tab or of
/// `mapreduce.input.keyvaluelinerecordreader.key.value.separator`. A line without one is all key.
pub struct KeyValueTextInputFormat;

/// See [`KeyValueTextInputFormat::separated_by`].
pub struct Separated(char);

impl KeyValueTextInputFormat {
    /// The same format with a separator that no setting changes.
    pub fn separated_by(separator: char) -> Separated {
        Separated(separator)
    }
}

impl InputFormat for KeyValueTextInputFormat {
    type Parser = KeyValueParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        TextInputFormat.splits(inputs)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, KeyValueParser)> {
        // Hadoop takes the first character of a longer separator, and so does this.
        Separated(conf.get(SEPARATOR)?.and_then(|text| text.chars().next()).unwrap_or('\t')).open(split, conf)
    }
}

impl InputFormat for Separated {
    type Parser = KeyValueParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        TextInputFormat.splits(inputs)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, KeyValueParser)> {
        let (reader, lines) = TextInputFormat.open(split, conf)?;
        Ok((reader, KeyValueParser { lines, separator: self.0.to_string().into_bytes() }))
    }
}

/// See [`KeyValueTextInputFormat`].
pub struct KeyValueParser {
    lines: LineParser,
    separator: Vec<u8>,
}

impl Parser for KeyValueParser {
    type Key = Text;
    type Value = Text;

    #[inline(always)]
    fn parse(&self, piece: &Piece, mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        let ((text, mut finder), mut spans) = (self.lines.spans(piece, self.separator.first().copied()), Vec::new());
        let separator_len = self.separator.len();
        while finder.find(&mut spans) {
            // Only the first byte of the separator was looked for.
            for span in spans.iter_mut().filter(|_| separator_len > 1) {
                let rest = &text[span.key_end..span.end];
                span.key_end += memmem::find(rest, &self.separator).unwrap_or(rest.len());
            }
            for &Span { start, key_end, end } in &spans {
                each(&text[start..key_end], &text[end.min(key_end + separator_len)..end])?;
            }
        }
        Ok(())
    }

    fn show(&self, key: &[u8], value: &[u8]) -> Vec<u8> {
        // Both are parts of the line, so they touch unless it has a separator.
        if key.as_ptr_range().end == value.as_ptr() { key.to_vec() } else { [key, value].join(&self.separator[..]) }
    }

    fn noun(&self) -> &'static str {
        self.lines.noun()
    }
}
