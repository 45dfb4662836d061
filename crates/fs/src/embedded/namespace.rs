//! The embedded namespace's folder in the home.
//!
//! ```text
//! hdfs/VERSION                    "1\n", the version of this layout and of the attributes' format
//! hdfs/files/                     the root: hdfs:///a/b is hdfs/files/a/b
//! hdfs/addresses/127.0.0.1:9000   an empty file for each address that is bound to this namespace
//! hdfs/erased/                    the last root, while a format deletes it
//! ```
//!
//! Creating and formatting hold a lock on `hdfs/`. Nothing else takes one.

use std::fs::File;
use std::io::{self, ErrorKind};

use howdah_conf::Home;

use super::Loopback;
use crate::{Error, Kind, Path, Result, Staging};

const FOLDER: &str = "hdfs";
const VERSION: &[u8] = b"1\n";

/// Where a home keeps what stands in for HDFS. Its files are reached through a [`Resolver`](crate::Resolver).
#[derive(Clone, Debug)]
pub struct Namespace {
    home: Home,
    folder: Path,
}

impl Namespace {
    /// The namespace of `home`. Nothing is created until it is used.
    pub fn of(home: &Home) -> Result<Self> {
        Ok(Self { home: home.clone(), folder: Path::on_disk(home.path())?.join(FOLDER) })
    }

    /// The local folder that is its root.
    pub fn files(&self) -> Path {
        self.folder.join("files")
    }

    /// Whether `address` stands for this namespace.
    pub fn is_bound(&self, address: Loopback) -> Result<bool> {
        self.binding(address).exists()
    }

    /// The addresses that stand for this namespace.
    pub fn addresses(&self) -> Result<Vec<Loopback>> {
        let folder = self.folder.join("addresses");
        let bindings = if folder.exists()? { folder.list()? } else { Vec::new() };
        Ok(bindings.iter().filter_map(|binding| Loopback::parse(binding.path.name())).collect())
    }

    /// Makes `address` stand for this namespace from now on. The caller has seen that nothing listens there.
    pub fn bind(&self, address: Loopback) -> Result<()> {
        self.ensure()?;
        let binding = self.binding(address);
        binding.join("..").mkdirs_synced()?;
        match binding.write(b"") {
            Err(e) if e.kind() != ErrorKind::AlreadyExists => Err(e),
            _ => binding.sync_parent(),
        }
    }

    /// Whether it holds anything but the folders that it starts with.
    pub fn has_data(&self) -> Result<bool> {
        let initial = initial_folders(&self.files());
        for folder in &initial {
            let is_initial = |name: &str| initial.contains(&folder.join(name));
            match folder.try_status()? {
                Some(status) if status.kind != Kind::Dir => return Ok(true),
                Some(_) if folder.entries()?.iter().any(|entry| !is_initial(&entry.name)) => return Ok(true),
                _ => {}
            }
        }
        Ok(false)
    }

    /// Deletes every file, and starts afresh. After a crash the old files are either all there or all gone.
    pub fn format(&self) -> Result<()> {
        let _lock = self.lock()?;
        self.create()?;
        self.files().rename(&self.folder.join("erased"))?;
        self.folder.sync_dir()?;
        self.create()
    }

    /// Creates it on first use, and refuses one of another version.
    pub fn ensure(&self) -> Result<()> {
        if self.has_version()? && self.files().exists()? {
            return Ok(());
        }
        let _lock = self.lock()?;
        self.create()
    }

    fn create(&self) -> Result<()> {
        if !self.has_version()? {
            let draft = self.folder.join("VERSION.new");
            draft.delete_all()?;
            draft.write(VERSION)?;
            draft.replace(&self.folder.join("VERSION"))?;
            // The home may be as new as this folder.
            std::iter::successors(Some(self.folder.clone()), Path::parent).take(2).try_for_each(|f| f.sync_dir())?;
        }
        self.folder.join("erased").delete_all()?;
        if self.files().exists()? {
            return Ok(());
        }
        let staging = Staging::begin(&self.files())?;
        initial_folders(staging.path()).iter().try_for_each(Path::mkdirs)?;
        staging.commit()
    }

    fn has_version(&self) -> Result<bool> {
        match self.folder.join("VERSION").read() {
            Ok(version) if version == VERSION => Ok(true),
            Ok(_) => {
                let problem = "another version of Howdah wrote it; use that version, or another HOWDAH_HOME";
                Err(Error::new("use", &self.folder, io::Error::new(ErrorKind::Unsupported, problem)))
            }
            Err(e) if e.kind() == ErrorKind::NotFound => Ok(false),
            Err(e) => Err(e),
        }
    }

    fn lock(&self) -> Result<File> {
        let lock = File::open(self.home.folder(FOLDER)?).and_then(|folder| folder.lock().map(|()| folder));
        lock.map_err(|cause| Error::new("lock", &self.folder, cause))
    }

    fn binding(&self, address: Loopback) -> Path {
        self.folder.join(&format!("addresses/{address}"))
    }
}

fn initial_folders(root: &Path) -> [Path; 4] {
    let own = root.join(Path::root(root.fs.clone()).join(&super::user_folder()).as_str());
    [root.clone(), root.join("tmp"), root.join("user"), own]
}
