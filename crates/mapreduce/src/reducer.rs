//! Reducers, and the loop that feeds one the groups of a key range.

use crate::context::Target;
use crate::error::{Subject, guard};
use crate::shuffle::Groups;
use crate::writable::{Key, Ref, Writable, decode_key, printed};
use crate::{Context, Counter, ErrorKind, Result, Task, Values};

/// A reducer with state, set-up or clean-up. As in Hadoop, one is made for each part file, and sees all its keys in
/// order on one thread. A reducer that needs none of those is better written as a closure, which runs on all
/// threads: see [`Mapped::reduce`](crate::job::Mapped::reduce).
#[allow(unused_variables)]
pub trait Reducer: 'static {
    /// The key that the mapper wrote.
    type KeyIn: Key;
    /// The value that the mapper wrote.
    type ValueIn: Writable;
    /// The key that it writes.
    type KeyOut: Key;
    /// The value that it writes.
    type ValueOut: Writable;

    /// Called before the first key.
    fn setup(&mut self, out: &mut Context<Self::KeyOut, Self::ValueOut>) -> Result<()> {
        Ok(())
    }

    /// Called for each key. An error fails the job, and is reported with the key.
    fn reduce(
        &mut self,
        key: Ref<Self::KeyIn>,
        values: Values<Self::KeyIn, Self::ValueIn>,
        out: &mut Context<Self::KeyOut, Self::ValueOut>,
    ) -> Result<()>;

    /// Called after the last key.
    fn cleanup(&mut self, out: &mut Context<Self::KeyOut, Self::ValueOut>) -> Result<()> {
        Ok(())
    }
}

/// Which counters a reducer's records go to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Combiner,
    Reducer,
}

/// A way to make reducers, whatever their types.
pub(crate) trait Reduce: Send + Sync {
    /// Runs a new reducer over the groups.
    fn reduce(&self, role: Role, groups: Groups, task: &mut Task, target: Target) -> Result<()>;
}

impl<R: Reducer, F: Fn() -> R + Send + Sync> Reduce for F {
    fn reduce(&self, role: Role, mut groups: Groups, task: &mut Task, target: Target) -> Result<()> {
        let (mut reducer, mut out, mut key) = (self(), Context::new(task, target)?, Vec::new());
        reducer.setup(&mut out)?;
        let count = guard(|| reduce_groups(&mut reducer, &mut groups, &mut key, &mut out));
        out.failure()?;
        let count = count.map_err(|error| match groups.without_prefix(&key) {
            Some(key) if error.subject() == Subject::RecordAtHand && error.kind() != ErrorKind::Interrupted => {
                error.showing("key", &printed::<R::KeyIn>(decode_key::<R::KeyIn>(key, &mut Vec::new())))
            }
            _ => error,
        })?;
        reducer.cleanup(&mut out)?;
        if role == Role::Combiner {
            out.task().tally().add(Counter::CombineInputRecords, groups.values);
            return out.finish(Counter::CombineOutputRecords);
        }
        out.task().tally().add(Counter::ReduceInputGroups, count);
        out.task().tally().add(Counter::ReduceInputRecords, groups.values);
        out.finish(Counter::ReduceOutputRecords)
    }
}

/// Returns the number of groups. After an error, `current` holds the key at fault.
#[inline(never)]
fn reduce_groups<R: Reducer>(
    reducer: &mut R,
    groups: &mut Groups,
    current: &mut Vec<u8>,
    out: &mut Context<R::KeyOut, R::ValueOut>,
) -> Result<u64> {
    let (mut count, mut scratch) = (0, Vec::new());
    while let Some((key, group)) = groups.next_group(current) {
        let reduced = reducer.reduce(decode_key::<R::KeyIn>(key, &mut scratch), Values::new(groups, group), out);
        if reduced.is_err() {
            // Values that were cut short may be what the reducer did not like.
            return groups.failure().and(reduced).map(|()| count);
        }
        groups.end_group(group)?;
        count += 1;
    }
    Ok(count)
}
