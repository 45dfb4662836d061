//! Bringing each key's records together in a hash table, and folding them there.

use std::mem;
use std::sync::Arc;

use super::batch::Batch;
use super::sorter::Sorter;
use super::table::Table;
use crate::writable::{Ref, Writable, unpack};
use crate::{Counter, Result};

/// Brings the records of each key together before they are sorted.
pub trait Aggregate {
    /// Takes the whole batch, or none of it if there is no room.
    fn absorb(&mut self, batch: &Batch, sorter: &mut Sorter) -> Result<bool>;

    /// Moves all that it holds to the sorter.
    fn drain(&mut self, sorter: &mut Sorter) -> Result<()>;

    /// How many keys it holds.
    fn keys(&self) -> usize;

    /// Gives back the memory of an empty table.
    fn release(&mut self);
}

/// Folds each key's values into one. The job's function is compiled into the table's loop.
pub struct Fold<V, F> {
    table: Table<V>,
    fold: Arc<F>,
    limit: usize,
    /// About what the folded values hold outside their slots.
    heap_bytes: usize,
}

impl<V: Writable, F> Fold<V, F> {
    pub fn new(fold: Arc<F>, limit: usize) -> Self {
        Self { table: Table::new(), fold, limit, heap_bytes: 0 }
    }
}

impl<V: Writable, F: Fn(&mut V, Ref<V>)> Aggregate for Fold<V, F> {
    fn absorb(&mut self, batch: &Batch, sorter: &mut Sorter) -> Result<bool> {
        if !self.table.make_room(batch, self.limit.saturating_sub(self.heap_bytes)) {
            return Ok(false);
        }
        // A vector may have room for twice its length, and the allocator has its own overhead.
        let heap = |total: &V| if mem::needs_drop::<V>() { 2 * V::size(total.view()) + 32 } else { 0 };
        let (fold, (found, entries)) = (&*self.fold, self.table.find(batch));
        for (n, found) in found.iter().enumerate() {
            let (total, value) = (&mut entries[found.number()].state, unpack::<V>(&mut batch.value(n))?);
            if found.is_new() {
                *total = V::own(value);
            } else {
                self.heap_bytes -= heap(total);
                fold(total, value);
            }
            self.heap_bytes += heap(total);
        }
        sorter.tally().add(Counter::CombineInputRecords, batch.len() as u64);
        Ok(true)
    }

    fn drain(&mut self, sorter: &mut Sorter) -> Result<()> {
        sorter.tally().add(Counter::CombineOutputRecords, self.table.len() as u64);
        self.heap_bytes = 0;
        let mut packed = Vec::new();
        self.table.drain(|key, total| {
            packed.clear();
            V::pack(total.view(), &mut packed);
            sorter.push(key, &packed, 1)
        })
    }

    fn keys(&self) -> usize {
        self.table.len()
    }

    fn release(&mut self) {
        self.table = Table::new();
    }
}
