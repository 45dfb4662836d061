//! One handle on a table's folder: the view that its readers get, and the lock that its writers take.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use arc_swap::ArcSwapOption;
use howdah_fs::{Lock, Path};
use parking_lot::{Mutex, MutexGuard};

use super::cache::BlockCache;
use super::head::{Head, Tip};
use super::manifest::{LogInfo, Manifest};
use super::replay::Replica;
use super::view::View;
use super::{Options, log, recovery};
use crate::{Error, Result, TableName};

pub struct Core {
    pub name: TableName,
    pub folder: Path,
    pub head: Head,
    pub options: Options,
    pub cache: Arc<BlockCache>,
    /// What the replica has, for readers to take without a lock.
    view: ArcSwapOption<View>,
    position: AtomicU64,
    replica: Mutex<Replica>,
    /// Taken before the head's lock, which does not tell this handle's threads apart.
    turn: Mutex<()>,
    stopped: OnceLock<Error>,
    pub is_closing: AtomicBool,
}

/// The right to change a table, whose latest state it has.
pub struct Locked<'a> {
    pub core: &'a Core,
    pub view: Arc<View>,
    pub replica: MutexGuard<'a, Replica>,
    _lock: Lock,
    _turn: MutexGuard<'a, ()>,
}

impl Core {
    pub fn open(name: TableName, folder: Path, options: Options, cache: Arc<BlockCache>) -> Result<Self> {
        let head = Head::open(&folder)?;
        let _lock = head.lock()?;
        recovery::recover(&folder, &head)?;
        let (view, position, replica, turn, stopped, is_closing) = Default::default();
        Ok(Self { name, folder, head, options, cache, view, position, replica, turn, stopped, is_closing })
    }

    pub fn now(&self) -> i64 {
        (self.options.clock)()
    }

    /// Calls `read` with a view that has all that has been published.
    #[inline]
    pub fn read<T>(&self, read: impl FnOnce(&Arc<View>) -> Result<T>) -> Result<T> {
        self.check_exists()?;
        let tip = self.head.tip();
        if self.position.load(SeqCst) >= tip.position
            && let Some(view) = &*self.view.load()
            && view.number >= tip.manifest
        {
            return read(view);
        }
        let view = self.replica.lock().catch_up(self)?;
        read(&view)
    }

    pub fn latest(&self) -> Result<Arc<View>> {
        self.read(|view| Ok(view.clone()))
    }

    /// Gives readers a view whose memstores are filled up to `position`.
    pub fn show(&self, view: &Arc<View>, position: u64) {
        if !self.view.load().as_ref().is_some_and(|shown| Arc::ptr_eq(shown, view)) {
            self.view.store(Some(view.clone()));
        }
        self.position.store(position, SeqCst);
    }

    /// Waits for the table's lock.
    pub fn lock(&self) -> Result<Locked<'_>> {
        // Most of the catching up need not keep other writers waiting. Any error comes again below.
        let _ = self.latest();
        let turn = self.turn.lock();
        self.stopped.get().cloned().map_or(Ok(()), Err)?;
        let lock = self.head.lock()?;
        self.check_exists()?;
        if self.head.is_unfinished() {
            self.watch(recovery::recover(&self.folder, &self.head))?;
        }
        let mut replica = self.replica.lock();
        Ok(Locked { core: self, view: replica.catch_up(self)?, replica, _lock: lock, _turn: turn })
    }

    /// After a failed sync, what the system shows of a file may not be what the disk has. So writing stops.
    pub fn watch<T>(&self, result: Result<T>) -> Result<T> {
        if let Err(error @ Error::Stopped(_)) = &result {
            self.stopped.get_or_init(|| error.clone());
        }
        result
    }

    /// Takes the right to do a kind of work that needs no other lock until it commits, and empties its folder of what
    /// a dead worker left. Unless it `waits`, it gives up if another has that right.
    pub fn claim(&self, work: &str, waits: bool) -> Result<Option<(Path, Lock)>> {
        let folder = self.folder.join(work);
        match folder.mkdir() {
            Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => {
                return self.check_exists().and(Err(error.into()));
            }
            _ => {}
        }
        loop {
            match folder.try_lock()? {
                Some(lock) => {
                    folder.list()?.iter().try_for_each(|left| left.path.delete_all())?;
                    return Ok(Some((folder, lock)));
                }
                None if waits => thread::sleep(Duration::from_millis(1)),
                None => return Ok(None),
            }
        }
    }

    #[inline]
    fn check_exists(&self) -> Result<()> {
        if self.head.is_dropped() { Err(Error::NoTable(self.name.clone())) } else { Ok(()) }
    }
}

impl Locked<'_> {
    /// Commits a new manifest. `change` may put files into the folder, under numbers that it takes from the manifest.
    pub fn change(&mut self, change: impl FnOnce(&mut Manifest, &Self) -> Result<()>) -> Result<()> {
        let Core { folder, head, .. } = self.core;
        let (mut manifest, number) = (self.view.manifest.clone(), self.view.number + 1);
        head.begin_change();
        change(&mut manifest, self)?;
        // The manifest must not reach the disk before the names of the files that it lists.
        if manifest.next_number != self.view.manifest.next_number {
            self.core.watch(folder.sync_dir().map_err(Error::failed_sync))?;
        }
        manifest.write(folder, number)?;
        self.core.watch(folder.sync_dir().map_err(Error::failed_sync))?;
        head.publish(Tip { manifest: number, position: self.replica.position });

        // The change stands whether or not the rest works. What is left over is removed by the next.
        let _ = recovery::list(folder).and_then(|names| recovery::sweep(folder, &names, &manifest, number));
        self.view = self.replica.catch_up(self.core)?;
        Ok(())
    }

    /// Within a [change](Self::change): ends the last log, and begins a new one.
    pub fn begin_log(&self, manifest: &mut Manifest) -> Result<()> {
        let (start, clock) = (self.replica.position, self.replica.clock.for_new_log(self.core.now()));
        manifest.logs.pop_if(|last| last.start == start);
        let log = LogInfo { number: manifest.take_number(), start, clock };
        log::create(&self.core.folder, &log)?;
        manifest.logs.push(log);
        Ok(())
    }

    /// Makes the memstore one that waits to be flushed, unless it is empty.
    pub fn seal(&mut self) -> Result<()> {
        if self.view.manifest.logs.last().is_some_and(|last| last.start == self.replica.position) {
            return Ok(());
        }
        self.change(|manifest, locked| locked.begin_log(manifest))
    }

    /// Forgets all that is in memory, after a commit that failed.
    pub fn forget(&mut self) {
        *self.replica = Replica::default();
        self.core.view.store(None);
    }
}
