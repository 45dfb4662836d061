//! Which reducer gets a record. The answer is put before the key, so that one sort orders both.

use std::sync::Arc;

use crate::{Error, Result};

/// Given the encoded key, the packed value, scratch space and the number of partitions, picks one.
type Choose = dyn Fn(&[u8], &[u8], &mut Vec<u8>, u32) -> Result<u32> + Send + Sync;

#[derive(Clone)]
pub enum Partitioner {
    /// Looks at the key alone, and so is asked once for all the records that the hash table brings together.
    ByKey(Arc<Choose>),
    ByRecord(Arc<Choose>),
    /// Gives each partition a range of keys. The job's plan has the boundaries.
    TotalOrder,
    /// Whoever writes a record has put the [`Prefix`] before its key.
    Given,
}

/// The bytes before a key. There are none in a job with one partition.
#[derive(Clone, Copy, Default)]
pub struct Prefix {
    partition: u32,
    width: u8,
}

impl Prefix {
    pub const MAX_WIDTH: usize = 4;

    #[inline(always)]
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// The bytes and then zeros, as a big-endian number.
    #[inline(always)]
    pub fn padded(self) -> u32 {
        (u64::from(self.partition) << (32 - 8 * self.width)) as u32
    }

    #[inline]
    pub fn append_to(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.padded().to_be_bytes()[..self.width()]);
    }
}

/// A job's partitions, and its way of choosing among them.
#[derive(Clone)]
pub struct Partitions {
    count: u32,
    width: u8,
    partitioner: Partitioner,
    /// For a total order: the first key of each partition but the first.
    boundaries: Arc<[Vec<u8>]>,
}

impl Partitions {
    pub fn new(count: u32, partitioner: Partitioner, boundaries: &[Vec<u8>]) -> Self {
        let width = (32 - count.saturating_sub(1).leading_zeros()).div_ceil(8) as u8;
        Self { count, width, partitioner, boundaries: boundaries.into() }
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// The length of a prefix.
    #[inline]
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// Whether records must be partitioned before the hash table sees them.
    pub fn need_values(&self) -> bool {
        self.count > 1 && matches!(self.partitioner, Partitioner::ByRecord(_))
    }

    /// Whether keys have their prefixes when they reach the hash table.
    pub fn come_first(&self) -> bool {
        self.need_values() || matches!(self.partitioner, Partitioner::Given)
    }

    pub fn prefix(&self, partition: u32) -> Prefix {
        Prefix { partition, width: self.width }
    }

    /// The partition of a key that has its prefix.
    pub fn of_prefixed(&self, key: &[u8]) -> u32 {
        key.iter().take(self.width()).fold(0, |partition, &byte| partition << 8 | u32::from(byte))
    }

    /// As in Hadoop, the partitioner is not asked when there is one partition.
    #[inline(always)]
    pub fn choose(&self, key: &[u8], value: &[u8], scratch: &mut Vec<u8>) -> Result<Prefix> {
        if self.count == 1 {
            return Ok(Prefix::default());
        }
        let partition = match &self.partitioner {
            Partitioner::ByKey(choose) | Partitioner::ByRecord(choose) => choose(key, value, scratch, self.count)?,
            Partitioner::TotalOrder => self.boundaries.partition_point(|first| first.as_slice() <= key) as u32,
            Partitioner::Given => self.of_prefixed(key),
        };
        self.checked(partition)
    }

    /// The prefix of a partition that may not exist.
    #[inline(always)]
    pub fn checked(&self, partition: u32) -> Result<Prefix> {
        if partition >= self.count { Err(self.illegal(partition)) } else { Ok(self.prefix(partition)) }
    }

    #[cold]
    fn illegal(&self, partition: u32) -> Error {
        let count = self.count;
        Error::new(format!(
            "Illegal partition {partition}: with {count} reducers a partitioner must return 0 to {}",
            count - 1
        ))
    }
}
