//! Running a job: plan it, run its tasks, publish its output.
//!
//! A [`Plan`](plan::Plan) and the job's name and configuration are all that a task needs. There are two executors, and
//! both run tasks through [`map`] and [`reduce`]. The default one does so on the threads of this process, and keeps the
//! shuffle in memory while it fits. The other starts a process for each task, and keeps the shuffle in files.

mod attempts;
mod budget;
pub(crate) mod machine;
mod map;
mod plan;
mod processes;
mod progress;
mod reduce;
mod runtime;
mod sample;
mod schedule;
mod shared_split;
mod timer;

use std::sync::Arc;

pub(crate) use budget::{Budget, Resources};
pub(crate) use processes::serve_task;
pub(crate) use progress::Tracker;
pub use progress::{Phase, Progress};
pub(crate) use runtime::Runtime;
pub(crate) use timer::TaskTimer;
pub use timer::{TaskKind, TaskTime};

use crate::error::guard;
use crate::output::cannot_write;
use crate::{Counter, Error, Job, Result};
use map::Destination;
use plan::Plan;

const EXECUTOR: &str = "howdah.executor";

/// Runs the job that `make` builds, up to the point where its output folder only has to be published.
pub(crate) fn execute(runtime: &Arc<Runtime>, make: impl FnOnce() -> Result<Job>) -> Result<()> {
    let in_processes = uses_processes(runtime).map_err(Error::into_refusal)?;
    let job = guard(make).map_err(Error::into_refusal)?;
    let (mut plan, layout) = guard(|| {
        let reducers = job.reducers(&runtime.conf)?;
        let layout = job.layout(&runtime.conf, reducers)?;
        Ok((Plan::new(runtime, &job, reducers, in_processes)?, layout))
    })
    .map_err(Error::into_refusal)?;
    plan.boundaries = sample::boundaries(runtime, &job, &plan)?;
    start_counters(runtime, &plan);

    if in_processes {
        processes::run(runtime, &plan)?;
    } else if let Some((store, reducer)) = plan.shuffle(runtime, &job) {
        map::run(runtime, &job, &plan.splits, Destination::Shuffle(&store))?;
        reduce::run(runtime, &job, reducer, &store, &layout, 0..plan.reducers)?;
    } else {
        map::run(runtime, &job, &plan.splits, Destination::Parts(&layout))?;
    }

    runtime.sync().map_err(cannot_write)?;
    runtime.remove_work_folder()?;
    if runtime.conf.get_bool("mapreduce.fileoutputcommitter.marksuccessfuljobs", true)? {
        runtime.output.join("_SUCCESS").create()?;
    }
    runtime.check()
}

fn uses_processes(runtime: &Runtime) -> Result<bool> {
    match runtime.conf.get_or(EXECUTOR, "threads")?.trim() {
        "threads" => Ok(false),
        "processes" => Ok(true),
        other => Err(Error::new(format!("{EXECUTOR} is `{other}`; it must be threads or processes"))),
    }
}

/// Makes the counters that Hadoop reports for such a job appear even if they stay 0.
fn start_counters(runtime: &Runtime, plan: &Plan) {
    use Counter::*;
    let mut counters = runtime.counters.lock();
    counters.add_standard(LaunchedMaps, plan.splits.len() as u64);
    let always = [MapInputRecords, MapOutputRecords, SpilledRecords, BytesRead, BytesWritten];
    let reported = Counter::ALL.into_iter().filter(|counter| plan.reducers > 0 || always.contains(counter));
    for counter in reported {
        counters.add_standard(counter, if counter == LaunchedReduces { plan.reducers.into() } else { 0 });
    }
}
