//! What HBase keeps in ZooKeeper for its clients.
//!
//! ```text
//! 0xFF, u32 length (big-endian), that many bytes that name the writer, "PBUF", a message
//! ```

use howdah_store::{Error, Result};
use prost::Message;

use super::{MAGIC, ServerName};

/// The child of the parent znode (`/hbase`) that holds a [`ClusterId`](super::cluster::ClusterId).
pub const CLUSTER_ID: &str = "hbaseid";
/// The one that holds a [`Master`].
pub const MASTER: &str = "master";
/// The one that holds a [`MetaServer`].
pub const META_SERVER: &str = "meta-region-server";

const MARK: u8 = 0xFF;
const WRITER: &[u8] = b"howdah";

/// The active master.
#[derive(Clone, PartialEq, Message)]
#[allow(missing_docs)]
pub struct Master {
    #[prost(message, required, tag = 1)]
    pub server: ServerName,
    #[prost(uint32, required, tag = 2)]
    pub rpc_version: u32,
    #[prost(uint32, optional, tag = 3)]
    pub info_port: Option<u32>,
}

/// Where `hbase:meta` is.
#[derive(Clone, PartialEq, Message)]
#[allow(missing_docs)]
pub struct MetaServer {
    #[prost(message, required, tag = 1)]
    pub server: ServerName,
    #[prost(uint32, required, tag = 2)]
    pub rpc_version: u32,
    #[prost(int32, optional, tag = 3)]
    pub state: Option<i32>,
}

impl MetaServer {
    /// The `state` in which it is served.
    pub const OPEN: i32 = 3;
}

/// A znode's data.
pub fn encode(message: &impl Message) -> Vec<u8> {
    [&[MARK][..], &(WRITER.len() as u32).to_be_bytes(), WRITER, MAGIC, &message.encode_to_vec()].concat()
}

/// Reads the data of the znode at `path`, which is only for the error.
pub fn decode<M: Message + Default>(path: &str, data: &[u8]) -> Result<M> {
    let message = || match data.strip_prefix(&[MARK]).and_then(<[u8]>::split_first_chunk) {
        Some((len, rest)) => rest.get(u32::from_be_bytes(*len) as usize..)?.strip_prefix(MAGIC),
        None => data.strip_prefix(MAGIC),
    };
    message()
        .and_then(|message| M::decode(message).ok())
        .ok_or_else(|| Error::Invalid(format!("the znode {path} is not HBase's; check zookeeper.znode.parent")))
}
