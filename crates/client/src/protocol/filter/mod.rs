//! Filters on the wire: a Java class, and a message that depends on it.

mod bodies;
mod reading;
mod writing;

use bytes::Bytes;
use prost::Message;

/// The most filters inside one filter. They may nest as deep as [`howdah_store::filter::MAX_DEPTH`].
pub const MAX_FILTERS: usize = 100_000;

#[derive(Clone, PartialEq, Message)]
pub struct FilterMessage {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub class: Bytes,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub body: Bytes,
}
