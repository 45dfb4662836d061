//! Open tables by name, since asking the store for one takes its catalog's lock.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use howdah_store::{Error, Result, Store, Table, TableName};
use parking_lot::RwLock;

/// The tables that the store has open. These references are weak, so they keep no dropped table's files.
pub struct Tables {
    store: Arc<dyn Store>,
    open: RwLock<HashMap<TableName, Weak<dyn Table>>>,
}

impl Tables {
    pub(crate) fn new(store: Arc<dyn Store>) -> Self {
        Self { store, open: RwLock::default() }
    }

    /// Works on a table. If the one that was open has been dropped, works again on any that has its name now.
    pub fn with<T>(&self, name: &TableName, mut work: impl FnMut(&Arc<dyn Table>) -> Result<T>) -> Result<T> {
        let known = self.open.read().get(name).and_then(Weak::upgrade);
        match known.as_ref().map(&mut work) {
            None | Some(Err(Error::NoTable(_))) => {}
            Some(result) => return result,
        }
        let table = self.store.table(name)?;
        self.open.write().insert(name.clone(), Arc::downgrade(&table));
        work(&table)
    }

    /// Forgets the names of those that the store has closed.
    pub(crate) fn prune(&self) {
        self.open.write().retain(|_, table| table.strong_count() > 0);
    }
}
