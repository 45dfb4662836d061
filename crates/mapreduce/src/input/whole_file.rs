//! A file as one record.

use std::io::Read;

use super::{InputFile, InputFormat, Inputs, Parser, Piece, PieceReader, Split};
use crate::{Bytes, Error, JobConf, Result, Text};

/// Each file is one record: its URI, and its bytes as they are stored.
pub struct WholeFileInputFormat;

impl InputFormat for WholeFileInputFormat {
    type Parser = WholeFileParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        Ok(inputs.files_or_streams()?.iter().map(InputFile::whole).collect())
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, WholeFileParser)> {
        let limit = conf.record_limit()? as u64;
        if split.len > limit {
            return Err(too_large(limit));
        }
        let uri = split.origin.path().map_or("-".into(), |path| path.uri());
        Ok((Box::new(WholeFileReader { unread: Some(split.origin.open()?), limit, len: 0 }), WholeFileParser { uri }))
    }
}

fn too_large(limit: u64) -> Error {
    Error::new(format!("the file is one record, and is over the limit of {limit} bytes; raise howdah.record.limit"))
}

struct WholeFileReader {
    unread: Option<Box<dyn Read + Send>>,
    limit: u64,
    len: u64,
}

impl PieceReader for WholeFileReader {
    fn read(&mut self, piece: &mut Piece, _: usize) -> Result<bool> {
        let Some(file) = self.unread.take() else { return Ok(false) };
        piece.bytes.clear();
        self.len = file.take(self.limit + 1).read_to_end(&mut piece.bytes)? as u64;
        if self.len > self.limit { Err(too_large(self.limit)) } else { Ok(true) }
    }

    fn progress(&self) -> u64 {
        self.len
    }
}

/// See [`WholeFileInputFormat`].
pub struct WholeFileParser {
    uri: String,
}

impl Parser for WholeFileParser {
    type Key = Text;
    type Value = Bytes;

    fn parse(&self, piece: &Piece, mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        each(self.uri.as_bytes(), &piece.bytes)
    }

    fn show(&self, _uri: &[u8], bytes: &[u8]) -> Vec<u8> {
        bytes[..bytes.len().min(1024)].to_vec()
    }
}
