//! The part of `howdah status` that says where paths and tables go, and why, and what is running.

use std::env;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use howdah_client::{Location, Registry, add_site_files_in, site_folder};
use howdah_conf::{Configuration, Home, redact_url};
use howdah_fs::{Namespace, Resolver};
use howdah_mapreduce::Result;
use howdah_server::Running;

use crate::hadoop::{CONF_FOLDER, HBASE_CONF_FOLDER, configuration_on_path};
use crate::serve::addresses;
use crate::status::local_time;

pub fn describe(home: &Home) -> Result<String> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let reason = if is_set("HOWDAH_HOME") { "set by HOWDAH_HOME" } else { "the default; HOWDAH_HOME moves it" };
    let mut text = format!("Home: {} ({reason})\n", home.path().display());
    let namespace = Namespace::of(home)?;
    writeln!(text, "The embedded namespace is kept in {}", namespace.files())?;
    for address in namespace.addresses()? {
        writeln!(text, "  {address} stands for this home, since `namenode -format` or the server bound that address")?;
    }

    let own = Configuration::folder();
    let reason = match &own {
        None => "no configuration, since HADOOP_CONF_DIR is not set".to_owned(),
        Some(folder) if env::var_os("HADOOP_CONF_DIR").is_some_and(|named| named == *folder) => {
            format!("{}, set by HADOOP_CONF_DIR", folder.display())
        }
        Some(folder) => format!("{}, set by --config", folder.display()),
    };
    write!(text, "\n`howdah` reads {reason}\n{}{}", paths(own.clone()), tables(home, own, site_folder()))?;
    let hadoop = configuration_on_path("hadoop", CONF_FOLDER).filter(|_| !is_set("HADOOP_CONF_DIR"));
    if let Some((link, folder)) = &hadoop {
        writeln!(text, "\n{} reads {}, found from its link", link.display(), folder.display())?;
        text += &paths(Some(folder.clone()));
    }
    if let Some((link, folder)) = configuration_on_path("hbase", HBASE_CONF_FOLDER).filter(|_| site_folder().is_none())
    {
        writeln!(text, "\n{} also reads {}, found from its link", link.display(), folder.display())?;
        text += &tables(home, hadoop.map(|(_, folder)| folder).or_else(Configuration::folder), Some(folder));
    }
    Ok(text + &servers(home))
}

fn load(folder: Option<&Path>) -> Result<Configuration> {
    Ok(folder.map_or_else(|| Ok(Configuration::default()), Configuration::load_from)?)
}

/// Where tables go under Hadoop's and HBase's configuration. No cluster is asked.
fn tables(home: &Home, hadoop: Option<PathBuf>, hbase: Option<PathBuf>) -> String {
    let describe = || -> Result<String> {
        let mut conf = load(hadoop.as_deref())?;
        add_site_files_in(&mut conf, hadoop, hbase)?;
        let location = Location::of(&conf, home)?;
        let reason = match (&location, Registry::of(&conf)?) {
            (_, None) => "no quorum is configured".into(),
            (Location::Embedded(_), Some(registry)) => format!("{} names an address that is bound", registry.key()),
            (Location::Remote(_), Some(registry)) => format!("{} names it", registry.key()),
        };
        Ok(format!("  Tables are in {location}, since {reason}\n"))
    };
    describe().unwrap_or_else(|error| format!("  Tables are an error: {error}\n"))
}

fn servers(home: &Home) -> String {
    let describe = |server: &Running| {
        let whom = if server.allows_unauthenticated { ", for anyone, with no authentication" } else { "" };
        let gateway = server.cluster.as_ref().map(|cluster| format!(", in front of {cluster}")).unwrap_or_default();
        let (pid, started, address) = (server.pid, local_time(server.started), server.address);
        format!(
            "\nA server (pid {pid}) has listened on {address} since {started}{gateway}{whom}\n{}",
            addresses(server)
        )
    };
    match Running::on(home) {
        Ok(servers) if servers.is_empty() => {
            "\nNo server is running; `howdah serve` starts one for HBase's clients.\n".into()
        }
        Ok(servers) => servers.iter().map(describe).collect(),
        Err(error) => format!("\nerror: {error}\n"),
    }
}

/// Where paths go under one configuration. A fault in it is part of the answer.
fn paths(folder: Option<PathBuf>) -> String {
    let describe = || -> Result<String> {
        let conf = load(folder.as_deref())?;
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
