//! `hadoop fs`, on HDFS and on local files.

mod commands;
mod random;
