//! Running reduce tasks on all threads.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Phase, Runtime, TaskKind, attempts};
use crate::context::Target;
use crate::error::guard;
use crate::job::{Reach, Reduction};
use crate::output::{AnyLayout, PartFile, PartWriter};
use crate::reducer::Role;
use crate::shuffle::{KeyRange, Store};
use crate::{Job, Result, Task};

/// What a thread takes at a time: a range of one partition's keys. A reducer with state gets the whole partition.
struct Unit {
    partition: u32,
    part: Arc<PartFile>,
    number: u64,
    is_last: bool,
    range: KeyRange,
}

/// Writes the part files with these numbers.
pub fn run(
    runtime: &Arc<Runtime>,
    job: &Job,
    reduction: &Reduction,
    store: &Store,
    layout: &Arc<dyn AnyLayout>,
    parts: Range<u32>,
) -> Result<()> {
    let sorted = store.seal(&KeyRange::partitions(parts.clone(), store.partitions()))?;
    runtime.progress.begin(Phase::Reduce, Some(sorted.bytes()));
    let boundaries = match &reduction.reach {
        Reach::Any => sorted.boundaries(),
        Reach::Range(ranges) => evenly(sorted.boundaries(), ranges(sorted.bytes(), runtime.threads)),
        Reach::Whole => Vec::new(),
    };

    let new_part = |partition, attempt| {
        PartFile::new(runtime, layout, TaskKind::Reduce, partition, parts.len(), attempt).map(Arc::new)
    };
    let units_of = |partition: u32| -> Result<Vec<Unit>> {
        let part = new_part(partition, 0)?;
        let ranges = KeyRange::partitions(partition..partition + 1, store.partitions()).cut(&boundaries);
        let last = ranges.len() as u64 - 1;
        let unit = |(range, number)| Unit { partition, part: part.clone(), number, is_last: number == last, range };
        Ok(ranges.into_iter().zip(0..).map(unit).collect())
    };
    let remaining = Mutex::new((parts.clone(), Vec::new().into_iter()));
    let next_unit = || -> Result<Option<Unit>> {
        let (partitions, units) = &mut *remaining.lock();
        if units.len() == 0
            && let Some(partition) = partitions.next()
        {
            *units = units_of(partition)?.into_iter();
        }
        Ok(units.next())
    };

    let reduce = |unit: &Unit, attempt: u32| {
        let mut task = Task::new(runtime).with_attempt(attempt);
        task.become_reduce(unit.partition);
        let mut writer =
            PartWriter::new(if attempt == 0 { unit.part.clone() } else { new_part(unit.partition, attempt)? });
        writer.begin(unit.number)?;
        reduction.reducer.reduce(Role::Reducer, sorted.groups(&unit.range)?, &mut task, Target::Part(&mut writer))?;
        writer.finish(unit.is_last)?;
        task.report();
        Ok(())
    };
    runtime.on_all_threads(|_| {
        while let Some(unit) = next_unit()? {
            if job.isolates_tasks && matches!(reduction.reach, Reach::Whole) {
                attempts::retry(runtime, TaskKind::Reduce, |attempt| guard(|| reduce(&unit, attempt)))?;
            } else {
                reduce(&unit, 0)?;
            }
        }
        Ok(())
    })?;
    sorted.discard()
}

/// Those of the boundaries between equal ranges that leave at most so many.
fn evenly(boundaries: Vec<Vec<u8>>, most: usize) -> Vec<Vec<u8>> {
    let all = boundaries.len() + 1;
    let kept = most.clamp(1, all);
    (1..kept).map(|range| boundaries[range * all / kept - 1].clone()).collect()
}
