//! Class-data sharing: the JVM maps classes that it has already parsed and verified.
//!
//! A run with no archive lists the classes that it loads. If it ran a job or used a table, and succeeded, that list
//! becomes the archive for this JDK and these jars. An archive that the JVM cannot use only makes it start as usual.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::cache::{self, Key};
use crate::error::Context;
use crate::{Java, Result, join};

/// The first long-term release that can archive an application's classes.
const SINCE_JAVA: u32 = 11;
/// A list with neither of these is not from a typical run.
const TYPICAL: [&str; 2] = ["org/apache/hadoop/mapred/MapTask", "howdah/Tables"];

pub(crate) struct Sharing<'a> {
    java: &'a Java,
    jars: Vec<PathBuf>,
    archive: PathBuf,
    list: PathBuf,
}

impl<'a> Sharing<'a> {
    /// For a classpath that starts with `jars`. Nothing if it is not wanted or not possible.
    pub(crate) fn new(java: &'a Java, jars: Vec<PathBuf>, scratch: &Path) -> Result<Option<Self>> {
        if java.jdk.version < SINCE_JAVA || !java.conf.get_bool("howdah.java.class.sharing", true)? {
            return Ok(None);
        }
        let mut key = Key::default();
        jars.iter().chain([&java.jdk.tool("java")]).try_for_each(|file| key.add_file(file))?;
        let archive = cache::folder(&java.home, cache::BUILT)?.join(format!("classes-{}.jsa", key.finish()));
        Ok(Some(Self { java, jars, archive, list: scratch.join("classes.list") }))
    }

    /// The JVM's options. They keep its remarks about an archive out of the program's output.
    pub(crate) fn options(&self) -> [OsString; 3] {
        let use_or_list = match self.archive.exists() {
            true => option("-XX:SharedArchiveFile=", &self.archive),
            false => option("-XX:DumpLoadedClassList=", &self.list),
        };
        ["-XX:+IgnoreUnrecognizedVMOptions".into(), "-Xlog:cds*=off".into(), use_or_list]
    }

    /// Makes the archive after a run that listed its classes.
    pub(crate) fn finish(self, tuning: &[String]) -> Result<()> {
        let list = fs::read_to_string(&self.list).unwrap_or_default();
        if !TYPICAL.iter().any(|class| list.contains(class)) {
            return Ok(());
        }
        fs::write(&self.list, without_users_classes(&list)).when("write", &self.list)?;
        let java = self.java.jdk.tool("java");
        let dump = |draft: &Path| {
            (self.java.tell)("Archiving Hadoop's classes, so that later jobs start sooner. This happens once.");
            let status = Command::new(&java)
                .args(["-XX:+IgnoreUnrecognizedVMOptions", "-Xshare:dump", "-cp"])
                .args([join(&self.jars)?, option("-XX:SharedClassListFile=", &self.list)])
                .arg(option("-XX:SharedArchiveFile=", draft))
                .args(tuning)
                .stdin(Stdio::null())
                .output()
                .when("run", &java)?
                .status;
            // A JVM that cannot make one is left an empty archive, so that it is not asked after every job.
            if status.success() && draft.exists() { Ok(()) } else { fs::write(draft, "").when("write", draft) }
        };
        cache::once(self.archive.clone(), dump).map(drop)
    }
}

/// Those classes have a `source`, since another loader than the JVM's own found them.
fn without_users_classes(list: &str) -> String {
    list.split_inclusive('\n').filter(|line| line.ends_with('\n') && !line.contains(" source: ")).collect()
}

fn option(name: &str, file: &Path) -> OsString {
    [name.as_ref(), file.as_os_str()].into_iter().collect()
}
