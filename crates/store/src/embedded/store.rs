//! The embedded implementation of [`Store`].

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use howdah_fs::{Path, Staging};
use howdah_hfile::WriterOptions;
use parking_lot::Mutex;

use super::adoption::Arrivals;
use super::backup::{self, share_runs, start_table};
use super::cache::BlockCache;
use super::catalog::{self, BUILT_IN, Catalog, Held, SnapshotInfo};
use super::core::{Core, Locked};
use super::manifest::Manifest;
use super::table::EmbeddedTable;
use super::{Options, run_writer};
use crate::batch::check_row;
use crate::name::{check_namespace, check_qualifier};
use crate::{
    Custody, Error, Family, IfExists, Result, Row, Scan, Schema, Snapshot, Store, Table, TableInfo, TableName,
};

/// Tables in a folder, which any number of processes may have open at once.
///
/// Dropping it, and the tables that it gave, stops its threads and flushes any long log that it has written.
pub struct Embedded {
    catalog: Catalog,
    options: Options,
    cache: Arc<BlockCache>,
    /// By the numbers of their folders.
    open: Mutex<HashMap<u64, Arc<EmbeddedTable>>>,
}

impl Embedded {
    /// Opens the store in a folder, which is created if need be.
    pub fn open(folder: &Path, options: Options) -> Result<Self> {
        let cache = Arc::new(BlockCache::new(options.cache_size));
        Ok(Self { catalog: Catalog::open(folder)?, options, cache, open: Mutex::default() })
    }

    /// Copies the store, while it is in use, to a new folder that is then a store itself. Each table is as it was at one
    /// moment during the call.
    pub fn back_up(&self, target: &Path) -> Result<()> {
        backup::back_up(&self.catalog, target, |name, number| Ok(self.open_table(name, number)?.core.clone()))
    }

    /// The caller holds the catalog, so the table is not being dropped.
    fn open_table(&self, name: &TableName, number: u64) -> Result<Arc<EmbeddedTable>> {
        let mut open = self.open.lock();
        open.retain(|_, table| !table.core.head.is_dropped());
        if let Some(table) = open.get(&number) {
            return Ok(table.clone());
        }
        let core = Core::open(name.clone(), self.folder(number), self.options.clone(), self.cache.clone())?;
        Ok(open.entry(number).or_insert(Arc::new(EmbeddedTable::new(core))).clone())
    }

    fn find(&self, held: &Held, name: &TableName) -> Result<Arc<EmbeddedTable>> {
        self.open_table(name, held.table(name)?)
    }

    fn core(&self, name: &TableName) -> Result<Arc<Core>> {
        Ok(self.find(&self.catalog.hold()?, name)?.core.clone())
    }

    fn folder(&self, number: u64) -> Path {
        catalog::folder(&self.catalog.root, number)
    }

    fn change_catalog(&self, change: impl FnOnce(&mut Held) -> Result<()>) -> Result<()> {
        let mut held = self.catalog.hold()?;
        change(&mut held)?;
        held.commit()?;
        held.sweep();
        Ok(())
    }

    /// Adds a table, whose manifest and folder `fill` may give runs.
    fn add_table(
        &self,
        held: &mut Held,
        mut manifest: Manifest,
        fill: impl FnOnce(&mut Manifest, &Path) -> Result<()>,
    ) -> Result<()> {
        let name = manifest.schema.name.clone();
        held.namespace(name.namespace())?;
        if held.tables.contains_key(&name) {
            return Err(Error::TableExists(name));
        }
        let number = held.add_folder(|folder| {
            fill(&mut manifest, folder)?;
            start_table(manifest, folder)
        })?;
        held.tables.insert(name, number);
        Ok(())
    }

    fn add_clone(&self, held: &mut Held, snapshot: &str, name: &TableName) -> Result<()> {
        let from = self.folder(held.snapshot(snapshot)?.folder);
        let frozen = Manifest::read(&from, 1)?;
        let manifest = Manifest::new(Schema { name: name.clone(), ..frozen.schema.clone() }, frozen.splits.clone());
        self.add_table(held, manifest, |manifest, folder| share_runs(&frozen.runs, &from, manifest, folder, Path::link))
    }
}

