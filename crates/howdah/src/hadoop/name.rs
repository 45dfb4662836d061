//! The names that the binary answers to, and the installation that a link under one of them belongs to.

use std::path::{Path, PathBuf};
use std::{env, fs, iter};

use howdah_mapreduce::{Error, Result};

/// Where an installation keeps its configuration.
pub const CONF_FOLDER: &str = "etc/hadoop";
/// Where it keeps HBase's.
pub const HBASE_CONF_FOLDER: &str = "conf";

/// More links than any system follows for one path.
const MAX_LINKS: usize = 64;

/// The name of one of Hadoop's commands or scripts.
#[derive(Clone, Copy)]
pub struct Name {
    pub text: &'static str,
}

impl Name {
    pub const ALL: [Name; 15] = [
        Name { text: "hadoop" },
        Name { text: "hdfs" },
        Name { text: "mapred" },
        Name { text: "yarn" },
        Name { text: "hbase" },
        Name { text: "start-hbase.sh" },
        Name { text: "stop-hbase.sh" },
        Name { text: "hbase-daemon.sh" },
        Name { text: "hbase-daemons.sh" },
        Name { text: "start-all.sh" },
        Name { text: "start-dfs.sh" },
        Name { text: "start-yarn.sh" },
        Name { text: "stop-all.sh" },
        Name { text: "stop-dfs.sh" },
        Name { text: "stop-yarn.sh" },
    ];

    /// The name that this process was started under, if it is one of Hadoop's.
    pub fn of_this_process() -> Option<Name> {
        let started_as = started_as();
        Self::ALL.into_iter().find(|name| started_as.ends_with(name.text))
    }

    /// Whether it starts or stops daemons.
    pub fn is_script(self) -> bool {
        self.text.ends_with(".sh")
    }

    /// Whether it is one of HBase's.
    pub fn is_hbase(self) -> bool {
        self.text.contains("hbase")
    }

    /// Its folder in an installation.
    pub fn folder(self) -> &'static str {
        if self.is_script() && !self.is_hbase() { "sbin" } else { "bin" }
    }
}

fn started_as() -> PathBuf {
    env::args_os().next().unwrap_or_default().into()
}

/// The configuration folder with this name in the installation of the link that started this process, if it has one.
///
/// It is an error if the link cannot be found, since the paths meant for its file system would go to the local disk.
pub fn own_configuration(folder: &str) -> Result<Option<PathBuf>> {
    let name = started_as();
    let link = find_link(&name).ok_or_else(|| {
        let variable = if folder == CONF_FOLDER { "HADOOP_CONF_DIR" } else { "HBASE_CONF_DIR" };
        let advice = format!("run it by its full path, or set {variable}");
        Error::new(format!("cannot find the link {} to look for {folder} beside it; {advice}", name.display()))
    })?;
    Ok(configuration_of(&link, folder))
}

/// The link to this binary that has this name on the PATH, and its installation's `folder`.
pub fn configuration_on_path(name: &str, folder: &str) -> Option<(PathBuf, PathBuf)> {
    let link = find_link(Path::new(name))?;
    configuration_of(&link, folder).map(|folder| (link, folder))
}

/// The path by which a shell would reach this binary as `name`.
fn find_link(name: &Path) -> Option<PathBuf> {
    let binary = env::current_exe().and_then(fs::canonicalize).ok()?;
    let candidates = match name.components().count() {
        1 => env::split_paths(&env::var_os("PATH")?).map(|dir| dir.join(name)).collect(),
        _ => vec![name.to_owned()],
    };
    let link = candidates.iter().find(|path| fs::canonicalize(path).is_ok_and(|target| target == binary))?;
    std::path::absolute(link).ok()
}

/// Of a chain of links, the last that is in an installation counts. Those before it are shortcuts to that one.
fn configuration_of(link: &Path, folder: &str) -> Option<PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = iter::successors(Some(link.to_owned()), next).take(MAX_LINKS);
    let named = chain.filter(|link| Name::ALL.iter().any(|name| link.ends_with(name.text)));
    let folders = named.filter_map(|link| Some(fs::canonicalize(link.parent()?).ok()?.parent()?.join(folder)));
    folders.filter(|folder| folder.is_dir()).last()
}
