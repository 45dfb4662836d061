//! Hadoop's `KeyFieldBasedPartitioner` and `KeyFieldBasedComparator`: parts of a key, chosen with options like `sort`'s.

mod comparator;
mod options;
mod partitioner;
#[cfg(test)]
pub mod tests;

pub use comparator::Comparator;
pub use partitioner::Partitioner;
