//! Programs as mappers and reducers, as Hadoop Streaming runs them.
//!
//! ```no_run
//! use howdah_mapreduce::Program;
//!
//! // Run as: PROGRAM -input in -output out -mapper 'tr a-z A-Z' -reducer 'uniq -c'
//! fn main() -> std::process::ExitCode {
//!     let program = Program::new().job(howdah_streaming::NAME, howdah_streaming::job);
//!     program.main(|driver, args| howdah_streaming::drive(driver, args).map(drop))
//! }
//! ```
//!
//! It is an ordinary job on the public API of `howdah-mapreduce`. The layers, from the top:
//!
//! | Layer | What it does |
//! |---|---|
//! | `options`, `needs`, `workspace`, `archive` | In the driver: the command line becomes a configuration, and files are laid out |
//! | `job`, `settings`, `output`, `tables` | Builds the job from that configuration |
//! | `tasks`, `carrier`, `key_fields`, `aggregate` | The mapper and reducers, and how keys are sorted and partitioned |
//! | `pipe`, `protocol`, `kind`, `typed_bytes` | Records to a program's input, and from its output |
//! | `child`, `stderr`, `watchdog`, `launch`, `environment` | One process: starting it, its three pipes, and its end |
//! | `failure`, `diagnosis` | What to tell the user when it fails |

mod aggregate;
mod archive;
mod carrier;
mod child;
mod diagnosis;
mod environment;
mod failure;
mod job;
mod key_fields;
mod kind;
mod launch;
mod needs;
mod options;
mod output;
mod pipe;
mod protocol;
mod settings;
mod stderr;
mod tables;
mod tasks;
mod typed_bytes;
mod watchdog;
mod workspace;

use howdah_mapreduce::program::Report;
use howdah_mapreduce::{Driver, Error, ErrorKind, Result};

pub use job::job;
pub use needs::{needs_java, needs_tables};
pub use options::HELP;
use output::Format;
use workspace::Workspace;

/// The name under which [`job`] must be registered. Output to a table also needs [`howdah_load::table::register`].
pub const NAME: &str = "streaming";

/// Runs the job that Hadoop Streaming's options describe. `args` are what follows the generic options.
pub fn drive(driver: &Driver, args: &[String]) -> Result<Report> {
    let mut conf = driver.job(NAME);
    options::apply(args, &mut conf).map_err(|error| error.with_kind(ErrorKind::Usage))?;
    settings::complete(&mut conf)?;
    let workspace = Workspace::create(&mut conf).map_err(Error::refused)?;
    let report =
        if matches!(Format::of(&conf), Ok(Format::Table)) { tables::run(driver, &conf) } else { driver.run(&conf) };
    if report.as_ref().is_err_and(|error| error.kind() == ErrorKind::Failed) {
        workspace.keep();
    }
    report
}
