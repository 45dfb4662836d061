//! The embedded namespace: `hdfs:` paths with no cluster, kept as plain files in Howdah's home.
//!
//! Every call is the local file system's, on the same path under one folder. Three things are added:
//!
//! - Paths have no `..` and links are never followed, so no path leads out of that folder.
//! - Owner, group, permissions, replication and block size are [recorded](record) and shown. They are not enforced:
//!   the home's user is the superuser, as is whoever starts a NameNode.
//! - The root cannot be moved or deleted.

mod address;
mod namespace;
mod record;
mod settings;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;

use howdah_conf::{hadoop_user_name, user_name};

pub use self::address::Loopback;
pub use self::namespace::Namespace;
use self::record::Record;
pub(crate) use self::settings::Settings;
use crate::path::split;
use crate::{
    Attributes, Change, Entry, FileSystem, Kind, LocalFs, Lock, Metadata, ReadAt, Result, Scratch, Space, Writer,
};

/// Where relative paths start.
fn user_folder() -> String {
    format!("/user/{}", hadoop_user_name())
}

pub(crate) struct EmbeddedFs {
    prefix: String,
    /// The local name of the root.
    root: String,
    disk: LocalFs,
    new_file: Record,
    new_folder: Record,
    /// The owner of what has no record of one.
    superuser: String,
}

impl EmbeddedFs {
    /// Opens `namespace`, and names its paths `hdfs://authority/...`.
    pub(crate) fn open(namespace: &Namespace, authority: &str, settings: &Settings) -> Result<Self> {
        namespace.ensure()?;
        Ok(Self {
            prefix: format!("hdfs://{authority}"),
            root: namespace.files().as_str().to_owned(),
            disk: LocalFs::new(settings::BLOCK_SIZE),
            new_file: settings.record(false),
            new_folder: settings.record(true),
            superuser: user_name(),
        })
    }

    /// The local name of `path`, for a call that would follow a link there.
    fn content(&self, path: &str) -> io::Result<String> {
        let mut local = self.root.clone();
        for name in path.split('/').filter(|name| !name.is_empty()) {
            local.extend(["/", name]);
            if fs::symlink_metadata(&local)?.is_symlink() {
                return Err(link_refused(&local));
            }
        }
        Ok(local)
    }

    /// The local name of `path`, for a call that makes, moves or removes the name itself.
    fn name(&self, path: &str) -> io::Result<String> {
        match split(path) {
            (_, "") => Err(io::Error::new(ErrorKind::PermissionDenied, "it is the root")),
            (folder, name) => Ok(format!("{}/{name}", self.content(folder)?)),
        }
    }

    /// Makes a file or folder, and gives it its attributes. As in HDFS, its group is that of its folder.
    fn make<T>(&self, path: &str, record: &Record, make: impl FnOnce(&str) -> io::Result<T>) -> io::Result<T> {
        let local = if path == "/" { self.root.clone() } else { self.name(path)? };
        let made = make(&local)?;
        let inherit = |folder: Record| Record { group: folder.group, ..record.clone() }.write(&local);
        Record::read(split(&local).0).and_then(inherit).inspect_err(|_| drop(self.disk.delete(&local)))?;
        Ok(made)
    }
}

fn link_refused(local: &str) -> io::Error {
    io::Error::other(format!("{local} is a symbolic link, and the embedded namespace follows none"))
}

fn with_block_size(metadata: Metadata, local: &str) -> io::Result<Metadata> {
    let recorded = if metadata.kind == Kind::File { Record::read(local)?.block_size } else { None };
    Ok(Metadata { block_size: recorded.unwrap_or(metadata.block_size), ..metadata })
}

impl FileSystem for EmbeddedFs {
    fn prefix(&self) -> &str {
        &self.prefix
    }

    fn user_folder(&self) -> Option<String> {
        Some(user_folder())
    }

