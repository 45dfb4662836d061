//! Hadoop configuration.
