//! The step of a job's description between its mappers and its reducers.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Job, JobInput, Reach, Reduced, closures, make_layout};
use crate::output::OutputFormat;
use crate::reducer::Reduce;
use crate::shuffle::{self, Fold, Rules};
use crate::writable::{Key, KeyReader, Ref, Writable, decode_key, unpack};
use crate::{Context, Reducer, Result, Values};

/// Picks each record's reducer, when its value has a say. [`Mapped::partition_by`] is quicker if the key decides.
pub trait Partitioner<K: Key, V: Writable>: Send + Sync + 'static {
    /// A number below `parts`.
    fn partition(&self, key: Ref<K>, value: Ref<V>, parts: u32) -> u32;
}

/// A job whose mappers write `K` and `V`.
#[must_use]
pub struct Mapped<K, V> {
    inputs: Vec<JobInput>,
    rules: Rules,
    has_own_partitioner: bool,
    types: PhantomData<(K, V)>,
}

/// What Hadoop's `HashPartitioner` makes of a hash code.
#[inline]
fn part_of(hash_code: i32, parts: u32) -> u32 {
    (hash_code & i32::MAX) as u32 % parts
}

fn by_key<K: Key>(choose: impl Fn(Ref<K>, u32) -> u32 + Send + Sync + 'static) -> shuffle::Partitioner {
    shuffle::Partitioner::ByKey(Arc::new(move |key, _, scratch, parts| {
        Ok(choose(decode_key::<K>(key, scratch), parts))
    }))
}

impl<K: Key, V: Writable> Mapped<K, V> {
    pub(super) fn new(input: JobInput) -> Self {
        let partitioner = by_key::<K>(|key, parts| part_of(K::hash_code(key), parts));
        let rules = Rules { partitioner, fold: None, combiner: None, group_len: None };
        Self { inputs: vec![input], rules, has_own_partitioner: false, types: PhantomData }
    }

    /// Adds another input, with its own format and mapper, as Hadoop's `MultipleInputs` does. A reducer sees the values
    /// of the earlier input first. Choose the partitioner, combiner and grouping afterwards, for both.
    pub fn and(mut self, other: Self) -> Self {
        self.inputs.extend(other.inputs);
        self
    }

    /// Picks each key's reducer with a function of the key and the number of reducers, instead of by Hadoop's hash.
    pub fn partition_by(self, choose: impl Fn(Ref<K>, u32) -> u32 + Send + Sync + 'static) -> Self {
        self.partitioned(by_key::<K>(choose))
    }

    /// Picks each record's reducer with a [`Partitioner`].
    pub fn partitioner(self, partitioner: impl Partitioner<K, V>) -> Self {
        self.partitioned(shuffle::Partitioner::ByRecord(Arc::new(move |key, mut value, scratch, parts| {
            Ok(partitioner.partition(decode_key::<K>(key, scratch), unpack::<V>(&mut value)?, parts))
        })))
    }

    /// Gives each reducer a range of keys, so that the part files together are in order. The ranges come from running
    /// the mapper on a sample of the input first.
    pub fn total_order(self) -> Self {
        self.partitioned(shuffle::Partitioner::TotalOrder)
    }

    fn partitioned(mut self, partitioner: shuffle::Partitioner) -> Self {
        (self.rules.partitioner, self.has_own_partitioner) = (partitioner, true);
        self
    }

