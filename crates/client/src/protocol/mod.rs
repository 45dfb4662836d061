//! HBase's RPC protocol, for both the client and the server.

pub mod admin;
