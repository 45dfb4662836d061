//! Reads the formats whose files are one or more whole streams end to end: deflate, gzip, bzip2 and zstd.

use std::io::{self, BufRead};

use zstd::stream::raw::Operation;

use super::Codec;
use super::decode::Unpack;

/// What one call to a library did.
pub(super) struct Step {
    pub(super) consumed: usize,
    pub(super) produced: usize,
    pub(super) ended: bool,
}

/// A library's decompressor of a single stream.
pub(super) enum Engine {
    Zlib(flate2::Decompress),
    Bzip2(bzip2::Decompress),
    Zstd(zstd::stream::raw::Decoder<'static>),
}

impl Engine {
    pub(super) fn bzip2() -> Self {
        Self::Bzip2(bzip2::Decompress::new(false))
    }

    pub(super) fn step(&mut self, input: &[u8], out: &mut [u8]) -> Result<Step, String> {
        let between = |before: (u64, u64), after: (u64, u64), ended| Step {
            consumed: (after.0 - before.0) as usize,
            produced: (after.1 - before.1) as usize,
            ended,
        };
        match self {
            Self::Zlib(zlib) => {
                let before = (zlib.total_in(), zlib.total_out());
                let status = zlib.decompress(input, out, flate2::FlushDecompress::None);
                let status = status.map_err(|error| error.message().unwrap_or("it cannot be decoded").to_owned())?;
                Ok(between(before, (zlib.total_in(), zlib.total_out()), status == flate2::Status::StreamEnd))
            }
            Self::Bzip2(bzip2) => {
                let before = (bzip2.total_in(), bzip2.total_out());
                let status = bzip2.decompress(input, out).map_err(|_| "a block or a checksum is wrong")?;
                Ok(between(before, (bzip2.total_in(), bzip2.total_out()), status == bzip2::Status::StreamEnd))
            }
            Self::Zstd(zstd) => {
                let status = zstd.run_on_buffers(input, out).map_err(|error| error.to_string())?;
                Ok(Step { consumed: status.bytes_read, produced: status.bytes_written, ended: status.remaining == 0 })
            }
        }
    }

    fn reset(&mut self, codec: Codec) -> io::Result<()> {
        match self {
            // flate2 cannot reset to the gzip format.
            Self::Zlib(zlib) if codec == Codec::Gzip => *zlib = flate2::Decompress::new_gzip(15),
            Self::Zlib(zlib) => zlib.reset(true),
            Self::Bzip2(_) => *self = Self::bzip2(),
            Self::Zstd(zstd) => zstd.reinit()?,
        }
        Ok(())
    }
}

pub(super) struct Streams {
    codec: Codec,
    engine: Engine,
    inside_stream: bool,
    /// How much of the input has been consumed.
    offset: u64,
}

impl Streams {
    pub(super) fn zlib(codec: Codec) -> Self {
        Self::new(codec, Engine::Zlib(flate2::Decompress::new(true)))
    }

    pub(super) fn bzip2() -> Self {
        Self::new(Codec::Bzip2, Engine::bzip2())
    }

    pub(super) fn zstd() -> io::Result<Self> {
        Ok(Self::new(Codec::Zstd, Engine::Zstd(zstd::stream::raw::Decoder::new()?)))
    }

    fn new(codec: Codec, engine: Engine) -> Self {
        Self { codec, engine, inside_stream: false, offset: 0 }
    }

    /// Starts on the next stream. Returns false if the input has ended properly.
    fn begin(&mut self, input: &mut dyn BufRead) -> io::Result<bool> {
        let codec = self.codec;
        let Some(&first) = input.fill_buf()?.first() else {
            if self.offset == 0 && codec != Codec::Bzip2 {
                let message = format!("it has no bytes, but even empty {codec} data has a header; was it cut short?");
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message));
            }
            return Ok(false);
        };
        let plausible = match codec {
            Codec::Bzip2 if first == 0 && self.offset > 0 && only_zeros(&mut *input)? => return Ok(false),
            Codec::Bzip2 => first == b'B',
            Codec::Gzip => first == 0x1f,
            // A frame of data, or a skippable one.
            Codec::Zstd => first == 0x28 || first & 0xf0 == 0x50,
            _ => first & 0x8f == 0x08,
        };
        if !plausible {
            return Err(codec.foreign(self.offset));
        }
        self.engine.reset(codec)?;
        Ok(true)
    }
}

impl Unpack for Streams {
    fn read(&mut self, input: &mut dyn BufRead, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.inside_stream && !self.begin(input)? {
                return Ok(0);
            }
            self.inside_stream = true;
            let step = self.engine.step(input.fill_buf()?, out).map_err(|cause| self.codec.damaged(cause))?;
            input.consume(step.consumed);
            self.offset += step.consumed as u64;
            self.inside_stream = !step.ended;
            if step.produced > 0 {
                return Ok(step.produced);
            }
            if step.consumed == 0 && !step.ended {
                return Err(self.codec.cut_short());
            }
        }
    }

    fn restart(&mut self) {
        self.inside_stream = false;
        self.offset = 0;
    }
}

/// Whether nothing but zeros is left of `input`.
pub(super) fn only_zeros(input: impl BufRead) -> io::Result<bool> {
    let other = input.bytes().find(|byte| !matches!(byte, Ok(0)));
    Ok(other.transpose()?.is_none())
}
