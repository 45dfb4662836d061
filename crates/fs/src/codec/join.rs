//! Makes one file of chunks that were compressed apart.
//!
//! | Codec | Header | Chunk | Trailer |
//! |---|---|---|---|
//! | deflate | 2 bytes | deflate blocks that stop at a byte's edge | a last, empty block; Adler-32 |
//! | gzip | 10 bytes | the same | a last, empty block; CRC-32; size |
//! | bzip2, zstd | | a whole stream | an empty stream, if there was no data |
//! | snappy, lz4 | | whole blocks | an empty block, if there was no data |

use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::crc32::{crc32, crc32_combine};

use super::{Codec, blocks};

const LAST_DEFLATE_BLOCK: &[u8] = b"\x03\0";
const EMPTY_BZIP2: &[u8] = b"BZh9\x17\x72\x45\x38\x50\x90\0\0\0\0";
const EMPTY_ZSTD: &[u8] = b"\x28\xb5\x2f\xfd\x20\0\x01\0\0";

/// What a [`Joiner`] must know of a chunk's plain bytes. The default stands for no bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChunkSum {
    size: u64,
    checksum: u32,
}

impl ChunkSum {
    pub(super) fn of(codec: Codec, plain: &[u8]) -> Self {
        let checksum = match codec {
            Codec::Deflate => adler32(1, plain),
            Codec::Gzip => crc32(0, plain),
            _ => 0,
        };
        Self { size: plain.len() as u64, checksum }
    }

    /// Appends what follows the last deflate block.
    pub(super) fn write(self, codec: Codec, out: &mut Vec<u8>) {
        match codec {
            Codec::Deflate => out.extend(self.checksum.to_be_bytes()),
            Codec::Gzip => {
                out.extend(self.checksum.to_le_bytes());
                out.extend((self.size as u32).to_le_bytes());
            }
            _ => {}
        }
    }
}

impl Codec {
    /// What precedes the first deflate block.
    pub(super) fn header(self) -> &'static [u8] {
        match self {
            Self::Deflate => b"\x78\x9c",
            Self::Gzip => b"\x1f\x8b\x08\0\0\0\0\0\0\0",
            _ => b"",
        }
    }
}

/// Gives the bytes that go before and after the results of [`Codec::compress_chunk`] to make a file.
#[derive(Clone, Debug)]
pub struct Joiner {
    codec: Codec,
    total: ChunkSum,
}

impl Joiner {
    /// Starts a file.
    pub fn new(codec: Codec) -> Self {
        Self { codec, total: ChunkSum::of(codec, &[]) }
    }

    /// The bytes before the first chunk.
    pub fn header(&self) -> Vec<u8> {
        self.codec.header().to_vec()
    }

    /// Accounts for the file's next chunk.
    pub fn add(&mut self, chunk: ChunkSum) {
        if chunk.size == 0 {
            return;
        }
        self.total.size += chunk.size;
        self.total.checksum = match self.codec {
            Codec::Deflate => adler32_combine(self.total.checksum, chunk.checksum, chunk.size),
            Codec::Gzip => crc32_combine(self.total.checksum, chunk.checksum, chunk.size),
            _ => 0,
        };
    }

    /// The bytes after the last chunk.
    pub fn trailer(self) -> Vec<u8> {
        let mut trailer = Vec::from(match self.codec {
            Codec::Deflate | Codec::Gzip => LAST_DEFLATE_BLOCK,
            _ if self.total.size > 0 => &[],
            Codec::Bzip2 => EMPTY_BZIP2,
            Codec::Zstd => EMPTY_ZSTD,
            Codec::Snappy | Codec::Lz4 => &blocks::EMPTY_BLOCK,
        });
        self.total.write(self.codec, &mut trailer);
        trailer
    }
}
