//! The store's list of namespaces, tables and snapshots. Each table and snapshot has a folder, named by a number that is
//! never used again.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::ops::{Deref, DerefMut};

use howdah_fs::{Lock, Path};
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::head::{Head, Tip};
use super::{document, recovery};
use crate::{Error, Result, TableName};

const NAME: &str = "catalog";

/// The namespaces that always exist.
pub const BUILT_IN: [&str; 2] = [TableName::DEFAULT_NAMESPACE, "hbase"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Contents {
    pub namespaces: BTreeMap<String, BTreeMap<String, String>>,
    pub tables: BTreeMap<TableName, u64>,
    pub snapshots: BTreeMap<String, SnapshotInfo>,
    next_folder: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SnapshotInfo {
    pub folder: u64,
    pub table: TableName,
    pub taken: i64,
}

impl Contents {
    pub fn table(&self, name: &TableName) -> Result<u64> {
        self.tables.get(name).copied().ok_or_else(|| Error::NoTable(name.clone()))
    }

    pub fn snapshot(&self, name: &str) -> Result<&SnapshotInfo> {
        self.snapshots.get(name).ok_or_else(|| Error::NoSnapshot(name.into()))
    }

    pub fn namespace(&mut self, name: &str) -> Result<&mut BTreeMap<String, String>> {
        self.namespaces.get_mut(name).ok_or_else(|| Error::NoNamespace(name.into()))
    }

    /// Writes it into a folder, which the caller syncs.
    pub fn write(&self, root: &Path) -> Result<()> {
        document::write(&root.join(NAME), NAME, self)
    }
}

pub fn folder(root: &Path, number: u64) -> Path {
    root.join(&format!("{number:06}"))
}

pub struct Catalog {
    pub root: Path,
    head: Head,
    turn: Mutex<()>,
}

/// The catalog under its lock, which comes before that of any table.
pub struct Held<'a> {
    catalog: &'a Catalog,
    contents: Contents,
    _lock: Lock,
    _turn: MutexGuard<'a, ()>,
}

impl Catalog {
    pub fn open(root: &Path) -> Result<Self> {
        root.mkdirs()?;
        Ok(Self { root: root.clone(), head: Head::open(root)?, turn: Mutex::default() })
    }

    pub fn hold(&self) -> Result<Held<'_>> {
        let (turn, lock, path) = (self.turn.lock(), self.head.lock()?, self.root.join(NAME));
        if self.head.is_unfinished() {
            self.root.sync_dir()?;
            self.head.publish(Tip::default());
        }
        let contents = match path.status() {
            Err(error) if error.kind() == ErrorKind::NotFound => self.start(&path)?,
            _ => document::read(&path, NAME)?,
        };
        Ok(Held { catalog: self, contents, _lock: lock, _turn: turn })
    }

    /// Writes the first catalog. So folders without one mean that it was lost, and are never taken for leftovers.
    fn start(&self, path: &Path) -> Result<Contents> {
        if !self.folders()?.is_empty() {
            return Err(Error::damaged(path, "it is missing"));
        }
        // Whoever made the folders above may not have synced them.
        for above in std::iter::successors(self.root.parent(), Path::parent) {
            above
                .sync_dir()
                .or_else(|error| if error.kind() == ErrorKind::PermissionDenied { Ok(()) } else { Err(error) })?;
        }
        let namespaces = BUILT_IN.map(|name| (name.into(), BTreeMap::new())).into();
        let contents = Contents { namespaces, tables: BTreeMap::new(), snapshots: BTreeMap::new(), next_folder: 1 };
        self.write(&contents).map(|()| contents)
    }

    fn write(&self, contents: &Contents) -> Result<()> {
        self.head.begin_change();
        contents.write(&self.root)?;
        self.root.sync_dir()?;
        self.head.publish(Tip::default());
        Ok(())
    }

    fn folders(&self) -> Result<BTreeSet<u64>> {
        Ok(recovery::list(&self.root)?.iter().filter_map(|name| name.parse().ok()).collect())
    }
}

impl Held<'_> {
    /// Makes a folder for a new table or snapshot, which `fill` fills with synced files.
    pub fn add_folder(&mut self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<u64> {
        let number = self.contents.next_folder;
        let folder = folder(&self.catalog.root, number);
        folder.delete_all()?;
        folder.mkdir()?;
        fill(&folder)?;
        folder.sync_dir()?;
        self.catalog.root.sync_dir()?;
        self.contents.next_folder += 1;
        Ok(number)
    }

    pub fn commit(&self) -> Result<()> {
        self.catalog.write(&self.contents)
    }

    /// Removes the folders that are not listed. What it cannot remove is left for the next time.
    pub fn sweep(&self) {
        let listed: BTreeSet<_> =
            self.tables.values().copied().chain(self.snapshots.values().map(|snapshot| snapshot.folder)).collect();
        for &number in self.catalog.folders().unwrap_or_default().difference(&listed) {
            let _ = folder(&self.catalog.root, number).delete_all();
        }
    }
}

impl Deref for Held<'_> {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.contents
    }
}

impl DerefMut for Held<'_> {
    fn deref_mut(&mut self) -> &mut Contents {
        &mut self.contents
    }
}
