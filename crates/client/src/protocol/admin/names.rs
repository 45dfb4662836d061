//! The names of tables and servers.

use std::fmt;

use howdah_store::{Error, Result, TableName};
use prost::Message;

/// A table's name.
#[derive(Clone, PartialEq, Eq, Message)]
#[allow(missing_docs)]
pub struct TableNameMessage {
    #[prost(string, required, tag = 1)]
    pub namespace: String,
    #[prost(string, required, tag = 2)]
    pub qualifier: String,
}

impl From<&TableName> for TableNameMessage {
    fn from(name: &TableName) -> Self {
        Self { namespace: name.namespace().into(), qualifier: name.qualifier().into() }
    }
}

impl TableNameMessage {
    /// The name, if it is legal.
    pub fn parse(&self) -> Result<TableName> {
        let namespace = if self.namespace.is_empty() { TableName::DEFAULT_NAMESPACE } else { &self.namespace };
        format!("{namespace}:{}", self.qualifier).parse()
    }
}

/// One run of a master or a region server. It prints as `host,port,start`.
#[derive(Clone, PartialEq, Eq, Hash, Message)]
#[allow(missing_docs)]
pub struct ServerName {
    #[prost(string, required, tag = 1)]
    pub host: String,
    #[prost(uint32, required, tag = 2)]
    pub port: u32,
    /// When it started, in milliseconds since 1970.
    #[prost(uint64, required, tag = 3)]
    pub start_code: u64,
}

impl ServerName {
    /// Reads `host:port`, as `hbase:meta` has it in `info:server`.
    pub fn from_address(address: &[u8]) -> Result<Self> {
        let parts = str::from_utf8(address).ok().and_then(|address| address.rsplit_once(':'));
        parts
            .and_then(|(host, port)| Some(Self { host: host.into(), port: port.parse().ok()?, start_code: 0 }))
            .ok_or_else(|| Error::Invalid(format!("{} is not a host and a port", address.escape_ascii())))
    }

    /// `host:port`.
    pub fn address(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }
}

impl fmt::Display for ServerName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{},{}", self.host, self.port, self.start_code)
    }
}
