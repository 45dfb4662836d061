//! Group commit.
//!
//! The simple way is for each writer to lock, append, sync and unlock. Here writers queue up, and whoever finds no
//! leader does that once for all who are waiting. The requests of a group take effect in order, and each may fail alone.
//! Their cells enter the memstore at once, for the conditions of the next to see, but readers see none before the sync.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::core::{Core, Locked};
use super::edit::{Editor, Reply, Request};
use super::head::Tip;
use super::log;
use super::memstore::Logged;
use crate::{Error, Result};

/// A group takes no more requests once it has this many bytes.
const GROUP_SIZE: usize = 4 << 20;

/// A record's length has 32 bits.
const MAX_RECORD: usize = u32::MAX as usize;

#[derive(Default)]
pub struct Committer {
    queue: Mutex<Queue>,
    has_committed: Condvar,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<(u64, Request)>,
    replies: HashMap<u64, Result<Reply>>,
    next_ticket: u64,
    has_leader: bool,
}

impl Committer {
    /// Returns once the request is durable, or has failed.
    pub fn commit(&self, core: &Core, request: Request) -> Result<Reply> {
        let mut queue = self.queue.lock();
        let ticket = queue.next_ticket;
        queue.next_ticket += 1;
        queue.waiting.push_back((ticket, request));
        loop {
            if let Some(reply) = queue.replies.remove(&ticket) {
                return reply;
            }
            if queue.has_leader {
                self.has_committed.wait(&mut queue);
                continue;
            }
            let (tickets, requests) = queue.take_group();
            queue.has_leader = true;
            let replies = MutexGuard::unlocked(&mut queue, || lead(core, &requests));
            queue.has_leader = false;
            match replies {
                Ok(replies) => queue.replies.extend(tickets.into_iter().zip(replies)),
                Err(error) => queue.replies.extend(tickets.into_iter().map(|ticket| (ticket, Err(error.clone())))),
            }
            self.has_committed.notify_all();
        }
    }
}

impl Queue {
    fn take_group(&mut self) -> (Vec<u64>, Vec<Request>) {
        let mut size = 0;
        let fits = |(_, request): &&(u64, Request)| {
            size += request.size();
            size - request.size() < GROUP_SIZE
        };
        let len = self.waiting.iter().take_while(fits).count();
        self.waiting.drain(..len).unzip()
    }
}

fn lead(core: &Core, requests: &[Request]) -> Result<Vec<Result<Reply>>> {
    let mut locked = core.lock()?;
    let panicked = || Err(Error::Stopped(format!("a write to {} panicked; open the store again", core.name)));
    let replies = catch_unwind(AssertUnwindSafe(|| append(&mut locked, requests))).unwrap_or_else(|_| panicked());
    if replies.is_err() {
        locked.forget();
    }
    core.watch(replies)
}

fn append(locked: &mut Locked, requests: &[Request]) -> Result<Vec<Result<Reply>>> {
    let Locked { core, view, replica, .. } = locked;
    let last = view.manifest.logs.last().and_then(|log| Some((log, view.memstore(log.number)?)));
    let (log, memstore) = last.ok_or_else(|| Error::damaged(&core.folder, "its manifest lists no log"))?;
    replica.clock.advance(core.now());

    let (start, mut parts) = (replica.position, Vec::new());
    let mut end = start + log::HEADER as u64;
    let apply = |request| {
        let mut editor = Editor::new(view, &mut replica.clock);
        let reply = editor.apply(request)?;
        if (end - start) as usize + editor.cells.len() > MAX_RECORD {
            return Err(Error::Invalid("a batch may have 4 GiB; write it in parts".into()));
        }
        let logged = Arc::new(Logged { position: end, bytes: editor.cells });
        end += logged.bytes.len() as u64;
        if !logged.bytes.is_empty() {
            memstore.add(&logged);
            parts.push(logged);
        }
        Ok(reply)
    };
    let replies = requests.iter().map(apply).collect();
    if parts.is_empty() {
        return Ok(replies);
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
    Ok(replies)
}
