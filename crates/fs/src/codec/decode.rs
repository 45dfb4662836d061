//! Decompression of files and of whole buffers, through the same code.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read};

use super::Codec;
use super::blocks::Blocks;
use super::streams::Streams;

/// How much of a compressed file is read at a time.
const INPUT_BUFFER: usize = 128 << 10;

/// The state of decompressing one input.
pub(super) trait Unpack: Send {
    /// Fills some of `out`, which is not empty. Returns 0 only at the proper end of `input`.
    fn read(&mut self, input: &mut dyn BufRead, out: &mut [u8]) -> io::Result<usize>;

    /// Prepares for another input, and keeps the buffers.
    fn restart(&mut self);
}

thread_local! {
    /// One for each codec, since setting one up costs far more than unpacking a small record.
    static UNPACKERS: RefCell<[Option<Box<dyn Unpack>>; Codec::ALL.len()]> = RefCell::default();
}

impl Codec {
    /// A reader of the plain bytes of `input`: of all its members, streams or blocks.
    pub fn decoder(self, input: Box<dyn Read + Send>) -> io::Result<Box<dyn Read + Send>> {
        let input = BufReader::with_capacity(INPUT_BUFFER, input);
        Ok(Box::new(Decoder { input, unpacker: self.unpacker()?, fuse: Fuse::default() }))
    }

    /// Appends the plain bytes of `packed` to `out`. More than `limit` of them is an error. After an error, `out` is
    /// as it was.
    pub fn decompress(self, packed: &[u8], out: &mut Vec<u8>, limit: usize) -> io::Result<()> {
        UNPACKERS.with_borrow_mut(|unpackers| {
            let unpacker = match &mut unpackers[self as usize] {
                Some(unpacker) => unpacker,
                vacant => vacant.insert(self.unpacker()?),
            };
            unpacker.restart();
            let start = out.len();
            let result = self.unpack_all(unpacker.as_mut(), packed, out, limit);
            out.truncate(start + result.as_ref().unwrap_or(&0));
            result.map(drop)
        })
    }

    /// Returns how many plain bytes it appended to `out`; padding follows them.
    fn unpack_all(
        self,
        unpacker: &mut dyn Unpack,
        mut packed: &[u8],
        out: &mut Vec<u8>,
        limit: usize,
    ) -> io::Result<usize> {
        let start = out.len();
        let first_guess = packed.len().saturating_mul(4).max(256);
        let mut size = 0;
        while size <= limit {
            if start + size == out.len() {
                out.resize(start + (size * 2).max(first_guess).min(limit.saturating_add(1)), 0);
            }
            match unpacker.read(&mut packed, &mut out[start + size..])? {
                0 => return Ok(size),
                count => size += count,
            }
        }
        let message = format!("the {self} data unpacks to more than the limit of {limit} bytes");
        Err(io::Error::new(io::ErrorKind::InvalidData, message))
    }

    fn unpacker(self) -> io::Result<Box<dyn Unpack>> {
        Ok(match self {
            Self::Deflate | Self::Gzip => Box::new(Streams::zlib(self)),
            Self::Bzip2 => Box::new(Streams::bzip2()),
            Self::Zstd => Box::new(Streams::zstd()?),
            Self::Snappy => Box::new(Blocks::snappy()),
            Self::Lz4 => Box::new(Blocks::lz4()),
        })
    }
}

struct Decoder {
    input: BufReader<Box<dyn Read + Send>>,
    unpacker: Box<dyn Unpack>,
    fuse: Fuse,
}

impl Read for Decoder {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fuse.check()?;
        if out.is_empty() {
            return Ok(0);
        }
        self.unpacker.read(&mut self.input, out).inspect_err(|error| self.fuse.blow(error))
    }
}

/// Repeats a reader's first error, so that a caller who reads on cannot take the damage for the end.
#[derive(Default)]
pub(super) struct Fuse(Option<(io::ErrorKind, String)>);

impl Fuse {
    pub(super) fn check(&self) -> io::Result<()> {
        self.0.as_ref().map_or(Ok(()), |(kind, message)| Err(io::Error::new(*kind, message.as_str())))
    }

    pub(super) fn blow(&mut self, error: &io::Error) {
        if error.kind() != io::ErrorKind::Interrupted {
            self.0 = Some((error.kind(), error.to_string()));
        }
    }
}
