//! Where a configuration's tables are.

use std::fmt;
use std::sync::Arc;

use howdah_conf::{Configuration, Home};
use howdah_fs::{Loopback, Namespace, Path};
use howdah_store::{Embedded, Error, Options, Result, Store};

use crate::{Registry, Remote, Settings};

/// Where the tables are. It prints as the folder, or as `the HBase at HOST:PORT`.
#[derive(Clone, Debug)]
pub enum Location {
    /// In this folder of the home.
    Embedded(Path),
    /// On a cluster.
    Remote(Settings),
}

/// Opens the store that the configuration names.
pub fn open(conf: &Configuration) -> Result<Arc<dyn Store>> {
    Location::of(conf, &Home::locate().map_err(invalid)?)?.open()
}

impl Location {
    /// The embedded store, unless the configuration names a server whose address is not bound to this home.
    pub fn of(conf: &Configuration, home: &Home) -> Result<Self> {
        if let Some(registry) = Registry::of(conf).map_err(invalid)? {
            for address in registry.servers().iter().map(|server| Loopback::parse(server)) {
                if !address.map_or(Ok(false), |address| Namespace::of(home)?.is_bound(address))? {
                    return Settings::read(conf, registry).map(Self::Remote).map_err(invalid);
                }
            }
        }
        Ok(Self::Embedded(Path::on_disk(&home.folder("tables").map_err(invalid)?)?))
    }

    /// Opens the store there. A cluster that cannot be reached is an error.
    pub fn open(&self) -> Result<Arc<dyn Store>> {
        Ok(match self {
            Self::Embedded(folder) => Arc::new(Embedded::open(folder, Options::default())?),
            Self::Remote(settings) => Arc::new(Remote::connect(settings.clone())?),
        })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Embedded(folder) => folder.fmt(f),
            Self::Remote(settings) => write!(f, "the HBase at {}", settings.registry),
        }
    }
}

pub(crate) fn invalid(error: impl ToString) -> Error {
    Error::Invalid(error.to_string())
}
