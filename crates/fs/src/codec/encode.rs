//! Compression of buffers, at Hadoop's default levels.

use std::cell::RefCell;
use std::io::{self, Write};

use flate2::{Compress, Compression, FlushCompress, Status};

use super::{ChunkSum, Codec, blocks};

const ZSTD_LEVEL: i32 = 3;

/// The libraries' working memory, which costs far more to set up than a small record costs to pack.
#[derive(Default)]
struct Packers {
    deflate: Option<Compress>,
    zstd: Option<zstd::bulk::Compressor<'static>>,
    snappy: Option<Box<snap::raw::Encoder>>,
}

thread_local! {
    static PACKERS: RefCell<Packers> = RefCell::default();
}

impl Codec {
    /// Appends `plain` to `out` as a whole compressed file.
    pub fn compress(self, plain: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        out.extend_from_slice(self.header());
        self.pack(plain, out, FlushCompress::Finish)?;
        match self {
            Self::Snappy | Self::Lz4 if plain.is_empty() => out.extend(blocks::EMPTY_BLOCK),
            _ => ChunkSum::of(self, plain).write(self, out),
        }
        Ok(())
    }

    /// Appends `plain` to `out` as one of a file's chunks, which do not depend on each other. A
    /// [`Joiner`](super::Joiner) makes a file of them.
    pub fn compress_chunk(self, plain: &[u8], out: &mut Vec<u8>) -> io::Result<ChunkSum> {
        if !plain.is_empty() {
            self.pack(plain, out, FlushCompress::Sync)?;
        }
        Ok(ChunkSum::of(self, plain))
    }

    /// `flush` says whether raw deflate data ends here, or only stops at a byte's edge.
    fn pack(self, plain: &[u8], out: &mut Vec<u8>, flush: FlushCompress) -> io::Result<()> {
        PACKERS.with_borrow_mut(|packers| match self {
            Self::Deflate | Self::Gzip => packers.deflate(plain, out, flush),
            Self::Bzip2 => bzip2(plain, out),
            Self::Zstd => packers.zstd(plain, out),
            Self::Snappy => {
                let encoder = packers.snappy.get_or_insert_with(|| Box::new(snap::raw::Encoder::new()));
                blocks::write_snappy(encoder, plain, out)
            }
            Self::Lz4 => blocks::write_lz4(plain, out),
        })
    }
}

impl Packers {
    fn deflate(&mut self, plain: &[u8], out: &mut Vec<u8>, flush: FlushCompress) -> io::Result<()> {
        let deflate = self.deflate.get_or_insert_with(|| Compress::new(Compression::default(), false));
        deflate.reset();
        loop {
            let rest = &plain[deflate.total_in() as usize..];
            // Room for the worst case, so that the bytes do not depend on the capacity that `out` happened to have.
            out.reserve(rest.len() + rest.len() / 4 + 128);
            let status = deflate.compress_vec(rest, out, flush)?;
            let flushed = deflate.total_in() == plain.len() as u64 && out.len() < out.capacity();
            if status == Status::StreamEnd || (flush == FlushCompress::Sync && flushed) {
                return Ok(());
            }
        }
    }

    fn zstd(&mut self, plain: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        let zstd = match &mut self.zstd {
            Some(zstd) => zstd,
            vacant => {
                let mut zstd = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
                zstd.include_checksum(true)?;
                vacant.insert(zstd)
            }
        };
        out.reserve(zstd::zstd_safe::compress_bound(plain.len()));
        let end = out.len() as u64;
        let mut tail = io::Cursor::new(out);
        tail.set_position(end);
        zstd.compress_to_buffer(plain, &mut tail).map(drop)
    }
}

fn bzip2(plain: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    // The level is the block size in units of 100 kB. More than the input needs would only cost memory.
    let level = (plain.len() / 80_000 + 1).min(9) as u32;
    let mut encoder = bzip2::write::BzEncoder::new(out, bzip2::Compression::new(level));
    encoder.write_all(plain)?;
    encoder.finish().map(drop)
}
