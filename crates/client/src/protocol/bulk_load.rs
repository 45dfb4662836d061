//! The calls `PrepareBulkLoad`, `BulkLoadHFile` and `CleanupBulkLoad`, whose answer is empty.

use bytes::Bytes;
use prost::Message;

use super::admin::TableNameMessage;
use super::{RegionSpecifier, Shaped};

#[derive(Clone, PartialEq, Message)]
pub struct PrepareBulkLoadRequest {
    #[prost(message, required, tag = 1)]
    pub table: TableNameMessage,
    #[prost(message, optional, tag = 2)]
    pub region: Option<RegionSpecifier>,
}

#[derive(Clone, PartialEq, Message)]
pub struct PrepareBulkLoadResponse {
    /// In HBase, the folder through which the files will pass.
    #[prost(string, required, tag = 1)]
    pub token: String,
}

/// Adds files to one region, all or none.
#[derive(Clone, PartialEq, Message)]
pub struct BulkLoadRequest {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
    #[prost(message, repeated, tag = 2)]
    pub files: Vec<FamilyPath>,
    /// Whether the files count as newer than all that the region has.
    #[prost(bool, tag = 3)]
    pub are_newest: bool,
    #[prost(string, optional, tag = 5)]
    pub token: Option<String>,
    /// Whether the files must stay where they are.
    #[prost(bool, tag = 6)]
    pub copies: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct FamilyPath {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub family: Bytes,
    #[prost(string, required, tag = 2)]
    pub path: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct BulkLoadResponse {
    /// False if a file reaches outside the region, so that the client must cut it.
    #[prost(bool, required, tag = 1)]
    pub is_loaded: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct CleanupBulkLoadRequest {
    #[prost(string, required, tag = 1)]
    pub token: String,
    #[prost(message, optional, tag = 2)]
    pub region: Option<RegionSpecifier>,
}

impl Shaped for PrepareBulkLoadRequest {}
impl Shaped for PrepareBulkLoadResponse {}
impl Shaped for BulkLoadRequest {}
impl Shaped for BulkLoadResponse {}
impl Shaped for CleanupBulkLoadRequest {}
