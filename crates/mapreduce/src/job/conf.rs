//! One run of a job: its name, its paths and its settings.

use std::ops::{Deref, DerefMut};

use howdah_conf::Configuration;
use howdah_fs::{Path, Resolver, escape_glob};

use crate::input::{InputFormat, Inputs, Split};
use crate::{Error, Result};

const REDUCERS: &str = "mapreduce.job.reduces";
const OUTPUT: &str = "mapreduce.output.fileoutputformat.outputdir";

/// The most that `howdah.record.limit` may be, since the shuffle holds a record's length in 31 bits.
const GREATEST_RECORD_LIMIT: u64 = 2000 << 20;

/// A job's configuration, with its input and output paths. It is all that the job's function and its tasks get from
/// the driver, so whatever they need goes here or into a side file. It is used as a [`Configuration`].
#[derive(Clone)]
pub struct JobConf {
    name: String,
    conf: Configuration,
    files: Resolver,
    inputs: Vec<String>,
}

impl JobConf {
    pub(crate) fn new(name: &str, files: Resolver, conf: Configuration) -> Self {
        Self { name: name.into(), conf, files, inputs: Vec::new() }
    }

    /// The same run, with the settings that its tasks see.
    pub(crate) fn for_tasks(&self, files: Option<Resolver>) -> Result<Self> {
        let conf = self.conf.for_job();
        let files = files.map_or_else(|| Resolver::new(&conf), Ok)?;
        Ok(Self { name: self.name.clone(), conf, files, inputs: self.inputs.clone() })
    }

    /// The name under which the job's function is registered.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds a file, a folder, a glob, or `-` for standard input.
    pub fn add_input(&mut self, pattern: impl Into<String>) -> &mut Self {
        self.inputs.push(pattern.into());
        self
    }

    /// Adds a file or folder whose name is not a glob, whatever characters it has.
    pub fn add_input_path(&mut self, path: &Path) -> &mut Self {
        self.add_input(escape_glob(&path.uri()))
    }

    /// The input paths. A task that runs in another process does not have them.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }

    /// The splits that `format` cuts the input paths into, for a driver that samples them itself.
    pub fn splits(&self, format: &impl InputFormat) -> Result<Vec<Split>> {
        format.splits(&Inputs::before_run(self))
    }

    /// Names the output folder, which must not exist.
    pub fn set_output(&mut self, folder: &str) -> &mut Self {
        self.conf.set_literal(OUTPUT, folder);
        self
    }

    /// The output folder.
    pub fn output(&self) -> Result<Path> {
        let folder = self.conf.get(OUTPUT)?.filter(|folder| !folder.is_empty());
        Ok(self.files.resolve(&folder.ok_or_else(|| Error::refused("Output directory not set."))?)?)
    }

    /// Sets the number of reducers, which is the number of part files. With 0, the mappers' records are the output.
    pub fn set_reducers(&mut self, reducers: u32) -> &mut Self {
        self.conf.set(REDUCERS, reducers);
        self
    }

    /// The number of reducers: 1 unless set.
    pub fn reducers(&self) -> Result<u32> {
        Ok(self.conf.get_int(REDUCERS, 1)?)
    }

    /// Makes a file a side file under this name, as `-files FILE#NAME` does.
    pub fn add_side_file(&mut self, name: &str, file: &Path) -> &mut Self {
        self.conf.set_literal(&side_file_key(name), file.uri());
        self
    }

    /// The side file that `-files` or [`add_side_file`](Self::add_side_file) gave this name.
    pub fn side_file(&self, name: &str) -> Result<Path> {
        let shipped = self.conf.shipped_files()?.into_iter().find(|file| file.alias == name).map(|file| file.uri);
        let missing = || Error::new(format!("the job needs a side file named {name}; add `-files FILE#{name}`"));
        Ok(self.files.resolve(&self.conf.get(&side_file_key(name))?.or(shipped).ok_or_else(missing)?)?)
    }

    /// Whether the job behaves as one on Hadoop's `mapreduce` API, which it does unless `mapred.mapper.new-api` is
    /// false. The older `mapred` API names its parts `part-00000`, and has another rule for the size of splits.
    pub fn uses_new_api(&self) -> Result<bool> {
        Ok(self.conf.get_bool("mapred.mapper.new-api", true)?)
    }

    /// The file systems that the job's paths lead to.
    pub fn files(&self) -> &Resolver {
        &self.files
    }

    /// The longest line, record or whole file that is read: `howdah.record.limit`, 256 MiB unless set.
    pub fn record_limit(&self) -> Result<usize> {
        match self.conf.get_size("howdah.record.limit")?.unwrap_or(256 << 20) {
            limit @ 1..=GREATEST_RECORD_LIMIT => Ok(limit as usize),
            limit => Err(Error::refused(format!("howdah.record.limit is {limit}; it must be from 1 to 2000m"))),
        }
    }
}

fn side_file_key(name: &str) -> String {
    format!("howdah.side.file.{name}")
}

impl Deref for JobConf {
    type Target = Configuration;

    fn deref(&self) -> &Configuration {
        &self.conf
    }
}

impl DerefMut for JobConf {
    fn deref_mut(&mut self) -> &mut Configuration {
        &mut self.conf
    }
}
