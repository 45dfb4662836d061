//! Finding `hbase-site.xml`.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fs, io};

use howdah_conf::Configuration;
use howdah_mapreduce::{Error, Result};

use crate::hadoop::{Name, own_configuration};

/// Where an installation keeps HBase's configuration.
const CONF_FOLDER: &str = "conf";
const SITE_FILE: &str = "hbase-site.xml";
const QUORUM: &str = "hbase.zookeeper.quorum";

static CHOSEN_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Sets HBase's configuration folder, as `hbase --config` does.
pub fn choose_folder(folder: PathBuf) {
    CHOSEN_FOLDER.get_or_init(|| folder);
}

/// The folder from `--config`, or else `HBASE_CONF_DIR`, or else that of the link that started this process.
fn folder() -> Result<Option<PathBuf>> {
    let named = || env::var_os("HBASE_CONF_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
    let Some(folder) = CHOSEN_FOLDER.get().cloned().or_else(named) else {
        return Name::of_this_process().map_or(Ok(None), |_| own_configuration(CONF_FOLDER));
    };
    // A mistyped name would otherwise send a cluster's writes to the embedded store.
    match fs::metadata(&folder) {
        Ok(_) => Ok(Some(folder)),
        Err(cause) => {
            Err(Error::new(format!("cannot read HBase's configuration folder {}: {cause}", folder.display())))
        }
    }
}

/// Hadoop's configuration, then `hbase-site.xml` from Hadoop's folder, then the site files in HBase's folder.
pub fn configuration() -> Result<Configuration> {
    let own = folder()?.map(|folder| ["core-site.xml", "hdfs-site.xml", SITE_FILE].map(|name| folder.join(name)));
    let files =
        Configuration::folder().map(|folder| folder.join(SITE_FILE)).into_iter().chain(own.into_iter().flatten());

    let mut conf = Configuration::load()?;
    let mut origin = Configuration::folder().unwrap_or_default();
    for file in files.filter(|file| !fs::symlink_metadata(file).is_err_and(|e| e.kind() == io::ErrorKind::NotFound)) {
        let mut alone = Configuration::default();
        alone.add_resource(&file)?;
        let (before, now) = (conf.get_raw(QUORUM), alone.get_raw(QUORUM));
        if let (Some(before), Some(now)) = (before, now)
            && before.trim() != now.trim()
        {
            let (origin, file) = (origin.display(), file.display());
            return Err(Error::new(format!("{QUORUM} is {before} in {origin} but {now} in {file}; make them agree")));
        }
        conf.add_resource(&file)?;
        if now.is_some() {
            origin = file;
        }
    }
    Ok(conf)
}
