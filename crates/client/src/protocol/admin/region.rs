//! Regions and their names.

use howdah_store::{Error, Result, TableName};
use md5::{Digest, Md5};
use prost::Message;

use super::{MAGIC, TableNameMessage};

/// The name of the one region of `hbase:meta`.
pub const META_REGION: &[u8] = b"hbase:meta,,1";

/// Its encoded name, which dates from before those were MD5 sums.
const META_ENCODED: &str = "1588230740";

/// `hbase:meta`.
pub fn meta_table() -> TableName {
    "hbase:meta".parse().expect("it is a legal name")
}

/// A range of a table's rows. An empty key is no bound.
#[derive(Clone, PartialEq, Eq, Message)]
#[allow(missing_docs)]
pub struct RegionInfo {
    #[prost(uint64, required, tag = 1)]
    pub id: u64,
    #[prost(message, required, tag = 2)]
    pub table: TableNameMessage,
    #[prost(bytes, required, tag = 3)]
    pub start: Vec<u8>,
    #[prost(bytes, required, tag = 4)]
    pub end: Vec<u8>,
    #[prost(bool, required, tag = 5)]
    pub is_offline: bool,
    /// Whether it has been replaced by two daughters.
    #[prost(bool, required, tag = 6)]
    pub is_split: bool,
    #[prost(int32, required, tag = 7)]
    pub replica: i32,
}

impl RegionInfo {
    /// A region that is on line.
    pub fn new(table: &TableName, start: &[u8], end: &[u8], id: u64) -> Self {
        Self { id, table: table.into(), start: start.into(), end: end.into(), ..Self::default() }
    }

    /// The regions of a table that has only split points, in order.
    pub fn of_table<'a>(table: &'a TableName, splits: &'a [Vec<u8>]) -> impl ExactSizeIterator<Item = Self> + 'a {
        (0..splits.len() + 1).map(|index| Self::nth(table, splits, index))
    }

    /// One of those. Its ID is a hash of its end, so its name stands for one range of rows for ever.
    pub fn nth(table: &TableName, splits: &[Vec<u8>], index: usize) -> Self {
        let [start, end] = [index.wrapping_sub(1), index].map(|index| splits.get(index).map_or(&[][..], Vec::as_slice));
        let hash = u128::from_be_bytes(Md5::digest(end).into()) as u64;
        // Clients take it for a time, and expect thirteen digits.
        Self::new(table, start, end, 1_000_000_000_000 + hash % 500_000_000_000)
    }

    /// The one region of `hbase:meta`.
    pub fn meta() -> Self {
        Self::new(&meta_table(), &[], &[], 1)
    }

    /// `TABLE,START,ID.ENCODED.`, which is also its row in `hbase:meta`.
    pub fn name(&self) -> Vec<u8> {
        let stem = self.stem();
        if stem == META_REGION { stem } else { [&stem, &b"."[..], self.encoded_name().as_bytes(), b"."].concat() }
    }

    /// The short name, which is also that of its folder.
    pub fn encoded_name(&self) -> String {
        match self.stem() {
            stem if stem == META_REGION => META_ENCODED.into(),
            stem => format!("{:032x}", u128::from_be_bytes(Md5::digest(stem).into())),
        }
    }

    fn stem(&self) -> Vec<u8> {
        let TableNameMessage { namespace, qualifier } = &self.table;
        let is_default = namespace == TableName::DEFAULT_NAMESPACE;
        let table = if is_default { format!("{qualifier},") } else { format!("{namespace}:{qualifier},") };
        [table.as_bytes(), &self.start, format!(",{}", self.id).as_bytes()].concat()
    }

    /// Whether a row lies in it.
    #[inline]
    pub fn contains(&self, row: &[u8]) -> bool {
        *self.start <= *row && (self.end.is_empty() || *row < *self.end)
    }

    /// As `hbase:meta` has it in `info:regioninfo`.
    pub fn to_cell_value(&self) -> Vec<u8> {
        [MAGIC, &self.encode_to_vec()].concat()
    }

    /// The reverse of [`to_cell_value`](Self::to_cell_value).
    pub fn from_cell_value(value: &[u8]) -> Result<Self> {
        let info = value.strip_prefix(MAGIC).and_then(|message| Self::decode(message).ok());
        info.ok_or_else(|| Error::Damaged("hbase:meta has an info:regioninfo that cannot be read".into()))
    }
}
