//! Describing a job, one step at a time:
//!
//! ```text
//! Job::input(format)   .map(..) or .mapper(..)   .reduce(..), .fold(..) or .reducer(..)   .output(format)
//!       Input                  Mapped                          Reduced                          Job
//! ```
//!
//! A job that goes from [`Mapped`] straight to `output` is map-only.

mod closures;
mod conf;
mod mapped;

use std::any::type_name;
use std::marker::PhantomData;
use std::sync::Arc;

pub use conf::JobConf;
pub use mapped::{Mapped, Partitioner};

use crate::input::{InputFormat, KeyOf, ValueOf};
use crate::mapper::{Source, WithMapper};
use crate::output::{AnyLayout, OutputFormat};
use crate::reducer::Reduce;
use crate::shuffle::{self, Rules};
use crate::writable::{Key, Ref, Writable};
use crate::{Context, Error, Mapper, Result};

/// The most reducers in a job. Each writes a file.
const MAX_REDUCERS: u32 = 1_000_000;

/// What a job reads, does and writes.
///
/// A job is built by a function of its [`JobConf`], which a [`Program`](crate::Program) knows by name. The function is
/// called again in each process that runs a task, so it must build the same job from the same configuration.
pub struct Job {
    pub(crate) inputs: Vec<JobInput>,
    pub(crate) reduction: Option<Reduction>,
    /// How the mappers' records are written when there are no reducers.
    map_layout: MakeLayout,
    pub(crate) isolates_tasks: bool,
}

pub(crate) struct JobInput {
    pub source: Box<dyn Source>,
    /// Its own paths, instead of the job's.
    pub patterns: Option<Vec<String>>,
    pub is_stateless: bool,
}

pub(crate) struct Reduction {
    pub rules: Rules,
    pub reducer: Box<dyn Reduce>,
    pub reach: Reach,
    layout: MakeLayout,
}

/// How much of a partition one reducer is given.
pub(crate) enum Reach {
    /// Any range of its keys.
    Any,
    /// One of as many ranges as this function wants for the shuffle's bytes and the threads.
    Range(Box<dyn Fn(u64, usize) -> usize + Send + Sync>),
    Whole,
}

type MakeLayout = Box<dyn Fn(&JobConf) -> Result<Arc<dyn AnyLayout>> + Send + Sync>;

fn make_layout<K: Writable, V: Writable>(format: Box<dyn OutputFormat<K, V>>) -> MakeLayout {
    Box::new(move |conf| Ok(Arc::new(format.layout(conf)?)))
}

impl Job {
    /// Starts a job that reads its input paths in this format.
    pub fn input<F: InputFormat>(format: F) -> Input<F> {
        Input { format, patterns: None }
    }

    /// Keeps the work of each [`Mapper`] and [`Reducer`](crate::Reducer) apart until it has succeeded, as Hadoop does.
    /// A combiner then sees the records of one map task at a time, and a task that fails is tried again up to
    /// `mapreduce.map.maxattempts` or `mapreduce.reduce.maxattempts` times, if those are set.
    #[must_use]
    pub fn isolate_tasks(self) -> Self {
        Self { isolates_tasks: true, ..self }
    }

    pub(crate) fn reducers(&self, conf: &JobConf) -> Result<u32> {
        let reducers = conf.reducers()?;
        if reducers > MAX_REDUCERS {
            return Err(Error::new(format!("mapreduce.job.reduces is {reducers}; the limit is {MAX_REDUCERS}")));
        }
        Ok(if self.reduction.is_some() { reducers } else { 0 })
    }

    pub(crate) fn layout(&self, conf: &JobConf, reducers: u32) -> Result<Arc<dyn AnyLayout>> {
        self.reduction.as_ref().filter(|_| reducers > 0).map_or(&self.map_layout, |reduction| &reduction.layout)(conf)
    }

    pub(crate) fn needs_sample(&self, reducers: u32) -> bool {
        let partitioner = self.reduction.as_ref().map(|reduction| &reduction.rules.partitioner);
        reducers > 1 && matches!(partitioner, Some(shuffle::Partitioner::TotalOrder))
    }
}

