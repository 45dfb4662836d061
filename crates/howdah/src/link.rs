//! `howdah link`: makes a folder into a `HADOOP_HOME`.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::symlink;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use howdah_conf::Configuration;
use howdah_jvm::{Folders, HBase, Java, LOG4J, is_linked};
use howdah_mapreduce::{Error, Result};

use crate::hadoop::{CONF_FOLDER, HBASE_CONF_FOLDER, Name, VERSION};
use crate::java;
use crate::output::print;

/// A zip archive with no entries. Tools look for Hadoop's jars before they run them, and Howdah needs nothing from them.
const EMPTY_JAR: &[u8] = b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder. It is created if need be, and nothing of yours in it is replaced
    dir: PathBuf,
    /// Also lay Hadoop's and HBase's jars where tutorials and IDE projects look for them. It needs a JDK
    #[arg(long)]
    java: bool,
    /// The generation of HBase's client to lay: 1 has `new HBaseAdmin(conf)`. It implies --java [default: 2]
    #[arg(long, value_name = "1|2", value_parser = clap::value_parser!(u8).range(1..=2))]
    hbase: Option<u8>,
}

pub fn link(arguments: &Arguments) -> Result<ExitCode> {
    let (folder, binary) = (path::absolute(&arguments.dir)?, fs::canonicalize(env::current_exe()?)?);
    let links = Name::ALL.map(|name| folder.join(name.folder()).join(name.text));
    if let Some(taken) = links.iter().find(|link| !is_free_or_ours(link, &binary)) {
        let advice = "nothing was changed. Remove it, or choose another folder";
        return Err(Error::new(format!("{} exists and is not a link to Howdah; {advice}", taken.display())));
    }

    let hbase = if arguments.hbase == Some(1) { HBase::V1 } else { HBase::V2 };
    let jars = if arguments.java || arguments.hbase.is_some() { jars(&folder, hbase)? } else { Vec::new() };

    // The configuration comes first: without it the commands would work on the local disk.
    let mut text = String::new();
    let mut files = vec![
        (format!("{CONF_FOLDER}/core-site.xml"), site_file(&[("fs.defaultFS", "hdfs:///")])),
        (format!("{CONF_FOLDER}/hdfs-site.xml"), site_file(&[("dfs.replication", "1")])),
        (format!("{HBASE_CONF_FOLDER}/hbase-site.xml"), site_file(&[])),
        (format!("share/hadoop/tools/lib/hadoop-streaming-{VERSION}.jar"), EMPTY_JAR.to_vec()),
        (format!("share/hadoop/mapreduce/hadoop-mapreduce-examples-{VERSION}.jar"), EMPTY_JAR.to_vec()),
    ];
    if !jars.is_empty() {
        files.extend([CONF_FOLDER, HBASE_CONF_FOLDER].map(|conf| (format!("{conf}/log4j.properties"), LOG4J.into())));
    }
    for (name, content) in files {
        let path = folder.join(name);
        match place(&path, |draft| write_synced(draft, &content), |draft| fs::hard_link(draft, &path)) {
            Err(e) if e.kind() != ErrorKind::AlreadyExists => return Err(cannot_create(&path, e)),
            Err(_) if fs::read(&path).ok() != Some(content) => writeln!(text, "Kept your {}", path.display())?,
            _ => {}
        }
    }
    for link in &links {
        place_link(link, &binary)?;
    }
    lay_jars(&jars, &mut text)?;

    let quoted = format!("'{}'", folder.to_string_lossy().replace('\'', r"'\''"));
    writeln!(text, "{} now has Hadoop's commands. To use them:\n\n  export HADOOP_HOME={quoted}", folder.display())?;
    writeln!(text, "  export HBASE_HOME=\"$HADOOP_HOME\"")?;
    writeln!(text, "  export PATH=\"$HADOOP_HOME/bin:$HADOOP_HOME/sbin:$PATH\"")?;
    if let Some(other) = env::var_os("HADOOP_CONF_DIR").filter(|dir| !dir.is_empty()) {
        writeln!(text, "\nHADOOP_CONF_DIR is set, so they will read {}, not {CONF_FOLDER}.", other.display())?;
    }
    print(&text)
}

/// Each jar's link in `folder`, and its file in the home. Those that are missing are fetched.
fn jars(folder: &Path, hbase: HBase) -> Result<Vec<(PathBuf, PathBuf)>> {
    let (hadoop, own) = (Some(folder.join(CONF_FOLDER)), Some(folder.join(HBASE_CONF_FOLDER)));
    let java = Java::pinned(Configuration::load()?, Folders { hadoop, hbase: own, installation: None }, java::tell)?;
    Ok(java.layout(hbase)?.into_iter().map(|(name, file)| (folder.join(name), file)).collect())
}

/// Makes the links, and removes those of other versions that an earlier run made beside them.
fn lay_jars(jars: &[(PathBuf, PathBuf)], text: &mut String) -> Result<()> {
    for (link, file) in jars {
        match is_linked(link) || fs::symlink_metadata(link).is_err() {
            true => place_link(link, file)?,
            false => writeln!(text, "Kept your {}", link.display())?,
        }
    }
    for folder in jars.iter().filter_map(|(link, _)| link.parent()).collect::<BTreeSet<_>>() {
        for entry in fs::read_dir(folder)? {
            let old = entry?.path();
            if is_linked(&old) && !jars.iter().any(|(link, _)| *link == old) {
                fs::remove_file(&old).map_err(|e| Error::new(format!("cannot remove {}: {e}", old.display())))?;
            }
        }
    }
    Ok(())
}

fn place_link(link: &Path, target: &Path) -> Result<()> {
    place(link, |draft| symlink(target, draft), |draft| fs::rename(draft, link)).map_err(|e| cannot_create(link, e))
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

fn site_file(settings: &[(&str, &str)]) -> Vec<u8> {
    let element = |(key, value): &(&str, &str)| {
        format!("  <property>\n    <name>{key}</name>\n    <value>{value}</value>\n  </property>\n")
    };
    let property: String = settings.iter().map(element).collect();
    let note = "<!-- Written by `howdah link`, which will keep your changes. -->";
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{note}\n<configuration>\n{property}</configuration>\n").into()
}
