//! The file info: named values about the whole file.
//!
//! ```text
//! file info = "PBUF", a protocol buffer of (name, value) pairs behind its size
//! ```

use prost::Message;

const MAGIC: &[u8] = b"PBUF";

pub(crate) const BLOOM_TYPE: &str = "BLOOM_FILTER_TYPE";
/// The number of cells, in a file that Howdah wrote.
pub(crate) const OWN_CELLS: &str = "howdah.CELLS";
pub(crate) const ENCODING: &str = "DATA_BLOCK_ENCODING";
pub(crate) const LAST_KEY: &str = "hfile.LASTKEY";
/// Present if, and only if, cells have a place for tags.
pub(crate) const MAX_TAGS_LEN: &str = "hfile.MAX_TAGS_LEN";
pub(crate) const TAGS_COMPRESSED: &str = "hfile.TAGS_COMPRESSED";

/// Named values about a file.
#[derive(Clone, PartialEq, Message)]
pub struct FileInfo {
    #[prost(message, repeated, tag = "1")]
    pairs: Vec<Pair>,
}

#[derive(Clone, PartialEq, Message)]
struct Pair {
    #[prost(bytes, required, tag = "1")]
    name: Vec<u8>,
    #[prost(bytes, required, tag = "2")]
    value: Vec<u8>,
}

impl FileInfo {
    /// Each name and its value, in the file's order.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.pairs.iter().map(|pair| (&pair.name[..], &pair.value[..]))
    }

    /// The value with this name.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.iter().find(|pair| pair.0 == name.as_bytes()).map(|pair| pair.1)
    }

    pub(crate) fn add(&mut self, name: &str, value: impl Into<Vec<u8>>) {
        self.pairs.push(Pair { name: name.into(), value: value.into() });
    }

    pub(crate) fn parse(block: &[u8]) -> Option<Self> {
        Self::decode_length_delimited(block.strip_prefix(MAGIC)?).ok()
    }

    pub(crate) fn write(mut self, out: &mut Vec<u8>) {
        self.pairs.sort_by(|a, b| a.name.cmp(&b.name));
        out.extend(MAGIC);
        out.extend(self.encode_length_delimited_to_vec());
    }
}
