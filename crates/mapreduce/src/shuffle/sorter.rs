//! One thread's way from records to runs: fill the buffer, sort it, combine it, store it.

use std::io::Write;
use std::mem;
use std::sync::Arc;

use super::batch::{Absorb, Batch};
use super::buffer::Buffer;
use super::partition::Prefix;
use super::run::{Place, Run, RunWriter, Written};
use super::spill::{Resident, SpillFile};
use super::{Groups, KeyRange, Merge, Pool, Position, Store};
use crate::context::Target;
use crate::counters::Tally;
use crate::reducer::{Reduce, Role};
use crate::{Counter, Error, Result, Task};

/// The first buffers are about the size of the cache. Later ones grow with the job, which keeps the runs few.
const FIRST_CAPACITY: usize = 16 << 20;

pub struct Sorter {
    store: Arc<Store>,
    /// The combiner's task, which also holds this thread's counts.
    pub(super) task: Task,
    combiner: Option<Arc<dyn Reduce>>,
    buffer: Buffer,
    /// Whether keys come with their partition's prefix.
    prefixed: bool,
    scratch: Vec<u8>,
    spill: Option<SpillFile>,
    order: (Position, u64),
    held: Option<Vec<Run>>,
    stored_bytes: usize,
    /// Whether the last run's keys came twice or more, on average.
    pub(super) saw_repeats: bool,
}

impl Sorter {
    pub(super) fn new(store: Arc<Store>, task: Task, holds_runs: bool) -> Result<Self> {
        Ok(Self {
            combiner: store.rules().combiner.clone(),
            buffer: Buffer::new(0, &store.pool)?,
            prefixed: store.partitions().come_first(),
            scratch: Vec::new(),
            spill: None,
            order: Default::default(),
            held: holds_runs.then(Vec::new),
            stored_bytes: 0,
            saw_repeats: false,
            store,
            task,
        })
    }

    pub(super) fn pool(&self) -> &Pool {
        &self.store.pool
    }

    pub(super) fn tally(&mut self) -> &mut Tally {
        self.task.tally()
    }

    /// Says where in the input the next records come from. The buffer is empty.
    pub(super) fn restart(&mut self, position: Position) {
        self.order = (position, 0);
    }

    /// Adds `count` values of a key.
    #[inline(always)]
    pub(super) fn push(&mut self, key: &[u8], values: &[u8], count: u64) -> Result<()> {
        let prefix = if self.prefixed {
            Prefix::default()
        } else {
            self.store.partitions().choose(key, values, &mut self.scratch)?
        };
        self.push_into(prefix, key, values, count)
    }

    #[inline(always)]
    fn push_into(&mut self, prefix: Prefix, key: &[u8], values: &[u8], count: u64) -> Result<()> {
        while !self.buffer.push(prefix, key, values, count) {
            self.make_room(Buffer::room_for(key, values))?;
        }
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, needed: usize) -> Result<()> {
        if needed > Buffer::MAX_CAPACITY {
            return Err(Error::new(format!(
                "a record of {needed} bytes is over the limit of 2 GiB; write smaller ones"
            )));
        }
        self.flush()?;
        // A combiner reads a copy of the buffer.
        let most = self.store.budget().sort_buffer >> u8::from(self.store.rules().combiner.is_some());
        let wanted = (self.stored_bytes / 16).max(FIRST_CAPACITY).next_power_of_two();
        let wanted = wanted.min(most).min(Buffer::MAX_CAPACITY).max(needed);
        if !(wanted..2 * wanted).contains(&self.buffer.capacity()) {
            self.buffer = Buffer::new(wanted, self.pool())?;
        }
        Ok(())
    }

    /// Turns what the buffer holds into a run.
    pub(super) fn flush(&mut self) -> Result<()> {
        if self.buffer.records() == 0 {
            return Ok(());
        }
        self.task.check()?;
        self.saw_repeats = 2 * self.buffer.sort() <= self.buffer.records();
        // While it is taken, what it writes is stored as it is.
        if let Some(combiner) = self.combiner.take() {
            self.combine(&*combiner)?;
            self.combiner = Some(combiner);
            return Ok(());
        }
        let (buffer, stride) = (&self.buffer, self.store.stride());
        let (written, place) = match self.store.reserve(buffer.bytes())? {
            Some(resident) => write_resident(buffer, resident, stride)?,
            None => {
                self.task.tally().add(Counter::SpilledRecords, buffer.records() as u64);
                let spill = match &mut self.spill {
                    Some(spill) => spill,
                    none => none.insert(self.store.spill_file()?),
                };
                spill.append(self.store.budget().chunk, stride, |writer| write(buffer, writer))?
            }
        };
        self.task.tally().add(Counter::ReduceShuffleBytes, buffer.bytes() as u64);
        self.stored_bytes += buffer.bytes();
        let run = written.into_run(self.order, place);
        match &mut self.held {
            Some(held) => held.push(run),
            None => self.store.add(run),
        }
        self.order.1 += 1;
        self.buffer.clear();
        Ok(())
    }

    pub(super) fn finish(mut self) {
        self.held.into_iter().flatten().for_each(|run| self.store.add(run));
        self.task.report();
    }

    /// Passes the sorted buffer through the combiner. As in Hadoop, what that writes stays in its partition.
    fn combine(&mut self, combiner: &dyn Reduce) -> Result<()> {
        let store = self.store.clone();
        let (written, place) = write_resident(&self.buffer, Resident::new(self.buffer.bytes(), self.pool())?, 1 << 10)?;
        let runs: [Run; 1] = [written.into_run(self.order, place)];
        let mut partitions: Vec<u32> = Vec::new();
        for (_, key, _) in self.buffer.sorted() {
            partitions.extend(Some(store.partitions().of_prefixed(key)).filter(|next| partitions.last() != Some(next)));
        }
        self.buffer.clear();

        let saw_repeats = self.saw_repeats;
        let spare = self.task.fork();
        let mut task = mem::replace(&mut self.task, spare);
        for partition in partitions {
            let range = KeyRange::partitions(partition..partition + 1, store.partitions());
            let merge = Merge::open(&runs, &range, 0, &store.runtime, false)?;
            let groups = Groups::new(merge, store.partitions().width(), None);
            let mut out = Combined { prefix: store.partitions().prefix(partition), sorter: self };
            combiner.reduce(Role::Combiner, groups, &mut task, Target::Shuffle(&mut out))?;
        }
        // What was counted meanwhile went to the stand-in.
        task.tally().merge(self.task.tally());
        self.task = task;
        self.flush()?;
        self.saw_repeats = saw_repeats;
        Ok(())
    }
}

struct Combined<'a> {
    sorter: &'a mut Sorter,
    prefix: Prefix,
}

impl Absorb for Combined<'_> {
    fn absorb(&mut self, batch: &Batch) -> Result<()> {
        (0..batch.len()).try_for_each(|n| self.sorter.push_into(self.prefix, batch.key(n), batch.value(n), 1))
    }
}

fn write_resident(buffer: &Buffer, mut resident: Resident, stride: u64) -> Result<(Written, Place)> {
    let written = write(buffer, RunWriter::new(&mut resident.bytes[..], stride))?;
    Ok((written, Place::Memory(Arc::new(resident))))
}

fn write(buffer: &Buffer, mut writer: RunWriter<impl Write>) -> Result<Written> {
    let mut last_key: &[u8] = &[];
    for (record, key, count) in buffer.sorted() {
        writer.push(record, key, count)?;
        last_key = key;
    }
    Ok(writer.finish(last_key)?)
}
