//! The machine's own disks.

mod attributes;
mod beacon;
mod files;
mod writer;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

use self::files::{LocalFile, LocalScratch};
use self::writer::LocalWriter;
use crate::{Attributes, Beacon, Change, Entry, FileSystem, Kind, Lock, Metadata, ReadAt, Scratch, Space, Writer};

/// The block size of Hadoop's local file system.
pub(crate) const DEFAULT_BLOCK_SIZE: u64 = 32 << 20;

/// The `file:` file system. Unlike Hadoop's, it neither writes nor checks `.crc` files.
#[derive(Clone, Debug)]
pub struct LocalFs {
    block_size: u64,
}

impl Default for LocalFs {
    fn default() -> Self {
        Self::new(DEFAULT_BLOCK_SIZE)
    }
}

impl LocalFs {
    /// The local file system, reporting `block_size` for every file.
    pub fn new(block_size: u64) -> Self {
        Self { block_size }
    }

    /// Describes the target of `path`, given what is at `path` itself.
    fn follow(&self, own: fs::Metadata, path: impl FnOnce() -> PathBuf) -> io::Result<Metadata> {
        let target = if own.is_symlink() { link_target(&path())? } else { own };
        let (kind, len) = match target.file_type() {
            kind if kind.is_file() => (Kind::File, target.len()),
            kind if kind.is_dir() => (Kind::Dir, 0),
            _ => (Kind::Stream, 0),
        };
        Ok(Metadata { kind, len, modified: target.modified()?, block_size: self.block_size })
    }
}

fn link_target(link: &Path) -> io::Result<fs::Metadata> {
    fs::metadata(link).map_err(|cause| match fs::read_link(link) {
        Ok(target) => io::Error::other(format!("it is a broken link to {}: {cause}", target.display())),
        Err(gone) => gone,
    })
}

impl FileSystem for LocalFs {
    fn prefix(&self) -> &str {
        "file:"
    }

    fn display_prefix(&self) -> &str {
        ""
    }

    fn local(&self, path: &str) -> Option<PathBuf> {
        Some(path.into())
    }

    fn user_folder(&self) -> Option<String> {
        std::env::home_dir()?.into_os_string().into_string().ok()
    }

    fn is_link(&self, path: &str) -> bool {
        Path::new(path).is_symlink()
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        Ok(fs::canonicalize(path)?.to_string_lossy().into_owned())
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        self.follow(fs::symlink_metadata(path)?, || path.into())
    }

    fn list(&self, path: &str) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            let own = match entry.metadata() {
                Err(e) if e.kind() == ErrorKind::NotFound => continue, // Deleted since the folder was read.
                own => own,
            };
            let is_link = own.as_ref().is_ok_and(fs::Metadata::is_symlink);
            let (name, metadata) = match entry.file_name().into_string() {
                Ok(name) => (name, own.and_then(|own| self.follow(own, || entry.path()))),
                Err(name) => {
                    let problem = format!("its name, {name:?}, is not UTF-8; rename it");
                    (name.to_string_lossy().into_owned(), Err(io::Error::new(ErrorKind::InvalidFilename, problem)))
                }
            };
            entries.push(Entry { name, is_link, metadata });
        }
        Ok(entries)
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn ReadAt>> {
        Ok(Arc::new(LocalFile::open(path)?))
    }

    fn open_stream(&self, path: &str) -> io::Result<Box<dyn Read + Send>> {
        // Linux cannot reopen standard input by name when it is a socket or another user's pipe.
        if path == "/dev/stdin" && self.metadata(path)?.kind == Kind::Stream {
            return Ok(Box::new(io::stdin()));
        }
        Ok(Box::new(File::open(path)?))
    }

    fn create(&self, path: &str) -> io::Result<Box<dyn Writer>> {
        Ok(Box::new(LocalWriter::new(File::create_new(path)?)))
    }

    fn scratch(&self, path: &str) -> io::Result<Arc<dyn Scratch>> {
        Ok(Arc::new(LocalScratch::create(path)?))
    }

    fn mkdir(&self, path: &str) -> io::Result<()> {
        fs::create_dir(path)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
            // NFS and many FUSE mounts lack the flag. There the check is a step of its own.
            Err(Errno::INVAL | Errno::NOTSUP) => match fs::symlink_metadata(to) {
                Ok(_) => Err(Errno::EXIST.into()),
                Err(_) => fs::rename(from, to),
            },
            result => Ok(result?),
        }
    }

    fn replace(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn delete(&self, path: &str) -> io::Result<()> {
        if fs::symlink_metadata(path)?.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
    }

    fn delete_all(&self, path: &str) -> io::Result<()> {
        if fs::symlink_metadata(path)?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
    }

    fn sync_dir(&self, path: &str) -> io::Result<()> {
        match File::open(path)?.sync_all() {
            // Some network and shared-folder mounts have no such operation.
            Err(e) if matches!(Errno::from_io_error(&e), Some(Errno::INVAL | Errno::NOTSUP)) => Ok(()),
            result => result,
        }
    }

    fn try_lock(&self, path: &str) -> io::Result<Option<Lock>> {
        files::try_lock(path)
    }

    fn append(&self, path: &str) -> io::Result<Box<dyn Writer>> {
        Ok(Box::new(LocalWriter::new(File::options().append(true).open(path)?)))
    }

    fn truncate(&self, path: &str, len: u64) -> io::Result<()> {
        let file = File::options().write(true).open(path)?;
        file.set_len(len).and_then(|()| file.sync_all())
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        fs::hard_link(from, to)
    }

    fn beacon(&self, path: &str) -> io::Result<Box<dyn Beacon>> {
        Ok(Box::new(beacon::LocalBeacon::open(path)?))
    }

    fn attributes(&self, path: &str) -> io::Result<Attributes> {
        attributes::read(path)
    }

    fn change(&self, path: &str, change: &Change) -> io::Result<()> {
        attributes::change(path, change)
    }

    fn space(&self, path: &str) -> io::Result<Space> {
        attributes::space(path)
    }
}
