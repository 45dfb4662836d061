//! The store, opened on first use.

use std::cell::OnceCell;
use std::sync::Arc;

use howdah_store::{Result, Store};

/// A store that is opened when a command first needs it, so that the prompt and `help` never wait for it.
pub struct Connection {
    open: Box<dyn Fn() -> Result<Arc<dyn Store>>>,
    store: OnceCell<Arc<dyn Store>>,
}

impl Connection {
    /// If `open` fails, so does the command, and the next one tries again.
    pub fn new(open: impl Fn() -> Result<Arc<dyn Store>> + 'static) -> Self {
        Self { open: Box::new(open), store: OnceCell::new() }
    }

    pub(crate) fn store(&self) -> Result<&dyn Store> {
        if let Some(store) = self.store.get() {
            return Ok(&**store);
        }
        let store = (self.open)()?;
        Ok(&**self.store.get_or_init(|| store))
    }
}
