//! A file system in memory that can fail any call, fill up and lose power.

mod disk;
mod handle;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::io::{self, ErrorKind};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::disk::{Disk, Id};
use self::handle::{Handle, Locked, MemoryBeacon};
use crate::local::DEFAULT_BLOCK_SIZE;
use crate::{Beacon, Entry, FileSystem, Kind, Lock, Metadata, Path, ReadAt, Scratch, Writer};

/// A file system for tests. Clones share one disk.
///
/// Every operation is a numbered call, reads, writes and syncs of open files too. A test runs its work once to count
/// the calls, and then again with a fault at each:
///
/// ```
/// use howdah_fs::MemoryFs;
///
/// let work = |fs: &MemoryFs| {
///     fs.path("/new").write(b"whole")?;
///     fs.path("/new").rename(&fs.path("/data"))?;
///     fs.path("/").sync_dir()
/// };
/// let clean = MemoryFs::new();
/// work(&clean)?;
/// for call in 0..clean.calls() {
///     let fs = MemoryFs::new();
///     fs.crash_at(call);
///     assert!(work(&fs).is_err());
///     fs.restart(call);
///     assert!(!fs.path("/data").exists()? || fs.path("/data").read()? == b"whole");
/// }
/// # Ok::<(), howdah_fs::Error>(())
/// ```
///
/// The memory of a deleted file is kept until [`restart`](Self::restart), which may bring the file back.
#[derive(Clone)]
pub struct MemoryFs(Arc<Mutex<Machine>>);

struct Machine {
    disk: Disk,
    block_size: u64,
    locks: HashSet<Id>,
    beacons: HashMap<Id, Arc<[AtomicU64; 8]>>,
    /// The number of restarts so far.
    run: u64,
    calls: u64,
    faults: HashMap<u64, ErrorKind>,
    crash: Option<u64>,
}

impl Machine {
    fn metadata(&self, id: Id) -> Metadata {
        let node = &self.disk.nodes[id];
        let kind = if node.is_dir { Kind::Dir } else { Kind::File };
        Metadata { kind, len: node.data.size(), modified: node.modified, block_size: self.block_size }
    }

    fn end_run(&mut self) {
        self.run += 1;
        self.disk.close_all();
        self.locks.clear();
        self.faults.clear();
        self.crash = None;
    }
}

impl MemoryFs {
    /// An empty disk with no limit.
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Machine {
            disk: Disk::new(),
            block_size: DEFAULT_BLOCK_SIZE,
            locks: HashSet::new(),
            beacons: HashMap::new(),
            run: 0,
            calls: 0,
            faults: HashMap::new(),
            crash: None,
        })))
    }

    /// `path` in this file system, counted from its root.
    pub fn path(&self, path: &str) -> Path {
        Path::root(Arc::new(self.clone())).join(path)
    }

    /// How many calls there have been, which is the number of the next one. A restart does not reset it.
    pub fn calls(&self) -> u64 {
        self.machine().calls
    }

    /// Makes the call numbered `call` fail with `kind`, and have no effect.
    pub fn fail_at(&self, call: u64, kind: ErrorKind) {
        self.machine().faults.insert(call, kind);
    }

    /// Makes the call numbered `call` and all later ones fail, until a restart.
    pub fn crash_at(&self, call: u64) {
        self.machine().crash = Some(call);
    }

    /// Limits [`used_bytes`](Self::used_bytes). A write past it is cut short, and the next fails with `StorageFull`.
    /// The limit outlasts a restart.
    pub fn set_capacity(&self, bytes: u64) {
        self.machine().disk.capacity = bytes;
    }

    /// Sets the block size that every file reports.
    pub fn set_block_size(&self, bytes: u64) {
        self.machine().block_size = bytes;
    }

    /// The bytes in files that have a name or are open, scratch files too.
    pub fn used_bytes(&self) -> u64 {
        self.machine().disk.used
    }

    /// Starts again after a power loss. With seed 0, all that was not synced is lost. Any other seed keeps a random
    /// part of it: some changes of names, in any order, and unsynced bytes that may be cut short or partly zeroed.
    pub fn restart(&self, seed: u64) {
        let mut machine = self.machine();
        machine.end_run();
        machine.beacons.retain(|_, _| seed % 2 == 1);
        machine.disk.lose_power((seed != 0).then(|| fastrand::Rng::with_seed(seed)));
    }

    /// Starts again after `kill -9`. Open files, scratch files, locks and faults are gone. What was written is there,
    /// but is no more durable than before.
    pub fn restart_process(&self) {
        self.machine().end_run();
    }

    fn machine(&self) -> MutexGuard<'_, Machine> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a call, and fails it if a test asked for that.
    fn call(&self) -> io::Result<MutexGuard<'_, Machine>> {
        let mut machine = self.machine();
        let call = machine.calls;
        machine.calls += 1;
        if machine.crash.is_some_and(|crash| call >= crash) {
            return Err(io::Error::other("simulated crash"));
        }
        match machine.faults.remove(&call) {
            Some(kind) => Err(io::Error::new(kind, format!("simulated fault: {kind}"))),
            None => Ok(machine),
        }
    }
}