    fn local(&self, path: &str) -> Option<PathBuf> {
        match self.content(path) {
            Err(e) if !crate::error::is_absent(e.kind()) => None,
            _ => Some(format!("{}{}", self.root, path.trim_end_matches('/')).into()),
        }
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let local = self.content(path)?;
        with_block_size(self.disk.metadata(&local)?, &local)
    }

    fn is_link(&self, path: &str) -> bool {
        self.name(path).is_ok_and(|local| self.disk.is_link(&local))
    }

    fn list(&self, path: &str) -> io::Result<Vec<Entry>> {
        let folder = self.content(path)?;
        let describe = |entry: Entry| {
            let local = format!("{folder}/{}", entry.name);
            match if entry.is_link { Err(link_refused(&local)) } else { entry.metadata }
                .and_then(|metadata| with_block_size(metadata, &local))
            {
                Err(e) if e.kind() == ErrorKind::NotFound => None, // Deleted since the folder was read.
                metadata => Some(Entry { metadata, name: entry.name, is_link: entry.is_link }),
            }
        };
        Ok(self.disk.list(&folder)?.into_iter().filter_map(describe).collect())
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn ReadAt>> {
        self.disk.open(&self.content(path)?)
    }

    fn create(&self, path: &str) -> io::Result<Box<dyn Writer>> {
        self.make(path, &self.new_file, |local| self.disk.create(local))
    }

    fn append(&self, path: &str) -> io::Result<Box<dyn Writer>> {
        self.disk.append(&self.content(path)?)
    }

    fn truncate(&self, path: &str, len: u64) -> io::Result<()> {
        self.disk.truncate(&self.content(path)?, len)
    }

    fn scratch(&self, path: &str) -> io::Result<Arc<dyn Scratch>> {
        self.disk.scratch(&self.content(path)?)
    }

    fn mkdir(&self, path: &str) -> io::Result<()> {
        self.make(path, &self.new_folder, |local| self.disk.mkdir(local))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.disk.rename(&self.name(from)?, &self.name(to)?)
    }

    fn replace(&self, from: &str, to: &str) -> io::Result<()> {
        self.disk.replace(&self.name(from)?, &self.name(to)?)
    }

    fn delete(&self, path: &str) -> io::Result<()> {
        self.disk.delete(&self.name(path)?)
    }

    fn delete_all(&self, path: &str) -> io::Result<()> {
        self.disk.delete_all(&self.name(path)?)
    }

    fn sync_dir(&self, path: &str) -> io::Result<()> {
        self.disk.sync_dir(&self.content(path)?)
    }

    fn try_lock(&self, path: &str) -> io::Result<Option<Lock>> {
        self.disk.try_lock(&self.content(path)?)
    }

    fn attributes(&self, path: &str) -> io::Result<Attributes> {
        let local = self.content(path)?;
        let (record, metadata) = (Record::read(&local)?, fs::symlink_metadata(&local)?);
        Ok(Attributes {
            owner: record.owner.unwrap_or_else(|| self.superuser.clone()),
            group: record.group.unwrap_or_else(|| settings::GROUP.into()),
            mode: record.mode.unwrap_or(settings::default_mode(metadata.is_dir())),
            replication: if metadata.is_dir() { 0 } else { record.replication.unwrap_or(settings::REPLICATION) },
            accessed: metadata.accessed()?,
        })
    }

    fn change(&self, path: &str, change: &Change) -> io::Result<()> {
        let (local, old) = (self.content(path)?, self.attributes(path)?);
        let record = Record {
            owner: change.owner.clone().filter(|owner| *owner != old.owner),
            group: change.group.clone().filter(|group| *group != old.group),
            mode: change.mode.filter(|&mode| mode != old.mode),
            replication: change.replication.filter(|&copies| copies != old.replication),
            block_size: None,
        };
        record.write(&local)?;
        self.disk.change(&local, &Change { modified: change.modified, accessed: change.accessed, ..Change::default() })
    }

    fn space(&self, path: &str) -> io::Result<Space> {
        self.disk.space(&self.content(path)?)
    }
}
