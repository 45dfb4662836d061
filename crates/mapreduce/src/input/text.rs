//! Lines of text.

use howdah_fs::codec::Codec;
use memchr::memchr;

use super::line_reader::{LineEnd, LineReader};
use super::{InputFormat, Inputs, Parser, Piece, PieceReader, Split};
use crate::scan::{LineFinder, Span};
use crate::{JobConf, Result, Text};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Each line is a value, and its offset in the file is its key.
///
/// LF, CR and CRLF end a line, unless `textinputformat.record.delimiter` is set. A byte order mark at the start of a
/// file is dropped. A file is decompressed if its extension is a codec's.
pub struct TextInputFormat;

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

    #[inline(always)]
    fn parse(&self, piece: &Piece, mut each: impl FnMut(i64, &[u8]) -> Result<()>) -> Result<()> {
        let (text, mut finder) = self.spans(piece, None);
        let (base, mut spans) = ((piece.offset + (piece.bytes.len() - text.len()) as u64) as i64, Vec::new());
        while finder.find(&mut spans) {
            for span in &spans {
                // The first line of a file starts at 0, even after a byte order mark.
                let offset = if span.start == 0 { piece.offset as i64 } else { base + span.start as i64 };
                each(offset, &text[span.start..span.end])?;
            }
        }
        Ok(())
    }

    fn show(&self, _offset: i64, line: &[u8]) -> Vec<u8> {
        line.to_vec()
    }

    fn noun(&self) -> &'static str {
        if self.is_usual() { "line" } else { "record" }
    }
}

impl LineParser {
    /// The piece's text, and what finds the records in it.
    pub(super) fn spans<'a>(&'a self, piece: &'a Piece, separator: Option<u8>) -> (&'a [u8], Spans<'a>) {
        let is_first = self.begins_file && piece.offset == 0;
        let text = piece.bytes.strip_prefix(BYTE_ORDER_MARK).filter(|_| is_first).unwrap_or(&piece.bytes);
        (
            text,
            if self.is_usual() {
                Spans::Usual(LineFinder::new(text, separator))
            } else {
                Spans::Unusual { parser: self, text, separator, start: 0 }
            },
        )
    }

    fn is_usual(&self) -> bool {
        matches!(self.line_end, LineEnd::Newline) && self.skipped_from == usize::MAX
    }
}

/// Finds the records of a piece, some at a time.
pub(super) enum Spans<'a> {
    Usual(LineFinder<'a>),
    Unusual { parser: &'a LineParser, text: &'a [u8], separator: Option<u8>, start: usize },
}

impl Spans<'_> {
    /// Replaces `spans` with the places of the next records, and tells whether there are any.
    pub fn find(&mut self, spans: &mut Vec<Span>) -> bool {
        match self {
            Self::Usual(finder) => finder.find(spans),
            Self::Unusual { parser, text, separator, start } => {
                spans.clear();
                while *start < text.len() && spans.len() < 256 {
                    let found = parser.line_end.first(text, *start, true);
                    let (end, next) = found.map_or((text.len(), text.len()), |found| (found.start, found.end));
                    let key_end =
                        separator.and_then(|byte| memchr(byte, &text[*start..end])).map_or(end, |len| *start + len);
                    spans.extend((next - *start < parser.skipped_from).then_some(Span { start: *start, key_end, end }));
                    *start = next;
                }
            }
        }
        !spans.is_empty()
    }
}
