//! What the hash table keeps for a key: the fold of its values, or the values themselves.

use std::mem;
use std::sync::Arc;

use memmap2::MmapMut;

use super::batch::{Batch, CAPACITY};
use super::pages;
use super::record::{self, GATHERED, SLACK};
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
        let (fold, heap_bytes) = (&*self.fold, &mut self.heap_bytes);
        self.table.update(batch, |n, total, is_new| {
            let value = unpack::<V>(&mut batch.value(n))?;
            if is_new {
                *total = V::own(value);
            } else {
                *heap_bytes -= heap(total);
                fold(total, value);
            }
            *heap_bytes += heap(total);
            Ok(())
        })?;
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

/// Gathers each key's packed values, in order. A key's list doubles by moving to the end of an arena, until it is a
/// whole record; that goes to the sorter, and the list starts again in the same place.
pub struct Gather {
    table: Table<List>,
    arena: Option<MmapMut>,
    used: usize,
    limit: usize,
}

#[derive(Clone, Copy, Default)]
struct List {
    start: u32,
    capacity: u32,
    len: u32,
    count: u32,
}

impl Gather {
    /// Half of `limit` is for the table and half for the values.
    pub fn new(limit: usize) -> Self {
        Self { table: Table::new(), arena: None, used: 0, limit: (limit / 2).min(u32::MAX as usize / 2) }
    }
}

impl Aggregate for Gather {
    fn absorb(&mut self, batch: &Batch, sorter: &mut Sorter) -> Result<bool> {
        if self.used > self.limit || !self.table.make_room(batch, self.limit) {
            return Ok(false);
        }
        let arena = match &mut self.arena {
            Some(arena) => &mut arena[..],
            // The limit is checked between batches, and each record may start a list of the largest size.
            none => none.insert(pages::zeroed(self.limit + CAPACITY * GATHERED)?),
        };
        let used = &mut self.used;
        self.table.update(batch, |n, list, _| {
            let value = batch.value(n);
            let mut len = list.len as usize;
            if len + value.len() + SLACK > list.capacity as usize || list.count as usize == GATHERED {
                if len + value.len() + SLACK > GATHERED || list.count as usize == GATHERED {
                    list.flush(batch.key(n), arena, sorter)?;
                    len = 0;
                    if value.len() + SLACK > GATHERED {
                        return sorter.push(batch.key(n), value, 1);
                    }
                }
                list.grow(len + value.len() + SLACK, arena, used);
            }
            record::copy(value, arena, list.start as usize + len);
            list.len = (len + value.len()) as u32;
            list.count += 1;
            Ok(())
        })?;
        Ok(true)
    }

    fn drain(&mut self, sorter: &mut Sorter) -> Result<()> {
        self.used = 0;
        let arena = self.arena.as_deref().unwrap_or_default();
        self.table.drain(|key, mut list| list.flush(key, arena, sorter))
    }

    fn keys(&self) -> usize {
        self.table.len()
    }

    fn release(&mut self) {
        (self.table, self.arena) = (Table::new(), None);
    }
}

impl List {
    fn grow(&mut self, needed: usize, arena: &mut [u8], used: &mut usize) {
        if needed > self.capacity as usize {
            let start = self.start as usize;
            arena.copy_within(start..start + self.len as usize, *used);
            (self.start, self.capacity) = (*used as u32, needed.next_power_of_two() as u32);
            *used += self.capacity as usize;
        }
    }

    fn flush(&mut self, key: &[u8], arena: &[u8], sorter: &mut Sorter) -> Result<()> {
        let values = &arena[self.start as usize..][..mem::take(&mut self.len) as usize];
        match mem::take(&mut self.count) {
            0 => Ok(()),
            count => sorter.push(key, values, count.into()),
        }
    }
}