impl Default for MemoryFs {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for MemoryFs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryFs").field("calls", &self.calls()).field("used_bytes", &self.used_bytes()).finish()
    }
}

impl FileSystem for MemoryFs {
    fn prefix(&self) -> &str {
        "mem:"
    }

    fn display_prefix(&self) -> &str {
        ""
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let machine = self.call()?;
        Ok(machine.metadata(machine.disk.find(path)?))
    }

    fn list(&self, path: &str) -> io::Result<Vec<Entry>> {
        let machine = self.call()?;
        let names = machine.disk.nodes[machine.disk.find_dir(path)?].names.iter();
        Ok(names
            .map(|(name, &id)| Entry { name: name.clone(), is_link: false, metadata: Ok(machine.metadata(id)) })
            .collect())
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn ReadAt>> {
        let mut machine = self.call()?;
        let id = machine.disk.find(path)?;
        match machine.metadata(id) {
            Metadata { kind: Kind::Dir, .. } => Err(ErrorKind::IsADirectory.into()),
            Metadata { len, .. } => Ok(Arc::new(Handle::open(self, &mut machine, id, Some(len)))),
        }
    }

    fn create(&self, path: &str) -> io::Result<Box<dyn Writer>> {
        let mut machine = self.call()?;
        let id = machine.disk.create(path, false)?;
        Ok(Box::new(Handle::open(self, &mut machine, id, None)))
    }

    fn scratch(&self, path: &str) -> io::Result<Arc<dyn Scratch>> {
        let mut machine = self.call()?;
        machine.disk.find_dir(path)?;
        let id = machine.disk.allocate(false, false);
        Ok(Arc::new(Handle::open(self, &mut machine, id, None)))
    }

    fn mkdir(&self, path: &str) -> io::Result<()> {
        self.call()?.disk.create(path, true).map(drop)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.call()?.disk.rename(from, to, false)
    }

    fn replace(&self, from: &str, to: &str) -> io::Result<()> {
        self.call()?.disk.rename(from, to, true)
    }

    fn delete(&self, path: &str) -> io::Result<()> {
        self.call()?.disk.delete(path)
    }

    /// Each entry is a call of its own, so that a crash can leave a tree half deleted.
    fn delete_all(&self, path: &str) -> io::Result<()> {
        if self.metadata(path)?.kind == Kind::Dir {
            for entry in self.list(path)? {
                self.delete_all(&format!("{}/{}", path.trim_end_matches('/'), entry.name))?;
            }
        }
        self.delete(path)
    }

    fn sync_dir(&self, path: &str) -> io::Result<()> {
        let disk = &mut self.call()?.disk;
        disk.sync_dir(disk.find_dir(path)?);
        Ok(())
    }

    fn append(&self, path: &str) -> io::Result<Box<dyn Writer>> {
        let mut machine = self.call()?;
        let id = machine.disk.find(path)?;
        Ok(Box::new(Handle::open(self, &mut machine, id, None)))
    }

    fn truncate(&self, path: &str, len: u64) -> io::Result<()> {
        let disk = &mut self.call()?.disk;
        disk.truncate(disk.find(path)?, len as usize);
        Ok(())
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        self.call()?.disk.link(from, to)
    }

    fn beacon(&self, path: &str) -> io::Result<Box<dyn Beacon>> {
        let mut machine = self.call()?;
        let id = machine.disk.find(path).or_else(|_| machine.disk.create(path, false))?;
        let words = machine.beacons.entry(id).or_default().clone();
        Ok(Box::new(MemoryBeacon { words, file: Handle::open(self, &mut machine, id, None) }))
    }

    fn try_lock(&self, path: &str) -> io::Result<Option<Lock>> {
        let mut machine = self.call()?;
        let id = machine.disk.find(path)?;
        Ok(machine.locks.insert(id).then(|| Lock::new(Locked(Handle::open(self, &mut machine, id, None)))))
    }
}
