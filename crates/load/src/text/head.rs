//! The input files, and the text that each begins with.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytes;
use howdah_fs::{Kind, Path, Status, Subfolders, in_parallel};
use howdah_mapreduce::input::Origin;
use howdah_mapreduce::program::Intermediate;
use howdah_mapreduce::{Driver, Error, JobConf, Result};

use super::BYTE_ORDER_MARK;
use super::delimited::{Dialect, Record};
use super::records::records;

/// How much of a file is looked at, and how much if it takes more to have a few lines. A header must fit in that.
const SIZES: [u64; 2] = [32 << 10, 16 << 20];

/// How many records are looked at.
const RECORDS: usize = 100;

/// How files that are not text begin, and what to do about each.
const SIGNATURES: [(&[u8], &str); 9] = [
    (b"\x1f\x8b\x08", "compressed with gzip; unpack it, or end its name in .gz"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or end its name in .bz2"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or end its name in .zst"),
    (b"\xfd7zXZ", "compressed with xz; unpack it first"),
    (b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "a workbook; save the sheet as CSV"),
    (b"PAR1\x15", "Parquet; convert it to CSV"),
    (b"SEQ\x06", "a SequenceFile; if `export` wrote it, use `import`"),
    (b"DATABLK", "an HFile; use `completebulkload`"),
];

/// A file that the job reads.
pub struct Head {
    pub file: Path,
    /// Its first lines, after decompression.
    pub text: Vec<u8>,
}

/// One of a file's first records that is not blank.
pub struct Line {
    pub place: Range<usize>,
    pub number: usize,
    /// None if it cannot be split.
    pub fields: Vec<Vec<u8>>,
}

/// The files that a command names. A stream or a file in UTF-16 is read from a copy, which lasts as long as this.
pub struct Files {
    paths: Vec<Path>,
    scratch: Option<Intermediate>,
    /// Each copy, and what the user calls it.
    copies: Vec<(Path, String)>,
}

impl Files {
    pub fn find(driver: &Driver, job: &JobConf, patterns: &[String]) -> Result<Self> {
        let is_recursive = job.get_bool("mapreduce.input.fileinputformat.input.dir.recursive", false)?;
        let subfolders = if is_recursive { Subfolders::Read } else { Subfolders::Refuse };
        let mut files = Self { paths: Vec::new(), scratch: None, copies: Vec::new() };
        for pattern in patterns {
            if pattern == "-" {
                let copy = files.copy(driver, Origin::Stdin, Box::new(io::stdin()))?;
                files.paths.push(copy);
                continue;
            }
            for status in job.files().input_files_with(std::slice::from_ref(pattern), subfolders)? {
                let Status { path, kind, .. } = status;
                let path = if kind == Kind::Stream { files.copy(driver, &path, open(&path)?)? } else { path };
                files.paths.push(path);
            }
        }
        Ok(files)
    }

    /// Gives `visit` each file's head, in order.
    pub fn visit(&mut self, driver: &Driver, mut visit: impl FnMut(&Head) -> Result<()>) -> Result<()> {
        for some in self.paths.clone().chunks_mut(64) {
            for (mut head, original) in in_parallel(some, |file| Head::read(file)).into_iter().zip(&*some) {
                if head.as_ref().is_ok_and(|head| matches!(head.text[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..])) {
                    let copy = self.copy(driver, original, Box::new(DecodeReaderBytes::new(open(original)?)))?;
                    head = Head::read(&copy);
                }
                let head = head.and_then(Head::checked).map_err(|error| error.at(original));
                head.and_then(|head| visit(&head)).map_err(|error| self.explain(error))?;
            }
        }
        Ok(())
    }

    /// An error that names the originals, and not their copies.
    pub fn explain(&self, error: Error) -> Error {
        let rename = |message: String, (copy, name): &(Path, String)| message.replace(&copy.to_string(), name);
        Error::new(self.copies.iter().rev().fold(error.to_string(), rename)).with_kind(error.kind())
    }

    fn copy(&mut self, driver: &Driver, name: impl Display, from: Box<dyn Read>) -> Result<Path> {
        let scratch = self.scratch.take().map_or_else(|| driver.scratch(), Ok)?;
        let copy = self.scratch.insert(scratch).folder(&format!("{}.copy", self.copies.len()));
        let copied = io::copy(&mut io::BufReader::with_capacity(1 << 20, from), &mut copy.create()?);
        copied.map_err(|cause| Error::new(cause).at(&name))?;
        self.copies.push((copy.clone(), name.to_string()));
        Ok(copy)
    }
}

pub fn codec_extension(file: &Path) -> &'static str {
    Origin::File(file.clone()).codec().map_or("", |codec| codec.extension())
}

fn open(file: &Path) -> Result<Box<dyn Read + Send>> {
    let stream = file.open_stream()?;
    Ok(if let Some(codec) = Origin::File(file.clone()).codec() { codec.decoder(stream)? } else { stream })
}

impl Head {
    fn read(file: &Path) -> Result<Self> {
        let (mut stream, mut text) = (open(file)?, Vec::new());
        for size in SIZES {
            (&mut stream).take(size - text.len() as u64).read_to_end(&mut text)?;
            let ends: Vec<_> = memchr::memchr2_iter(b'\n', b'\r', &text).collect();
            match ends[..] {
                _ if (text.len() as u64) < size => break,
                [.., last] if ends.len() >= 16 || size == SIZES[1] => {
                    text.truncate(last + 1);
                    break;
                }
                _ => {}
            }
        }
        Ok(Self { file: file.clone(), text })
    }

    fn checked(self) -> Result<Self> {
        let start = &self.text[..self.text.len().min(16)];
        let is_wide =
            |parity| start.len() == 16 && start.iter().enumerate().all(|(at, &byte)| (byte == 0) == (at % 2 == parity));
        match SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
            Some((_, problem)) => Err(Error::new(format!("it is not text, but {problem}"))),
            None if is_wide(0) || is_wide(1) => {
                Err(Error::new("it is UTF-16 with no byte order mark; save it as UTF-8"))
            }
            None => Ok(self),
        }
    }

    /// Where its text begins.
    pub fn start(&self) -> usize {
        if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
    }

    /// Its first records in this dialect.
    pub fn lines(&self, dialect: &Dialect) -> Vec<Line> {
        let (start, mut record, mut number) = (self.start(), Record::default(), 0);
        let all = records(&self.text[start..], dialect.quoted_by()).filter_map(|(place, inner_ends)| {
            let place = start + place.start..start + place.end;
            let line = &self.text[place.clone()];
            number += 1 + inner_ends;
            let count = record.split(line, dialect).map_or(0, |()| record.len());
            let fields = (0..count).filter_map(|field| record.get(line, field).map(Vec::from)).collect();
            (!dialect.is_blank(line)).then_some(Line { place, number: number - inner_ends, fields })
        });
        all.take(RECORDS).collect()
    }

    /// An error about one of its lines.
    pub fn error(&self, line: &Line, message: impl Display) -> Error {
        let error = Error::new(message).showing("line", &self.text[line.place.clone()]);
        error.at(format_args!("{}, line {}", self.file, line.number))
    }
}
