//! The remote implementation of [`Store`].

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use howdah_fs::Path;
use howdah_hfile::WriterOptions;
use howdah_store::filter::Filter;
use howdah_store::{
    Custody, Error, Family, IfExists, Result, Row, Scan, Schema, Selection, Snapshot, Store, Table, TableInfo,
    TableName,
};
use parking_lot::Mutex;

use super::Settings;
use super::adoption::Adoption;
use super::cluster::Cluster;
use super::master::{Master, about};
use super::regions::Regions;
use super::retry::{Effect, Failure};
use super::staging::writer_options;
use super::table::RemoteTable;
use crate::protocol::Subject;
use crate::protocol::admin::NamespaceDescriptor;
use crate::protocol::admin::master::{
    CreateTable, FindTables, Flag, ModifyTable, Namespace, Namespaces, OfNamespace, OfSnapshot, OfTable,
    SnapshotDescription, Snapshots, Tables, TruncateTable,
};

/// A cluster of HBase 2, or a `howdah serve`. `docs/remote.md` says where it promises less than the embedded store.
pub struct Remote {
    pub(super) master: Master,
    meta: Arc<Regions>,
    tables: Mutex<HashMap<TableName, Arc<Regions>>>,
}

impl Remote {
    /// Fails at once if the registry cannot be reached, or knows of no cluster.
    pub fn connect(settings: Settings) -> Result<Self> {
        let cluster = Arc::new(Cluster::new(settings));
        cluster.probe().map_err(|failure| match failure {
            Failure::Final(error) => error,
            Failure::NotRun(cause) | Failure::Unheard(cause) | Failure::Unknown(cause) => {
                let key = cluster.settings.registry.key();
                Error::Unavailable(format!(
                    "{cause}. Start it or correct {key}, or unset that to use the home's tables"
                ))
            }
        })?;
        let (master, meta) = (Master::new(cluster.clone()), Regions::of_meta(cluster));
        Ok(Self { master, tables: Mutex::new([(meta.table.clone(), meta.clone())].into()), meta })
    }

    pub(super) fn regions_of(&self, name: &TableName) -> Arc<Regions> {
        self.tables.lock().entry(name.clone()).or_insert_with(|| Regions::new(&self.meta, name.clone())).clone()
    }

    fn is_enabled(&self, name: &TableName) -> Result<bool> {
        let regions = self.regions_of(name);
        regions.cluster.retry(Effect::None).run(|| regions.is_enabled())
    }

