//! Major compactions, which go on after their calls are answered.
//!
//! A client asks for each region's, and the store compacts a whole table. So all who ask while one runs share the next.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;

use howdah_store::{Error, Result, Table, TableName};
use parking_lot::Mutex;

/// The tables that are being compacted, each with whether it is to be compacted again.
#[derive(Default)]
pub struct Compactions(Arc<Mutex<HashMap<TableName, bool>>>);

impl Compactions {
    pub fn start(&self, name: &TableName, table: Arc<dyn Table>, log: Arc<dyn Fn(&str) + Send + Sync>) -> Result<()> {
        let mut running = self.0.lock();
        if !running.contains_key(name) {
            let (all, name) = (self.0.clone(), name.clone());
            thread::Builder::new().name("compaction".into()).spawn(move || {
                while take_request(&all, &name) {
                    match table.major_compact() {
                        Ok(()) | Err(Error::NoTable(_)) => {}
                        Err(error) => log(&format!("the major compaction of {name} failed: {error}")),
                    }
                }
            })?;
        }
        running.insert(name.clone(), true);
        Ok(())
    }

    pub fn is_running(&self, name: &TableName) -> bool {
        self.0.lock().contains_key(name)
    }
}

/// Whether a compaction of the table has been asked for. If not, it is taken off the list.
fn take_request(running: &Mutex<HashMap<TableName, bool>>, name: &TableName) -> bool {
    let mut running = running.lock();
    let is_due = running.get_mut(name).is_some_and(std::mem::take);
    if !is_due {
        running.remove(name);
    }
    is_due
}
