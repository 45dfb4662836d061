//! A program that runs jobs: its entry call, its driver, and what it shows and remembers of them.
//!
//! This is the only part of the crate that prints.

mod console;
mod driver;
mod hadoop_log;
pub mod history;
mod report;
mod signals;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use howdah_conf::{Configuration, GenericOptions};

pub use driver::{Driver, Intermediate, Observer};
pub use hadoop_log::log_line;
pub use report::{Report, State};

use crate::{Error, ErrorKind, Job, JobConf, Result};
use console::Console;
use hadoop_log::HadoopLog;
use signals::Signals;

type JobFn = fn(&JobConf) -> Result<Job>;

/// How a job's progress and outcome are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A progress bar on a terminal, and a summary.
    Howdah,
    /// The log of Hadoop's client.
    Hadoop,
}

/// The whole `main` of a program with one job, which is then run as `PROGRAM [OPTIONS] IN... OUT`.
///
/// See [`Program::main`] for what that gives, and for programs with several jobs or other arguments.
pub fn main(name: &str, job: fn(&JobConf) -> Result<Job>) -> ExitCode {
    Program::new().job(name, job).main(|driver, args| driver.run(&driver.job_with_paths(name, args)?).map(drop))
}

/// The jobs that a program can run, by name.
#[derive(Default)]
pub struct Program {
    jobs: Vec<(String, JobFn)>,
}

impl Program {
    /// A program with no jobs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Registers the function that builds a job. It is no closure, since it must work alike in another process.
    #[must_use]
    pub fn job(mut self, name: &str, job: fn(&JobConf) -> Result<Job>) -> Self {
        self.jobs.push((name.into(), job));
        self
    }

    /// The program's entry call. Make it the first thing that `main` does.
    ///
    /// In a process that was started to run a task, it runs that. Otherwise it reads Hadoop's configuration files, the
    /// generic options (`-D`, `-conf`, `-files`, ..) and `--json`, and calls `drive` with the other arguments. Jobs
    /// show their progress and counters, are recorded in Howdah's home, and stop cleanly on Ctrl-C.
    ///
    /// The exit status is that of Hadoop's examples: 1 for a failed job, 2 for wrong usage, 255 for a refused job.
    pub fn main(&self, drive: impl FnOnce(&Driver, &[String]) -> Result<()>) -> ExitCode {
        self.serve_task().unwrap_or_else(|| {
            let result = arguments().and_then(|args| self.run(&args, Style::Howdah, drive));
            result.map_or_else(|error| complain(&error), |()| ExitCode::SUCCESS)
        })
    }

    /// The first half of [`main`](Self::main): if this process was started to run a task, runs it.
    pub fn serve_task(&self) -> Option<ExitCode> {
        crate::execute::serve_task(self)
    }

    /// The second half of [`main`](Self::main), for a program that has arguments of its own before these. It leaves
    /// an error for the caller to print.
    pub fn run(
        &self,
        args: &[String],
        style: Style,
        drive: impl FnOnce(&Driver, &[String]) -> Result<()>,
    ) -> Result<()> {
        self.run_with(Configuration::load().map_err(Error::refused)?, args, style, drive)
    }

    /// Like [`run`](Self::run), with `conf` in place of Hadoop's configuration files.
    pub fn run_with(
        &self,
        conf: Configuration,
        args: &[String],
        style: Style,
        drive: impl FnOnce(&Driver, &[String]) -> Result<()>,
    ) -> Result<()> {
        let signals = Signals::install()?;
        let result = self.driver(conf, args, style, signals.clone()).and_then(|(driver, args)| drive(&driver, &args));
        signals.die_if_interrupted();
        result
    }

    fn driver(
        &self,
        mut conf: Configuration,
        args: &[String],
        style: Style,
        signals: Signals,
    ) -> Result<(Driver<'_>, Vec<String>)> {
        let (json, args): (Vec<_>, Vec<_>) = args.iter().cloned().partition(|arg| arg == "--json");
        let args = GenericOptions::parse(&mut conf, &args).map_err(Error::refused)?;
        let mut driver = Driver::new(self, conf)?;
        driver.observe(history::Recorder::default());
        match style {
            Style::Hadoop if json.is_empty() => driver.observe(HadoopLog::default()),
            _ => driver.observe(Console::new(!json.is_empty())),
        }
        driver.signals = signals;
        Ok((driver, args))
    }

    pub(crate) fn build(&self, conf: &JobConf) -> Result<Job> {
        let unknown =
            || Error::refused(format!("the program has no job named {}; register it with Program::job", conf.name()));
        self.jobs.iter().find(|(name, _)| name == conf.name()).ok_or_else(unknown)?.1(conf)
    }
}

/// The process's arguments, without its name.
pub fn arguments() -> Result<Vec<String>> {
    let not_utf8 =
        |arg: std::ffi::OsString| Error::usage(format!("the argument {arg:?} is not UTF-8; rename the file"));
    env::args_os().skip(1).map(|arg| arg.into_string().map_err(not_utf8)).collect()
}

/// Prints an error, and returns the exit status for it.
pub fn complain(error: &Error) -> ExitCode {
    // There is nowhere to report that standard error is closed.
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::from(match error.kind() {
        ErrorKind::Failed => 1,
        ErrorKind::Usage => 2,
        ErrorKind::Interrupted => 130,
        ErrorKind::Refused => 255,
    })
}
