//! The jars of a Hadoop or an HBase that the user has installed, and lists of jars in the environment.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Error, HBase, Result, cache, variable};

/// Where Apache's archive and the distributions keep the jars that a client needs.
const HADOOP_FOLDERS: [&str; 13] = [
    "share/hadoop/common",
    "share/hadoop/common/lib",
    "share/hadoop/hdfs",
    "share/hadoop/hdfs/lib",
    "share/hadoop/mapreduce",
    "share/hadoop/mapreduce/lib",
    "share/hadoop/yarn",
    "share/hadoop/yarn/lib",
    "",
    "lib",
    "client",
    "../hadoop-mapreduce",
    "../hadoop-yarn",
];

/// The jars in `HADOOP_HOME`, unless it has none of its own.
pub(crate) fn hadoop() -> Result<Option<Vec<PathBuf>>> {
    let Some(home) = variable("HADOOP_HOME").map(PathBuf::from) else { return Ok(None) };
    let mut jars: Vec<_> = HADOOP_FOLDERS.iter().flat_map(|folder| jars_in(&home.join(folder))).collect();
    let Some(core) = jars.iter().find(|jar| major_version(jar, "hadoop-common").is_some()) else { return Ok(None) };
    if is_linked(core) {
        return Ok(None);
    }
    if major_version(core, "hadoop-common") < Some(3) {
        let advice = "unset HADOOP_HOME, and Howdah fetches its own, on which programs for Hadoop 2 run too";
        return Err(Error::Invalid(format!("{} is older than Hadoop 3; {advice}", core.display())));
    }
    let tools = jars_in(&home.join("share/hadoop/tools/lib"));
    jars.extend(tools.into_iter().filter(|jar| major_version(jar, "hadoop-streaming").is_some()));
    // The examples would hide a user's own org.apache.hadoop.examples.WordCount.
    jars.retain(|jar| !name(jar).contains("examples") && !name(jar).ends_with("-tests.jar"));
    Ok(Some(jars))
}

/// What an HBase installation has in its `lib`.
pub(crate) enum Client {
    /// The user's own jars.
    Own(Vec<PathBuf>),
    /// The pinned ones, which `howdah link` put there.
    Linked(HBase),
}

pub(crate) fn hbase(home: &Path) -> Option<Client> {
    let mut jars = ["lib", "lib/client-facing-thirdparty"].map(|folder| jars_in(&home.join(folder))).concat();
    let (client, version) = jars.iter().find_map(|jar| Some((jar, major_version(jar, "hbase-client")?)))?;
    if is_linked(client) {
        return Some(Client::Linked(if version == 1 { HBase::V1 } else { HBase::V2 }));
    }
    // HBase brings a Hadoop and a logger of its own, and one of each is enough.
    jars.retain(|jar| !["hadoop-", "slf4j-", "log4j-", "reload4j-"].iter().any(|start| name(jar).starts_with(start)));
    Some(Client::Own(jars))
}

/// The entries of a classpath, with each `folder/*` expanded as Java would.
pub(crate) fn expand(classpath: &OsStr) -> Vec<PathBuf> {
    let entries = env::split_paths(classpath).filter(|entry| !entry.as_os_str().is_empty());
    entries
        .flat_map(|entry| if entry.ends_with("*") { jars_in(&entry.with_file_name(".")) } else { vec![entry] })
        .collect()
}

/// Whether `file` is a link into the jars that some home of Howdah's has fetched or built.
pub fn is_linked(file: &Path) -> bool {
    let is_cache = |folder: &Path| folder.ends_with(cache::JARS) || folder.ends_with(cache::BUILT);
    fs::read_link(file).is_ok_and(|target| target.parent().is_some_and(is_cache))
}

/// The first number of the version, if `jar` is a release of `artifact`.
pub(crate) fn major_version(jar: &Path, artifact: &str) -> Option<u32> {
    name(jar).strip_prefix(artifact)?.strip_prefix('-')?.split('.').next()?.parse().ok()
}

pub(crate) fn name(jar: &Path) -> &str {
    jar.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut jars: Vec<_> =
        entries.filter(|file| file.extension().is_some_and(|e| e.eq_ignore_ascii_case("jar"))).collect();
    jars.sort();
    jars
}
