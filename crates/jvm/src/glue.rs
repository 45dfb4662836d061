//! Howdah's own Java, from `java/`. It is embedded as source, and compiled on first use.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use howdah_fs::Staging;

use crate::cache::{self, Key};
use crate::error::Context;
use crate::jdk::Jdk;
use crate::{Error, Result, defaults, jar, join};

/// Each file's path in `java/`, and its text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/java.rs"));

/// The log's settings, for a configuration that has none.
pub const LOG4J: &str = include_str!("../../../java/resources/howdah-log4j.properties");

/// The jar in `folder` that was compiled against `hadoop`. It runs on any Java from 8 on, whichever JDK made it.
pub(crate) fn jar(jdk: &Jdk, hadoop: &[PathBuf], folder: &Path) -> Result<PathBuf> {
    let mut key = Key::default();
    key.add(env!("CARGO_PKG_VERSION"));
    FILES.iter().flat_map(|(name, text)| [name, text]).for_each(|part| key.add(part));
    hadoop.iter().try_for_each(|file| key.add_file(file))?;
    cache::once(folder.join(format!("howdah-{}.jar", key.finish())), |draft| {
        let work = Staging::temporary(&howdah_fs::Path::on_disk(folder)?)?;
        let mut entries = compile(jdk, hadoop, Path::new(work.path().as_str()))?;
        let resource =
            |(name, text): &(&str, &str)| Some((name.strip_prefix("resources/")?.into(), text.as_bytes().into()));
        entries.extend(FILES.iter().filter_map(resource).chain(defaults::shortened(hadoop)));
        jar::write(draft, &entries)
    })
}

/// The name and content of each class.
fn compile(jdk: &Jdk, hadoop: &[PathBuf], work: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    for (name, text) in FILES {
        let file = work.join(name);
        fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(&file, text)).when("write", &file)?;
    }
    let (javac, classes) = (jdk.tool("javac"), work.join("classes"));
    fs::create_dir(&classes).when("create", &classes)?;
    let output = Command::new(&javac)
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8", "-nowarn", "-proc:none"])
        .args(if jdk.version > 8 { &["--release", "8"][..] } else { &[] })
        .args(["-sourcepath", "stubs", "-implicit:none", "-Xprefer:source", "-d", "classes", "-classpath"])
        .arg(join(hadoop)?)
        .args(FILES.iter().map(|(name, _)| name).filter(|name| name.starts_with("src/") && name.ends_with(".java")))
        .current_dir(work)
        .stdin(Stdio::null())
        .output()
        .when("run", &javac)?;
    if !output.status.success() {
        return Err(Error::Invalid(format!(
            "{} cannot compile Howdah's classes against these jars of Hadoop's. If they are your own, unset \
             HADOOP_HOME, and Howdah fetches some that work.\n{}",
            javac.display(),
            String::from_utf8_lossy(&output.stderr).trim_end(),
        )));
    }
    let (mut entries, mut folders) = (Vec::new(), vec![classes.clone()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).when("list", &folder)? {
            let path = entry.when("list", &folder)?.path();
            if path.is_dir() {
                folders.push(path);
            } else {
                let name = path.strip_prefix(&classes).unwrap_or(&path).to_string_lossy().into_owned();
                entries.push((name, fs::read(&path).when("read", &path)?));
            }
        }
    }
    Ok(entries)
}
