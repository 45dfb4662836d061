//! A JDK with all the jars that programs need, and the classpaths made of them.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use howdah_conf::{Configuration, Home};

use crate::error::Context;
use crate::fetch::Repository;
use crate::installed::{self, Client};
use crate::jdk::Jdk;
use crate::pins::Pin;
use crate::{Result, cache, glue, join, settings, variable};

/// The folders that a configuration was read from.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    /// That of `core-site.xml`.
    pub hadoop: Option<PathBuf>,
    /// That of `hbase-site.xml`.
    pub hbase: Option<PathBuf>,
    /// The installation whose `lib` says which of HBase's clients to use, unless `HBASE_HOME` does.
    pub installation: Option<PathBuf>,
}

/// A generation of HBase's Java client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HBase {
    /// 1.7, which has `new HBaseAdmin(conf)` and `Put.add`.
    V1,
    /// 2.6.
    V2,
}

/// All that it takes to compile and run programs for Hadoop.
pub struct Java {
    pub(crate) conf: Configuration,
    pub(crate) home: Home,
    pub(crate) jdk: Jdk,
    pub(crate) folders: Folders,
    pub(crate) glue: PathBuf,
    pub(crate) hadoop: Vec<PathBuf>,
    pub(crate) settings: PathBuf,
    pub(crate) tell: fn(&str),
}

impl Java {
    /// Finds the JDK and Hadoop's jars. The first time it fetches and compiles, and says so through `tell`.
    pub fn prepare(conf: Configuration, folders: Folders, tell: fn(&str)) -> Result<Java> {
        Self::with(conf, folders, tell, installed::hadoop()?)
    }

    /// Like [`prepare`](Self::prepare), with the pinned jars even if the user has others.
    pub fn pinned(conf: Configuration, folders: Folders, tell: fn(&str)) -> Result<Java> {
        Self::with(conf, folders, tell, None)
    }

    fn with(conf: Configuration, folders: Folders, tell: fn(&str), own: Option<Vec<PathBuf>>) -> Result<Java> {
        let (jdk, home) = (Jdk::find()?, Home::locate()?);
        let hadoop = match own {
            Some(jars) => absolute(jars)?,
            None => fetch(&conf, &home, tell, "Hadoop's client jars", &Pin::hadoop(jdk.version))?,
        };
        let glue = glue::jar(&jdk, &hadoop, &cache::folder(&home, cache::BUILT)?)?;
        let settings = settings::jar(&home, &folders)?;
        Ok(Java { conf, home, jdk, folders, glue, hadoop, settings, tell })
    }

    /// What `hadoop classpath` prints.
    pub fn hadoop_classpath(&self) -> Result<OsString> {
        // Scripts put this before `hbase classpath`, so it must have the Guava that the old client needs.
        let is_old = matches!(self.installed_hbase(), Some(Client::Linked(HBase::V1)));
        let guava = if is_old { self.hbase()?.into_iter().filter(is_guava).collect() } else { Vec::new() };
        join(&self.classpath(&guava, Vec::new())?)
    }

    /// What `hbase classpath` prints: Hadoop's too.
    pub fn hbase_classpath(&self) -> Result<OsString> {
        join(&self.classpath(&self.hbase()?, from_variable("HBASE_CLASSPATH"))?)
    }

    /// What `hbase mapredcp` prints: only the jars that HBase adds.
    pub fn hbase_jars(&self) -> Result<OsString> {
        join(&self.hbase()?)
    }

    /// Hadoop's examples, which are on no classpath.
    pub fn examples_jar(&self) -> Result<PathBuf> {
        Ok(fetch(&self.conf, &self.home, self.tell, "Hadoop's examples", &Pin::set("examples"))?.remove(0))
    }

    /// The user's own client, or else the one that was linked, or else the newer one.
    pub(crate) fn hbase(&self) -> Result<Vec<PathBuf>> {
        match self.installed_hbase() {
            Some(Client::Own(jars)) => absolute(jars),
            Some(Client::Linked(version)) => self.pinned_hbase(version),
            None => self.pinned_hbase(HBase::V2),
        }
    }

    fn installed_hbase(&self) -> Option<Client> {
        let homes = [variable("HBASE_HOME").map(PathBuf::from), self.folders.installation.clone()];
        homes.iter().flatten().find_map(|home| installed::hbase(home))
    }

    /// Hadoop's jars, with HBase's Guava if it has one. HBase 1 needs an old Guava, and Hadoop itself needs none.
    pub(crate) fn hadoop_beside(&self, hbase: &[PathBuf]) -> Vec<PathBuf> {
        let guava = hbase.iter().find(is_guava);
        self.hadoop.iter().map(|jar| guava.filter(|_| is_guava(jar)).unwrap_or(jar).clone()).collect()
    }

    pub(crate) fn pinned_hbase(&self, version: HBase) -> Result<Vec<PathBuf>> {
        let pins = Pin::set(if version == HBase::V1 { "hbase1" } else { "hbase2" });
        fetch(&self.conf, &self.home, self.tell, "HBase's client jars", &pins)
    }

    /// The jars that are the same for every program: they start the classpath, so their classes can be archived.
    pub(crate) fn shared(&self, hbase: &[PathBuf]) -> Vec<PathBuf> {
        distinct([std::slice::from_ref(&self.glue), &self.hadoop_beside(hbase), hbase].concat())
    }

    pub(crate) fn classpath(&self, hbase: &[PathBuf], extra: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let (mut entries, users) = (self.shared(hbase), [from_variable("HADOOP_CLASSPATH"), extra].concat());
        entries.push(self.settings.clone());
        entries.extend(absolute([&self.folders.hadoop, &self.folders.hbase].into_iter().flatten().cloned().collect())?);
        if variable("HADOOP_USER_CLASSPATH_FIRST").is_some() {
            // Howdah's stay in front even so: they are what makes the JVM see Howdah's data.
            entries.splice(1..1, [self.settings.clone()].into_iter().chain(users));
        } else {
            entries.extend(users);
        }
        Ok(distinct(entries))
    }
}

fn is_guava(jar: &impl AsRef<Path>) -> bool {
    installed::major_version(jar.as_ref(), "guava").is_some()
}

fn distinct(mut entries: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    entries.retain(|entry| seen.insert(entry.clone()));
    entries
}

pub(crate) fn from_variable(name: &str) -> Vec<PathBuf> {
    installed::expand(&variable(name).unwrap_or_default())
}

fn fetch(conf: &Configuration, home: &Home, tell: fn(&str), what: &str, pins: &[Pin]) -> Result<Vec<PathBuf>> {
    Repository::configured(conf)?.fetch(what, pins, &cache::folder(home, cache::JARS)?, &tell)
}

fn absolute(files: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    files.iter().map(|file| path::absolute(file).when("locate", file)).collect()
}
