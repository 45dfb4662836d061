//! `teragen`, `terasort` and `teravalidate`, and the format of their files: rows of 100 bytes, of which the first ten
//! are the key, with nothing between them.

pub mod generate;
pub mod sort;
pub mod validate;

use std::sync::Arc;

use howdah_mapreduce::fs::ReadAt;
use howdah_mapreduce::input::{InputFile, InputFormat, Inputs, Parser, Piece, PieceReader, Split};
use howdah_mapreduce::output::{Encoder, Layout, OutputFormat};
use howdah_mapreduce::prelude::*;

const ROW: usize = 100;
const KEY: usize = 10;

/// What a row adds to a checksum.
fn checksum(key: &[u8], value: &[u8]) -> u32 {
    let mut row = [0; ROW];
    row[..KEY].copy_from_slice(key);
    row[KEY..].copy_from_slice(value);
    crc32fast::hash(&row)
}

/// Reads and writes rows.
#[derive(Clone, Copy)]
struct Rows;

impl Rows {
    fn check(file: &InputFile) -> Result<()> {
        if file.len.is_multiple_of(ROW as u64) {
            return Ok(());
        }
        let InputFile { origin, len, .. } = file;
        Err(Error::new(format!(
            "{origin}: its {len} bytes are not whole rows of {ROW}; it is cut short, or not from teragen"
        )))
    }
}

impl InputFormat for Rows {
    type Parser = Self;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        let files = inputs.files()?;
        files.iter().try_for_each(Self::check)?;
        inputs.split_by_size(&files, |_| true)
    }

    fn open(&self, split: &Split, _: &JobConf) -> Result<(Box<dyn PieceReader>, Self)> {
        let [start, end] = [split.start, split.end()].map(|offset| offset.next_multiple_of(ROW as u64));
        Ok((Box::new(RowReader { file: split.origin.file()?.open()?, start, next: start, end }), Self))
    }
}

struct RowReader {
    file: Arc<dyn ReadAt>,
    start: u64,
    next: u64,
    end: u64,
}

impl PieceReader for RowReader {
    fn read(&mut self, piece: &mut Piece, size: usize) -> Result<bool> {
        let len = (self.end - self.next).min(size.next_multiple_of(ROW) as u64);
        if len > 0 {
            piece.bytes.resize(len as usize, 0);
            self.file.read_exact_at(&mut piece.bytes, self.next)?;
            piece.offset = self.next;
            self.next += len;
        }
        Ok(len > 0)
    }

    fn progress(&self) -> u64 {
        self.next - self.start
    }
}

impl Parser for Rows {
    type Key = Text;
    type Value = Text;

    fn parse(&self, piece: &Piece, mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        piece.bytes.as_chunks::<ROW>().0.iter().try_for_each(|row| each(&row[..KEY], &row[KEY..]))
    }

    fn noun(&self) -> &'static str {
        "row"
    }
}

impl OutputFormat<Text, Text> for Rows {
    fn layout(&self, _: &JobConf) -> Result<Layout<Text, Text>> {
        Ok(Layout::plain(Self))
    }
}

impl Encoder<Text, Text> for Rows {
    fn encode(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) -> Result<()> {
        out.extend_from_slice(key);
        out.extend_from_slice(value);
        Ok(())
    }
}
