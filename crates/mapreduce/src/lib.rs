//! MapReduce.
