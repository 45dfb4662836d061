//! Running map tasks on all threads.

use std::sync::Arc;

use parking_lot::Mutex;

use super::plan::PlannedSplit;
use super::schedule::Schedule;
use super::shared_split::{Fault, Opened, SharedSplit, Taken};
use super::{Phase, Runtime, TaskKind, attempts};
use crate::context::Target;
use crate::error::guard;
use crate::input::{Origin, Piece};
use crate::output::{AnyLayout, PartFile, PartWriter};
use crate::shuffle::{Collector, Position, Store};
use crate::{Counter, Error, ErrorKind, Job, Result, Task};

/// Where the mappers' records go.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Shuffle(&'a Arc<Store>),
    /// A part file for each split.
    Parts(&'a Arc<dyn AnyLayout>),
}

pub fn begin_phase(runtime: &Runtime, splits: &[PlannedSplit]) {
    let len = |planned: &PlannedSplit| match planned.split.origin {
        Origin::Pipe(_) | Origin::Stdin => None,
        _ => Some(planned.split.len),
    };
    runtime.progress.begin(Phase::Map, splits.iter().map(len).sum());
}

pub fn run(runtime: &Arc<Runtime>, job: &Job, splits: &[PlannedSplit], destination: Destination) -> Result<()> {
    begin_phase(runtime, splits);
    let schedule = Schedule::new(splits.len(), runtime.threads);
    let faults = Mutex::new(Vec::new());
    let start = |number: usize| SharedSplit::new(number, &splits[number], &job.inputs[splits[number].source]);
    let result = runtime.on_all_threads(|thread| {
        let mut worker = Worker::new(runtime, destination, splits.len(), None)?;
        while let Some(split) = schedule.next(thread, start) {
            if job.isolates_tasks && !split.input.is_stateless {
                attempts::retry(runtime, TaskKind::Map, |attempt| {
                    let mut worker = Worker::new(runtime, destination, splits.len(), Some(attempt))?;
                    let split = start(split.number);
                    worker.try_map(&split).map_err(|fault| split.locate(fault, runtime))?;
                    guard(|| worker.finish())
                })?;
            } else if let Err(fault) = worker.try_map(&split) {
                if fault.error.kind() != ErrorKind::Interrupted {
                    faults.lock().push((split, fault));
                }
                return Err(Error::interrupted());
            }
        }
        worker.finish()
    });
    // Of several bad records, the first in the input is the one to show.
    let first = faults.into_inner().into_iter().min_by_key(|(split, fault)| (split.number, fault.record));
    first.map_or(result, |(split, fault)| Err(split.locate(fault, runtime)))
}

struct Worker<'a> {
    runtime: &'a Arc<Runtime>,
    destination: Destination<'a>,
    splits: usize,
    task: Task,
    piece: Piece,
    collector: Option<Collector>,
}

/// One thread's end of the destination, for one split.
enum Outlet<'a> {
    Shuffle(&'a mut Collector),
    Part(PartWriter),
}

impl Outlet<'_> {
    fn target(&mut self) -> Target<'_> {
        match self {
            Self::Shuffle(collector) => Target::Shuffle(*collector),
            Self::Part(writer) => Target::Part(writer),
        }
    }

    fn begin(&mut self, split: usize, piece: u64, is_end: bool) -> Result<()> {
        let next = if is_end { Position { split: split + 1, piece: 0 } } else { Position { split, piece: piece + 1 } };
        match self {
            Self::Shuffle(collector) => collector.begin(Position { split, piece }, next),
            Self::Part(writer) => writer.begin(piece),
        }
    }

    fn finish(self, got_end: bool) -> Result<()> {
        if let Self::Part(writer) = self { writer.finish(got_end) } else { Ok(()) }
    }
}

impl<'a> Worker<'a> {
    /// A worker for one `attempt` at a task adds nothing to the job until it finishes.
    fn new(
        runtime: &'a Arc<Runtime>,
        destination: Destination<'a>,
        splits: usize,
        attempt: Option<u32>,
    ) -> Result<Self> {
        let task = Task::new(runtime).with_attempt(attempt.unwrap_or(0));
        let collector = match destination {
            Destination::Shuffle(store) => Some(Collector::new(store.clone(), task.fork(), attempt.is_some())?),
            Destination::Parts(_) => None,
        };
        Ok(Self { runtime, destination, splits, task, piece: Piece::default(), collector })
    }

    fn try_map(&mut self, split: &SharedSplit) -> Result<(), Fault> {
        guard(|| Ok(self.map(split))).unwrap_or_else(|panic| Err(panic.into()))
    }

    /// Works on a split until it has no more pieces.
    fn map(&mut self, split: &SharedSplit) -> Result<(), Fault> {
        let Self { runtime, destination, splits, task, piece, collector } = self;
        let PlannedSplit { task: number, split: range, .. } = split.planned;
        runtime.check()?;
        let new_part = || match destination {
            Destination::Parts(layout) => {
                Ok(Some(Arc::new(PartFile::new(runtime, layout, TaskKind::Map, *number, *splits, task.attempt())?)))
            }
            Destination::Shuffle(_) => Ok(None),
        };
        let Some(Opened { records, part }) = split.open(runtime, new_part)? else { return Ok(()) };
        let mut outlet = match (part, collector) {
            (Some(part), _) => Outlet::Part(PartWriter::new(part)),
            (None, collector) => {
                Outlet::Shuffle(collector.as_mut().expect("a job with no parts to write has a shuffle"))
            }
        };
        if let Outlet::Shuffle(collector) = &mut outlet {
            collector.enter(*number, range);
        }
        task.become_map(*number, range);
        let keeps_order = !matches!(destination, Destination::Shuffle(store) if !store.keeps_order());
        let (mut mapper, has_state) = (records.clone().mapper(), !split.input.is_stateless);

        loop {
            runtime.check()?;
            let size =
                if keeps_order && split.is_shared() { runtime.budget.shared_piece } else { runtime.budget.piece };
            let (at, is_end) = match split.take(piece, size, task, runtime)? {
                Taken::Piece(at) => (at, false),
                Taken::End(at) => (at, true),
                Taken::Nothing => return Ok(outlet.finish(false)?),
            };
            let begun = outlet.begin(split.number, at, is_end);
            let begun =
                begun.and_then(|()| if has_state && at == 0 { mapper.setup(task, outlet.target()) } else { Ok(()) });
            if is_end {
                begun?;
                if has_state {
                    mapper.cleanup(task, outlet.target())?;
                }
                outlet.finish(true)?;
                split.finish(runtime);
                return Ok(());
            }
            let began_file = at == 0 && range.start == 0;
            match begun.map_err(Into::into).and_then(|()| mapper.map(piece, began_file, task, outlet.target())) {
                Ok(count) => {
                    split.count(at, count);
                    task.tally().add(Counter::MapInputRecords, count);
                }
                Err(failure) => {
                    // Another thread may have met a bad record in a later piece, and need this one's count.
                    split.count(at, records.count(piece));
                    return Err(Fault { error: failure.error, record: failure.record.map(|record| (at, record)) });
                }
            }
        }
    }

    fn finish(mut self) -> Result<()> {
        self.collector.map_or(Ok(()), Collector::finish)?;
        self.task.report();
        Ok(())
    }
}
