//! HBase's tools that are jobs.
