//! Files in the home that are made once, and never change.
//!
//! ```text
//! java/1/jars/ARTIFACT-VERSION.jar     the pinned jars
//! java/1/built/howdah-HASH.jar         java/, compiled
//! java/1/built/settings-HASH.jar       what leads a JVM to one configuration and one home
//! java/1/built/classes-HASH.jsa        the JVM's archive of classes
//! java/1/runs/                         a locked scratch folder for each JVM that runs
//! ```
//!
//! `1` is the version of this layout, and a hash covers all that its file was made from. A file is synced before it
//! gets its name, so one that exists is whole. All of it may be deleted whenever no Java program runs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use howdah_conf::Home;
use sha2::{Digest, Sha256};

use crate::Result;
use crate::error::Context;

pub(crate) const JARS: &str = "java/1/jars";
pub(crate) const BUILT: &str = "java/1/built";
pub(crate) const RUNS: &str = "java/1/runs";

/// One of those folders by its real name, so that homes can share them through a link.
pub(crate) fn folder(home: &Home, name: &str) -> Result<PathBuf> {
    let folder = home.folder(name)?;
    folder.canonicalize().when("locate", &folder)
}

/// Waits for the other processes that are making files in `folder`.
pub(crate) fn lock(folder: &Path) -> Result<File> {
    File::open(folder).and_then(|file| file.lock().map(|()| file)).when("lock", folder)
}

/// Makes `file` unless it exists. Of several processes one does the work, and the others wait for it.
pub(crate) fn once(file: PathBuf, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    if !file.exists() {
        let _lock = lock(file.parent().unwrap_or(&file))?;
        if !file.exists() {
            publish(&file, make)?;
        }
    }
    Ok(file)
}

/// Has `make` write a draft, which then becomes `file`. The caller holds the folder's lock.
pub(crate) fn publish(file: &Path, make: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let draft = file.with_extension("draft");
    // Neither failure matters: a draft is never read, and the next attempt replaces it.
    let _ = fs::remove_file(&draft);
    let finish = || File::open(&draft).and_then(|f| f.sync_all()).and_then(|()| fs::rename(&draft, file));
    make(&draft).and_then(|()| finish().when("write", file)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// The hash in a file's name.
#[derive(Default)]
pub(crate) struct Key(Sha256);

impl Key {
    pub(crate) fn add(&mut self, part: impl AsRef<[u8]>) {
        self.0.update(part.as_ref().len().to_be_bytes());
        self.0.update(part);
    }

    /// Adds what changes when a file is moved or replaced.
    pub(crate) fn add_file(&mut self, file: &Path) -> Result<()> {
        let metadata = fs::metadata(file).when("read", file)?;
        let age = metadata.modified().when("read", file)?.duration_since(UNIX_EPOCH).unwrap_or_default();
        self.add(file.as_os_str().as_encoded_bytes());
        self.add(format!("{} {}", metadata.len(), age.as_nanos()));
        Ok(())
    }

    pub(crate) fn finish(self) -> String {
        hex(&self.0.finalize()[..8])
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
