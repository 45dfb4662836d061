//! The folder that an archive is unpacked into. A link in it may point anywhere, but nothing is written through one.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use howdah_mapreduce::{Error, Result, excerpt};

#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub entries: u64,
    pub bytes: u64,
}

pub enum Content<'a> {
    Folder,
    File {
        size: u64,
        modified: Option<SystemTime>,
        bytes: &'a mut dyn Read,
    },
    SymbolicLink(PathBuf),
    /// Another name for an earlier entry.
    HardLink(PathBuf),
}

pub struct Folder<'a> {
    root: &'a Path,
    limits: Limits,
    used: Limits,
}

impl<'a> Folder<'a> {
    pub fn create(root: &'a Path, limits: Limits) -> Result<Self> {
        fs::create_dir_all(root)?;
        Ok(Self { root, limits, used: Limits::default() })
    }

    /// Adds an entry, which replaces an earlier file or link of that name.
    pub fn add(&mut self, name: &Path, content: Content) -> Result<()> {
        self.used.entries += 1;
        if let Content::File { size, .. } = content {
            self.used.bytes = self.used.bytes.saturating_add(size);
        }
        let Limits { entries, bytes } = self.limits;
        if self.used.entries > entries || self.used.bytes > bytes {
            let limit = format!("{entries} entries or {} GiB", bytes >> 30);
            return Err(Error::new(format!("it holds more than {limit}; unpack it yourself, and use its full path")));
        }
        self.write(name, content).map_err(|error| error.at(excerpt(name.as_os_str().as_bytes())))
    }

    fn write(&self, name: &Path, content: Content) -> Result<()> {
        let path = self.place(name)?;
        if path != self.root && path.symlink_metadata().is_ok_and(|earlier| !earlier.is_dir()) {
            fs::remove_file(&path)?;
        }
        match content {
            Content::Folder => fs::create_dir_all(path)?,
            Content::SymbolicLink(target) => symlink(target, path)?,
            Content::HardLink(target) => fs::hard_link(self.place(&target)?, path)?,
            Content::File { size, modified, bytes } => {
                let mut file = File::options().write(true).create_new(true).mode(0o755).open(path)?;
                if io::copy(&mut bytes.take(size + 1), &mut file)? != size {
                    return Err(Error::new(format!("it is not {size} bytes long, as stated; the archive is damaged")));
                }
                modified.map_or(Ok(()), |time| file.set_modified(time))?;
            }
        }
        Ok(())
    }

    /// The path for an entry, once the folders above it exist. A leading `/` is dropped, as `tar` drops it.
    fn place(&self, name: &Path) -> Result<PathBuf> {
        let leaves = |how| Error::new(format!("its path {how}, which could lead out of the folder; pack it again"));
        let mut path = self.root.to_owned();
        for component in name.components() {
            let part = match component {
                Component::Normal(part) => part,
                Component::ParentDir => return Err(leaves("has `..`")),
                _ => continue,
            };
            match path.symlink_metadata() {
                Ok(found) if found.is_symlink() && path != self.root => return Err(leaves("goes through a link")),
                Err(error) if error.kind() == ErrorKind::NotFound => fs::create_dir(&path)?,
                Err(error) => return Err(error.into()),
                Ok(_) => {}
            }
            path.push(part);
        }
        Ok(path)
    }
}
