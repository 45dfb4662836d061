//! When flushes and compactions happen, and who does them.
//!
//! A writer that fills the memstore starts them in the background. Errors there are dropped: if the work is not done,
//! writers come to do it themselves before they write, and so are held back and get the error.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

use super::compaction::{self, TOO_MANY_RUNS, compact};
use super::core::Core;
use super::flush::{flush, flush_sealed};
use super::manifest::Run;
use super::run_writer::Purpose;
use super::view::View;
use crate::Result;

/// With more memstores than this, counting the one that is written to, writers wait.
const MOST_MEMSTORES: usize = 3;

/// A writer that closes flushes a memstore larger than this share of a full one, so that the next start is quick.
const SHARE_LEFT_IN_LOG: usize = 64;

#[derive(Default)]
pub struct Maintenance {
    flusher: Worker,
    compactor: Arc<Worker>,
    has_written: AtomicBool,
}

/// A thread that exists while there is work.
#[derive(Default)]
struct Worker {
    /// Whether the thread is at work, and whether it has been asked to look again.
    state: Arc<Mutex<(bool, bool)>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Worker {
    fn wake(&self, work: impl Fn() + Send + 'static) {
        let mut thread = self.thread.lock();
        if std::mem::replace(&mut *self.state.lock(), (true, true)).0 {
            return;
        }
        let state = self.state.clone();
        let run = move || {
            while {
                let mut state = state.lock();
                *state = (state.1, false);
                state.0
            } {
                work();
            }
        };
        *thread = thread::Builder::new().name("store".into()).spawn(run).ok();
        self.state.lock().0 &= thread.is_some();
    }

    fn join(&self) {
        let thread = self.thread.lock().take();
        let _ = thread.map(JoinHandle::join);
    }
}

fn last_memstore_size(view: &View) -> usize {
    view.manifest.logs.last().and_then(|log| view.memstore(log.number)).map_or(0, |memstore| memstore.size())
}

impl Maintenance {
    /// Called before a write.
    pub fn make_room(&self, core: &Arc<Core>) -> Result<()> {
        self.has_written.store(true, SeqCst);
        let is_full = |view: &View| last_memstore_size(view) >= core.options.memstore_size;
        let view = core.latest()?;
        if view.manifest.logs.len() > MOST_MEMSTORES {
            flush_sealed(core, true)?;
        }
        while core.latest()?.manifest.runs.len() >= TOO_MANY_RUNS && compact(core, Purpose::Compaction)? {}
        if is_full(&view) {
            let mut locked = core.lock()?;
            if is_full(&locked.view) {
                locked.seal()?;
                drop(locked);
                self.start(core)?;
            }
        }
        Ok(())
    }

    /// Flushes and compacts whatever is due.
    pub fn start(&self, core: &Arc<Core>) -> Result<()> {
        if !core.options.works_in_background {
            flush_sealed(core, true)?;
            while compact(core, Purpose::Compaction)? {}
            return Ok(());
        }
        let (core, compactor) = (core.clone(), self.compactor.clone());
        self.flusher.wake(move || {
            let _ = flush_sealed(&core, false);
            let core = core.clone();
            compactor.wake(move || while let Ok(true) = compact(&core, Purpose::BackgroundCompaction) {});
        });
        Ok(())
    }

    /// Stops the threads, and does only what is quick. What it leaves is safe in the log, or in the old files.
    pub fn close(&self, core: &Core) -> Result<()> {
        core.is_closing.store(true, SeqCst);
        self.flusher.join();
        self.compactor.join();
        if !self.has_written.load(SeqCst) {
            return Ok(());
        }
        let view = core.latest()?;
        if view.manifest.logs.len() > 1 || last_memstore_size(&view) > core.options.memstore_size / SHARE_LEFT_IN_LOG {
            flush(core)?;
        }
        let is_small = |runs: &[Run]| runs.iter().map(Run::len).sum::<u64>() <= core.options.memstore_size as u64;
        if compaction::choose(&core.latest()?.manifest).is_some_and(is_small) {
            compact(core, Purpose::ClosingCompaction)?;
        }
        Ok(())
    }
}
