//! The jar that leads any JVM with it on the classpath to Howdah's configuration and home.
//!
//! | Entry | Holds |
//! |---|---|
//! | `core-`, `mapred-`, `yarn-` and `hbase-site.xml` | Includes: Howdah's defaults, and then the user's files |
//! | `log4j.properties` | A copy of the configuration folder's, or else Howdah's |
//! | `howdah-host` | The binary, then names and values for its environment, with a zero byte between them |
//!
//! The user's site files are named and not copied. So later changes to them count, and no secret is written here.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use howdah_conf::Home;

use crate::cache::{self, Key};
use crate::error::Context;
use crate::{Folders, Result, glue, jar};

pub(crate) fn jar(home: &Home, folders: &Folders) -> Result<PathBuf> {
    let absolute = |folder: &Option<PathBuf>| folder.as_ref().map(|f| path::absolute(f).when("locate", f)).transpose();
    let (hadoop, hbase) = (absolute(&folders.hadoop)?, absolute(&folders.hbase)?);
    let site = |defaults: Option<&str>, folders: &[&Option<PathBuf>], names: &[&str]| {
        let files =
            folders.iter().copied().flatten().flat_map(|folder| names.iter().map(|name| url(&folder.join(name))));
        let include = |href| format!("  <xi:include href=\"{href}\"><xi:fallback/></xi:include>\n");
        let includes: String = defaults.map(String::from).into_iter().chain(files).map(include).collect();
        format!("<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\n{includes}</configuration>\n")
    };

    let binary = env::current_exe().and_then(|binary| binary.canonicalize()).when("locate", Path::new("howdah"))?;
    let text = |folder: &Option<PathBuf>| folder.clone().unwrap_or_default().display().to_string();
    let host = format!(
        "{}\0HADOOP_CONF_DIR\0{}\0HBASE_CONF_DIR\0{}\0HOWDAH_HOME\0{}",
        binary.display(),
        text(&hadoop),
        text(&hbase),
        home.path().display()
    );
    let log4j = hadoop.as_ref().and_then(|folder| fs::read(folder.join("log4j.properties")).ok());
    let entries = [
        ("core-site.xml", site(Some("howdah-core.xml"), &[&hadoop, &hbase], &["core-site.xml", "hdfs-site.xml"])),
        ("mapred-site.xml", site(Some("howdah-mapred.xml"), &[&hadoop], &["mapred-site.xml"])),
        ("yarn-site.xml", site(None, &[&hadoop], &["yarn-site.xml"])),
        ("hbase-site.xml", site(Some("howdah-hbase.xml"), &[&hadoop, &hbase], &["hbase-site.xml"])),
        ("howdah-host", host),
    ];
    let mut entries = Vec::from(entries.map(|(name, text)| (name.to_owned(), text.into_bytes())));
    entries.push(("log4j.properties".into(), log4j.unwrap_or_else(|| glue::LOG4J.into())));

    let mut key = Key::default();
    entries.iter().for_each(|(_, content)| key.add(content));
    let file = cache::folder(home, cache::BUILT)?.join(format!("settings-{}.jar", key.finish()));
    cache::once(file, |draft| jar::write(draft, &entries))
}

/// A `file:` URL, in which nothing is special to XML either.
fn url(file: &Path) -> String {
    let escape = |&byte: &u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file:{}", file.as_os_str().as_encoded_bytes().iter().map(escape).collect::<String>())
}
