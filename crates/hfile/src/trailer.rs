//! The fixed-size end of a file, which says where everything else is. It has no checksum.
//!
//! ```text
//! trailer = magic: 8 bytes, a protocol buffer behind its size, zeros, minor version: u8, major version: u24
//! ```

use prost::Message;

use crate::frame::crc32c;
use crate::source::Source;
use crate::{Compression, Result};

const MAGIC: &[u8] = b"TRABLK\"$";
const SIZE_V2: usize = 212;
const SIZE_V3: usize = 4096;
const MAX_MINOR: u8 = 3;

/// HBase's codecs, in the order of their numbers.
const CODECS: [&str; 9] = ["LZO", "GZ", "NONE", "SNAPPY", "LZ4", "BZIP2", "ZSTD", "LZMA", "BROTLI"];

/// The name by which every release of HBase knows the usual order of cells.
pub(crate) const COMPARATOR: &str = "org.apache.hadoop.hbase.KeyValue$KVComparator";

/// The fields of a trailer.
#[derive(Clone, PartialEq, Message)]
#[non_exhaustive]
pub struct Trailer {
    /// Where the file info is.
    #[prost(uint64, required, tag = "1")]
    pub file_info_offset: u64,
    /// Where the root of the index is. It is the first of the blocks that are read on opening.
    #[prost(uint64, required, tag = "2")]
    pub root_offset: u64,
    /// The plain size of all levels of the index.
    #[prost(uint64, required, tag = "3")]
    pub index_size: u64,
    /// The size that the file would have without compression, roughly.
    #[prost(uint64, required, tag = "4")]
    pub plain_size: u64,
    /// The number of entries in the root of the index.
    #[prost(uint32, required, tag = "5")]
    pub root_entries: u32,
    /// The number of named blocks that the writer added for its own use.
    #[prost(uint32, required, tag = "6")]
    pub meta_blocks: u32,
    /// The number of cells.
    #[prost(uint64, required, tag = "7")]
    pub cells: u64,
    /// The number of levels in the index.
    #[prost(uint32, required, tag = "8")]
    pub index_levels: u32,
    /// Where the first data block is, or all ones.
    #[prost(uint64, required, tag = "9")]
    pub first_block_offset: u64,
    /// Where the last data block is, or all ones.
    #[prost(uint64, required, tag = "10")]
    pub last_block_offset: u64,
    /// The Java class that orders the cells.
    #[prost(string, required, tag = "11")]
    pub comparator: String,
    #[prost(uint32, optional, tag = "12")]
    pub(crate) codec: Option<u32>,
    #[prost(bytes, optional, tag = "13")]
    pub(crate) encryption_key: Option<Vec<u8>>,
}

/// A trailer as it was found.
pub(crate) struct Tail {
    pub trailer: Trailer,
    pub version: (u8, u8),
    pub compression: Compression,
    pub offset: u64,
    pub crc: u32,
}

impl Trailer {
    pub(crate) fn into_bytes(mut self, compression: Compression) -> Vec<u8> {
        self.codec = CODECS.iter().position(|name| name.parse() == Ok(compression)).map(|number| number as u32);
        let mut bytes = [MAGIC, &self.encode_length_delimited_to_vec()].concat();
        bytes.resize(SIZE_V3 - 4, 0);
        bytes.extend([MAX_MINOR, 0, 0, 3]);
        bytes
    }
}

impl Tail {
    pub fn read(source: &Source) -> Result<Self> {
        let size = source.len.min(SIZE_V3 as u64);
        let bytes = source.read(source.len - size, size as usize)?;
        let missing = || source.damaged("it does not end with the trailer of version 2 or 3; was it cut short?");
        let (version, size) = match bytes[..] {
            [.., minor, 0, 0, 2] => ((2, minor), SIZE_V2),
            [.., minor, 0, 0, 3] => ((3, minor), SIZE_V3),
            _ => return Err(missing()),
        };
        let bytes = &bytes[bytes.len().checked_sub(size).ok_or_else(missing)?..];
        let message = bytes.strip_prefix(MAGIC).ok_or_else(missing)?;
        if version < (2, 2) || version.1 > MAX_MINOR {
            let (major, minor) = version;
            return Err(source.unsupported(format_args!("version {major}.{minor} is not supported; 2.2 to 3.3 are")));
        }
        let trailer =
            Trailer::decode_length_delimited(message).map_err(|_| source.damaged("its trailer is malformed"))?;
        if trailer.encryption_key.is_some() {
            return Err(source.unsupported("it is encrypted, which is not supported"));
        }
        if trailer.comparator.contains("Meta") {
            return Err(source.unsupported("it is in the order of hbase:meta, which is not supported"));
        }
        let codec = trailer.codec.map_or(Some(&"NONE"), |number| CODECS.get(number as usize));
        let codec = codec.ok_or_else(|| source.damaged("its trailer names no known codec"))?;
        let compression = codec.parse().map_err(|why| source.unsupported(format_args!("the codec {why}")))?;
        Ok(Self { trailer, version, compression, offset: source.len - size as u64, crc: crc32c(bytes) })
    }
}
