//! Running a job in memory, for unit tests.
//!
//! ```
//! use howdah_mapreduce::prelude::*;
//! use howdah_mapreduce::testing::Test;
//!
//! fn lengths(_: &JobConf) -> Result<Job> {
//!     Ok(Job::input(TextInputFormat)
//!         .map(|_, line, out: &mut Context<i32, i64>| out.write(line.len() as i32, 1))
//!         .fold(|total, n| *total += n)
//!         .output(TextOutputFormat))
//! }
//!
//! let outcome = Test::new(lengths).input("to\nbe\nnot\n").run()?;
//! assert_eq!(outcome.text(), "2\t2\n3\t1\n");
//! # Ok::<(), Error>(())
//! ```

use std::collections::BTreeMap;

use howdah_conf::Configuration;
use howdah_fs::{Kind, MemoryFs};

use crate::{Counters, Driver, Job, JobConf, Program, Result};

const NAME: &str = "test";

/// A job with its files and settings. It runs through the same engine as any, and touches no disk.
#[must_use]
pub struct Test {
    program: Program,
    conf: Configuration,
    files: Vec<(String, Vec<u8>)>,
    inputs: Vec<String>,
    side_files: Vec<String>,
}

/// What a job wrote.
#[derive(Debug)]
pub struct Outcome {
    /// The files of its output folder by name, without `_SUCCESS`.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Its counters.
    pub counters: Counters,
}

impl Test {
    /// A test of the job that this function builds.
    pub fn new(job: fn(&JobConf) -> Result<Job>) -> Self {
        let (program, conf) = (Program::new().job(NAME, job), Configuration::default());
        Self { program, conf, files: Vec::new(), inputs: Vec::new(), side_files: Vec::new() }
    }

    /// Adds an input file with these contents.
    pub fn input(self, contents: impl AsRef<[u8]>) -> Self {
        let name = format!("input-{}", self.inputs.len() + 1);
        self.named_input(&name, contents)
    }

    /// Adds an input file whose name matters, as `logs.gz` does.
    pub fn named_input(mut self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.inputs.push(format!("/{name}"));
        self.file(&format!("/{name}"), contents)
    }

    /// Adds a side file.
    pub fn side_file(mut self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.side_files.push(name.into());
        self.file(&format!("/side/{name}"), contents)
    }

    /// Adds a file that the job reads by its own path, as with [`Input::at`](crate::job::Input::at).
    pub fn file(mut self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.files.push((path.into(), contents.as_ref().into()));
        self
    }

    /// Sets a key of the configuration, as `-D` does.
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.conf.set(key, value);
        self
    }

    /// Runs the job.
    pub fn run(&self) -> Result<Outcome> {
        let driver = Driver::in_memory(&self.program, self.conf.clone(), &MemoryFs::new());
        let mut job = driver.job(NAME);
        let files = job.files().clone();
        for (path, contents) in &self.files {
            let path = files.resolve(path)?;
            path.parent().map_or(Ok(()), |folder| folder.mkdirs())?;
            path.write(contents)?;
        }
        for input in &self.inputs {
            job.add_input_path(&files.resolve(input)?);
        }
        for name in &self.side_files {
            job.add_side_file(name, &files.resolve(&format!("/side/{name}"))?);
        }
        let counters = driver.run(job.set_output("/output"))?.counters;

        let written =
            job.output()?.list()?.into_iter().filter(|file| file.kind == Kind::File && file.path.name() != "_SUCCESS");
        let files = written.map(|file| Ok((file.path.name().into(), file.path.read()?))).collect::<Result<_>>()?;
        Ok(Outcome { files, counters })
    }
}

impl Outcome {
    /// All its files, one after another. Bytes that are not UTF-8 are replaced.
    pub fn text(&self) -> String {
        self.files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect()
    }
}
