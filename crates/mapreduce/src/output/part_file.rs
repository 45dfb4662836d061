//! One part file, put together in order from chunks that threads make in any order.
//!
//! Each chunk says which turn is its own and which comes next. Whoever brings the chunk whose turn it is writes it,
//! and then any that were waiting behind it; the others leave theirs and go back to work. They wait only when too much
//! is already waiting. That cannot deadlock: work is handed out in order, so the chunk whose turn it is belongs to
//! a thread that is not waiting.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use howdah_fs::codec::{ChunkSum, Joiner};
use howdah_fs::{Path, Writer};
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::AnyLayout;
use crate::execute::{Runtime, TaskKind, TaskTimer};
use crate::{Counter, Error, Result};

/// A unit of work (a piece or a key range), and which of its chunks.
pub type Turn = (u64, u64);

/// What follows the last chunk.
pub const END: Turn = (u64::MAX, 0);

pub struct PartFile {
    pub(super) runtime: Arc<Runtime>,
    pub(super) layout: Arc<dyn AnyLayout>,
    name: String,
    /// The most bytes that may wait.
    limit: usize,
    queue: Mutex<Queue>,
    has_room: Condvar,
}

struct Queue {
    turn: Turn,
    waiting: HashMap<Turn, Chunk>,
    waiting_bytes: usize,
    /// Taken by the thread that is writing.
    file: Option<File>,
}

struct Chunk {
    bytes: Vec<u8>,
    sum: ChunkSum,
    next: Turn,
}

#[derive(Default)]
struct File {
    open: Option<(Box<dyn Writer>, Option<Joiner>)>,
    len: u64,
    timer: Option<TaskTimer>,
}

impl PartFile {
    /// `parts` is how many the job has.
    pub fn new(
        runtime: &Arc<Runtime>,
        layout: &Arc<dyn AnyLayout>,
        kind: TaskKind,
        number: u32,
        parts: usize,
        attempt: u32,
    ) -> Result<Self> {
        let base = runtime.conf.get_or("mapreduce.output.basename", "part")?;
        if base.contains('/') {
            return Err(Error::refused(format!("mapreduce.output.basename is `{base}`; it must not have a `/`")));
        }
        let letter = match kind {
            _ if !runtime.conf.uses_new_api()? => "",
            TaskKind::Map => "m-",
            TaskKind::Reduce => "r-",
        };
        let extension = layout.framing().codec.map_or("", |codec| codec.extension());
        let name = format!("{base}-{letter}{number:05}{extension}");
        if attempt > 0 {
            runtime.output.join(&name).delete_all()?;
        }
        let file =
            File { timer: (kind == TaskKind::Reduce).then(|| TaskTimer::start(kind, number)), ..File::default() };
        Ok(Self {
            runtime: runtime.clone(),
            layout: layout.clone(),
            name,
            limit: runtime.budget.waiting / parts.clamp(1, runtime.threads),
            queue: Mutex::new(Queue { turn: (0, 0), waiting: HashMap::new(), waiting_bytes: 0, file: Some(file) }),
            has_room: Condvar::new(),
        })
    }

    /// Adds the chunk for `turn`.
    pub(super) fn send(&self, plain: Vec<u8>, turn: Turn, next: Turn) -> Result<()> {
        let chunk = self.compress(plain, next)?;
        let mut queue = self.queue.lock();
        while queue.turn != turn && queue.waiting_bytes > self.limit {
            self.runtime.check()?;
            self.has_room.wait_for(&mut queue, Duration::from_millis(50));
        }
        queue.waiting_bytes += chunk.bytes.capacity();
        queue.waiting.insert(turn, chunk);

        let Some(mut file) = queue.file.take() else { return Ok(()) };
        while let Some(chunk) = queue.pop() {
            self.has_room.notify_all();
            MutexGuard::unlocked(&mut queue, || self.write(&mut file, chunk))?;
        }
        queue.file = Some(file);
        self.runtime.check()
    }

    fn compress(&self, plain: Vec<u8>, next: Turn) -> Result<Chunk> {
        let Some(codec) = self.layout.framing().codec.filter(|_| !plain.is_empty()) else {
            return Ok(Chunk { bytes: plain, sum: ChunkSum::default(), next });
        };
        let mut bytes = self.runtime.take_buffer();
        let sum = codec.compress_chunk(&plain, &mut bytes)?;
        self.runtime.return_buffer(plain);
        Ok(Chunk { bytes, sum, next })
    }

    fn write(&self, file: &mut File, chunk: Chunk) -> Result<()> {
        let is_last = chunk.next == END;
        let path = self.runtime.output.join(&self.name);
        if file.open.is_none() && (!chunk.bytes.is_empty() || is_last && !self.layout.framing().is_lazy) {
            self.create(file, &path)?;
        }
        file.append(&chunk).map_err(cannot_write)?;
        self.runtime.return_buffer(chunk.bytes);
        if is_last {
            file.close(&self.runtime).map_err(cannot_write)?;
            self.runtime.counters.lock().add_standard(Counter::BytesWritten, file.len);
            if let Some(timer) = file.timer.take() {
                timer.stop(&self.runtime, || self.name.clone());
            }
        }
        Ok(())
    }

    fn create(&self, file: &mut File, path: &Path) -> Result<()> {
        let framing = self.layout.framing();
        let joiner = framing.codec.map(Joiner::new);
        let start = joiner.as_ref().map(Joiner::header).unwrap_or_default();
        let header = self.compress(framing.header.clone(), END)?;
        let (writer, _) = file.open.insert((path.create()?, joiner));
        file.len += start.len() as u64;
        writer.write_all(&start).and_then(|()| file.append(&header)).map_err(cannot_write)
    }
}

impl Queue {
    fn pop(&mut self) -> Option<Chunk> {
        let chunk = self.waiting.remove(&self.turn)?;
        self.turn = chunk.next;
        self.waiting_bytes -= chunk.bytes.capacity();
        Some(chunk)
    }
}

impl File {
    fn append(&mut self, chunk: &Chunk) -> io::Result<()> {
        let Some((writer, joiner)) = self.open.as_mut().filter(|_| !chunk.bytes.is_empty()) else { return Ok(()) };
        if let Some(joiner) = joiner {
            joiner.add(chunk.sum);
        }
        self.len += chunk.bytes.len() as u64;
        writer.write_all(&chunk.bytes)
    }

    fn close(&mut self, runtime: &Runtime) -> io::Result<()> {
        let Some((mut writer, joiner)) = self.open.take() else { return Ok(()) };
        let trailer = joiner.map(Joiner::trailer).unwrap_or_default();
        self.len += trailer.len() as u64;
        writer.write_all(&trailer)?;
        runtime.sync_soon(writer)
    }
}

pub(crate) fn cannot_write(cause: io::Error) -> Error {
    let way_out = if cause.kind() == io::ErrorKind::StorageFull { "; make room, or write to another disk" } else { "" };
    Error::new(format!("{cause}{way_out}"))
}