    fn exists(&self, name: &TableName) -> Result<bool> {
        match self.is_enabled(name) {
            Err(Error::NoTable(_)) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    /// Runs a procedure after which the table's regions may be elsewhere.
    fn rearrange(&self, method: &'static str, name: &TableName, request: &impl prost::Message) -> Result<()> {
        let outcome = self.master.run(method, about(name), request);
        self.regions_of(name).forget_all();
        outcome
    }

    fn set_namespace(&self, method: &'static str, name: &str, properties: BTreeMap<String, String>) -> Result<()> {
        self.master.run(method, named(name), &Namespace { descriptor: NamespaceDescriptor::new(name, properties) })
    }

    fn snapshot_descriptions(&self) -> Result<Vec<SnapshotDescription>> {
        Ok(self.master.ask::<Snapshots>("GetCompletedSnapshots", Subject::default(), &())?.snapshots)
    }

    fn snapshot(&self, name: &str) -> Result<SnapshotDescription> {
        let found = self.snapshot_descriptions()?.into_iter().find(|snapshot| snapshot.name == name);
        found.ok_or_else(|| Error::NoSnapshot(name.into()))
    }

    fn restore_as(&self, snapshot: SnapshotDescription, table: &TableName) -> Result<()> {
        let snapshot = SnapshotDescription { table: Some(table.to_string()), ..snapshot };
        self.rearrange("RestoreSnapshot", table, &OfSnapshot { snapshot })
    }

    fn has_rows(&self, name: &TableName) -> Result<bool> {
        let selection = Selection { filter: Some(Filter::FirstKeyOnly), ..Selection::default() };
        self.table(name)?.scan(&Scan { limit: Some(1), selection, ..Scan::default() })?.next(&mut Row::new())
    }

    /// Drops a table and calls `build`. If that fails, a snapshot has what was dropped.
    fn replace(&self, name: &TableName, build: impl FnOnce() -> Result<()>) -> Result<()> {
        let snapshot = format!("replaced-{}-{:08x}", name.qualifier(), fastrand::u32(..));
        if self.is_enabled(name)? {
            self.set_enabled(name, false)?;
        }
        self.take_snapshot(name, &snapshot)
            .map_err(|error| Error::Io(format!("{error}. The table {name} is as it was, but disabled")))?;
        self.drop_table(name).and_then(|()| build()).map_err(|error| {
            Error::Io(format!("{error}. The old table is in a snapshot: restore_snapshot '{snapshot}' brings it back"))
        })?;
        self.delete_snapshot(&snapshot)
            .map_err(|error| Error::Io(format!("{name} is loaded, but the snapshot {snapshot} is left: {error}")))
    }
}

impl Store for Remote {
    fn namespaces(&self) -> Result<BTreeMap<String, BTreeMap<String, String>>> {
        let Namespaces { descriptors } = self.master.ask("ListNamespaceDescriptors", Subject::default(), &())?;
        Ok(descriptors.iter().map(|namespace| (namespace.name.clone(), namespace.properties())).collect())
    }

    fn create_namespace(&self, name: &str, properties: BTreeMap<String, String>) -> Result<()> {
        self.set_namespace("CreateNamespace", name, properties)
    }

    fn alter_namespace(&self, name: &str, properties: BTreeMap<String, String>) -> Result<()> {
        self.set_namespace("ModifyNamespace", name, properties)
    }

    fn drop_namespace(&self, name: &str) -> Result<()> {
        self.master.run("DeleteNamespace", named(name), &OfNamespace { name: name.into() })
    }

    fn tables(&self) -> Result<Vec<TableName>> {
        let Tables { tables } = self.master.ask("GetTableNames", Subject::default(), &FindTables::default())?;
        let mut names = tables.iter().map(|name| name.parse()).collect::<Result<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    fn create_table(&self, schema: Schema, mut splits: Vec<Vec<u8>>) -> Result<()> {
        // HBase leaves these checks to its client.
        splits.sort();
        if splits.first().is_some_and(Vec::is_empty) || splits.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Invalid("split keys must differ, and none may be empty".into()));
        }
        let schema = schema.checked()?;
        self.rearrange("CreateTable", &schema.name, &CreateTable { schema: (&schema).into(), splits })
    }

    fn create_table_from(
        &self,
        schema: Schema,
        splits: Vec<Vec<u8>>,
        files: &[(String, Path)],
        custody: Custody,
        if_exists: IfExists,
    ) -> Result<()> {
        let schema = schema.checked()?;
        let (name, adoption) = (schema.name.clone(), Adoption::check(&schema, files, custody)?);
        let build = || self.create_table(schema, splits).and_then(|()| adoption.run(&self.regions_of(&name)));
        match if_exists {
            _ if !self.exists(&name)? => build(),
            IfExists::Replace => self.replace(&name, build),
            IfExists::ReplaceEmpty if !self.has_rows(&name)? => self.replace(&name, build),
            _ => Err(Error::TableExists(name)),
        }
    }

    fn file_options(&self, family: &Family) -> WriterOptions {
        writer_options(family)
    }

    fn describe(&self, name: &TableName) -> Result<TableInfo> {
        let (is_enabled, schema) = (self.is_enabled(name)?, self.master.schema(name)?);
        let starts = self.regions_of(name).list()?.into_iter().map(|(region, _)| region.start);
        let mut splits: Vec<_> = starts.filter(|start| !start.is_empty()).collect();
        splits.dedup();
        Ok(TableInfo { schema, is_enabled, splits, files: Vec::new() })
    }

    fn alter_table(&self, schema: Schema) -> Result<()> {
        let schema = schema.checked()?;
        self.rearrange(
            "ModifyTable",
            &schema.name,
            &ModifyTable { table: (&schema.name).into(), schema: (&schema).into() },
        )
    }

    fn set_enabled(&self, name: &TableName, enabled: bool) -> Result<()> {
        self.rearrange(if enabled { "EnableTable" } else { "DisableTable" }, name, &OfTable { table: name.into() })
    }

    fn truncate_table(&self, name: &TableName, keep_splits: bool) -> Result<()> {
        self.rearrange("truncateTable", name, &TruncateTable { table: name.into(), keeps_splits: keep_splits })
    }

    fn drop_table(&self, name: &TableName) -> Result<()> {
        self.rearrange("DeleteTable", name, &OfTable { table: name.into() })
    }

    fn snapshots(&self) -> Result<Vec<Snapshot>> {
        let read = |snapshot: SnapshotDescription| {
            Ok(Snapshot { table: snapshot.table().parse()?, taken: snapshot.taken(), name: snapshot.name })
        };
        let mut snapshots = self.snapshot_descriptions()?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        snapshots.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(snapshots)
    }

    fn take_snapshot(&self, table: &TableName, snapshot: &str) -> Result<()> {
        // The name becomes a folder's, and HBase leaves its check to the client.
        if snapshot.contains(':') || snapshot.parse::<TableName>().is_err() {
            return Err(Error::Invalid(format!(
                "{snapshot:?} is not a legal snapshot name: follow the rules for a table"
            )));
        }
        self.is_enabled(table)?;
        let subject = Subject { table: Some(table), name: Some(snapshot) };
        let (name, table, kind) = (snapshot.into(), Some(table.to_string()), Some(SnapshotDescription::FLUSH));
        let request = OfSnapshot { snapshot: SnapshotDescription { name, table, kind, ..Default::default() } };
        self.master.order::<()>("Snapshot", subject, &request)?;
        self.master.wait("Snapshot", || Ok(self.master.ask::<Flag>("IsSnapshotDone", subject, &request)?.value))
    }

    fn restore_snapshot(&self, snapshot: &str) -> Result<()> {
        let snapshot = self.snapshot(snapshot)?;
        let table = snapshot.table().parse()?;
        match self.is_enabled(&table) {
            Ok(true) => Err(Error::Enabled(table)),
            Ok(false) | Err(Error::NoTable(_)) => self.restore_as(snapshot, &table),
            Err(error) => Err(error),
        }
    }

    fn clone_snapshot(&self, snapshot: &str, table: &TableName) -> Result<()> {
        let snapshot = self.snapshot(snapshot)?;
        // To the master, a clone onto a disabled table is a restore.
        if self.exists(table)? { Err(Error::TableExists(table.clone())) } else { self.restore_as(snapshot, table) }
    }

    fn delete_snapshot(&self, snapshot: &str) -> Result<()> {
        self.master.order("DeleteSnapshot", named(snapshot), &OfSnapshot { snapshot: self.snapshot(snapshot)? })
    }

    fn table(&self, name: &TableName) -> Result<Arc<dyn Table>> {
        let regions = self.regions_of(name);
        if !regions.knows_any() {
            self.is_enabled(name)?;
        }
        Ok(Arc::new(RemoteTable(regions)))
    }
}

fn named(name: &str) -> Subject<'_> {
    Subject { table: None, name: Some(name) }
}
