//! HBase's tools for tables, and `dump`. Each is a function of a driver and of the arguments that follow the generic
//! options. For `--help` it returns a usage error that holds the help.

pub mod completebulkload;
pub mod copytable;
pub mod dump;
pub mod export;
pub mod import;
mod options;
pub mod rowcounter;

use howdah_mapreduce::Program;

pub(crate) fn register(program: Program) -> Program {
    program.job(rowcounter::JOB, rowcounter::job).job(export::JOB, export::job).job(copytable::JOB, copytable::job)
}
