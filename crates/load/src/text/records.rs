//! An input format whose records are lines, except that a line end within CSV's quotes ends none.
//!
//! Files are split as any text is, but a split that would begin within quotes is joined to the one before it.

use std::ops::Range;
use std::sync::Arc;

use howdah_fs::in_parallel;
use howdah_mapreduce::input::{InputFormat, Inputs, Parser, Piece, PieceReader, Split, TextInputFormat};
use howdah_mapreduce::scan::lines;
use howdah_mapreduce::{Error, JobConf, Result, Text};
use memchr::memchr;

use super::quotes::Effect;
use super::{Layout, Settings};

/// The end of a split, which usually settles whether quotes are open after it.
const TAIL: u64 = 64 << 10;

pub struct Records(pub(super) Arc<Settings>);

impl Records {
    /// The file's separator, if its quotes are CSV's.
    fn quoted_by(&self, split: &Split) -> Result<Option<u8>> {
        Ok(match &self.0.layouts[self.0.layout_of(split)?] {
            Layout::Delimited(layout) => layout.dialect.quoted_by(),
            Layout::Json(_) => None,
        })
    }
}

impl InputFormat for Records {
    type Parser = RecordParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        // A folder with no files is no error.
        if inputs.conf().inputs().is_empty() {
            return Ok(Vec::new());
        }
        let (all, conf) = (TextInputFormat.splits(inputs)?, inputs.conf());
        let mut splits: Vec<Split> = Vec::new();
        for file in all.chunk_by(|_, next| next.start > 0) {
            let (Some(separator), [first, rest @ ..]) = (self.quoted_by(&file[0])?, file) else {
                splits.extend_from_slice(file);
                continue;
            };
            let mut earlier = if first.is_divisible { file[..rest.len()].to_vec() } else { Vec::new() };
            let mut effects = in_parallel(&mut earlier, |split| effect_of(split, separator, conf)).into_iter();
            let (mut last, mut is_open) = (first.clone(), false);
            for split in rest {
                is_open = effects.next().transpose()?.is_none_or(|effect| effect.leaves_open(is_open));
                if is_open {
                    last.len += split.len;
                } else {
                    splits.push(std::mem::replace(&mut last, split.clone()));
                }
            }
            splits.push(last);
        }
        Ok(splits)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, RecordParser)> {
        let ((mut reader, lines), separator) = (TextInputFormat.open(split, conf)?, self.quoted_by(split)?);
        if let Some(separator) = separator {
            reader = Box::new(QuotedReader {
                lines: reader,
                separator,
                rest: Piece::default(),
                limit: conf.record_limit()?,
            });
        }
        Ok((reader, RecordParser { lines, separator }))
    }
}

fn effect_of(split: &Split, separator: u8, conf: &JobConf) -> Result<Effect> {
    let read = |split: &Split| -> Result<_> {
        let (mut reader, mut piece, mut effect) =
            (TextInputFormat.open(split, conf)?.0, Piece::default(), Effect::default());
        while reader.read(&mut piece, 256 << 10).map_err(|error| error.at(&split.origin))? {
            effect = effect.then(Effect::of(&piece.bytes, separator));
        }
        Ok(effect)
    };
    let len = split.len.min(TAIL);
    let of_tail = read(&Split { start: split.end() - len, len, ..split.clone() })?;
    if of_tail.resets { Ok(of_tail) } else { read(split) }
}

/// The records of `text`, each with the number of line ends within it. The last may have open quotes.
pub fn records(text: &[u8], quoted_by: Option<u8>) -> impl Iterator<Item = (Range<usize>, usize)> {
    let mut lines = lines(text);
    std::iter::from_fn(move || {
        let (start, mut found, mut is_open) = (lines.offset(), None, false);
        for inner_ends in 0.. {
            let at = lines.offset();
            let Some(line) = lines.next() else { break };
            found = Some((start..at + line.len(), inner_ends));
            is_open = quoted_by.is_some_and(|separator| Effect::of(line, separator).leaves_open(is_open));
            if !is_open {
                break;
            }
        }
        found
    })
}

struct QuotedReader {
    lines: Box<dyn PieceReader>,
    separator: u8,
    /// The start of a record whose quotes are still open.
    rest: Piece,
    limit: usize,
}

impl PieceReader for QuotedReader {
    fn read(&mut self, piece: &mut Piece, size: usize) -> Result<bool> {
        while self.lines.read(piece, size)? {
            let is_open = Effect::of(&piece.bytes, self.separator).leaves_open(!self.rest.bytes.is_empty());
            let has_ended = !self.rest.bytes.is_empty() && {
                let mut is_open = true;
                lines(&piece.bytes).any(|line| {
                    is_open = Effect::of(line, self.separator).leaves_open(is_open);
                    !is_open
                })
            };
            if !self.rest.bytes.is_empty() {
                self.rest.bytes.extend_from_slice(&piece.bytes);
                if !has_ended && self.rest.bytes.len() > self.limit {
                    let advice = "close the quote, or raise howdah.record.limit";
                    let message = format!("a quote is still open after {} bytes; {advice}", self.limit);
                    return Err(Error::in_next_record(message).showing("line", &self.rest.bytes));
                } else if !has_ended {
                    continue;
                }
                std::mem::swap(piece, &mut self.rest);
                self.rest.bytes.clear();
            }
            if is_open && let Some((last, _)) = records(&piece.bytes, Some(self.separator)).last() {
                self.rest.offset = piece.offset + last.start as u64;
                self.rest.bytes.extend(piece.bytes.drain(last.start..));
            }
            if !piece.bytes.is_empty() {
                return Ok(true);
            }
        }
        // The mapper says that its quote is never closed.
        *piece = std::mem::take(&mut self.rest);
        Ok(!piece.bytes.is_empty())
    }

    fn progress(&self) -> u64 {
        self.lines.progress()
    }
}

pub struct RecordParser {
    lines: <TextInputFormat as InputFormat>::Parser,
    separator: Option<u8>,
}

impl Parser for RecordParser {
    type Key = i64;
    type Value = Text;

    #[inline(always)]
    fn parse(&self, piece: &Piece, mut each: impl FnMut(i64, &[u8]) -> Result<()>) -> Result<()> {
        if self.separator.is_none() || memchr(b'"', &piece.bytes).is_none() {
            return self.lines.parse(piece, each);
        }
        for (record, inner_ends) in records(&piece.bytes, self.separator) {
            let offset = (piece.offset + record.start as u64) as i64;
            each(offset, &piece.bytes[record])?;
            // A blank line for each that was joined keeps the lines' numbers right.
            (0..inner_ends).try_for_each(|_| each(offset, &[]))?;
        }
        Ok(())
    }

    fn show(&self, offset: i64, line: &[u8]) -> Vec<u8> {
        self.lines.show(offset, line)
    }

    fn noun(&self) -> &'static str {
        self.lines.noun()
    }
}
