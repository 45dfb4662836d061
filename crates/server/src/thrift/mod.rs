//! HBase's Thrift 1 interface.
