//! The boundaries between the parts of a total order.
//!
//! They come from running the mapper on the starts of evenly spaced stretches of the input. Nothing here depends on
//! the threads or the memory, so the same input always gives the same parts.

use std::sync::Arc;

use super::Runtime;
use super::plan::{Plan, PlannedSplit};
use crate::context::Target;
use crate::error::guard;
use crate::input::{Piece, Split};
use crate::shuffle::{Absorb, Batch};
use crate::{Job, Result, Task};

/// The sample is this many bytes of input, from up to this many places.
const BYTES: usize = 4 << 20;
const PLACES: u64 = 512;

/// A boundary need not be a whole key.
const KEPT_OF_KEY: usize = 512;

pub fn boundaries(runtime: &Arc<Runtime>, job: &Job, plan: &Plan) -> Result<Vec<Vec<u8>>> {
    let Some(reduction) = job.reduction.as_ref().filter(|_| job.needs_sample(plan.reducers)) else {
        return Ok(Vec::new());
    };
    let places = places(&plan.splits);
    let mut sample = Sample::default();
    for place in &places {
        runtime.check()?;
        // A record that cannot be read or mapped is met again by its map task, which reports it properly.
        let _ = guard(|| sample.read(runtime, job, place, BYTES / places.len()));
    }

    let mut keys: Vec<&[u8]> = sample.keys.iter().map(|key| &sample.bytes[key.clone()]).collect();
    keys.sort_unstable();
    let (parts, mut scratch) = (plan.reducers as usize, Vec::new());
    let firsts = (1..parts).filter_map(|part| keys.get(keys.len() * part / parts));
    Ok(firsts
        .map(|key| key[..reduction.rules.group_len.map_or(key.len(), |len| len(key, &mut scratch))].to_vec())
        .collect())
}

/// The stretches that begin at evenly spaced bytes of the input.
fn places(splits: &[PlannedSplit]) -> Vec<PlannedSplit> {
    let spacing = splits.iter().map(|planned| planned.split.len).sum::<u64>().div_ceil(PLACES).max(1);
    let (mut places, mut next) = (Vec::new(), 0);
    for planned in splits {
        let whole = &planned.split;
        let offsets = (next..whole.len).step_by(spacing as usize);
        if whole.is_divisible {
            let stretch =
                |offset| Split { start: whole.start + offset, len: spacing.min(whole.len - offset), ..whole.clone() };
            places.extend(offsets.clone().map(|offset| PlannedSplit { split: stretch(offset), ..planned.clone() }));
        } else if next < whole.len {
            places.push(planned.clone());
        }
        next = next + offsets.count() as u64 * spacing - whole.len;
    }
    places
}

#[derive(Default)]
struct Sample {
    bytes: Vec<u8>,
    keys: Vec<std::ops::Range<usize>>,
    /// How many more keys the current place may add, since a mapper may write any number.
    allowance: usize,
}

impl Sample {
    fn read(&mut self, runtime: &Arc<Runtime>, job: &Job, place: &PlannedSplit, size: usize) -> Result<()> {
        let (mut reader, records) = job.inputs[place.source].source.open(&place.split, &runtime.conf)?;
        // The task's counts are never reported.
        let (mut mapper, mut task, mut piece) = (records.mapper(), Task::new(runtime), Piece::default());
        task.become_map(place.task, &place.split);
        self.allowance = size / 32;
        mapper.setup(&mut task, Target::Shuffle(self))?;
        if reader.read(&mut piece, size)? {
            mapper
                .map(&piece, place.split.start == 0, &mut task, Target::Shuffle(self))
                .map_err(|failure| failure.error)?;
        }
        mapper.cleanup(&mut task, Target::Shuffle(self))
    }
}

impl Absorb for Sample {
    fn absorb(&mut self, batch: &Batch) -> Result<()> {
        for key in (0..batch.len().min(self.allowance)).map(|n| batch.key(n)) {
            let start = self.bytes.len();
            self.bytes.extend_from_slice(&key[..key.len().min(KEPT_OF_KEY)]);
            self.keys.push(start..self.bytes.len());
            self.allowance -= 1;
        }
        Ok(())
    }
}
