//! The shuffle, for batches of serialised records.

use std::mem;
use std::sync::{Arc, OnceLock};

use super::KeyOrder;
use crate::execute::Runtime;
use crate::shuffle::{
    Absorb, Batch, Collector, KeyRange, Partitioner, Partitions, Pool, Position, Rules, Sorted, Store,
};
use crate::{Counter, Result, Task};

/// Takes records from any number of writers, and then gives each partition back in the order of its keys.
pub struct Shuffle {
    runtime: Arc<Runtime>,
    order: KeyOrder,
    store: Arc<Store>,
    sorted: OnceLock<Result<Sorted<Arc<Store>>>>,
}

impl Shuffle {
    pub(super) fn new(runtime: Arc<Runtime>, order: KeyOrder, partitions: u32, pool: Pool) -> Self {
        let rules = Rules { partitioner: Partitioner::Given, fold: None, combiner: None, group_len: None };
        let store = Store::new(runtime.clone(), rules, Partitions::new(partitions, Partitioner::Given, &[]));
        Self { runtime, order, store: Arc::new(store.with_pool(pool)), sorted: OnceLock::new() }
    }

    /// The number of partitions.
    pub fn partitions(&self) -> u32 {
        self.store.partitions().count()
    }

    /// A writer for one map task. A key's values come back by the tasks' numbers, and then as they were written.
    pub fn writer(&self, task: u32) -> Result<ShuffleWriter<'_>> {
        let mut collector = Collector::new(self.store.clone(), Task::new(&self.runtime), false)?;
        let position = Position { split: task as usize, piece: 0 };
        collector.begin(position, position)?;
        Ok(ShuffleWriter { shuffle: self, collector, batch: Box::new(Batch::new()) })
    }

    /// Hands a partition to `send` in batches, none of which is empty. All writers must have finished.
    pub fn read(&self, partition: u32, mut send: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let partitions = self.store.partitions();
        partitions.checked(partition)?;
        let seal = || self.store.seal_shared(&KeyRange::partitions(0..partitions.count(), partitions));
        let sorted = self.sorted.get_or_init(seal).as_ref().map_err(Clone::clone)?;
        (self.order.export)(sorted.groups(&KeyRange::partitions(partition..partition + 1, partitions))?, &mut send)
    }
}

/// One map task's end of a [`Shuffle`].
pub struct ShuffleWriter<'s> {
    shuffle: &'s Shuffle,
    collector: Collector,
    batch: Box<Batch>,
}

impl ShuffleWriter<'_> {
    /// Takes a batch of whole records.
    pub fn write(&mut self, records: &[u8]) -> Result<()> {
        (self.shuffle.order.import)(records, self.shuffle.store.partitions(), &mut self.batch, &mut self.collector)
    }

    /// Stores all that was written. Returns how many records the shuffle has spilled since it last said so.
    pub fn finish(mut self) -> Result<u64> {
        if self.batch.len() > 0 {
            self.collector.absorb(&self.batch)?;
        }
        self.collector.finish()?;
        Ok(mem::take(&mut *self.shuffle.runtime.counters.lock()).standard(Counter::SpilledRecords) as u64)
    }
}
