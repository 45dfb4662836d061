//! Lines of text.

use howdah_fs::codec::Codec;

use super::line_reader::{LineEnd, LineReader};
use super::{InputFormat, Inputs, Parser, Piece, PieceReader, Split};
use crate::scan::lines;
use crate::{JobConf, Result, Text};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Each line is a value, and its offset in the file is its key.
///
/// LF, CR and CRLF end a line, unless `textinputformat.record.delimiter` is set. A byte order mark at the start of a
/// file is dropped. A file is decompressed if its extension is a codec's.
pub struct TextInputFormat;

/// Each line is a key and a value, on either side of its first tab or of
/// `mapreduce.input.keyvaluelinerecordreader.key.value.separator`. A line without one is all key.
pub struct KeyValueTextInputFormat;

impl InputFormat for TextInputFormat {
    type Parser = LineParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        let allowed = LineEnd::of(inputs.conf())?.allows_splitting();
        inputs.split_by_size(&inputs.files_or_streams()?, |file| {
            allowed && matches!(file.codec(), None | Some(Codec::Bzip2))
        })
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, LineParser)> {
        let line_end = LineEnd::of(conf)?;
        let reader = LineReader::open(split, line_end.clone(), conf.record_limit()?)?;
        let skipped_from = conf.get_int("mapreduce.input.linerecordreader.line.maxlength", usize::MAX)?;
        Ok((Box::new(reader), LineParser { line_end, begins_file: split.start == 0, skipped_from }))
    }
}

/// See [`TextInputFormat`].
pub struct LineParser {
    line_end: LineEnd,
    begins_file: bool,
    /// The job has asked to skip each line of this length or more, counting its end.
    skipped_from: usize,
}

impl Parser for LineParser {
    type Key = i64;
    type Value = Text;
    const KEY_IS_TEXT: bool = false;

    #[inline(always)]
    fn parse(&self, piece: &Piece, mut each: impl FnMut(i64, &[u8]) -> Result<()>) -> Result<()> {
        let is_first = self.begins_file && piece.offset == 0;
        let text = piece.bytes.strip_prefix(BYTE_ORDER_MARK).filter(|_| is_first).unwrap_or(&piece.bytes);
        let base = (piece.offset + (piece.bytes.len() - text.len()) as u64) as i64;
        let mut offset = piece.offset as i64;
        if !matches!(self.line_end, LineEnd::Newline) || self.skipped_from != usize::MAX {
            return self.parse_unusual(text, base, offset, &mut each);
        }
        let mut lines = lines(text);
        while let Some(line) = lines.next() {
            each(offset, line)?;
            offset = base + lines.offset() as i64;
        }
        Ok(())
    }

    fn noun(&self) -> &'static str {
        if matches!(self.line_end, LineEnd::Newline) && self.skipped_from == usize::MAX { "line" } else { "record" }
    }
}

impl LineParser {
    /// `base` is the offset of `text`, and `offset` the key of its first line.
    #[inline(always)]
    fn parse_unusual(
        &self,
        text: &[u8],
        base: i64,
        mut offset: i64,
        each: &mut impl FnMut(i64, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let (mut lines, mut start) = (lines(text), 0);
        while start < text.len() {
            let (line, next) = match &self.line_end {
                LineEnd::Newline => (lines.next().unwrap_or_default(), lines.offset()),
                LineEnd::Delimiter(finder) => match finder.find(&text[start..]) {
                    Some(len) => (&text[start..start + len], start + len + finder.needle().len()),
                    None => (&text[start..], text.len()),
                },
            };
            if next - start < self.skipped_from {
                each(offset, line)?;
            }
            (start, offset) = (next, base + next as i64);
        }
        Ok(())
    }
}

impl InputFormat for KeyValueTextInputFormat {
    type Parser = KeyValueParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        TextInputFormat.splits(inputs)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, KeyValueParser)> {
        const KEY: &str = "mapreduce.input.keyvaluelinerecordreader.key.value.separator";
        // Hadoop takes the first character of a longer separator, and so does this.
        let separator = conf.get(KEY)?.and_then(|text| text.chars().next()).unwrap_or('\t').to_string().into_bytes();
        let (reader, lines) = TextInputFormat.open(split, conf)?;
        Ok((reader, KeyValueParser { lines, separator }))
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
        self.lines.parse(piece, |_, line| {
            let key_len = match self.separator[..] {
                [byte] => crate::scan::fields(line, byte).next().map(<[u8]>::len),
                _ => memchr::memmem::find(line, &self.separator),
            };
            let (key, rest) = line.split_at(key_len.unwrap_or(line.len()));
            each(key, rest.get(self.separator.len()..).unwrap_or_default())
        })
    }

    fn noun(&self) -> &'static str {
        self.lines.noun()
    }
}
