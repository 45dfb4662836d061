//! What is decided before any task runs.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Runtime, TaskKind, attempts};
use crate::input::{Inputs, Split};
use crate::job::Reduction;
use crate::shuffle::{Partitions, Store};
use crate::{Job, Result};

pub struct Plan {
    /// In the order of the input.
    pub splits: Vec<PlannedSplit>,
    pub reducers: u32,
    /// For a total order: the first key of each partition but the first.
    pub boundaries: Vec<Vec<u8>>,
}

#[derive(Clone)]
pub struct PlannedSplit {
    /// Which of the job's inputs it is from.
    pub source: usize,
    /// Its map task's number.
    pub task: u32,
    pub split: Split,
}

impl Plan {
    pub fn new(runtime: &Runtime, job: &Job, reducers: u32, in_processes: bool) -> Result<Self> {
        let needs_files = in_processes
            || job.needs_sample(reducers)
            || job.isolates_tasks && attempts::allowed(&runtime.conf, TaskKind::Map)? > 1;
        let mut splits = Vec::new();
        for (source, input) in job.inputs.iter().enumerate() {
            let patterns = input.patterns.as_deref().unwrap_or(runtime.conf.inputs());
            let found = input.source.splits(&Inputs::new(runtime, patterns, needs_files))?;
            splits.extend(found.into_iter().map(|split| PlannedSplit { source, task: 0, split }));
        }
        // Hadoop numbers its tasks from the largest split down.
        let mut by_size: Vec<_> = splits.iter_mut().collect();
        by_size.sort_by_key(|planned| Reverse(planned.split.len));
        by_size.into_iter().zip(0..).for_each(|(planned, task)| planned.task = task);
        Ok(Self { splits, reducers, boundaries: Vec::new() })
    }

    /// An empty shuffle and what reads it, unless the job has no reducers.
    pub fn shuffle<'j>(&self, runtime: &Arc<Runtime>, job: &'j Job) -> Option<(Arc<Store>, &'j Reduction)> {
        let reduction = job.reduction.as_ref().filter(|_| self.reducers > 0)?;
        let partitions = Partitions::new(self.reducers, reduction.rules.partitioner.clone(), &self.boundaries);
        Some((Arc::new(Store::new(runtime.clone(), reduction.rules.clone(), partitions)), reduction))
    }
}
