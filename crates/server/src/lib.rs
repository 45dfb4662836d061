//! Serving tables to HBase's clients.

pub mod rpc;
pub mod thrift;
pub mod zookeeper;
