//! Jobs that read and write tables, and the bulk path.
//!
//! | Module | Its job |
//! |---|---|
//! | [`importtsv`], [`files`], [`tools`] | The commands: the two loaders of text, and HBase's other tools |
//! | [`table`] | Tables as the input and the output of any job |
//! | [`bulk`] | Rows, shuffle, HFiles, commit: the way in for all of them |

pub mod bulk;
pub mod table;
mod text;
pub mod tools;

use howdah_mapreduce::Program;
pub use text::{files, importtsv};

/// Adds the jobs of all the commands, and that of [`table::run`], to a program.
pub fn register(program: Program) -> Program {
    tools::register(table::register(program)).job(text::JOB, text::job)
}
