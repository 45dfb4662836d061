//! Running reduce tasks on all threads.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Phase, Runtime, TaskKind};
use crate::context::Target;
use crate::job::Reduction;
use crate::output::{AnyLayout, PartFile, PartWriter};
use crate::reducer::Role;
use crate::shuffle::{KeyRange, Store};
use crate::{Result, Task};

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
    reduction: &Reduction,
    store: &Store,
    layout: &Arc<dyn AnyLayout>,
    parts: Range<u32>,
) -> Result<()> {
    let sorted = store.seal(&KeyRange::partitions(parts.clone(), store.partitions()))?;
    runtime.progress.begin(Phase::Reduce, Some(sorted.bytes()));
    let boundaries = if reduction.is_stateless { sorted.boundaries() } else { Vec::new() };

    let units_of = |partition: u32| -> Result<Vec<Unit>> {
        let part = Arc::new(PartFile::new(runtime, layout, TaskKind::Reduce, partition, parts.len())?);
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

    runtime.on_all_threads(|_| {
        let mut task = Task::new(runtime);
        while let Some(Unit { partition, part, number, is_last, range }) = next_unit()? {
            task.become_reduce(partition);
            let mut writer = PartWriter::new(part);
            writer.begin(number)?;
            reduction.reducer.reduce(Role::Reducer, sorted.groups(&range)?, &mut task, Target::Part(&mut writer))?;
            writer.finish(is_last)?;
        }
        task.report();
        Ok(())
    })?;
    sorted.discard()
}
