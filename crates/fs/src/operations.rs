//! What can be done at a [`Path`]. Each operation names the path in its error.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::Arc;
use std::time::SystemTime;

use crate::error::is_absent;
use crate::named::Named;
use crate::{Attributes, Change, Entry, Error, Kind, Lock, Metadata, Path, ReadAt, Result, Scratch, Space, Writer};

/// A path and what it leads to, with links followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    /// The path as it was reached.
    pub path: Path,
    /// A file's length in bytes; zero for a folder or a stream.
    pub len: u64,
    /// File, folder or stream.
    pub kind: Kind,
    /// When it last changed.
    pub modified: SystemTime,
    /// The size of the blocks that input splits follow.
    pub block_size: u64,
}

/// One name in a folder, for a caller who goes on past those that cannot be used.
#[derive(Debug)]
pub struct Child {
    /// Whether it is a symbolic link.
    pub is_link: bool,
    /// What it leads to.
    pub status: Result<Status>,
}

impl Path {
    /// Describes what is here.
    pub fn status(&self) -> Result<Status> {
        self.clone().describe(self.fs.metadata(&self.path))
    }

    /// Describes what is here, if anything is. A link to nothing is an error.
    pub fn try_status(&self) -> Result<Option<Status>> {
        match self.status() {
            Err(e) if is_absent(e.kind()) => Ok(None),
            status => status.map(Some),
        }
    }

    /// Whether anything is here. A link to nothing is an error.
    pub fn exists(&self) -> Result<bool> {
        Ok(self.try_status()?.is_some())
    }

    /// What this folder holds, sorted by name. A link to nothing or a name that is not UTF-8 is an error.
    pub fn list(&self) -> Result<Vec<Status>> {
        self.list_where(|_| true)
    }

    /// The part of [`list`](Self::list) whose names are `wanted`. Other entries cause no error.
    pub fn list_where(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<Status>> {
        self.children(wanted)?.into_iter().map(|child| child.status).collect()
    }

    /// The entries of this folder whose names are `wanted`, sorted by name.
    pub fn children(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<Child>> {
        let mut entries = self.entries()?;
        entries.retain(|entry| wanted(&entry.name));
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let child = |e: Entry| Child { is_link: e.is_link, status: self.join(&e.name).describe(e.metadata) };
        Ok(entries.into_iter().map(child).collect())
    }

    /// Whether this name is itself a symbolic link.
    pub fn is_link(&self) -> bool {
        self.fs.is_link(&self.path)
    }

    /// The owner and permissions of what is here.
    pub fn attributes(&self) -> Result<Attributes> {
        self.check("access", self.fs.attributes(&self.path))
    }

    /// Changes the owner, permissions or times of what is here. Nothing is synced.
    pub fn change(&self, change: &Change) -> Result<()> {
        self.check("change", self.fs.change(&self.path, change))
    }

    /// The size of the disk that holds this path.
    pub fn space(&self) -> Result<Space> {
        self.check("measure the disk of", self.fs.space(&self.path))
    }

    /// Opens a regular file for reads at any offset.
    pub fn open(&self) -> Result<Arc<dyn ReadAt>> {
        Ok(Arc::new(Named::new(self.check("open", self.fs.open(&self.path))?, self)))
    }

    /// Opens a file, pipe or device to be read once from its start.
    pub fn open_stream(&self) -> Result<Box<dyn Read + Send>> {
        Ok(Box::new(Named::new(self.check("open", self.fs.open_stream(&self.path))?, self)))
    }

    /// Creates a file in a folder that exists. Fails if the name is taken.
    pub fn create(&self) -> Result<Box<dyn Writer>> {
        Ok(Box::new(Named::new(self.check("create", self.fs.create(&self.path))?, self)))
    }

    /// Opens a file that exists, to add to its end.
    pub fn append(&self) -> Result<Box<dyn Writer>> {
        Ok(Box::new(Named::new(self.check("append to", self.fs.append(&self.path))?, self)))
    }

    /// Cuts this file down to `len` bytes, durably.
    pub fn truncate(&self, len: u64) -> Result<()> {
        self.check("truncate", self.fs.truncate(&self.path, len))
    }

    /// Creates a nameless file in this folder. Its space comes back even after `kill -9`.
    pub fn scratch(&self) -> Result<Arc<dyn Scratch>> {
        Ok(Arc::new(Named::new(self.check("create a temporary file in", self.fs.scratch(&self.path))?, self)))
    }

    /// All the bytes of a file or stream.
    pub fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.check("read", self.open_stream()?.read_to_end(&mut bytes))?;
        Ok(bytes)
    }

    /// Creates a file that holds `bytes`, and syncs it. Its folder is not synced.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut file = self.create()?;
        self.check("write", file.write_all(bytes).and_then(|()| file.sync()))
    }

