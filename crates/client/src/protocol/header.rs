//! The headers of a connection, a call and an answer.

use bytes::Bytes;
use prost::Message;

/// What a client says once, after the preamble. It has no answer.
#[derive(Clone, PartialEq, Message)]
pub struct ConnectionHeader {
    #[prost(message, optional, tag = 1)]
    pub user: Option<UserInformation>,
    /// Such as `ClientService` or `MasterService`.
    #[prost(string, tag = 2)]
    pub service: String,
    /// A Java class. With none, cells travel inside the messages.
    #[prost(string, tag = 3)]
    pub codec: String,
    #[prost(string, tag = 4)]
    pub compressor: String,
    #[prost(message, optional, tag = 5)]
    pub version: Option<VersionInfo>,
}

#[derive(Clone, PartialEq, Message)]
pub struct UserInformation {
    #[prost(string, required, tag = 1)]
    pub effective_user: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct VersionInfo {
    #[prost(string, required, tag = 1)]
    pub version: String,
    #[prost(string, required, tag = 2)]
    pub url: String,
    #[prost(string, required, tag = 3)]
    pub revision: String,
    #[prost(string, required, tag = 4)]
    pub user: String,
    #[prost(string, required, tag = 5)]
    pub date: String,
    #[prost(string, required, tag = 6)]
    pub source_checksum: String,
    #[prost(uint32, optional, tag = 7)]
    pub major: Option<u32>,
    #[prost(uint32, optional, tag = 8)]
    pub minor: Option<u32>,
}

impl VersionInfo {
    /// The release of HBase whose protocol this is.
    pub fn spoken() -> Self {
        let revision = concat!("howdah-", env!("CARGO_PKG_VERSION")).into();
        Self { version: "2.6.1".into(), revision, major: Some(2), minor: Some(6), ..Self::default() }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct RequestHeader {
    #[prost(uint32, required, tag = 1)]
    pub call_id: u32,
    #[prost(bytes = "bytes", tag = 3)]
    pub method: Bytes,
    #[prost(bool, tag = 4)]
    pub has_message: bool,
    #[prost(message, optional, tag = 5)]
    pub cell_block: Option<CellBlockMeta>,
    /// The milliseconds that the client will wait, or 0.
    #[prost(uint32, tag = 7)]
    pub timeout: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct ResponseHeader {
    #[prost(uint32, required, tag = 1)]
    pub call_id: u32,
    #[prost(message, optional, boxed, tag = 2)]
    pub exception: Option<Box<ExceptionResponse>>,
    #[prost(message, optional, tag = 3)]
    pub cell_block: Option<CellBlockMeta>,
}

impl ResponseHeader {
    /// The call ID of an exception that is about the whole connection.
    pub const CONNECTION: u32 = u32::MAX;
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct CellBlockMeta {
    #[prost(uint32, required, tag = 1)]
    pub length: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct ExceptionResponse {
    #[prost(string, tag = 1)]
    pub class: String,
    #[prost(string, tag = 2)]
    pub stack_trace: String,
    #[prost(bool, required, tag = 5)]
    pub do_not_retry: bool,
}
