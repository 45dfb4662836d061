//! Tables as the input and the output of any job. This whole program counts words into a table:
//!
//! ```no_run
#![doc = include_str!("../../../../examples/word_count_table.rs")]
//! ```
//!
//! `docs/table-jobs.md` is the guide.
//!
//! | Module | Its job |
//! |---|---|
//! | `input`, `scan`, `ranges` | [`TableInputFormat`]: which rows are read, and how they are shared out |
//! | `output`, `loader` | [`TableOutputFormat`]: rows go to files, and a second job takes those down the bulk path |
//! | `row`, `wire`, `text` | A [`Row`], its bytes, and its form as a line |

pub(crate) mod input;
pub(crate) mod loader;
mod output;
pub(crate) mod ranges;
mod row;
pub mod scan;
pub mod text;
mod wire;

use std::process::ExitCode;
use std::sync::Arc;

use howdah_conf::Configuration;
use howdah_mapreduce::program::{Style, arguments, complain};
use howdah_mapreduce::{Driver, Error, Program, Result};
pub use howdah_store::{Cell, CellKind, Deletion, Family, Scan, Schema, Selection, Store, TableName, filter};
pub use input::{RowParser, TableInputFormat};
pub use output::{TableContext, TableOutputFormat, WriteRows, run};
pub use row::{Row, RowKey, RowRef};

/// All that most jobs over tables need, with the prelude of `howdah_mapreduce`.
pub mod prelude {
    pub use howdah_mapreduce::prelude::*;

    pub use super::{
        Deletion, Family, Row, RowKey, RowRef, Scan, Schema, Selection, TableContext, TableInputFormat,
        TableOutputFormat, WriteRows,
    };
    pub use crate::bulk::{Load, Mode};
    pub use crate::table;
}

/// [`Program::main`] for a program that uses tables. It also reads `hbase-site.xml`, and registers the job that
/// [`run`] needs.
pub fn main(program: Program, drive: impl FnOnce(&Driver, &[String]) -> Result<()>) -> ExitCode {
    let program = register(program);
    let run = || {
        let mut conf = Configuration::load().map_err(Error::refused)?;
        howdah_client::add_site_files(&mut conf).map_err(Error::refused)?;
        program.run_with(conf, &arguments()?, Style::Howdah, drive)
    };
    program.serve_task().unwrap_or_else(|| run().map_or_else(|error| complain(&error), |()| ExitCode::SUCCESS))
}

/// Adds the job that [`run`] needs to a program.
pub fn register(program: Program) -> Program {
    program.job(loader::JOB, loader::job)
}

/// Opens the store that a job's configuration names. If that says nothing of a cluster, `hbase-site.xml` is asked, so
/// that a program which has not read it does not use the embedded store by mistake.
pub fn open(conf: &Configuration) -> Result<Arc<dyn Store>> {
    let mut conf = conf.clone();
    if !conf.is_set(howdah_client::QUORUM) {
        howdah_client::add_site_files(&mut conf).map_err(Error::refused)?;
    }
    howdah_client::open(&conf).map_err(Error::refused)
}

/// The guide's examples are compiled as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../../docs/table-jobs.md")]
struct Guide;
