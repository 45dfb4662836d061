//! `howdah link`: makes a folder into a `HADOOP_HOME`.

use std::fmt::Write as _;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::symlink;
use std::path::{self, Path};
use std::process::ExitCode;
use std::{env, fs};

use howdah_mapreduce::{Error, Result};

use crate::hadoop::{CONF_FOLDER, Name, VERSION};
use crate::output::print;

/// A zip archive with no entries. Tools look for Hadoop's jars before they run them, and Howdah never opens them.
const EMPTY_JAR: &[u8] = b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

pub fn link(folder: &Path) -> Result<ExitCode> {
    let (folder, binary) = (path::absolute(folder)?, fs::canonicalize(env::current_exe()?)?);
    let links = Name::ALL.map(|name| folder.join(name.folder()).join(name.text));
    if let Some(taken) = links.iter().find(|link| !is_free_or_ours(link, &binary)) {
        let advice = "nothing was changed. Remove it, or choose another folder";
        return Err(Error::new(format!("{} exists and is not a link to Howdah; {advice}", taken.display())));
    }

    // The configuration comes first: without it the commands would work on the local disk.
    let mut text = String::new();
    for (name, content) in [
        (format!("{CONF_FOLDER}/core-site.xml"), site_file("fs.defaultFS", "hdfs:///")),
        (format!("{CONF_FOLDER}/hdfs-site.xml"), site_file("dfs.replication", "1")),
        (format!("share/hadoop/tools/lib/hadoop-streaming-{VERSION}.jar"), EMPTY_JAR.to_vec()),
        (format!("share/hadoop/mapreduce/hadoop-mapreduce-examples-{VERSION}.jar"), EMPTY_JAR.to_vec()),
    ] {
        let path = folder.join(name);
        match place(&path, |draft| write_synced(draft, &content), |draft| fs::hard_link(draft, &path)) {
            Err(e) if e.kind() != ErrorKind::AlreadyExists => return Err(cannot_create(&path, e)),
            Err(_) if fs::read(&path).ok() != Some(content) => writeln!(text, "Kept your {}", path.display())?,
            _ => {}
        }
    }
    for link in &links {
        place(link, |draft| symlink(&binary, draft), |draft| fs::rename(draft, link))
            .map_err(|e| cannot_create(link, e))?;
    }

    let quoted = format!("'{}'", folder.to_string_lossy().replace('\'', r"'\''"));
    writeln!(text, "{} now has Hadoop's commands. To use them:\n\n  export HADOOP_HOME={quoted}", folder.display())?;
    writeln!(text, "  export PATH=\"$HADOOP_HOME/bin:$HADOOP_HOME/sbin:$PATH\"")?;
    if let Some(other) = env::var_os("HADOOP_CONF_DIR").filter(|dir| !dir.is_empty()) {
        writeln!(text, "\nHADOOP_CONF_DIR is set, so they will read {}, not {CONF_FOLDER}.", other.display())?;
    }
    print(&text)
}

/// A link to another `howdah` counts as ours, so that linking again follows a binary that has moved.
fn is_free_or_ours(link: &Path, binary: &Path) -> bool {
    match fs::read_link(link) {
        Ok(target) => target == binary || target.ends_with("howdah"),
        Err(_) => fs::symlink_metadata(link).is_err(),
    }
}

/// Makes something under a temporary name beside `path`, and then has `publish` give it that name in one step.
fn place(
    path: &Path,
    make: impl FnMut(&Path) -> io::Result<()>,
    publish: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    publish(tempfile::Builder::new().make_in(folder, make)?.path())
}

fn write_synced(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    file.write_all(content).and_then(|()| file.sync_all())
}

fn cannot_create(path: &Path, cause: io::Error) -> Error {
    Error::new(format!("cannot create {}: {cause}", path.display()))
}

fn site_file(key: &str, value: &str) -> Vec<u8> {
    let property = format!("  <property>\n    <name>{key}</name>\n    <value>{value}</value>\n  </property>\n");
    let note = "<!-- Written by `howdah link`, which will keep your changes. -->";
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{note}\n<configuration>\n{property}</configuration>\n").into()
}
