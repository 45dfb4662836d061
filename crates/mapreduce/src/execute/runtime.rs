//! What all the threads of a running job share.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use howdah_fs::{Path, Writer, in_parallel};
use parking_lot::Mutex;

use super::{Budget, Resources, TaskTime, Tracker, timer};
use crate::error::guard;
use crate::{Counters, Error, ErrorKind, JobConf, Result};

/// Within the output's staging folder, so that whatever reclaims that reclaims this.
const WORK_FOLDER: &str = "_temporary";

/// Finished files are synced this many at once, so that the disk can serve them with one flush.
const SYNCED_TOGETHER: usize = 64;

/// As much stack as a main thread has, since users' code runs on these threads.
const STACK: usize = 8 << 20;

type Log = dyn Fn(&[u8]) + Send + Sync;

pub struct Runtime {
    pub id: String,
    pub conf: JobConf,
    /// Where the output is put together.
    pub output: Path,
    pub resources: Resources,
    pub threads: usize,
    pub budget: Budget,
    pub began: Instant,
    pub progress: Tracker,
    pub counters: Mutex<Counters>,
    pub(super) task_times: Mutex<Vec<TaskTime>>,
    /// Not zero once the job has been told to stop.
    interrupt: Arc<AtomicUsize>,
    log: Box<Log>,
    has_failed: AtomicBool,
    reads_stdin: AtomicBool,
    work_folders: AtomicUsize,
    spill_files: AtomicUsize,
    spare_buffers: Mutex<Vec<Vec<u8>>>,
    unsynced: Mutex<Vec<Box<dyn Writer>>>,
}

impl Runtime {
    pub fn new(
        id: String,
        conf: JobConf,
        output: Path,
        resources: Resources,
        interrupt: Arc<AtomicUsize>,
        log: Box<Log>,
    ) -> Self {
        Self {
            id,
            conf,
            output,
            resources,
            threads: resources.threads,
            budget: Budget::new(resources),
            began: Instant::now(),
            progress: Tracker::new(),
            counters: Mutex::default(),
            task_times: Mutex::default(),
            interrupt,
            log,
            has_failed: AtomicBool::new(false),
            reads_stdin: AtomicBool::new(false),
            work_folders: AtomicUsize::new(0),
            spill_files: AtomicUsize::new(0),
            spare_buffers: Mutex::default(),
            unsynced: Mutex::default(),
        }
    }

    /// An error if there is no point in going on.
    pub fn check(&self) -> Result<()> {
        if self.has_failed.load(Relaxed) || self.interrupt.load(Relaxed) != 0 {
            Err(Error::interrupted())
        } else {
            Ok(())
        }
    }

    pub fn log(&self, lines: &[u8]) {
        (self.log)(lines);
    }

    /// Calls `work` on each thread with its number. When one fails the others stop, and its error is the result.
    pub fn on_all_threads(&self, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
        let errors = Mutex::new(Vec::new());
        let fail = |error| {
            self.has_failed.store(true, Relaxed);
            errors.lock().push(error);
        };
        let run = |number| guard(|| work(number)).unwrap_or_else(fail);
        thread::scope(|scope| {
            for number in 1..self.threads {
                let builder = thread::Builder::new().name(format!("worker {number}")).stack_size(STACK);
                if let Err(cause) = builder.spawn_scoped(scope, move || run(number)) {
                    return fail(Error::new(format!("cannot start a thread: {cause}; lower howdah.threads")));
                }
            }
            run(0);
        });
        errors.into_inner().into_iter().min_by_key(|error| error.kind() == ErrorKind::Interrupted).map_or(Ok(()), Err)
    }

    pub fn claim_stdin(&self) -> Result<()> {
        if self.reads_stdin.swap(true, Relaxed) {
            return Err(Error::refused("standard input can be read only once; give `-` once"));
        }
        Ok(())
    }

    /// A new folder that is gone when the job is.
    pub fn new_work_folder(&self, purpose: &str) -> Result<Path> {
        let number = self.work_folders.fetch_add(1, Relaxed);
        let folder = self.output.join(WORK_FOLDER).join(&format!("{purpose}-{number}"));
        folder.mkdirs()?;
        Ok(folder)
    }

    pub fn remove_work_folder(&self) -> Result<()> {
        if self.work_folders.load(Relaxed) > 0 {
            self.output.join(WORK_FOLDER).delete_all()?;
        }
        Ok(())
    }

    /// Where the next spill file goes: each configured folder in turn, or else the disk that has to hold the output
    /// anyway. The system's temporary folder is no default, since it is often in memory.
    pub fn spill_folder(&self) -> Result<Path> {
        const FOLDERS: &str = "mapreduce.cluster.local.dir";
        let folders = if self.conf.is_set(FOLDERS) { self.conf.get_list(FOLDERS)? } else { Vec::new() };
        if folders.is_empty() {
            return Ok(self.output.clone());
        }
        let folder = &folders[self.spill_files.fetch_add(1, Relaxed) % folders.len()];
        let folder = self.conf.files().resolve(&format!("file:{}", std::path::absolute(folder)?.display()))?;
        folder.mkdirs()?;
        Ok(folder)
    }

    pub fn sync_soon(&self, file: Box<dyn Writer>) -> io::Result<()> {
        let mut unsynced = self.unsynced.lock();
        unsynced.push(file);
        let is_full = unsynced.len() >= SYNCED_TOGETHER;
        drop(unsynced);
        // The files may be other tasks', so this must not be taken for a failure that another attempt would mend.
        if is_full { self.sync().inspect_err(|_| self.has_failed.store(true, Relaxed)) } else { Ok(()) }
    }

    /// Syncs the files that [`sync_soon`](Self::sync_soon) has not yet.
    pub fn sync(&self) -> io::Result<()> {
        let mut files = std::mem::take(&mut *self.unsynced.lock());
        in_parallel(&mut files, |file| file.sync()).into_iter().collect()
    }

    /// An empty buffer for a chunk of output. Its pages have usually been touched before.
    pub fn take_buffer(&self) -> Vec<u8> {
        let spare = self.spare_buffers.lock().pop();
        spare.unwrap_or_else(|| Vec::with_capacity(self.budget.chunk + self.budget.chunk / 16))
    }

    pub fn return_buffer(&self, mut buffer: Vec<u8>) {
        if (self.budget.chunk..4 * self.budget.chunk).contains(&buffer.capacity()) {
            buffer.clear();
            self.spare_buffers.lock().push(buffer);
        }
    }

    pub fn take_task_times(&self) -> Vec<TaskTime> {
        let mut times = std::mem::take(&mut *self.task_times.lock());
        timer::keep_slowest(&mut times);
        times.sort_by_key(|time| (time.kind, time.number));
        times
    }
}
