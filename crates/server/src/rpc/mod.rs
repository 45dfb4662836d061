//! HBase's native RPC.
