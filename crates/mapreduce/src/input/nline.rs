//! Splits of a fixed number of lines.

use super::line_reader::{LineEnd, LineReader};
use super::text::LineParser;
use super::{InputFile, InputFormat, Inputs, Piece, PieceReader, Split, TextInputFormat};
use crate::scan::lines;
use crate::{Error, JobConf, Result};

const LINES_PER_MAP: &str = "mapreduce.input.lineinputformat.linespermap";

/// Like [`TextInputFormat`], but each map task gets `mapreduce.input.lineinputformat.linespermap` lines: one by default.
pub struct NLineInputFormat;

impl InputFormat for NLineInputFormat {
    type Parser = LineParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        let lines_per_map = inputs.conf().get_int(LINES_PER_MAP, 1u64)?;
        if lines_per_map == 0 {
            return Err(Error::refused(format!("{LINES_PER_MAP} is 0; it must be at least 1")));
        }
        if !matches!(LineEnd::of(inputs.conf())?, LineEnd::Newline) {
            return Err(Error::refused("NLineInputFormat counts lines; unset textinputformat.record.delimiter"));
        }
        let mut splits = Vec::new();
        for file in inputs.files()? {
            split_file(&file, lines_per_map, inputs.conf(), &mut splits).map_err(|error| error.at(&file.origin))?;
        }
        Ok(splits)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, LineParser)> {
        TextInputFormat.open(split, conf)
    }
}

fn split_file(file: &InputFile, lines_per_map: u64, conf: &JobConf, splits: &mut Vec<Split>) -> Result<()> {
    if file.origin.codec().is_some() {
        return Err(Error::refused("NLineInputFormat cannot cut a compressed file; decompress it first"));
    }
    let mut reader = LineReader::open(&file.whole(), LineEnd::Newline, conf.record_limit()?)?;
    let (mut piece, mut start, mut count) = (Piece::default(), 0, 0);
    while reader.read(&mut piece, 1 << 18)? {
        let mut lines = lines(&piece.bytes);
        while lines.next().is_some() {
            count += 1;
            // An edge moves to after the first line end from it on, so it is put on the last byte of a line. Offset 0
            // cannot be such an edge, since the first split starts there: an empty first line joins the next split.
            let edge = piece.offset + lines.offset() as u64 - 1;
            if (count % lines_per_map == 0 && edge > 0) || edge + 1 == file.len {
                Inputs::check_count(splits.len() as u64 + 1, LINES_PER_MAP)?;
                splits.push(Split { start, len: edge - start, ..file.whole() });
                start = edge;
            }
        }
    }
    Ok(())
}
