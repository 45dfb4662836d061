//! Open tables by name, since asking the store for one takes its catalog's lock.

use std::collections::HashMap;
use std::sync::Arc;

use howdah_store::{Error, Result, Store, Table, TableName};
use parking_lot::RwLock;

/// The tables that were used in the last second.
pub struct Tables {
    store: Arc<dyn Store>,
    open: RwLock<HashMap<TableName, Arc<dyn Table>>>,
}

impl Tables {
    pub(crate) fn new(store: Arc<dyn Store>) -> Self {
        Self { store, open: RwLock::default() }
    }

    /// Works on a table. If the one that was open has been dropped, works again on any that has its name now.
    pub fn with<T>(&self, name: &TableName, mut work: impl FnMut(&Arc<dyn Table>) -> Result<T>) -> Result<T> {
        let known = self.open.read().get(name).cloned();
        match known.as_ref().map(&mut work) {
            None | Some(Err(Error::NoTable(_))) => {}
            Some(result) => return result,
        }
        let table = self.store.table(name)?;
        self.open.write().insert(name.clone(), table.clone());
        work(&table)
    }

    /// Forgets them all, so that a dropped table's files are not held open.
    pub(crate) fn clear(&self) {
        // Closing a table may take a while, so that happens after the lock is released.
        let _open = std::mem::take(&mut *self.open.write());
    }
}
