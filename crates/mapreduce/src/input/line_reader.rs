//! Cutting a split into pieces of whole lines.
//!
//! One rule gives each line to exactly one split, as Hadoop's readers do: an edge between two splits moves forward to
//! just after the first line end that begins at it or later. A CRLF counts as beginning at its LF.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use howdah_fs::Reader;
use howdah_fs::codec::{Bzip2Split, Codec};
use memchr::{memchr2, memmem, memrchr2};

use super::{Origin, Piece, PieceReader, Split};
use crate::{Error, JobConf, Result};

/// How far past the end of a split the last line's end is first looked for.
const OVERSHOOT: usize = 4096;

/// What ends a line.
#[derive(Clone)]
pub enum LineEnd {
    /// LF, CR or CRLF.
    Newline,
    Delimiter(Arc<memmem::Finder<'static>>),
}

impl LineEnd {
    pub fn of(conf: &JobConf) -> Result<Self> {
        Ok(match conf.get("textinputformat.record.delimiter")?.filter(|delimiter| !delimiter.is_empty()) {
            Some(delimiter) => Self::Delimiter(Arc::new(memmem::Finder::new(&delimiter).into_owned())),
            None => Self::Newline,
        })
    }

    /// Whether a line end can be recognised without reading from the start. It cannot if two can overlap, as `\n\n` can.
    pub fn allows_splitting(&self) -> bool {
        let Self::Delimiter(finder) = self else { return true };
        let delimiter = finder.needle();
        !(1..delimiter.len()).any(|skipped| delimiter.starts_with(&delimiter[skipped..]))
    }

    fn longest(&self) -> usize {
        if let Self::Delimiter(finder) = self { finder.needle().len() } else { 2 }
    }

    /// The first line end from `from` on. A CR is none yet while an LF may follow.
    pub fn first(&self, text: &[u8], from: usize, is_all: bool) -> Option<Range<usize>> {
        match self {
            Self::Delimiter(finder) => finder.find(&text[from..]).map(|at| from + at..from + at + self.longest()),
            Self::Newline => {
                let at = from + memchr2(b'\n', b'\r', &text[from..])?;
                match text[at..] {
                    [b'\r', b'\n', ..] => Some(at..at + 2),
                    [b'\r'] if !is_all => None,
                    _ => Some(at..at + 1),
                }
            }
        }
    }

    /// The length of the whole lines in `text`, which more text follows.
    fn whole_lines(&self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Delimiter(finder) => finder.find_iter(text).last().map(|at| at + finder.needle().len()),
            Self::Newline => memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text)).map(|at| at + 1),
        }
    }
}

enum Bytes {
    /// Part of a plain file, and the end of the split.
    Range(Reader, u64),
    Bzip2(Box<Bzip2Split>),
    /// All of a file or stream, and how much of it has been read before decompression.
    Whole(Box<dyn Read + Send>, Arc<AtomicU64>),
}

pub struct LineReader {
    bytes: Bytes,
    line_end: LineEnd,
    max_line: usize,
    /// What was read after the last piece, and its offset.
    carried: Vec<u8>,
    offset: u64,
    split_start: u64,
    /// Whether the reader is still within the line that the split before it ends with.
    is_skipping: bool,
    is_done: bool,
}

impl LineReader {
    pub fn open(split: &Split, line_end: LineEnd, max_line: usize) -> Result<Self> {
        let (bytes, offset) = match (&split.origin, split.origin.codec()) {
            (Origin::File(path), None) => {
                (Bytes::Range(Reader::new(path.open()?, split.start), split.end()), split.start)
            }
            (Origin::File(path), Some(Codec::Bzip2)) if split.start > 0 || split.len < path.status()?.len => {
                (Bytes::Bzip2(Box::new(Bzip2Split::open(path.open()?, split.start, split.end())?)), 0)
            }
            (origin, codec) => {
                let count = Arc::new(AtomicU64::new(0));
                let stream = Box::new(Counted(origin.open()?, count.clone()));
                (Bytes::Whole(if let Some(codec) = codec { codec.decoder(stream)? } else { stream }, count), 0)
            }
        };
        let (split_start, is_skipping) = (split.start, split.start > 0);
        Ok(Self { bytes, line_end, max_line, carried: Vec::new(), offset, split_start, is_skipping, is_done: false })
    }

