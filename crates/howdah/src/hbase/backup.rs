//! `hbase backup`.

use std::process::ExitCode;

use howdah_client::{Location, Settings};
use howdah_conf::Home;
use howdah_fs::Path;
use howdah_mapreduce::{Error, Result};
use howdah_store::{Embedded, Options, Store};

use super::configuration;
use crate::output::print;

const USAGE: &str = "\
usage: hbase backup FOLDER

Copies all tables and snapshots into a new local folder, while they are in use. To restore them, make that folder the
`tables` of a home.
";

pub fn run(args: &[String]) -> Result<ExitCode> {
    let target = match args {
        [help] if help == "-h" || help == "--help" => return print(USAGE),
        [target] if !target.starts_with('-') && !target.contains("://") => Path::on_disk(target.as_ref())?,
        _ => return Err(Error::usage(format!("one local folder is needed\n{}", USAGE.trim_end()))),
    };
    let folder = match Location::of(&configuration()?, &Home::locate()?).map_err(Error::refused)? {
        Location::Embedded(folder) => folder,
        Location::Remote(Settings { registry, .. }) => {
            return Err(Error::refused(format!(
                "only the home's own tables can be backed up, and {} names {registry}. On a cluster, take a snapshot; \
                 for the home's tables, remove the setting from hbase-site.xml",
                registry.key()
            )));
        }
    };
    let store = Embedded::open(&folder, Options::default()).map_err(Error::new)?;
    store.back_up(&target).map_err(Error::new)?;
    print(&format!("Copied {} table(s) to {target}\n", store.tables().map_err(Error::new)?.len()))
}
