//! Hadoop's `KeyFieldBasedPartitioner` and `KeyFieldBasedComparator`: parts of a key, chosen as `sort` chooses them.

mod comparator;
mod options;
mod partitioner;
#[cfg(test)]
pub mod tests;

pub use comparator::Comparator;
pub use partitioner::Partitioner;
