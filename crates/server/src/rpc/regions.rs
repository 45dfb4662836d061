//! The regions that clients see.
//!
//! A region's name stands for one table and one range of rows for ever. So it is
//! still good after a restart, or once the table has been made again, and what is known of it never goes stale.

use std::collections::HashMap;
use std::ops::Bound::{Excluded, Included};
use std::sync::Arc;

use foldhash::fast::RandomState;
use howdah_client::protocol::admin::meta::bound_row;
use howdah_client::protocol::admin::{RegionInfo, meta_table};
use howdah_client::protocol::{Exception, RegionSpecifier, class};
use howdah_store::{Error, Scan, Store, Table, TableName};
use parking_lot::RwLock;

use super::{Result, Rpc, refusal};

/// With more than this many known, they are all forgotten.
const MOST_KNOWN: usize = 100_000;

pub struct Region {
    pub table: TableName,
    pub info: RegionInfo,
    pub is_meta: bool,
}

/// Regions by their full and their encoded names.
#[derive(Default)]
pub struct Regions(RwLock<HashMap<Vec<u8>, Arc<Region>, RandomState>>);

impl Regions {
    pub fn find(
        &self,
        store: &dyn Store,
        RegionSpecifier { value: name, .. }: &RegionSpecifier,
    ) -> Result<Arc<Region>> {
        let known = || self.0.read().get(&name[..]).cloned();
        if let Some(region) = known() {
            return Ok(region);
        }
        let tables = match name.iter().position(|&byte| byte == b',') {
            Some(comma) => Vec::from_iter(String::from_utf8_lossy(&name[..comma]).parse().ok()),
            None => [store.tables()?, vec![meta_table()]].concat(),
        };
        for table in tables {
            self.learn(store, table)?;
            if let Some(region) = known() {
                return Ok(region);
            }
        }
        Err(not_served(name))
    }

    fn learn(&self, store: &dyn Store, table: TableName) -> Result<()> {
        let is_meta = table == meta_table();
        let infos = match is_meta {
            true => vec![RegionInfo::meta()],
            false => match store.describe(&table) {
                Err(Error::NoTable(_)) => Vec::new(),
                described => RegionInfo::of_table(&table, &described?.splits).collect(),
            },
        };
        let mut known = self.0.write();
        if known.len() > 2 * MOST_KNOWN {
            known.clear();
        }
        for info in infos {
            let names = [info.name(), info.encoded_name().into()];
            let region = Arc::new(Region { table: table.clone(), info, is_meta });
            known.extend(names.map(|name| (name, region.clone())));
        }
        Ok(())
    }
}

impl Region {
    /// Works on its table, which must be one of the store's.
    #[inline]
    pub fn with<T>(&self, rpc: &Rpc, work: impl FnMut(&Arc<dyn Table>) -> Result<T, Error>) -> Result<T> {
        self.check_stored()?;
        rpc.context.tables.with(&self.table, work).map_err(|error| self.exception(error))
    }

    #[inline]
    pub fn check_stored(&self) -> Result<()> {
        if self.is_meta {
            Err(refusal("hbase:meta can only be read; it is made from the list of tables"))
        } else {
            Ok(())
        }
    }

    /// As in HBase, the client looks in `hbase:meta` to learn that a table is disabled or gone, and otherwise tries again.
    pub fn exception(&self, error: Error) -> Exception {
        match error {
            Error::NoTable(_) | Error::Disabled(_) => not_served(&self.info.name()),
            error => error.into(),
        }
    }

    /// Narrows a scan to its rows.
    pub fn confine(&self, scan: &mut Scan) {
        let (low, high) =
            if scan.is_reversed { (&mut scan.stop, &mut scan.start) } else { (&mut scan.start, &mut scan.stop) };
        let RegionInfo { start, end, .. } = &self.info;
        if !start.is_empty() && bound_row(low).is_none_or(|row| row < start) {
            *low = Included(start.clone());
        }
        if !end.is_empty() && bound_row(high).is_none_or(|row| row >= end) {
            *high = Excluded(end.clone());
        }
    }
}

impl Rpc {
    #[inline]
    pub(super) fn region(&self, specifier: &RegionSpecifier) -> Result<Arc<Region>> {
        self.regions.find(&*self.context.store, specifier)
    }
}

fn not_served(name: &[u8]) -> Exception {
    let name = name[..name.len().min(1000)].escape_ascii();
    Exception::passing(class::NOT_SERVING_REGION, format!("{name} is not online"))
}
