//! What all handlers of one server share.

use std::sync::Arc;

use howdah_conf::Configuration;
use howdah_store::Store;
use jiff::Timestamp;

use crate::{Metrics, Options, Service, Tables};

/// One server's settings, store and counts.
pub struct Context {
    /// The configuration that it was started with.
    pub conf: Configuration,
    /// Its options, with the ports that it really has.
    pub options: Options,
    /// The name by which clients are told to reach it.
    pub host: String,
    /// When it started.
    pub started: Timestamp,
    /// What it serves.
    pub store: Arc<dyn Store>,
    /// The quick way to that store's tables.
    pub tables: Tables,
    /// What it has done.
    pub metrics: Metrics,
}

impl Context {
    /// A context with nothing counted yet.
    pub fn new(conf: &Configuration, store: Arc<dyn Store>, options: Options, host: String) -> Self {
        let (tables, metrics) = (Tables::new(store.clone()), Metrics::default());
        Self { conf: conf.clone(), options, host, started: Timestamp::now(), store, tables, metrics }
    }

    /// A service's port, or 0 if it is not offered.
    pub fn port(&self, service: Service) -> u16 {
        self.options.ports.get(&service).copied().unwrap_or(0)
    }
}