fn first_manifest(schema: Schema, mut splits: Vec<Vec<u8>>) -> Result<Manifest> {
    splits.iter().try_for_each(|split| check_row(split))?;
    splits.sort();
    if let Some(pair) = splits.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::Invalid(format!("the split key {} is given twice", pair[0].escape_ascii())));
    }
    Ok(Manifest::new(schema.checked()?, splits))
}

fn lock_disabled(core: &Core) -> Result<Locked<'_>> {
    Some(core.lock()?)
        .filter(|locked| !locked.view.manifest.is_enabled)
        .ok_or_else(|| Error::Enabled(core.name.clone()))
}

impl Store for Embedded {
    fn namespaces(&self) -> Result<BTreeMap<String, BTreeMap<String, String>>> {
        Ok(self.catalog.hold()?.namespaces.clone())
    }

    fn create_namespace(&self, name: &str, properties: BTreeMap<String, String>) -> Result<()> {
        check_namespace(name)?;
        self.change_catalog(|held| {
            held.namespaces.insert(name.into(), properties).map_or(Ok(()), |_| Err(Error::NamespaceExists(name.into())))
        })
    }

    fn alter_namespace(&self, name: &str, properties: BTreeMap<String, String>) -> Result<()> {
        self.change_catalog(|held| held.namespace(name).map(|old| *old = properties))
    }

    fn drop_namespace(&self, name: &str) -> Result<()> {
        self.change_catalog(|held| match held.tables.keys().find(|table| table.namespace() == name) {
            _ if BUILT_IN.contains(&name) => {
                Err(Error::Invalid(format!("the namespace {name} is built in, and cannot be dropped")))
            }
            Some(table) => {
                Err(Error::Invalid(format!("the namespace {name} has tables, such as {table}; drop them first")))
            }
            None => held.namespaces.remove(name).map(drop).ok_or_else(|| Error::NoNamespace(name.into())),
        })
    }

    fn tables(&self) -> Result<Vec<TableName>> {
        Ok(self.catalog.hold()?.tables.keys().cloned().collect())
    }

    fn create_table(&self, schema: Schema, splits: Vec<Vec<u8>>) -> Result<()> {
        let manifest = first_manifest(schema, splits)?;
        self.change_catalog(|held| self.add_table(held, manifest, |_, _| Ok(())))
    }

    fn create_table_from(
        &self,
        schema: Schema,
        splits: Vec<Vec<u8>>,
        files: &[(String, Path)],
        custody: Custody,
        if_exists: IfExists,
    ) -> Result<()> {
        let new = first_manifest(schema, splits)?;
        let staging = Staging::temporary(&self.catalog.root.join("adoption"))?;
        let arrivals = Arrivals::stage(&new.schema, files, custody, staging.path())?;
        let (mut held, name) = (self.catalog.hold()?, new.schema.name.clone());
        if if_exists == IfExists::Refuse || !held.tables.contains_key(&name) {
            self.add_table(&mut held, new, |manifest, folder| arrivals.install(manifest, folder))?;
            return held.commit();
        }
        let core = self.find(&held, &name)?.core.clone();
        let mut locked = core.lock()?;
        if if_exists == IfExists::ReplaceEmpty
            && locked.view.scan(&Scan::default(), core.now())?.next(&mut Row::new())?
        {
            return Err(Error::TableExists(name));
        }
        locked.change(|manifest, locked| {
            *manifest = Manifest { next_number: manifest.next_number, ..new };
            arrivals.install(manifest, &core.folder)?;
            locked.begin_log(manifest)
        })
    }

    fn file_options(&self, family: &Family) -> WriterOptions {
        run_writer::options(family, self.options.block_size)
    }

    fn describe(&self, name: &TableName) -> Result<TableInfo> {
        let core = self.core(name)?;
        let Manifest { schema, is_enabled, splits, runs, .. } = core.latest()?.manifest.clone();
        let files = runs
            .into_iter()
            .flat_map(|run| run.files)
            .map(|file| (file.family.clone(), core.folder.join(&file.name()), file.len));
        Ok(TableInfo { schema, is_enabled, splits, files: files.collect() })
    }

