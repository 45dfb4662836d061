//! All the runs of a job: [`Store`] while the maps add to them, and then [`Sorted`] for the reducers.

use std::io::{BufWriter, Write};
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use howdah_fs::Path;
use parking_lot::Mutex;

use super::run::{Run, RunWriter, Written};
use super::sort::common_prefix;
use super::spill::{Resident, SpillFile};
use super::{Groups, KeyRange, Merge, Partitions, Pool, Rules, ranges};
use crate::Result;
use crate::execute::{Budget, Runtime};

/// A range is about this much work, unless it takes more to make up for opening every run.
const RANGE_WEIGHT: u64 = 4 << 20;

/// The most runs that are merged at once, and the least that each is given to read through.
const MAX_FAN_IN: usize = 512;
const MIN_WINDOW: usize = 8 << 10;

pub struct Store {
    pub(super) runtime: Arc<Runtime>,
    pub(super) pool: Pool,
    rules: Rules,
    partitions: Partitions,
    /// What is left of the budget for runs in memory.
    resident: Arc<AtomicUsize>,
    /// The weight between two marks of an index. It doubles whenever the indexes outgrow their budget.
    stride: AtomicU64,
    /// The runs, and the size of their indexes.
    runs: Mutex<(Vec<Run>, usize)>,
}

impl Store {
    pub fn new(runtime: Arc<Runtime>, rules: Rules, partitions: Partitions) -> Self {
        let resident = Arc::new(AtomicUsize::new(runtime.budget.resident));
        let stride = AtomicU64::new((runtime.budget.piece as u64).clamp(16, 8 << 10));
        Self { runtime, pool: Pool::default(), rules, partitions, resident, stride, runs: Mutex::default() }
    }

    /// Takes its buffers from `pool`.
    pub fn with_pool(self, pool: Pool) -> Self {
        Self { pool, ..self }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    #[inline]
    pub fn partitions(&self) -> &Partitions {
        &self.partitions
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.runtime.budget
    }

    /// Whether the order of a key's values matters. It does not to a fold.
    pub fn keeps_order(&self) -> bool {
        self.rules.fold.is_none()
    }

    pub(super) fn stride(&self) -> u64 {
        self.stride.load(Relaxed)
    }

    pub(super) fn reserve(&self, len: usize) -> Result<Option<Resident>> {
        Resident::within(&self.resident, len, &self.pool)
    }

    pub(super) fn spill_file(&self) -> Result<SpillFile> {
        SpillFile::new(&self.runtime.spill_folder()?)
    }

    pub fn add(&self, run: Run) {
        let (runs, index_bytes) = &mut *self.runs.lock();
        *index_bytes += run.index.memory();
        runs.push(run);
        // Each index keeps its two ends, whatever the stride.
        if *index_bytes > self.budget().indexes + runs.len() * 2048 {
            let stride = 2 * self.stride();
            self.stride.store(stride, Relaxed);
            runs.iter_mut().for_each(|run| run.index.thin(stride));
            *index_bytes = runs.iter().map(|run| run.index.memory()).sum();
        }
    }

    /// Takes the runs. If they are too many to merge at once, neighbours are merged first; only `range` is kept then.
    pub fn seal(&self, range: &KeyRange) -> Result<Sorted<&Self>> {
        Ok(Sorted::new(self, self.take_runs(range)?))
    }

    /// Like [`seal`](Self::seal), for readers that outlive the caller.
    pub fn seal_shared(self: &Arc<Self>, range: &KeyRange) -> Result<Sorted<Arc<Self>>> {
        Ok(Sorted::new(self.clone(), self.take_runs(range)?))
    }

    fn take_runs(&self, range: &KeyRange) -> Result<Vec<Run>> {
        loop {
            let (mut runs, _) = std::mem::take(&mut *self.runs.lock());
            runs.sort_by_key(|run| run.order);
            let window = runs.iter().map(|run| run.largest_record).fold(MIN_WINDOW, usize::max);
            let fan_in = (self.budget().windows / window).clamp(2, MAX_FAN_IN);
            if runs.len() <= fan_in {
                return Ok(runs);
            }
            let group = runs.len().div_ceil(fan_in).min(fan_in);
            let groups = Mutex::new(runs.into_iter());
            self.runtime.on_all_threads(|_| {
                let mut spill = None;
                loop {
                    let runs: Vec<Run> = groups.lock().by_ref().take(group).collect();
                    let Some(order) = runs.first().map(|run| run.order) else { return Ok(()) };
                    let spill = match &mut spill {
                        Some(spill) => spill,
                        none => none.insert(self.spill_file()?),
                    };
                    let sorted = Sorted::new(self, runs);
                    let (written, place) =
                        spill.append(self.budget().chunk, self.stride(), |out| sorted.copy(range, out))?;
                    self.add(written.into_run(order, place));
                }
            })?;
        }
    }
}

/// Runs in input order, few enough to be merged at once.
pub struct Sorted<S> {
    store: S,
    runs: Vec<Run>,
    /// How many bytes all keys share.
    shared: usize,
}

impl<S: Deref<Target = Store>> Sorted<S> {
    fn new(store: S, runs: Vec<Run>) -> Self {
        let extremes = || runs.iter().flat_map(|run| run.index.extremes());
        let shared = extremes().min().zip(extremes().max()).map_or(0, |(least, most)| common_prefix(least, most));
        Self { store, runs, shared }
    }

