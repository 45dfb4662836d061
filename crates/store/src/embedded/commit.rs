//! Group commit.
//!
//! The simple way is for each writer to lock, append, sync and unlock. Here writers queue up, and whoever finds no
//! leader does that once for all who are waiting. The edits of a group take effect in order, and each may fail alone.
//! Their cells enter the memstore at once, for the conditions of the next to see, but readers see none before the sync.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, Thread};

use parking_lot::{Mutex, MutexGuard};

use super::core::{Core, Locked};
use super::edit::Editor;
use super::head::Tip;
use super::log;
use super::memstore::Logged;
use crate::{Edit, Error, Outcome, Result};

/// A group takes no more edits once it has this many bytes.
const GROUP_SIZE: usize = 4 << 20;

/// A record's length has 32 bits.
const MAX_RECORD: usize = u32::MAX as usize;

#[derive(Default)]
pub struct Committer(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Writer>,
    outcomes: HashMap<u64, Vec<Result<Outcome>>>,
    next_ticket: u64,
    has_leader: bool,
}

struct Writer {
    ticket: u64,
    thread: Thread,
    edits: Vec<Edit>,
}

impl Committer {
    /// Returns once each of the edits is durable, or has failed.
    pub fn commit(&self, core: &Core, edits: Vec<Edit>) -> Vec<Result<Outcome>> {
        let mut queue = self.0.lock();
        let ticket = queue.next_ticket;
        queue.next_ticket += 1;
        queue.waiting.push_back(Writer { ticket, thread: thread::current(), edits });
        loop {
            if let Some(outcomes) = queue.outcomes.remove(&ticket) {
                return outcomes;
            }
            if queue.has_leader {
                MutexGuard::unlocked(&mut queue, thread::park);
                continue;
            }
            let mut group = queue.take_group();
            let lens: Vec<_> = group.iter().map(|writer| writer.edits.len()).collect();
            let edits: Vec<_> = group.iter_mut().flat_map(|writer| writer.edits.drain(..)).collect();
            queue.has_leader = true;
            let mut outcomes = MutexGuard::unlocked(&mut queue, move || {
                lead(core, &edits).unwrap_or_else(|error| vec![Err(error); edits.len()]).into_iter()
            });
            queue.has_leader = false;
            for (writer, len) in group.iter().zip(lens) {
                queue.outcomes.insert(writer.ticket, outcomes.by_ref().take(len).collect());
            }
            // Only those are woken who have something to do: the next leader, and the group.
            let next = queue.waiting.front().map(|writer| writer.thread.clone());
            let others = group.into_iter().filter(|writer| writer.ticket != ticket).map(|writer| writer.thread);
            MutexGuard::unlocked(&mut queue, || next.into_iter().chain(others).for_each(|thread| thread.unpark()));
        }
    }
}

impl Queue {
    fn take_group(&mut self) -> Vec<Writer> {
        let mut size = 0;
        let fits = |writer: &&Writer| {
            let has_room = size < GROUP_SIZE;
            size += writer.edits.iter().map(|edit| edit.batch.size()).sum::<usize>();
            has_room
        };
        let len = self.waiting.iter().take_while(fits).count();
        self.waiting.drain(..len).collect()
    }
}

fn lead(core: &Core, edits: &[Edit]) -> Result<Vec<Result<Outcome>>> {
    let mut locked = core.lock()?;
    let panicked = || Err(Error::Stopped(format!("a write to {} panicked; open the store again", core.name)));
    let outcomes = catch_unwind(AssertUnwindSafe(|| append(&mut locked, edits))).unwrap_or_else(|_| panicked());
    if outcomes.is_err() {
        locked.forget();
    }
    core.watch(outcomes)
}

fn append(locked: &mut Locked, edits: &[Edit]) -> Result<Vec<Result<Outcome>>> {
    let Locked { core, view, replica, .. } = locked;
    let last = view.manifest.logs.last().and_then(|log| Some((log, view.memstore(log.number)?)));
    let (log, memstore) = last.ok_or_else(|| Error::damaged(&core.folder, "its manifest lists no log"))?;
    replica.clock.advance(core.now());

    let (start, mut parts) = (replica.position, Vec::new());
    let mut end = start + log::HEADER as u64;
    let apply = |edit| {
        let mut editor = Editor::new(view, &mut replica.clock);
        let outcome = editor.apply(edit)?;
        if (end - start) as usize + editor.cells.len() > MAX_RECORD {
            return Err(Error::Invalid("a batch may have 4 GiB; write it in parts".into()));
        }
        let logged = Arc::new(Logged { position: end, bytes: editor.cells });
        end += logged.bytes.len() as u64;
        if !logged.bytes.is_empty() {
            memstore.add(&logged);
            parts.push(logged);
        }
        Ok(outcome)
    };
    let outcomes = edits.iter().map(apply).collect();
    if parts.is_empty() {
        return Ok(outcomes);
    }

    let (path, now) = (core.folder.join(&log.name()), replica.clock.now());
    let file = match &mut replica.appender {
        Some(file) => file,
        none => none.insert(path.append()?),
    };
    core.head.begin_change();
    let written = log::append(file, start, now, parts.iter().map(|part| &part.bytes[..])).map_err(Error::from);
    if let Err(error) = written.and_then(|()| file.sync().map_err(Error::failed_sync)) {
        // If this fails too, the next writer finds the record torn, or commits it.
        let _ = path.truncate(log::offset(log, start));
        return Err(error);
    }
    replica.position = end;
    memstore.reveal(end);
    core.show(view, end);
    core.head.publish(Tip { manifest: view.number, position: end });
    Ok(outcomes)
}
