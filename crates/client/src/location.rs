//! Where a configuration's tables are.

use std::sync::Arc;

use howdah_conf::{Configuration, Home};
use howdah_fs::{Loopback, Namespace, Path};
use howdah_store::{Embedded, Error, Options, Result, Store};

const QUORUM: &str = "hbase.zookeeper.quorum";

/// Where the tables are.
#[derive(Clone, Debug)]
pub enum Location {
    /// In this folder of the home.
    Embedded(Path),
}

/// Opens the store that the configuration names.
pub fn open(conf: &Configuration) -> Result<Arc<dyn Store>> {
    Location::of(conf, &Home::locate().map_err(invalid)?)?.open()
}

impl Location {
    /// The embedded store, unless the configuration says that the tables are elsewhere.
    pub fn of(conf: &Configuration, home: &Home) -> Result<Self> {
        let port: u16 = conf.get_int("hbase.zookeeper.property.clientPort", 2181).map_err(invalid)?;
        for server in conf.get_list(QUORUM).map_err(invalid)? {
            let problem = match Loopback::parse(&format!("{server}:{port}")).or_else(|| Loopback::parse(&server)) {
                Some(address) if Namespace::of(home)?.is_bound(address)? => continue,
                Some(_) => "which is not bound to this home, so the tables there may be a real HBase's",
                None => "and a remote HBase is not supported",
            };
            return Err(Error::Invalid(format!(
                "{QUORUM} names {server}, {problem}. To use the tables in {}, remove the setting from \
                 hbase-site.xml, or pass -D{QUORUM}=",
                home.path().display()
            )));
        }
        Ok(Self::Embedded(Path::on_disk(&home.folder("tables").map_err(invalid)?)?))
    }

    /// Opens the store there.
    pub fn open(&self) -> Result<Arc<dyn Store>> {
        let Self::Embedded(folder) = self;
        Ok(Arc::new(Embedded::open(folder, Options::default())?))
    }
}

fn invalid(error: impl ToString) -> Error {
    Error::Invalid(error.to_string())
}
