//! Publishes a folder whole or not at all.
//!
//! ```text
//! begin    mkdir .out.staging, lock it       the lock is on the folder itself, and dies with its process
//!          ... the caller writes and syncs files in it ...
//! commit   sync .out.staging and its subfolders
//!          rename .out.staging to out        the one step that others can see
//!          sync the parent
//! ```
//!
//! The staging folder's name depends only on the target, so the next run finds a dead run's leftovers without a search.
//! Only the holder of its lock fills, moves or deletes it. On NFS, a lock on a folder holds only within one machine.

use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;

use crate::error::is_absent;
use crate::{Error, Kind, Lock, Path, Result, in_parallel};

const SUFFIX: &str = ".howdah-staging";
/// A longer target name is shortened, to stay within the tightest common limit on names (143 bytes on eCryptfs).
const MAX_STEM_BYTES: usize = 100;
/// How often to try for the folder while other processes create and remove it.
const ATTEMPTS: usize = 8;

/// A hidden folder that becomes its target on [`commit`](Self::commit), and is deleted if it is dropped instead.
#[derive(Debug)]
pub struct Staging {
    path: Path,
    target: Path,
    /// Whether the folder is at `path`, and no power loss can move it to `target`.
    safe_to_delete: bool,
    _lock: Lock,
}

impl Staging {
    /// Starts work on `target`, creating its parents if they are missing. It refuses a target that exists, or that a
    /// live process is working on.
    pub fn begin(target: &Path) -> Result<Staging> {
        refuse_existing(target)?;
        target.join("..").mkdirs_synced()?;
        let path = staging_path(target);
        for _ in 0..ATTEMPTS {
            match path.mkdir() {
                Ok(()) => {}
                Err(e) if e.kind() != ErrorKind::AlreadyExists => return Err(e),
                Err(_) if remove_if_abandoned(&path)? => continue,
                Err(_) => break,
            }
            // Until the folder is locked, a rival may take it for abandoned and put its own in its place.
            let lock = match path.try_lock_existing() {
                Ok(Some(lock)) => lock,
                Ok(None) => continue,
                Err(e) if is_absent(e.kind()) => continue,
                Err(e) => {
                    let _ = remove_if_abandoned(&path);
                    return Err(e);
                }
            };
            let staging = Staging { path: path.clone(), target: target.clone(), safe_to_delete: true, _lock: lock };
            if path.entries()?.is_empty() {
                refuse_existing(target)?;
                return Ok(staging);
            }
        }
        let advice = "wait for it or choose another directory";
        let message =
            format!("Output directory {target} is being written by another job, which holds {path}; {advice}");
        Err(Error::plain(ErrorKind::ResourceBusy, message))
    }

    /// Starts on a folder in `parent` that is never to be published, and removes those that dead processes left there.
    pub fn temporary(parent: &Path) -> Result<Staging> {
        let staging = Staging::begin(&parent.join(&format!("{:016x}", RandomState::new().hash_one(()))))?;
        for entry in parent.entries()?.iter().filter(|entry| entry.name.ends_with(SUFFIX)) {
            remove_if_abandoned(&parent.join(&entry.name))?;
        }
        Ok(staging)
    }

    /// Removes what a dead process left of its work on `target`. A live one's work is not touched.
    pub fn reclaim(target: &Path) -> Result<()> {
        remove_if_abandoned(&staging_path(target)).map(drop)
    }

    /// The folder to write in. It starts empty.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Syncs every file in the folder, for a caller whose files another program wrote.
    pub fn sync_files(&self) -> Result<()> {
        let sync = |file: &mut Path| file.append()?.sync().map_err(|cause| Error::new("sync", &*file, cause));
        in_parallel(&mut contents(&self.path)?.1, sync).into_iter().collect()
    }

    /// Publishes the folder durably. The caller must have synced the files in it.
    ///
    /// After an error the target is absent, unless the file system also refused to undo the rename. Then the target
    /// is whole, and the error says so.
    pub fn commit(mut self) -> Result<()> {
        contents(&self.path)?.0.iter().try_for_each(Path::sync_dir)?;
        self.path.rename(&self.target).map_err(|e| match e.kind() {
            ErrorKind::AlreadyExists => already_exists(&self.target),
            _ => e,
        })?;
        self.safe_to_delete = false;
        let Err(error) = self.target.sync_parent() else { return Ok(()) };
        if self.target.rename(&self.path).is_err() {
            let message = format!("{error}; {} is complete, but may not survive a power loss", self.target);
            return Err(Error::plain(error.kind(), message));
        }
        self.safe_to_delete = self.path.sync_parent().is_ok();
        Err(error)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if self.safe_to_delete {
            // Whatever stays is reclaimed by the next run.
            let _ = self.path.delete_all();
        }
    }
}

fn staging_path(target: &Path) -> Path {
    let name = target.name();
    let stem = if name.len() <= MAX_STEM_BYTES {
        name.to_owned()
    } else {
        // FNV-1a: every version of the program must derive the same name.
        let hash =
            name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |h, b| (h ^ u64::from(b)).wrapping_mul(0x100_0000_01b3));
        format!("{}-{hash:016x}", &name[..name.floor_char_boundary(MAX_STEM_BYTES)])
    };
    target.join(&format!("../.{stem}{SUFFIX}"))
}

/// Deletes a staging folder unless its owner lives. Returns whether the name is free.
fn remove_if_abandoned(path: &Path) -> Result<bool> {
    match path.try_lock_existing() {
        Ok(Some(_lock)) => {
            // The owner may have died while undoing a commit. If a power loss then restored that commit, these
            // deletions would show in the target.
            path.sync_parent()?;
            path.delete_all().map(|()| true)
        }
        Ok(None) => Ok(false),
        Err(e) if is_absent(e.kind()) => Ok(true),
        Err(e) => Err(e),
    }
}

/// A folder with all folders in it, and all their files.
fn contents(top: &Path) -> Result<(Vec<Path>, Vec<Path>)> {
    let (mut pending, mut folders, mut files) = (vec![top.clone()], Vec::new(), Vec::new());
    while let Some(folder) = pending.pop() {
        for entry in folder.entries()?.into_iter().filter(|entry| !entry.is_link) {
            let path = folder.join(&entry.name);
            match entry.metadata.map_err(|cause| Error::new("access", &path, cause))?.kind {
                Kind::Dir => pending.push(path),
                Kind::File => files.push(path),
                _ => {}
            }
        }
        folders.push(folder);
    }
    Ok((folders, files))
}

fn refuse_existing(target: &Path) -> Result<()> {
    if target.exists()? { Err(already_exists(target)) } else { Ok(()) }
}

fn already_exists(target: &Path) -> Error {
    let message = format!("Output directory {target} already exists; remove it or choose another");
    Error::plain(ErrorKind::AlreadyExists, message)
}