    /// Creates a folder in one that exists. Fails if the name is taken.
    pub fn mkdir(&self) -> Result<()> {
        self.check("create the folder", self.fs.mkdir(&self.path))
    }

    /// Makes sure that this folder and its parents exist. Nothing is synced.
    pub fn mkdirs(&self) -> Result<()> {
        self.create_missing(|_| Ok(()))
    }

    /// As [`mkdirs`](Self::mkdirs), and each folder that it creates survives a power loss.
    pub fn mkdirs_synced(&self) -> Result<()> {
        // A folder left behind unsynced would look finished to the next caller.
        self.create_missing(|folder| folder.sync_parent().inspect_err(|_| drop(folder.delete())))
    }

    /// Moves this file or folder atomically. It never replaces anything, not even an empty folder.
    pub fn rename(&self, to: &Path) -> Result<()> {
        self.move_to(to, || self.fs.rename(&self.path, &to.path))
    }

    /// Moves this file or folder atomically, over any file or empty folder at `to`.
    pub fn replace(&self, to: &Path) -> Result<()> {
        self.move_to(to, || self.fs.replace(&self.path, &to.path))
    }

    /// Gives this file a second name on the same disk.
    pub fn link(&self, to: &Path) -> Result<()> {
        self.fs.link(&self.path, &to.path).map_err(|cause| Error::new("link", format_args!("{self} to {to}"), cause))
    }

    /// Opens or creates the [`Beacon`](crate::Beacon) here.
    pub fn beacon(&self) -> Result<Box<dyn crate::Beacon>> {
        self.check("open", self.fs.beacon(&self.path))
    }

    /// Deletes a file, a link or an empty folder.
    pub fn delete(&self) -> Result<()> {
        self.check("delete", self.fs.delete(&self.path))
    }

    /// Deletes whatever is here, if anything, with all that it holds. It does not follow links.
    pub fn delete_all(&self) -> Result<()> {
        match self.fs.delete_all(&self.path) {
            Err(e) if is_absent(e.kind()) => Ok(()),
            result => self.check("delete", result),
        }
    }

    /// Makes the creations, renames and deletions in this folder survive a power loss.
    pub fn sync_dir(&self) -> Result<()> {
        self.check("sync the folder", self.fs.sync_dir(&self.path))
    }

    /// Locks this file or folder, or returns `None` if it is locked already. If nothing is here, it creates an
    /// empty file to lock.
    pub fn try_lock(&self) -> Result<Option<Lock>> {
        match self.try_lock_existing() {
            Err(e) if e.kind() == ErrorKind::NotFound => match self.create() {
                Err(e) if e.kind() != ErrorKind::AlreadyExists => Err(e),
                _ => self.try_lock_existing(),
            },
            result => result,
        }
    }

    pub(crate) fn try_lock_existing(&self) -> Result<Option<Lock>> {
        self.check("lock", self.fs.try_lock(&self.path))
    }

    pub(crate) fn sync_parent(&self) -> Result<()> {
        self.join("..").sync_dir()
    }

    pub(crate) fn entries(&self) -> Result<Vec<Entry>> {
        self.check("list", self.fs.list(&self.path))
    }

    pub(crate) fn real_path(&self) -> Result<String> {
        self.check("follow the links in", self.fs.real_path(&self.path))
    }

    /// Creates the missing folders from the top down, and calls `created` after each.
    fn create_missing(&self, created: impl Fn(&Path) -> Result<()>) -> Result<()> {
        let mut missing = Vec::new();
        for folder in std::iter::successors(Some(self.clone()), Path::parent) {
            match folder.try_status()? {
                None => missing.push(folder),
                Some(status) if status.kind == Kind::Dir => break,
                Some(_) => {
                    let cause = io::Error::new(ErrorKind::NotADirectory, format!("{folder} is a file"));
                    return Err(Error::new("create the folder", self, cause));
                }
            }
        }
        missing.iter().rev().try_for_each(|folder| match folder.mkdir() {
            Err(e) if e.kind() != ErrorKind::AlreadyExists || folder.status()?.kind != Kind::Dir => Err(e),
            _ => created(folder),
        })
    }

    fn move_to(&self, to: &Path, call: impl FnOnce() -> io::Result<()>) -> Result<()> {
        let result = if self.fs.prefix() == to.fs.prefix() { call() } else { Err(ErrorKind::CrossesDevices.into()) };
        result.map_err(|cause| Error::new("rename", format_args!("{self} to {to}"), cause))
    }

    fn describe(self, metadata: io::Result<Metadata>) -> Result<Status> {
        let Metadata { kind, len, modified, block_size } = self.check("access", metadata)?;
        Ok(Status { path: self, len, kind, modified, block_size })
    }

    fn check<T>(&self, action: &str, result: io::Result<T>) -> Result<T> {
        result.map_err(|cause| Error::new(action, self, cause))
    }
}
