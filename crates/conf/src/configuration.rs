//! The keys and values, and the rules for which layer wins.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fmt, fs, io};

use serde::{Deserialize, Serialize};

use crate::{Error, Result, current_name, defaults, resource};

/// The files read from a configuration folder. A later one overrides an earlier one.
const SITE_FILES: [&str; 4] = ["core-site.xml", "hdfs-site.xml", "mapred-site.xml", "yarn-site.xml"];

/// The folder that stands in for `HADOOP_CONF_DIR` in this process.
static CHOSEN_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// String keys and values with Hadoop's layering, `${}` expansion and old key names.
///
/// Its `Debug` form masks secrets. Its serialised form is for tasks, and holds them in the clear.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Configuration {
    entries: BTreeMap<String, Entry>,
    /// Keys that no later file may change.
    finals: BTreeSet<String>,
    /// What the final keys held once the site files were read, which is what tasks see.
    site_finals: BTreeMap<String, Option<Entry>>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) value: String,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    Default,
    File,
    Set,
    /// Set, and never expanded.
    Literal,
}

/// Hadoop's built-in defaults alone: no file is read.
impl Default for Configuration {
    fn default() -> Self {
        let mut conf = Self { entries: BTreeMap::new(), finals: BTreeSet::new(), site_finals: BTreeMap::new() };
        for (key, value) in defaults::all() {
            conf.insert(key, value.to_owned(), Origin::Default);
        }
        conf
    }
}

impl Configuration {
    /// The defaults, and over them the site files in the [`folder`](Self::folder), if there is one.
    pub fn load() -> Result<Self> {
        Self::folder().map_or_else(|| Ok(Self::default()), |dir| Self::load_from(&dir))
    }

    /// The configuration folder: the one given to [`choose_folder`](Self::choose_folder), or else `HADOOP_CONF_DIR`.
    /// A child process that should share it needs it in that variable.
    pub fn folder() -> Option<PathBuf> {
        let named = || env::var_os("HADOOP_CONF_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        CHOSEN_FOLDER.get().cloned().or_else(named)
    }

    /// Sets the configuration folder for the rest of this process, as `--config` does. Only the first call counts.
    pub fn choose_folder(dir: PathBuf) {
        CHOSEN_FOLDER.get_or_init(|| dir);
    }

    /// The defaults, and over them whichever of `core-`, `hdfs-`, `mapred-` and `yarn-site.xml` are in `dir`.
    ///
    /// The folder must exist: a mistyped name would otherwise send a cluster's paths to the local disk.
    pub fn load_from(dir: &Path) -> Result<Self> {
        let action = "read the configuration folder (HADOOP_CONF_DIR)";
        fs::metadata(dir).map_err(|cause| Error::Io { action, path: dir.into(), cause })?;
        let mut conf = Self::default();
        for file in SITE_FILES.map(|name| dir.join(name)) {
            if !fs::symlink_metadata(&file).is_err_and(|e| e.kind() == io::ErrorKind::NotFound) {
                conf.add_resource(&file)?;
            }
        }
        conf.site_finals = conf.finals.iter().map(|key| (key.clone(), conf.entries.get(key).cloned())).collect();
        Ok(conf)
    }

    /// Reads one more XML file. It overrides earlier files, except for their final keys, but nothing that was
    /// [`set`](Self::set). After an error the configuration is unchanged.
    pub fn add_resource(&mut self, file: &Path) -> Result<()> {
        for property in resource::read(file)? {
            let key = current_name(&property.name);
            let was_set = self.entry(key).is_some_and(|entry| matches!(entry.origin, Origin::Set | Origin::Literal));
            if let Some(value) = property.value.filter(|_| !was_set && !self.finals.contains(key)) {
                self.insert(key, value, Origin::File);
            }
            if property.is_final {
                self.finals.insert(key.to_owned());
            }
        }
        Ok(())
    }

    /// Sets `key`, over any file. `${name}` in the value is expanded when it is read.
    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.insert(key, value.to_string(), Origin::Set);
    }

    /// Sets `key` to a value that is never expanded, such as a file name or a user's regular expression.
    pub fn set_literal(&mut self, key: &str, value: impl ToString) {
        self.insert(key, value.to_string(), Origin::Literal);
    }

    /// Removes `key`, along with its built-in default.
    pub fn unset(&mut self, key: &str) {
        self.entries.remove(current_name(key));
    }

    /// Whether a file or the user gave `key` a value. A built-in default does not count.
    pub fn is_set(&self, key: &str) -> bool {
        self.entry(key).is_some_and(|entry| entry.origin != Origin::Default)
    }

    /// Whether a file marked `key` as final.
    pub fn is_final(&self, key: &str) -> bool {
        self.finals.contains(current_name(key))
    }

    /// The value of `key` as it was written, without expansion.
    pub fn get_raw(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.value.as_str())
    }

    /// Every key under its current name with its unexpanded value, in key order. Secrets are not masked:
    /// show [`redacted`](Self::redacted) instead.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(key, entry)| (key.as_str(), entry.value.as_str()))
    }

    /// What a task sees: the same, except that a site file's final value wins over `-D` and [`set`](Self::set).
    pub fn for_job(&self) -> Configuration {
        let mut conf = self.clone();
        for (key, entry) in &self.site_finals {
            match entry {
                Some(entry) => conf.entries.insert(key.clone(), entry.clone()),
                None => conf.entries.remove(key),
            };
        }
        conf
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(current_name(key))
    }

    fn insert(&mut self, key: &str, value: String, origin: Origin) {
        self.entries.insert(current_name(key).to_owned(), Entry { value, origin });
    }
}

impl fmt::Debug for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.redacted()).finish()
    }
}