    /// Shrinks the mappers' output with a [`Reducer`] that `new` makes. As in Hadoop, it may see a record any number
    /// of times, or never.
    pub fn combiner<R>(mut self, new: impl Fn() -> R + Send + Sync + 'static) -> Self
    where
        R: Reducer<KeyIn = K, ValueIn = V, KeyOut = K, ValueOut = V>,
    {
        self.rules.combiner = Some(Arc::new(new));
        self
    }

    /// Calls `reduce` with each key and its values. It runs on all threads at once, even for one part file.
    pub fn reduce<KOut: Key, VOut: Writable>(
        self,
        reduce: impl Fn(Ref<K>, Values<K, V>, &mut Context<KOut, VOut>) -> Result<()> + Send + Sync + 'static,
    ) -> Reduced<K, V, KOut, VOut> {
        let reduce = Arc::new(reduce);
        self.reduced(Box::new(move || closures::Reduce::<_, K, V, KOut, VOut>(reduce.clone(), PhantomData)), Reach::Any)
    }

    /// Gives each partition to a new [`Reducer`], which `new` makes.
    pub fn reducer<R>(self, new: impl Fn() -> R + Send + Sync + 'static) -> Reduced<K, V, R::KeyOut, R::ValueOut>
    where
        R: Reducer<KeyIn = K, ValueIn = V>,
    {
        self.reduced(Box::new(new), Reach::Whole)
    }

    /// Cuts the keys into ranges of about equal size once the maps are done, and gives each to a new [`Reducer`]. That
    /// suits a reducer that writes sorted files of its own. `ranges` says how many there are at most, given the bytes
    /// in the shuffle and the number of threads. A range also ends where a partition does.
    pub fn range_reducer<R>(
        self,
        ranges: impl Fn(u64, usize) -> usize + Send + Sync + 'static,
        new: impl Fn() -> R + Send + Sync + 'static,
    ) -> Reduced<K, V, R::KeyOut, R::ValueOut>
    where
        R: Reducer<KeyIn = K, ValueIn = V>,
    {
        self.reduced(Box::new(new), Reach::Range(Box::new(ranges)))
    }

    /// Writes the records sorted by key, and otherwise as they are: Hadoop's identity reducer.
    pub fn sorted(self) -> Reduced<K, V, K, V> {
        if self.rules.group_len.is_some() {
            return self.reduce(|_, mut values, out: &mut Context<K, V>| {
                while let Some((key, value)) = values.next_with_key() {
                    out.write(key, value)?;
                }
                Ok(())
            });
        }
        self.reduce(|key, mut values, out: &mut Context<K, V>| {
            while let Some(value) = values.next_ref() {
                out.write(key, value)?;
            }
            Ok(())
        })
    }

    /// Folds each key's values into one, and writes that. It is combiner and reducer in one, and the fastest way to
    /// aggregate. The values come in any order and grouping, so `fold` must be associative and commutative.
    pub fn fold(self, fold: impl Fn(&mut V, Ref<V>) + Send + Sync + 'static) -> Reduced<K, V, K, V> {
        self.fold_then(fold, |key, total, out: &mut Context<K, V>| out.write(key, total))
    }

    /// Like [`fold`](Self::fold), but calls `finish` with each key and its total, say to turn a sum and a count into
    /// a mean.
    pub fn fold_then<KOut: Key, VOut: Writable>(
        mut self,
        fold: impl Fn(&mut V, Ref<V>) + Send + Sync + 'static,
        finish: impl Fn(Ref<K>, Ref<V>, &mut Context<KOut, VOut>) -> Result<()> + Send + Sync + 'static,
    ) -> Reduced<K, V, KOut, VOut> {
        let fold = Arc::new(fold);
        let in_tables = fold.clone();
        self.rules.fold = Some(Arc::new(move |limit| Box::new(Fold::<V, _>::new(in_tables.clone(), limit))));
        self.reduce(move |key, values, out: &mut Context<KOut, VOut>| {
            let total = values.fold_ref(None, |total, value| {
                let Some(mut total) = total else { return Some(V::own(value)) };
                fold(&mut total, value);
                Some(total)
            });
            total.map_or(Ok(()), |total| finish(key, total.view(), out))
        })
    }

    /// Makes a map-only job: each split's records go to a part file of its own, unsorted.
    pub fn output(self, format: impl OutputFormat<K, V>) -> Job {
        Job { inputs: self.inputs, reduction: None, map_layout: make_layout(Box::new(format)), isolates_tasks: false }
    }

    fn reduced<KOut, VOut>(self, reducer: Box<dyn Reduce>, reach: Reach) -> Reduced<K, V, KOut, VOut> {
        Reduced { inputs: self.inputs, rules: self.rules, reducer, reach, types: PhantomData }
    }
}

impl<A: Key, B: Key, V: Writable> Mapped<(A, B), V> {
    /// Makes a secondary sort: keys with the same first field go to one call of the reducer, in the order of their
    /// second. [`Values::next_with_key`] gives each value's own key.
    pub fn group_by_first(mut self) -> Self {
        self.rules.group_len = Some(|key, scratch| {
            let mut reader = KeyReader::new(key, scratch);
            A::decode(&mut reader);
            key.len() - reader.remaining()
        });
        if !self.has_own_partitioner {
            self.rules.partitioner = by_key::<(A, B)>(|(first, _), parts| part_of(A::hash_code(first), parts));
        }
        self
    }
}