    /// The offset of the split's end, once it is known.
    fn edge(&self) -> Option<u64> {
        match &self.bytes {
            Bytes::Range(_, end) => Some(*end),
            Bytes::Bzip2(split) => split.boundary(),
            Bytes::Whole(..) => None,
        }
    }

    /// Reads until `buffer` is full or the bytes end, and returns how many came.
    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let source: &mut dyn Read = match &mut self.bytes {
            Bytes::Range(reader, _) => reader,
            Bytes::Bzip2(reader) => reader,
            Bytes::Whole(reader, _) => reader,
        };
        let mut filled = 0;
        while filled < buffer.len() {
            match source.read(&mut buffer[filled..]) {
                Ok(0) => break,
                Ok(len) => filled += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }

    /// Drops from `text` what belongs to the split before.
    fn skip(&mut self, text: &mut Vec<u8>, is_all: bool) {
        let is_newline = matches!(self.line_end, LineEnd::Newline);
        let found =
            self.line_end.first(text, 0, is_all).map(|at| (if is_newline { at.end - 1 } else { at.start }, at.end));
        let undecided = text.len().saturating_sub(self.line_end.longest() - 1);
        let (begin, end) = found.unwrap_or((undecided, undecided));
        self.is_done = self.edge().is_some_and(|edge| self.offset + begin as u64 >= edge) || is_all && found.is_none();
        self.is_skipping = found.is_none();
        self.offset += end as u64;
        text.drain(..end);
    }

    fn too_long(&self, text: &[u8]) -> Error {
        let message = format!(
            "the line is longer than the limit of {} bytes; if this really is text, raise howdah.record.limit",
            self.max_line
        );
        Error::in_next_record(message).showing("line", text)
    }
}

impl PieceReader for LineReader {
    fn read(&mut self, piece: &mut Piece, size: usize) -> Result<bool> {
        let (text, mut len) = (&mut piece.bytes, self.carried.len());
        text.resize(text.len().max(len), 0);
        text[..len].copy_from_slice(&self.carried);
        while !self.is_done {
            let to_edge = self.edge().map_or(u64::MAX, |edge| edge.saturating_sub(self.offset) + OVERSHOOT as u64);
            let wanted = (size as u64).min(to_edge).max(2 * len as u64).max(1) as usize;
            let wanted = wanted.min(self.max_line + self.line_end.longest());
            text.resize(wanted, 0);
            len += self.fill(&mut text[len..])?;
            text.truncate(len);
            let is_all = len < wanted;
            if self.is_skipping {
                self.skip(text, is_all);
                len = text.len();
                if self.is_skipping || self.is_done {
                    continue;
                }
            }

            let edge = self.edge().map(|edge| edge.saturating_sub(self.offset)).filter(|&edge| edge < len as u64);
            let last =
                edge.and_then(|edge| self.line_end.first(text, edge as usize, is_all)).map(|line_end| line_end.end);
            let last = last.or(is_all.then_some(len));
            self.is_done = last.is_some();
            if let Some(cut) = last.or_else(|| self.line_end.whole_lines(text)) {
                self.carried.clear();
                self.carried.extend_from_slice(&text[if self.is_done { len } else { cut }..]);
                text.truncate(cut);
                piece.offset = self.offset;
                self.offset += cut as u64;
                return Ok(cut > 0);
            }
            if len >= self.max_line + self.line_end.longest() {
                return Err(self.too_long(text));
            }
        }
        Ok(false)
    }

    fn progress(&self) -> u64 {
        match &self.bytes {
            Bytes::Range(..) => self.offset - self.split_start,
            Bytes::Bzip2(_) => 0,
            Bytes::Whole(_, count) => count.load(Relaxed),
        }
    }
}

struct Counted(Box<dyn Read + Send>, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| _ = self.1.fetch_add(len as u64, Relaxed))
    }
}
