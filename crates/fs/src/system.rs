//! The interface that every file system implements.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::SystemTime;

use crate::{Attributes, Change, ReadAt, Reader, Scratch, Space, Writer};

/// A tree of folders and files. Programs use it through [`Path`](crate::Path), which adds names to the errors.
///
/// Every `path` is absolute and normal: it starts with `/` and has no empty, `.` or `..` part.
///
/// Nothing survives a power loss until it is synced: a file's bytes by [`Writer::sync`], and the creation, renaming
/// or deletion of a name by [`sync_dir`](Self::sync_dir) on the folder that holds it.
pub trait FileSystem: Send + Sync {
    /// What stands before a path in its URI, such as `file:` or `hdfs://host:8020`. It identifies the file system.
    fn prefix(&self) -> &str;

    /// What stands before a path in a message.
    fn display_prefix(&self) -> &str {
        self.prefix()
    }

    /// The name by which other programs on this machine can open `path`, if there is one.
    fn local(&self, _path: &str) -> Option<PathBuf> {
        None
    }

    /// The path of the user's own folder, which holds their trash.
    fn user_folder(&self) -> Option<String> {
        None
    }

    /// Whether `path` itself is a symbolic link.
    fn is_link(&self, _path: &str) -> bool {
        false
    }

    /// `path` with its symbolic links resolved.
    fn real_path(&self, path: &str) -> io::Result<String> {
        Ok(path.to_owned())
    }

    /// Describes `path`, following links. A link to nothing is an error, but not `NotFound`.
    fn metadata(&self, path: &str) -> io::Result<Metadata>;

    /// The entries of a folder, in any order.
    fn list(&self, path: &str) -> io::Result<Vec<Entry>>;

    /// Opens a regular file. It stays readable if it is renamed or deleted.
    fn open(&self, path: &str) -> io::Result<Arc<dyn ReadAt>>;

    /// Opens a file or a stream to be read once from its start.
    fn open_stream(&self, path: &str) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(Reader::new(self.open(path)?, 0)))
    }

    /// Creates a file in a folder that exists. Fails with `AlreadyExists` if the name is taken.
    fn create(&self, path: &str) -> io::Result<Box<dyn Writer>>;

    /// Creates a nameless file that takes its space from the folder `path`.
    fn scratch(&self, path: &str) -> io::Result<Arc<dyn Scratch>>;

    /// Creates a folder in one that exists. Fails with `AlreadyExists` if the name is taken.
    fn mkdir(&self, path: &str) -> io::Result<()>;

    /// Moves a file or folder atomically. Fails with `AlreadyExists` if anything is at `to`.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;

    /// Moves a file or folder atomically, over a file or an empty folder at `to`.
    fn replace(&self, from: &str, to: &str) -> io::Result<()>;

    /// Deletes a file, a link or an empty folder.
    fn delete(&self, path: &str) -> io::Result<()>;

    /// Deletes `path` and all that is in it, without following links. It is not atomic.
    fn delete_all(&self, path: &str) -> io::Result<()>;

    /// Makes the changes to a folder's list of names durable.
    fn sync_dir(&self, path: &str) -> io::Result<()>;

    /// Locks the file or folder that is at `path`, or returns `None` if it is locked already, even by this process.
    fn try_lock(&self, path: &str) -> io::Result<Option<Lock>>;

    /// Opens a file that exists, to add to its end. Not every file system has this, or the calls below.
    fn append(&self, _path: &str) -> io::Result<Box<dyn Writer>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Cuts a file down to `len` bytes, durably.
    fn truncate(&self, _path: &str, _len: u64) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Gives a file a second name. Fails with `AlreadyExists` if that is taken.
    fn link(&self, _from: &str, _to: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Opens a [`Beacon`], which starts as zeros if there is none.
    fn beacon(&self, _path: &str) -> io::Result<Box<dyn Beacon>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The owner and permissions of `path`, following links.
    fn attributes(&self, _path: &str) -> io::Result<Attributes> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Changes attributes and times, following links. Nothing is synced.
    fn change(&self, _path: &str, _change: &Change) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The size of the disk that holds `path`.
    fn space(&self, _path: &str) -> io::Result<Space> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// A few words of memory that all processes with this file open share, and a lock on it. They are never synced: after
/// a power loss they are as they once were, or zeros.
pub trait Beacon: Send + Sync {
    /// The words. Reading one costs no system call.
    fn words(&self) -> &[AtomicU64; 8];

    /// Waits for the lock. Threads that share this handle must take turns at calling it.
    fn lock(&self) -> io::Result<Lock>;
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Dir,
    /// A pipe or device, such as `/dev/stdin` or `<(command)`. It has no length, and is read once.
    Stream,
}

/// What a file system knows of a path. [`Status`](crate::Status) describes the fields.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Metadata {
    pub kind: Kind,
    pub len: u64,
    pub modified: SystemTime,
    pub block_size: u64,
}

/// One name in a folder.
#[derive(Debug)]
pub struct Entry {
    /// The name, with U+FFFD for any bytes that are not UTF-8.
    pub name: String,
    /// Whether it is a symbolic link.
    pub is_link: bool,
    /// What it leads to, or why it cannot be used. That spoils a listing only for a caller who wants this entry.
    pub metadata: io::Result<Metadata>,
}

/// An advisory, exclusive lock. It follows its file through a rename, and ends when dropped or when its process dies.
#[must_use = "the lock ends when it is dropped"]
pub struct Lock {
    _guard: Box<dyn Send + Sync>,
}

impl Lock {
    /// A lock that lasts until `guard` is dropped.
    pub fn new(guard: impl Send + Sync + 'static) -> Self {
        Self { _guard: Box::new(guard) }
    }
}

impl std::fmt::Debug for Lock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Lock")
    }
}
