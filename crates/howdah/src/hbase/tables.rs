//! Where the tables are, and `hbase backup`, which copies them.

use std::process::ExitCode;
use std::sync::Arc;

use howdah_conf::{Configuration, Home};
use howdah_fs::{LocalFs, Loopback, Namespace, Path};
use howdah_mapreduce::{Error, Result};
use howdah_store::{Embedded, Options, Store};

use super::configuration;
use crate::output::print;

const QUORUM: &str = "hbase.zookeeper.quorum";

const USAGE: &str = "\
usage: hbase backup FOLDER

Copies all tables and snapshots into a new local folder, while they are in use. To restore them, make that folder the
`tables` of a home.
";

pub fn back_up(args: &[String]) -> Result<ExitCode> {
    let target = match args {
        [help] if help == "-h" || help == "--help" => return print(USAGE),
        [target] if !target.starts_with('-') && !target.contains("://") => local(target.as_ref())?,
        _ => return Err(Error::usage(format!("one local folder is needed\n{}", USAGE.trim_end()))),
    };
    let store =
        Embedded::open(&folder(&configuration()?, &Home::locate()?)?, Options::default()).map_err(Error::new)?;
    store.back_up(&target).map_err(Error::new)?;
    print(&format!("Copied {} table(s) to {target}\n", store.tables().map_err(Error::new)?.len()))
}

/// The folder of the embedded store, unless the configuration says that the tables are elsewhere.
pub fn folder(conf: &Configuration, home: &Home) -> Result<Path> {
    let port: u16 = conf.get_int("hbase.zookeeper.property.clientPort", 2181)?;
    for server in conf.get_list(QUORUM)? {
        let problem = match Loopback::parse(&format!("{server}:{port}")).or_else(|| Loopback::parse(&server)) {
            Some(address) if Namespace::of(home)?.is_bound(address)? => continue,
            Some(_) => "which is not bound to this home, so the tables there may be a real HBase's",
            None => "and a remote HBase is not supported",
        };
        return Err(Error::refused(format!(
            "{QUORUM} names {server}, {problem}. To use the tables in {}, remove the setting from hbase-site.xml, \
             or pass -D{QUORUM}=",
            home.path().display()
        )));
    }
    local(&home.folder("tables")?)
}

fn local(folder: &std::path::Path) -> Result<Path> {
    let folder = std::path::absolute(folder)?;
    let name = folder.to_str().ok_or_else(|| Error::refused(format!("the name {} is not UTF-8", folder.display())))?;
    Ok(Path::root(Arc::new(LocalFs::default())).join(name))
}
