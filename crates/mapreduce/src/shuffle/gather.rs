//! Gathering each key's packed values, in order, for a job that has no fold.
//!
//! A key's list lies in an arena, and doubles by moving. When it is as large as a record should be, it goes to the
//! sorter and starts again.

use std::mem;

use super::aggregate::Aggregate;
use super::batch::{Batch, CAPACITY};
use super::pages::Pages;
use super::record::{self, GATHERED, SLACK};
use super::sorter::Sorter;
use super::table::Table;
use crate::Result;
use crate::scan::simd::prefetch;

pub struct Gather {
    table: Table<List>,
    arena: Option<Arena>,
    /// For the table, and as much again for the values.
    limit: usize,
}

#[derive(Clone, Copy, Default)]
struct List {
    start: u32,
    len: u16,
    count: u16,
}

struct Arena {
    bytes: Pages,
    used: usize,
    /// The starts of the blocks that lists have moved out of, by the logarithm of their size.
    free: [Vec<u32>; GATHERED.ilog2() as usize + 1],
}

impl Gather {
    pub fn new(limit: usize) -> Self {
        Self { table: Table::new(), arena: None, limit: (limit / 2).min(u32::MAX as usize / 2) }
    }
}

impl Aggregate for Gather {
    fn absorb(&mut self, batch: &Batch, sorter: &mut Sorter) -> Result<bool> {
        let arena = match &mut self.arena {
            Some(arena) => arena,
            // The limit is checked between batches, and each record may start a list of the largest size.
            none => none.insert(Arena {
                bytes: sorter.pool().take(self.limit + CAPACITY * GATHERED)?,
                used: 0,
                free: Default::default(),
            }),
        };
        if arena.used > self.limit || !self.table.make_room(batch, self.limit) {
            return Ok(false);
        }
        let (found, entries) = self.table.find(batch);
        for found in found {
            prefetch(arena.bytes.as_ptr().wrapping_add(entries[found.number()].state.end()));
        }
        for (n, found) in found.iter().enumerate() {
            let (list, value) = (&mut entries[found.number()].state, batch.value(n));
            if !list.has_room(value) && !list.make_room(batch.key(n), value, arena, sorter)? {
                continue;
            }
            record::copy(value, &mut arena.bytes, list.end());
            list.len += value.len() as u16;
            list.count += 1;
        }
        Ok(true)
    }

    fn drain(&mut self, sorter: &mut Sorter) -> Result<()> {
        let Some(arena) = &mut self.arena else { return Ok(()) };
        (arena.used, arena.free) = Default::default();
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
    #[inline(always)]
    fn end(&self) -> usize {
        self.start as usize + usize::from(self.len)
    }

    /// The size of the block that a list of this length is in.
    #[inline(always)]
    fn block(len: usize) -> usize {
        2 << (len + SLACK).ilog2()
    }

    /// An empty list has no block.
    #[inline(always)]
    fn has_room(&self, value: &[u8]) -> bool {
        let (len, grown) = (usize::from(self.len) + SLACK, usize::from(self.len) + SLACK + value.len());
        // The two have the same highest bit.
        (len ^ grown < len) & (1..GATHERED as u16).contains(&self.count)
    }

    /// Returns false if the value is too large for any list, and has gone straight to the sorter.
    #[inline(never)]
    fn make_room(&mut self, key: &[u8], value: &[u8], arena: &mut Arena, sorter: &mut Sorter) -> Result<bool> {
        let old = *self;
        if Self::block(usize::from(self.len) + value.len()) > GATHERED || usize::from(self.count) == GATHERED {
            self.flush(key, arena, sorter)?;
        }
        let block = Self::block(usize::from(self.len) + value.len());
        if block <= GATHERED {
            self.start = arena.free[block.ilog2() as usize].pop().unwrap_or_else(|| {
                arena.used += block;
                (arena.used - block) as u32
            });
            let from = old.start as usize;
            arena.bytes.copy_within(from..from + usize::from(self.len), self.start as usize);
        } else {
            sorter.push(key, value, 1)?;
        }
        if old.count > 0 {
            arena.free[Self::block(old.len.into()).ilog2() as usize].push(old.start);
        }
        Ok(block <= GATHERED)
    }

    fn flush(&mut self, key: &[u8], arena: &Arena, sorter: &mut Sorter) -> Result<()> {
        let Self { start, len, count } = mem::take(self);
        if count == 0 { Ok(()) } else { sorter.push(key, &arena.bytes[start as usize..][..len.into()], count.into()) }
    }
}
