//! HBase's RPC protocol, for both the client and the server.
//!
//! | Layer | Its job |
//! |---|---|
//! | `frame`, `header` | a connection's bytes: the preamble, then calls and their answers |
//! | `cell_block` | the cells that travel beside a message |
//! | `get`, `scan`, `mutation`, `condition`, `multi`, `bulk_load` | the calls of `ClientService` |
//! | [`admin`] | the calls of the other services |
//! | `query`, `filter`, `comparator`, `result`, `names` | their parts |
//! | `exception` | HBase's class for each error, and back |
//! | `decoding` | the limit on what a message may cost |
//!
//! A message has only the fields that are used here, and converts to and from the store's types. Its byte fields are
//! slices of the frame that it came in, and the cells of a block are borrowed from that frame too. Whatever is
//! malformed, past a limit or not supported is an [`Error::Invalid`](howdah_store::Error::Invalid).

#![allow(missing_docs, reason = "the fields of a message are HBase's")]

pub mod admin;
mod bulk_load;
mod cell_block;
mod comparator;
mod condition;
mod decoding;
mod exception;
mod filter;
mod frame;
mod get;
mod header;
mod multi;
mod mutation;
mod names;
mod query;
mod result;
mod scan;

pub use bulk_load::{
    BulkLoadRequest, BulkLoadResponse, CleanupBulkLoadRequest, FamilyPath, PrepareBulkLoadRequest,
    PrepareBulkLoadResponse,
};
pub use bytes::{Bytes, BytesMut};
pub use cell_block::{CellCodec, CellFormat, CellReader, CellWriter};
pub use comparator::ComparatorMessage;
pub use condition::ConditionMessage;
pub use decoding::{MAX_PARTS, Shape, Shaped, decode};
pub use exception::{Exception, Subject, class};
pub use filter::{FilterMessage, MAX_FILTERS};
pub use frame::{
    FrameReader, MAX_FRAME, MAX_HEADER, Preamble, Request, Response, write_connection_header, write_exception,
    write_request, write_response,
};
pub use get::{Get, GetRequest, GetResponse};
pub use header::{
    CellBlockMeta, ConnectionHeader, ExceptionResponse, RequestHeader, ResponseHeader, UserInformation, VersionInfo,
};
pub use multi::{
    Action, ActionResult, CoprocessorCall, CoprocessorRequest, MultiRequest, MultiResponse, RegionAction,
    RegionActionResult,
};
pub use mutation::{ColumnValues, MutateRequest, MutateResponse, Mutation, MutationKind, QualifierValue};
pub use names::{NameBytes, RegionSpecifier};
pub use prost::Message;
pub use query::{Columns, FamilyTimeRange, TimeRange};
pub use result::{CellMessage, RowResult};
pub use scan::{ScanCursor, ScanMessage, ScanMetric, ScanMetrics, ScanRequest, ScanResponse};
