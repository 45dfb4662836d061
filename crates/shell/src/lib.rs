//! HBase's shell.
