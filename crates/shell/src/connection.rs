//! The store, opened on first use.

use std::cell::OnceCell;
use std::sync::Arc;

use howdah_client::{Location, Remote, Settings};
use howdah_store::{Result, Store};

/// A store that is opened when a command first needs it, so that the prompt and `help` never wait for it.
pub struct Connection {
    open: Box<dyn Fn() -> Result<Opened>>,
    opened: OnceCell<Opened>,
}

pub(crate) struct Opened {
    pub store: Arc<dyn Store>,
    /// The same, if it is a cluster.
    pub cluster: Option<Arc<Remote>>,
}

impl Connection {
    /// If `open` fails, so does the command, and the next one tries again.
    pub fn new(open: impl Fn() -> Result<Arc<dyn Store>> + 'static) -> Self {
        Self { open: Box::new(move || Ok(Opened { store: open()?, cluster: None })), opened: OnceCell::new() }
    }

    /// The same, for the store at a location.
    pub fn to(location: Location) -> Self {
        let Location::Remote(settings) = location else { return Self::new(move || location.open()) };
        let open = move || {
            // Scripts count on each put to make a version, since HBase's shell rarely sends two in a millisecond.
            let cluster = Arc::new(Remote::connect(Settings { keeps_every_version: true, ..settings.clone() })?);
            Ok(Opened { store: cluster.clone(), cluster: Some(cluster) })
        };
        Self { open: Box::new(open), opened: OnceCell::new() }
    }

    pub(crate) fn store(&self) -> Result<&dyn Store> {
        self.opened().map(|opened| &*opened.store)
    }

    pub(crate) fn opened(&self) -> Result<&Opened> {
        if let Some(opened) = self.opened.get() {
            return Ok(opened);
        }
        let opened = (self.open)()?;
        Ok(self.opened.get_or_init(|| opened))
    }
}
