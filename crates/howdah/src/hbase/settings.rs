//! The configuration of HBase's commands.

pub use howdah_client::choose_site_folder as choose_folder;
use howdah_client::{add_site_files, site_folder};
use howdah_conf::Configuration;
use howdah_mapreduce::{Error, Result};

use crate::hadoop::{HBASE_CONF_FOLDER, Name, own_configuration};

/// Hadoop's configuration, and then HBase's: from `--config`, `HBASE_CONF_DIR`, or beside the link that started this.
pub fn configuration() -> Result<Configuration> {
    if site_folder().is_none()
        && Name::of_this_process().is_some()
        && let Some(folder) = own_configuration(HBASE_CONF_FOLDER)?
    {
        choose_folder(folder);
    }
    let mut conf = Configuration::load()?;
    add_site_files(&mut conf).map_err(Error::new)?;
    Ok(conf)
}
