//! Hadoop's compression codecs.
//!
//! | To | Use |
//! |---|---|
//! | read a compressed file | [`Codec::decoder`] |
//! | read one task's share of a bzip2 file | [`Bzip2Split`] |
//! | write a file on many threads | [`Codec::compress_chunk`] and [`Joiner`] |
//! | pack or unpack a buffer, such as a record | [`Codec::compress`] and [`Codec::decompress`] |
//!
//! Damage is always an error, never a short result, as far as the format can show it. Hadoop's framing of snappy and
//! lz4 has no checksum and no end mark, so a changed literal or a cut between two blocks goes unseen there.
//!
//! As in Hadoop, a file of no bytes and zero padding at the end are accepted for bzip2, snappy and lz4 only.
//!
//! ```
//! use howdah_fs::codec::Codec;
//!
//! let codec = Codec::from_file_name("part-r-00000.gz").unwrap();
//! let (mut packed, mut plain) = (Vec::new(), Vec::new());
//! codec.compress(b"hello", &mut packed)?;
//! codec.decompress(&packed, &mut plain, 1024)?;
//! assert_eq!(plain, b"hello");
//! # Ok::<(), std::io::Error>(())
//! ```

mod blocks;
mod bzip2_split;
mod decode;
mod encode;
mod join;
mod streams;

use std::{fmt, io};

pub use bzip2_split::Bzip2Split;
pub use join::{ChunkSum, Joiner};

/// A compression format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Codec {
    /// The zlib format, which is Hadoop's `DefaultCodec`.
    Deflate,
    /// The format of the `gzip` tool.
    Gzip,
    /// The format of the `bzip2` tool.
    Bzip2,
    /// The format of the `zstd` tool.
    Zstd,
    /// Raw snappy in Hadoop's block framing.
    Snappy,
    /// Raw lz4 in Hadoop's block framing.
    Lz4,
}

const PACKAGE: &str = "org.apache.hadoop.io.compress.";

impl Codec {
    /// Every codec.
    pub const ALL: [Codec; 6] = [Self::Deflate, Self::Gzip, Self::Bzip2, Self::Zstd, Self::Snappy, Self::Lz4];

    /// The codec that a file's extension stands for, in either case.
    pub fn from_file_name(name: &str) -> Option<Codec> {
        let extension = &name[name.rfind('.')?..];
        Self::ALL.into_iter().find(|codec| extension.eq_ignore_ascii_case(codec.extension()))
    }

    /// The codec with this Java class name, or with this alias: in either case, the class's simple name with or
    /// without `Codec`. `zstd` is accepted as well.
    pub fn from_name(name: &str) -> io::Result<Codec> {
        let name = name.trim();
        let simple = name.strip_prefix(PACKAGE).unwrap_or(name).to_ascii_lowercase();
        match simple.strip_suffix("codec").unwrap_or(&simple) {
            "default" | "deflate" => Ok(Self::Deflate),
            "gzip" => Ok(Self::Gzip),
            "bzip2" => Ok(Self::Bzip2),
            "zstandard" | "zstd" => Ok(Self::Zstd),
            "snappy" => Ok(Self::Snappy),
            "lz4" => Ok(Self::Lz4),
            _ => Err(io::Error::new(
                io::ErrorKind::Unsupported,
                format!("the codec {name:?} is not supported; use deflate, gzip, bzip2, zstd, snappy or lz4"),
            )),
        }
    }

    /// The extension of its files, with the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Deflate => ".deflate",
            Self::Gzip => ".gz",
            Self::Bzip2 => ".bz2",
            Self::Zstd => ".zst",
            Self::Snappy => ".snappy",
            Self::Lz4 => ".lz4",
        }
    }

    /// The full name of Hadoop's class for it.
    pub fn class_name(self) -> &'static str {
        match self {
            Self::Deflate => "org.apache.hadoop.io.compress.DefaultCodec",
            Self::Gzip => "org.apache.hadoop.io.compress.GzipCodec",
            Self::Bzip2 => "org.apache.hadoop.io.compress.BZip2Codec",
            Self::Zstd => "org.apache.hadoop.io.compress.ZStandardCodec",
            Self::Snappy => "org.apache.hadoop.io.compress.SnappyCodec",
            Self::Lz4 => "org.apache.hadoop.io.compress.Lz4Codec",
        }
    }

    fn damaged(self, cause: impl fmt::Display) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("the {self} data is damaged: {cause}"))
    }

    fn cut_short(self) -> io::Error {
        io::Error::new(io::ErrorKind::UnexpectedEof, format!("the {self} data is cut short"))
    }

    /// The error for bytes at `offset` that should begin a stream, and do not.
    fn foreign(self, offset: u64) -> io::Error {
        let message = match offset {
            0 => format!("not in {self} format; if it is not compressed, drop {} from its name", self.extension()),
            _ => format!("the {self} data ends at byte {offset}, and something else follows it"),
        };
        io::Error::new(io::ErrorKind::InvalidData, message)
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Deflate => "deflate",
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Zstd => "zstd",
            Self::Snappy => "snappy",
            Self::Lz4 => "lz4",
        })
    }
}
