//! A program's environment: each key of the configuration, with `_` for its punctuation, and then `-cmdenv`.

use std::collections::BTreeMap;

use howdah_mapreduce::conf::{Configuration, old_names};
use howdah_mapreduce::fs::Path;
use howdah_mapreduce::{Error, JobConf, Result, Task};

use crate::settings::VARIABLE_PREFIX;

const TRUNCATE: &str = "stream.jobconf.truncate.limit";
const INPUTS: &str = "mapreduce.input.fileinputformat.inputdir";

/// Linux starts no program that has a variable of 128 KiB.
const LONGEST_VALUE: usize = 120 << 10;

/// The variables that are added to those of this process.
#[derive(Clone, Default)]
pub struct Environment {
    variables: BTreeMap<String, Variable>,
}

#[derive(Clone)]
struct Variable {
    value: String,
    is_secret: bool,
    is_from_cmdenv: bool,
}

/// Such as `attempt_local1804289383_0001_m_000003_0`.
pub fn attempt_id(task: &Task) -> String {
    format!("{}_{}", task_id(task).replacen("task", "attempt", 1), task.attempt())
}

fn task_id(task: &Task) -> String {
    let kind = if task.split().is_some() { 'm' } else { 'r' };
    format!("{}_{kind}_{:06}", task.job_id().replacen("job", "task", 1), task.number())
}

impl Environment {
    /// What is the same for all tasks.
    pub fn of_job(conf: &JobConf) -> Result<Self> {
        let limit = usize::try_from(conf.get_int(TRUNCATE, -1i64)?).unwrap_or(usize::MAX);
        let mut environment = Self::default();
        for (key, _) in conf.iter().filter(|(key, _)| !key.starts_with("howdah.streaming.")) {
            let mut value = conf.get_or(key, "")?;
            value.truncate(value.floor_char_boundary(limit));
            if key == INPUTS && value.len() > LONGEST_VALUE {
                value.truncate(value[..value.floor_char_boundary(LONGEST_VALUE)].rfind(',').unwrap_or(0));
            } else if value.len() > LONGEST_VALUE {
                return Err(Error::refused(format!(
                    "{key} is too long for a variable; pass it in a file, or set {TRUNCATE}"
                )));
            }
            environment.add_key(key, conf.redact(key, &value) != value, value);
        }
        environment.add_key("mapreduce.output.fileoutputformat.outputdir", false, conf.output()?.uri());

        // A program that runs `hadoop fs` itself must reach the same files as the job.
        if let Some(folder) = Configuration::folder() {
            environment.add_key("HADOOP_CONF_DIR", false, folder.display().to_string());
        }

        let added = conf.get_or("stream.addenvironment", "")?;
        let from_cmdenv = conf.iter().filter_map(|(key, value)| Some((key.strip_prefix(VARIABLE_PREFIX)?, value)));
        for (name, value) in added.split(' ').filter_map(|pair| pair.split_once('=')).chain(from_cmdenv) {
            let is_secret = conf.redact(name, value) != value
                || ["KEY", "TOKEN"].iter().any(|word| name.to_uppercase().contains(word));
            environment
                .variables
                .insert(name.into(), Variable { value: value.into(), is_secret, is_from_cmdenv: true });
        }
        Ok(environment)
    }

    /// With the keys that describe a task. `output` is the folder whose files are published if it succeeds.
    pub fn for_task(&self, task: &Task, output: &Path) -> Self {
        let mut environment = self.clone();
        let mut add = |key: &str, value: String| environment.add_key(key, false, value);
        add("mapreduce.job.id", task.job_id().into());
        add("mapreduce.task.id", task_id(task));
        add("mapreduce.task.attempt.id", attempt_id(task));
        add("mapreduce.task.partition", task.number().to_string());
        add("mapreduce.task.ismap", task.split().is_some().to_string());
        add("mapreduce.task.output.dir", output.uri());
        if let Some(split) = task.split() {
            add("mapreduce.map.input.file", split.origin.path().map_or("-".into(), Path::uri));
            add("mapreduce.map.input.start", split.start.to_string());
            add("mapreduce.map.input.length", split.len.to_string());
        }
        environment
    }

    /// Under the key's name and its old ones.
    fn add_key(&mut self, key: &str, is_secret: bool, value: String) {
        for key in old_names(key).into_iter().chain([key]) {
            let name: String = key.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
            if !self.variables.get(&name).is_some_and(|variable| variable.is_from_cmdenv) {
                self.variables.insert(name, Variable { value: value.clone(), is_secret, is_from_cmdenv: false });
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|variable| &*variable.value)
    }

    /// Each name and value, and whether the value must not be shown or stored.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        self.variables.iter().map(|(name, variable)| (&**name, &*variable.value, variable.is_secret))
    }
}
