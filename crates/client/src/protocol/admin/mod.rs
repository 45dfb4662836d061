//! The messages of the master, the region servers' admin service and the registry, and what ZooKeeper holds.
//!
//! Many calls have requests of one shape, so a message is named for its shape and lists its calls. Only the fields that
//! Howdah reads or writes are declared.

pub mod cluster;
pub mod master;
pub mod meta;
mod names;
mod region;
mod schema;
#[cfg(test)]
mod tests;
pub mod znode;

pub use names::{ServerName, TableNameMessage};
pub use region::{META_REGION, RegionInfo, meta_table};
pub use schema::{BytesPair, FamilySchema, NamespaceDescriptor, TableSchema, TextPair};

/// What HBase puts before a message that it stores in a cell or a znode.
const MAGIC: &[u8] = b"PBUF";