/// An input that has no mapper yet.
#[must_use]
pub struct Input<F> {
    format: F,
    patterns: Option<Vec<String>>,
}

impl<F: InputFormat> Input<F> {
    /// Reads these files, folders or globs instead of the job's input paths. See [`Mapped::and`].
    pub fn at(self, patterns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { patterns: Some(patterns.into_iter().map(Into::into).collect()), ..self }
    }

    /// Calls `map` with the key and value of each record. It runs on all threads at once, whatever the splits are.
    pub fn map<K: Key, V: Writable>(
        self,
        map: impl Fn(Ref<KeyOf<F>>, Ref<ValueOf<F>>, &mut Context<K, V>) -> Result<()> + Send + Sync + 'static,
    ) -> Mapped<K, V> {
        let map = Arc::new(map);
        self.with_mapper(move || closures::Map::<_, KeyOf<F>, ValueOf<F>, K, V>(map.clone(), PhantomData), true)
    }

    /// Gives each split to a new [`Mapper`], which `new` makes.
    pub fn mapper<M>(self, new: impl Fn() -> M + Send + Sync + 'static) -> Mapped<M::KeyOut, M::ValueOut>
    where
        M: Mapper<KeyIn = KeyOf<F>, ValueIn = ValueOf<F>>,
    {
        self.with_mapper(new, false)
    }

    /// Like [`map`](Self::map), for code that needs buffers of its own. Each thread gives any pieces of one split to
    /// a [`Mapper`] that `new` makes, and calls neither its set-up nor its clean-up.
    pub fn piece_mapper<M>(self, new: impl Fn() -> M + Send + Sync + 'static) -> Mapped<M::KeyOut, M::ValueOut>
    where
        M: Mapper<KeyIn = KeyOf<F>, ValueIn = ValueOf<F>>,
    {
        self.with_mapper(new, true)
    }

    /// Passes the records on as they are.
    pub fn identity(self) -> Mapped<KeyOf<F>, ValueOf<F>>
    where
        KeyOf<F>: Key,
    {
        self.map(|key, value, out: &mut Context<KeyOf<F>, ValueOf<F>>| out.write(key, value))
    }

    fn with_mapper<M>(
        self,
        new: impl Fn() -> M + Send + Sync + 'static,
        is_stateless: bool,
    ) -> Mapped<M::KeyOut, M::ValueOut>
    where
        M: Mapper<KeyIn = KeyOf<F>, ValueIn = ValueOf<F>>,
    {
        let source = Box::new(WithMapper::<F, M>(self.format, Arc::new(new)));
        Mapped::new(JobInput { source, patterns: self.patterns, is_stateless })
    }
}

/// A job that lacks only its output format. Its mappers write `K` and `V`, and its reducers `KOut` and `VOut`.
#[must_use]
pub struct Reduced<K, V, KOut, VOut> {
    inputs: Vec<JobInput>,
    rules: Rules,
    reducer: Box<dyn Reduce>,
    reach: Reach,
    types: PhantomData<(K, V, KOut, VOut)>,
}

impl<K: Key, V: Writable, KOut: Key, VOut: Writable> Reduced<K, V, KOut, VOut> {
    /// Writes the reducers' records in this format.
    pub fn output(self, format: impl OutputFormat<KOut, VOut>) -> Job {
        let Self { inputs, rules, reducer, reach, .. } = self;
        let map_layout = format.retyped::<K, V>().map(make_layout).unwrap_or_else(|| {
            let types = type_name::<(K, V)>();
            Box::new(move |_| {
                Err(Error::new(format!("this job needs reducers: its format does not take the mapper's {types}")))
            })
        });
        Job {
            inputs,
            reduction: Some(Reduction { rules, reducer, reach, layout: make_layout(Box::new(format)) }),
            map_layout,
            isolates_tasks: false,
        }
    }
}
