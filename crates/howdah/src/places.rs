//! The part of `howdah status` that says where paths go, and why.

use std::env;
use std::fmt::Write as _;
use std::path::PathBuf;

use howdah_conf::{Configuration, Home, redact_url};
use howdah_fs::{Namespace, Resolver};
use howdah_mapreduce::Result;

use crate::hadoop::configuration_on_path;

pub fn describe(home: &Home) -> Result<String> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let reason = if is_set("HOWDAH_HOME") { "set by HOWDAH_HOME" } else { "the default; HOWDAH_HOME moves it" };
    let mut text = format!("Home: {} ({reason})\n", home.path().display());
    let namespace = Namespace::of(home)?;
    writeln!(text, "The embedded namespace is kept in {}", namespace.files())?;
    for address in namespace.addresses()? {
        writeln!(text, "  hdfs://{address} stands for it, since `namenode -format` bound that address")?;
    }

    let own = Configuration::folder();
    let reason = match &own {
        None => "no configuration, since HADOOP_CONF_DIR is not set".to_owned(),
        Some(folder) if env::var_os("HADOOP_CONF_DIR").is_some_and(|named| named == *folder) => {
            format!("{}, set by HADOOP_CONF_DIR", folder.display())
        }
        Some(folder) => format!("{}, set by --config", folder.display()),
    };
    write!(text, "\n`howdah` reads {reason}\n{}", paths(own))?;
    if let Some((link, folder)) = configuration_on_path().filter(|_| !is_set("HADOOP_CONF_DIR")) {
        write!(
            text,
            "\n{} reads {}, found from its link\n{}",
            link.display(),
            folder.display(),
            paths(Some(folder.clone()))
        )?;
    }
    Ok(text)
}

/// Where paths go under one configuration. A fault in it is part of the answer.
fn paths(folder: Option<PathBuf>) -> String {
    let describe = || -> Result<String> {
        let conf = folder.map_or_else(|| Ok(Configuration::default()), |folder| Configuration::load_from(&folder))?;
        let files = Resolver::new(&conf)?;
        let origin = if conf.is_set("fs.defaultFS") { "" } else { ", by default" };
        let mut text = format!("  fs.defaultFS is {}{origin}\n", redact_url(&conf.default_fs()?));
        for example in ["/a", "a", "hdfs:///a"] {
            let place = match files.resolve(example) {
                Ok(path) if path.prefix() == "file:" => format!("{path} on the local disk"),
                Ok(path) => format!("{} in the embedded namespace", path.as_str()),
                Err(error) => format!("an error: {error}"),
            };
            writeln!(text, "  {example:9} is {place}")?;
        }
        Ok(text)
    };
    describe().unwrap_or_else(|error| format!("  error: {error}\n"))
}
