//! The message inside each class of filter. Classes whose messages look alike share one.

use bytes::Bytes;
use prost::Message;

use super::FilterMessage;
use crate::protocol::ComparatorMessage;
use crate::protocol::admin::BytesPair;

/// A page's size, a count of columns, or whether lengths are shown.
#[derive(Message)]
pub struct Number {
    #[prost(int64, required, tag = 1)]
    pub value: i64,
}

/// A prefix or a row.
#[derive(Message)]
pub struct Operand {
    #[prost(bytes = "vec", required, tag = 1)]
    pub bytes: Vec<u8>,
}

#[derive(Message)]
pub struct Prefixes {
    #[prost(bytes = "vec", repeated, tag = 1)]
    pub prefixes: Vec<Vec<u8>>,
}

#[derive(Message)]
pub struct Wrapper {
    #[prost(message, required, tag = 1)]
    pub filter: FilterMessage,
}

#[derive(Message)]
pub struct List {
    #[prost(uint32, required, tag = 1)]
    pub operator: u32,
    #[prost(message, repeated, tag = 2)]
    pub filters: Vec<FilterMessage>,
}

impl List {
    pub const ALL: u32 = 1;
    pub const ANY: u32 = 2;
}

#[derive(Message)]
pub struct Compare {
    #[prost(uint32, required, tag = 1)]
    pub comparison: u32,
    #[prost(message, optional, tag = 2)]
    pub comparator: Option<ComparatorMessage>,
}

/// The last three fields are only in a `DependentColumnFilter`.
#[derive(Message)]
pub struct Comparing {
    #[prost(message, required, tag = 1)]
    pub compare: Compare,
    #[prost(bytes = "vec", optional, tag = 2)]
    pub family: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = 3)]
    pub qualifier: Option<Vec<u8>>,
    #[prost(bool, tag = 4)]
    pub hides_column: bool,
}

/// The last two fields are not in a `ColumnValueFilter`.
#[derive(Message)]
pub struct ColumnValue {
    #[prost(bytes = "vec", required, tag = 1)]
    pub family: Vec<u8>,
    #[prost(bytes = "vec", required, tag = 2)]
    pub qualifier: Vec<u8>,
    #[prost(uint32, required, tag = 3)]
    pub comparison: u32,
    #[prost(message, required, tag = 4)]
    pub comparator: ComparatorMessage,
    #[prost(bool, tag = 5)]
    pub needs_column: bool,
    #[prost(bool, tag = 6)]
    pub latest_only: bool,
}

#[derive(Message)]
pub struct Excluding {
    #[prost(message, required, tag = 1)]
    pub filter: ColumnValue,
}

#[derive(Message)]
pub struct Pagination {
    #[prost(int32, required, tag = 1)]
    pub limit: i32,
    #[prost(int32, optional, tag = 2)]
    pub offset: Option<i32>,
    #[prost(bytes = "vec", optional, tag = 3)]
    pub qualifier: Option<Vec<u8>>,
}

/// Of columns or of rows.
#[derive(Message)]
pub struct Range {
    #[prost(bytes = "vec", optional, tag = 1)]
    pub low: Option<Vec<u8>>,
    #[prost(bool, required, tag = 2)]
    pub includes_low: bool,
    #[prost(bytes = "vec", optional, tag = 3)]
    pub high: Option<Vec<u8>>,
    #[prost(bool, required, tag = 4)]
    pub includes_high: bool,
}

#[derive(Message)]
pub struct Ranges {
    #[prost(message, repeated, tag = 1)]
    pub ranges: Vec<Range>,
}

#[derive(Message)]
pub struct Timestamps {
    #[prost(int64, repeated, tag = 1)]
    pub timestamps: Vec<i64>,
}

/// Each pattern is a key and a mask. Users write 0 for a fixed byte and 1 for any. Most clients send 255 for a fixed
/// one, and for any they send 2, or in the first version 0.
#[derive(Message)]
pub struct Fuzzy {
    #[prost(message, repeated, tag = 1)]
    pub patterns: Vec<BytesPair>,
    #[prost(bool, tag = 2)]
    pub is_second_version: bool,
}

pub fn encode(body: impl Message) -> Bytes {
    body.encode_to_vec().into()
}
