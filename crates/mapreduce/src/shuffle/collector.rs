//! One map thread's end of the shuffle. It keeps the input's order, and decides whether hashing pays.

use std::mem;
use std::sync::Arc;

use super::aggregate::Aggregate;
use super::batch::{Absorb, Batch};
use super::gather::Gather;
use super::sorter::Sorter;
use super::{Position, Store};
use crate::input::Split;
use crate::{Result, Task};

/// After this many keys, their repeats so far tell roughly how many there will be.
const TRIAL_KEYS: usize = 1 << 15;

/// About what a key takes in a table, counting its empty slots.
const BYTES_PER_KEY: usize = 40;

/// Past this many keys every probe misses the cache, and sorting is no slower.
const MOST_KEYS: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Hashing, but keys may turn out not to repeat.
    Trial,
    Hashing,
    Sorting,
}

pub struct Collector {
    store: Arc<Store>,
    aggregate: Box<dyn Aggregate>,
    sorter: Sorter,
    mode: Mode,
    /// The records that the table has taken since it was last empty.
    absorbed: usize,
    /// The piece that would continue the current stretch of the input.
    next: Option<Position>,
}

impl Collector {
    /// If it `holds_runs`, the store gets none until [`finish`](Self::finish).
    pub fn new(store: Arc<Store>, task: Task, holds_runs: bool) -> Result<Self> {
        let limit = store.budget().table;
        let aggregate =
            store.rules().fold.as_ref().map_or_else(|| Box::new(Gather::new(limit)) as _, |make| make(limit));
        let sorter = Sorter::new(store.clone(), task, holds_runs)?;
        Ok(Self { store, aggregate, sorter, mode: Mode::Trial, absorbed: 0, next: None })
    }

    /// Tells the combiner which task it is part of.
    pub fn enter(&mut self, number: u32, split: &Split) {
        if self.store.rules().combiner.is_some() {
            self.sorter.task.become_map(number, split);
        }
    }

    /// Says that the records of the piece at `position` come now, and that the input goes on at `next`.
    pub fn begin(&mut self, position: Position, next: Position) -> Result<()> {
        if self.next.replace(next) != Some(position) && self.store.keeps_order() {
            self.flush()?;
            self.sorter.restart(position);
        }
        Ok(())
    }

    /// Stores all that it holds, and reports its counts.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.sorter.finish();
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.drain()?;
        self.sorter.flush()
    }

    fn drain(&mut self) -> Result<()> {
        if mem::take(&mut self.absorbed) > 0 { self.aggregate.drain(&mut self.sorter) } else { Ok(()) }
    }

    fn stop_hashing(&mut self) -> Result<()> {
        self.drain()?;
        self.aggregate.release();
        (self.mode, self.sorter.saw_repeats) = (Mode::Sorting, false);
        Ok(())
    }

    fn take(&mut self, batch: &Batch) -> Result<()> {
        while self.mode != Mode::Sorting {
            if self.aggregate.absorb(batch, &mut self.sorter)? {
                self.absorbed += batch.len();
                return self.judge_trial();
            }
            if 2 * self.absorbed < 3 * self.aggregate.keys() { self.stop_hashing()? } else { self.drain()? }
        }
        for n in 0..batch.len() {
            self.sorter.push(batch.key(n), batch.value(n), 1)?;
        }
        if self.sorter.saw_repeats {
            self.mode = Mode::Hashing;
        }
        Ok(())
    }

    /// Among `n` draws from `k` equally common keys, about `n * n / 2k` are repeats.
    fn judge_trial(&mut self) -> Result<()> {
        if self.mode != Mode::Trial || self.aggregate.keys() < TRIAL_KEYS {
            return Ok(());
        }
        let (records, repeats) = (self.absorbed as f64, (self.absorbed - self.aggregate.keys()) as f64);
        let room = (self.store.budget().table / BYTES_PER_KEY).min(MOST_KEYS) as f64;
        self.mode = Mode::Hashing;
        if repeats < records / 4.0 && records * records > 2.0 * repeats * room { self.stop_hashing() } else { Ok(()) }
    }

    /// Takes records whose values decide their partitions, so that equal keys may have to stay apart.
    fn take_prefixed(&mut self, batch: &Batch) -> Result<()> {
        let (mut prefixed, mut key, mut scratch) = (Batch::new(), Vec::new(), Vec::new());
        for n in 0..batch.len() {
            key.clear();
            self.store.partitions().choose(batch.key(n), batch.value(n), &mut scratch)?.append_to(&mut key);
            key.extend_from_slice(batch.key(n));
            prefixed.push(&key, None, |values| values.extend_from_slice(batch.value(n)));
        }
        self.take(&prefixed)
    }
}

impl Absorb for Collector {
    fn absorb(&mut self, batch: &Batch) -> Result<()> {
        if self.store.partitions().need_values() { self.take_prefixed(batch) } else { self.take(batch) }
    }
}
