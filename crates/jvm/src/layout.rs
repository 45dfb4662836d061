//! Where an installation has its jars, for the tutorials and IDE projects that name those folders.

use std::path::PathBuf;

use crate::cache::{self, Key};
use crate::installed::{major_version, name};
use crate::{HBase, Java, Result, jar};

/// What Hadoop 1 had in its one jar, and the libraries that its API shows.
const CORE: [&str; 6] = [
    "hadoop-common",
    "hadoop-annotations",
    "hadoop-mapreduce-client-core",
    "hadoop-mapreduce-client-common",
    "commons-cli",
    "commons-logging",
];

impl Java {
    /// Each jar's path in an installation, and the file in the home that it should link to.
    pub fn layout(&self, hbase: HBase) -> Result<Vec<(String, PathBuf)>> {
        let mut links = vec![
            ("share/hadoop/common/howdah.jar".into(), self.glue.clone()),
            ("share/hadoop/common/howdah-settings.jar".into(), self.settings.clone()),
            ("hadoop-core-1.0.1.jar".into(), self.core_jar()?),
        ];
        let mut add = |folder: &str, jar: &PathBuf| links.push((format!("{folder}/{}", name(jar)), jar.clone()));
        let hbase = self.pinned_hbase(hbase)?;
        let hadoop = self.hadoop_beside(&hbase);
        for jar in &hadoop {
            let folder = match name(jar) {
                name if name.starts_with("hadoop-common") => "common",
                name if name.starts_with("hadoop-mapreduce") => "mapreduce",
                name if name.starts_with("hadoop-yarn") || name.starts_with("hadoop-streaming") => "mapreduce/lib",
                _ => "common/lib",
            };
            add(&format!("share/hadoop/{folder}"), jar);
        }
        // HBase's folder is enough by itself, since HBase comes with Hadoop's jars.
        hadoop.iter().chain(hbase.iter().filter(|jar| !hadoop.contains(jar))).for_each(|jar| add("lib", jar));
        links.push(("lib/howdah.jar".into(), self.glue.clone()));
        links.push(("lib/howdah-settings.jar".into(), self.settings.clone()));
        Ok(links)
    }

    /// It has today's classes: a program compiled against the real 1.0.1 would not run, since several of the classes
    /// there have become interfaces.
    fn core_jar(&self) -> Result<PathBuf> {
        let is_core = |jar: &&PathBuf| CORE.iter().any(|artifact| major_version(jar, artifact).is_some());
        let (parts, mut key): (Vec<_>, _) = (self.hadoop.iter().filter(is_core).cloned().collect(), Key::default());
        parts.iter().try_for_each(|part| key.add_file(part))?;
        let file = cache::folder(&self.home, cache::BUILT)?.join(format!("hadoop-core-{}.jar", key.finish()));
        cache::once(file, |draft| jar::merge(draft, &parts))
    }
}
