//! MapReduce jobs in Rust, with Hadoop's formats, configuration and results.
//!
//! This whole program counts words. It is run as `wordcount [-D KEY=VALUE]... IN... OUT`:
//!
//! ```no_run
#![doc = include_str!("../../../examples/word_count.rs")]
//! ```
//!
//! `docs/writing-a-job.md` is the guide. The layers, from the top:
//!
//! | Layer | What it does |
//! |---|---|
//! | [`program`], [`testing`] | The entry call, the [`Driver`] that runs jobs by name, and what is shown and recorded |
//! | [`job`] | Describes a [`Job`] in terms of [`Mapper`]s, [`Reducer`]s and closures |
//! | [`input`], [`output`] | Formats: from files to splits to records, and from records to part files |
//! | [`writable`], [`scan`] | The types of keys and values; quick ways to cut text |
//! | [`external`] | The shuffle and the record of a job whose tasks another process runs |
//! | `execute` | Plans a job, and runs its tasks on threads or in processes |
//! | `shuffle` | Sorts and groups records within the memory budget |

mod context;
mod counters;
mod error;
mod execute;
pub mod external;
pub mod input;
pub mod job;
mod mapper;
pub mod output;
pub mod program;
mod reducer;
pub mod scan;
mod shuffle;
mod task;
pub mod testing;
mod values;
pub mod writable;

pub use context::Context;
pub use counters::{Counter, Counters};
pub use error::{Error, ErrorKind, Result, excerpt};
pub use execute::machine::memory as machine_memory;
pub use execute::{Phase, Progress, TaskKind, TaskTime};
pub use howdah_conf as conf;
pub use howdah_fs as fs;
pub use job::{Job, JobConf, Partitioner};
pub use mapper::Mapper;
pub use program::{Driver, Program, main};
pub use reducer::Reducer;
pub use task::Task;
pub use values::Values;
pub use writable::{Bytes, Descending, Text};

/// All that most jobs need.
pub mod prelude {
    pub use crate::input::{
        KeyValueTextInputFormat, NLineInputFormat, SequenceFileAsTextInputFormat, SequenceFileInputFormat,
        TextInputFormat, WholeFileInputFormat,
    };
    pub use crate::output::{
        ConfiguredOutputFormat, NullOutputFormat, SequenceFileOutputFormat, TextOutputFormat, WholeFileOutputFormat,
    };
    pub use crate::scan::{decimal, fields, integer, lines, words};
    pub use crate::{
        Bytes, Context, Descending, Driver, Error, Job, JobConf, Mapper, Partitioner, Program, Reducer, Result, Text,
        Values,
    };
}

/// The guide's examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/writing-a-job.md")]
struct Guide;