    pub fn bytes(&self) -> u64 {
        self.runs.iter().map(|run| run.index.len()).sum()
    }

    /// Keys at which the work can be divided among threads.
    pub fn boundaries(&self) -> Vec<Vec<u8>> {
        let Store { runtime, partitions, rules, .. } = &*self.store;
        let total: u64 = self.runs.iter().map(|run| run.index.weight()).sum();
        let threads = runtime.threads as u64;
        // The output of a range waits in memory until that of the ranges before it is written.
        let fitting = (runtime.budget.waiting as u64 / threads / 2).min(16 * runtime.budget.piece as u64);
        let opening = self.runs.len() as u64 * self.store.stride();
        let weight = (total / (8 * threads)).min(RANGE_WEIGHT).min(fitting).max(4 * opening);
        ranges::boundaries(&self.runs, weight, partitions.width(), rules.group_len)
    }

    /// The groups of a range, in order. They count as the job's progress.
    pub fn groups<'r>(&'r self, range: &'r KeyRange) -> Result<Groups<'r>> {
        let merge = Merge::open(&self.runs, range, self.shared, &self.store.runtime, true)?;
        Ok(Groups::new(merge, self.store.partitions.width(), self.store.rules.group_len))
    }

    fn copy(&self, range: &KeyRange, mut out: RunWriter<impl Write>) -> Result<Written> {
        let mut merge = Merge::open(&self.runs, range, self.shared, &self.store.runtime, false)?;
        while let Some(cursor) = merge.current() {
            out.push(cursor.record(), cursor.key(), cursor.layout.count)?;
            merge.advance()?;
        }
        Ok(out.finish(self.runs.iter().flat_map(|run| run.index.extremes()).max().unwrap_or_default())?)
    }

    /// Writes a range as one run in a file of its own.
    pub fn save(&self, range: &KeyRange, path: &Path) -> Result<()> {
        let mut file = BufWriter::with_capacity(self.store.budget().chunk, path.create()?);
        let written = self.copy(range, RunWriter::new(&mut file, self.store.stride()))?;
        file.write_all(&written.trailer())?;
        Ok(file.flush()?)
    }

    /// Frees the runs on all threads, since unmapping gigabytes takes a while.
    pub fn discard(self) -> Result<()> {
        let runs = Mutex::new(self.runs);
        self.store.runtime.on_all_threads(|_| {
            while let Some(run) = { runs.lock().pop() } {
                drop(run);
            }
            Ok(())
        })
    }
}
