//! Finding `hbase-site.xml`.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fs, io};

use howdah_conf::Configuration;
use howdah_store::{Error, Result};

use crate::QUORUM;
use crate::location::invalid;

const SITE_FILE: &str = "hbase-site.xml";

static CHOSEN_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Sets HBase's configuration folder for the rest of this process, as `hbase --config` does. Only the first call counts.
pub fn choose_site_folder(folder: PathBuf) {
    CHOSEN_FOLDER.get_or_init(|| folder);
}

/// The folder given to [`choose_site_folder`], or else `HBASE_CONF_DIR`.
pub fn site_folder() -> Option<PathBuf> {
    let named = || env::var_os("HBASE_CONF_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
    CHOSEN_FOLDER.get().cloned().or_else(named)
}

/// Adds `hbase-site.xml` from Hadoop's folder, and then the site files in HBase's. What was set by `-D` stays.
pub fn add_site_files(conf: &mut Configuration) -> Result<()> {
    add_site_files_in(conf, Configuration::folder(), site_folder())
}

/// The same, with these folders of Hadoop's and HBase's.
pub fn add_site_files_in(conf: &mut Configuration, hadoop: Option<PathBuf>, hbase: Option<PathBuf>) -> Result<()> {
    let mut files: Vec<_> = hadoop.iter().map(|folder| folder.join(SITE_FILE)).collect();
    if let Some(folder) = hbase {
        // A mistyped name would otherwise send a cluster's writes to the embedded store.
        fs::metadata(&folder).map_err(|cause| {
            Error::Invalid(format!("cannot read HBase's configuration folder {}: {cause}", folder.display()))
        })?;
        files.extend(["core-site.xml", "hdfs-site.xml", SITE_FILE].map(|name| folder.join(name)));
    }
    files.retain(|file| !fs::symlink_metadata(file).is_err_and(|error| error.kind() == io::ErrorKind::NotFound));

    let quorum = |conf: Configuration| conf.get_raw(QUORUM).map(|quorum| quorum.trim().to_owned());
    let of_hadoop = hadoop.as_deref().map(Configuration::load_from).transpose().map_err(invalid)?;
    let mut earlier = of_hadoop.and_then(quorum).zip(hadoop);
    for file in files {
        let mut alone = Configuration::default();
        alone.add_resource(&file).and_then(|()| conf.add_resource(&file)).map_err(invalid)?;
        let Some(now) = quorum(alone) else { continue };
        if let Some((before, origin)) = earlier.filter(|(before, _)| *before != now) {
            let (origin, file) = (origin.display(), file.display());
            return Err(Error::Invalid(format!(
                "{QUORUM} is {before} in {origin} but {now} in {file}; make them agree"
            )));
        }
        earlier = Some((now, file));
    }
    Ok(())
}