    fn alter_table(&self, schema: Schema) -> Result<()> {
        let schema = schema.checked()?;
        self.core(&schema.name)?.lock()?.change(|manifest, locked| {
            locked.begin_log(manifest)?;
            let first_log = |name: &String| manifest.first_logs.get(name).copied().unwrap_or(manifest.next_number - 1);
            manifest.first_logs =
                schema.families.iter().map(|family| (family.name.clone(), first_log(&family.name))).collect();
            manifest
                .runs
                .iter_mut()
                .for_each(|run| run.files.retain(|file| manifest.first_logs.contains_key(&file.family)));
            manifest.runs.retain(|run| !run.files.is_empty());
            manifest.schema = schema;
            Ok(())
        })
    }

    fn set_enabled(&self, name: &TableName, enabled: bool) -> Result<()> {
        let core = self.core(name)?;
        let mut locked = core.lock()?;
        match (locked.view.manifest.is_enabled, enabled) {
            (true, true) => Err(Error::Enabled(name.clone())),
            (false, false) => Err(Error::Disabled(name.clone())),
            _ => locked.change(|manifest, _| {
                manifest.is_enabled = enabled;
                Ok(())
            }),
        }
    }

    fn truncate_table(&self, name: &TableName, keep_splits: bool) -> Result<()> {
        lock_disabled(&*self.core(name)?)?.change(|manifest, locked| {
            let splits = if keep_splits { manifest.splits.clone() } else { Vec::new() };
            *manifest =
                Manifest { next_number: manifest.next_number, ..Manifest::new(manifest.schema.clone(), splits) };
            locked.begin_log(manifest)
        })
    }

    fn drop_table(&self, name: &TableName) -> Result<()> {
        let mut held = self.catalog.hold()?;
        let core = self.find(&held, name)?.core.clone();
        let locked = lock_disabled(&core)?;
        // Other handles learn of it first. If this process dies before the commit, the next to open the table undoes that.
        core.head.set_dropped(true);
        let number = held.tables.remove(name);
        let committed = held.commit();
        drop(locked);
        number.and_then(|number| self.open.lock().remove(&number));
        committed.map(|()| held.sweep())
    }

    fn snapshots(&self) -> Result<Vec<Snapshot>> {
        let snapshot = |(name, info): (&String, &SnapshotInfo)| Snapshot {
            name: name.clone(),
            table: info.table.clone(),
            taken: info.taken,
        };
        Ok(self.catalog.hold()?.snapshots.iter().map(snapshot).collect())
    }

    fn take_snapshot(&self, table: &TableName, snapshot: &str) -> Result<()> {
        check_qualifier("snapshot", snapshot)?;
        self.change_catalog(|held| {
            let core = self.find(held, table)?.core.clone();
            if held.snapshots.contains_key(snapshot) {
                return Err(Error::SnapshotExists(snapshot.into()));
            }
            let folder = held.add_folder(|folder| backup::freeze(&core, folder))?;
            held.snapshots.insert(snapshot.into(), SnapshotInfo { folder, table: table.clone(), taken: core.now() });
            Ok(())
        })
    }

    fn restore_snapshot(&self, snapshot: &str) -> Result<()> {
        let mut held = self.catalog.hold()?;
        let SnapshotInfo { folder, table, .. } = held.snapshot(snapshot)?.clone();
        if !held.tables.contains_key(&table) {
            return self.add_clone(&mut held, snapshot, &table).and_then(|()| held.commit());
        }
        let (core, from) = (self.find(&held, &table)?.core.clone(), self.folder(folder));
        let Manifest { schema, splits, runs, .. } = Manifest::read(&from, 1)?;
        lock_disabled(&core)?.change(|manifest, locked| {
            *manifest =
                Manifest { next_number: manifest.next_number, is_enabled: false, ..Manifest::new(schema, splits) };
            share_runs(&runs, &from, manifest, &core.folder, Path::link)?;
            locked.begin_log(manifest)
        })
    }

    fn clone_snapshot(&self, snapshot: &str, table: &TableName) -> Result<()> {
        self.change_catalog(|held| self.add_clone(held, snapshot, table))
    }

    fn delete_snapshot(&self, snapshot: &str) -> Result<()> {
        self.change_catalog(|held| {
            held.snapshots.remove(snapshot).map(drop).ok_or_else(|| Error::NoSnapshot(snapshot.into()))
        })
    }

    fn table(&self, name: &TableName) -> Result<Arc<dyn Table>> {
        Ok(self.find(&self.catalog.hold()?, name)?)
    }
}
