//! A map task under way: a split whose pieces one or more threads take in turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::plan::PlannedSplit;
use super::{Runtime, TaskKind, TaskTimer};
use crate::error::Subject;
use crate::input::{Origin, Piece, PieceReader, Split};
use crate::job::JobInput;
use crate::mapper::Records;
use crate::output::PartFile;
use crate::{Counter, Error, Result, Task};

pub struct SharedSplit<'a> {
    /// Its place in the input.
    pub number: usize,
    pub planned: &'a PlannedSplit,
    pub input: &'a JobInput,
    reading: Mutex<Reading>,
    /// The number of records in each piece, from which a bad record's line is worked out.
    counts: Mutex<Vec<u64>>,
    threads: AtomicU64,
    progress: AtomicU64,
    has_ended: AtomicBool,
    timer: TaskTimer,
}

#[derive(Default)]
struct Reading {
    reader: Option<Box<dyn PieceReader>>,
    opened: Option<Opened>,
    next_piece: u64,
}

/// What the threads of a split share besides its reader.
#[derive(Clone)]
pub struct Opened {
    pub records: Arc<dyn Records>,
    pub part: Option<Arc<PartFile>>,
}

/// What a thread got when it asked for a piece. The end of the split is numbered like one more piece.
pub enum Taken {
    Piece(u64),
    End(u64),
    /// Another thread got the end.
    Nothing,
}

/// Where a map task failed.
pub struct Fault {
    pub error: Error,
    /// The piece and the record within it, if one is at fault.
    pub record: Option<(u64, u64)>,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, record: None }
    }
}

impl<'a> SharedSplit<'a> {
    pub fn new(number: usize, planned: &'a PlannedSplit, input: &'a JobInput) -> Self {
        Self {
            number,
            planned,
            input,
            reading: Mutex::default(),
            counts: Mutex::default(),
            threads: AtomicU64::new(0),
            progress: AtomicU64::new(0),
            has_ended: AtomicBool::new(false),
            timer: TaskTimer::start(TaskKind::Map, planned.task),
        }
    }

    pub fn wants_help(&self) -> bool {
        self.input.is_stateless && !self.has_ended.load(Relaxed)
    }

    pub fn left_per_thread(&self) -> u64 {
        self.planned.split.len.saturating_sub(self.progress.load(Relaxed)) / (self.threads.load(Relaxed) + 1)
    }

    pub fn add_thread(&self) {
        self.threads.fetch_add(1, Relaxed);
    }

    pub fn is_shared(&self) -> bool {
        self.threads.load(Relaxed) > 1
    }

    /// Opens the split, unless another thread has. `None` if that one failed.
    pub fn open(
        &self,
        runtime: &Runtime,
        part: impl FnOnce() -> Result<Option<Arc<PartFile>>>,
    ) -> Result<Option<Opened>> {
        let mut reading = self.reading.lock();
        if reading.opened.is_none() && !self.has_ended.load(Relaxed) {
            let opened =
                self.input.source.open(&self.planned.split, &runtime.conf).and_then(|source| Ok((source, part()?)));
            let ((reader, records), part) = opened.inspect_err(|_| self.has_ended.store(true, Relaxed))?;
            (reading.reader, reading.opened) = (Some(reader), Some(Opened { records, part }));
        }
        Ok(reading.opened.clone())
    }

    pub fn take(&self, piece: &mut Piece, size: usize, task: &mut Task, runtime: &Runtime) -> Result<Taken, Fault> {
        let mut reading = self.reading.lock();
        // Unless it is put back, no thread reads on after an error or a panic.
        let Some(mut reader) = reading.reader.take() else { return Ok(Taken::Nothing) };
        let number = reading.next_piece;
        reading.next_piece += 1;
        let has_more = reader.read(piece, size).map_err(|error| {
            self.has_ended.store(true, Relaxed);
            Fault { record: (error.subject() == Subject::NextRecord).then_some((number, 0)), error }
        })?;

        let Split { origin, len, .. } = &self.planned.split;
        let progress = match origin {
            Origin::Pipe(_) | Origin::Stdin => reader.progress(),
            _ if has_more => reader.progress().min(*len),
            _ => *len,
        };
        let advance = progress.saturating_sub(self.progress.fetch_max(progress, Relaxed));
        runtime.progress.advance(advance);
        task.tally()
            .add(Counter::BytesRead, if matches!(origin, Origin::Generated | Origin::Custom(_)) { 0 } else { advance });
        if has_more {
            reading.reader = Some(reader);
            return Ok(Taken::Piece(number));
        }
        self.has_ended.store(true, Relaxed);
        Ok(Taken::End(number))
    }

    pub fn count(&self, piece: u64, records: u64) {
        let mut counts = self.counts.lock();
        let len = counts.len().max(piece as usize + 1);
        counts.resize(len, 0);
        counts[piece as usize] = records;
    }

    pub fn finish(&self, runtime: &Runtime) {
        self.timer.stop(runtime, || self.planned.split.to_string());
    }

    /// Puts the file and the line before the error. No thread is at work any more.
    pub fn locate(&self, Fault { error, record }: Fault, runtime: &Runtime) -> Error {
        let origin = &self.planned.split.origin;
        let noun = self.reading.lock().opened.as_ref().map(|opened| opened.records.noun());
        if let Some(((piece, record), noun)) = record.zip(noun)
            && let Ok(before_split) = self.records_before(runtime)
        {
            let before_piece: u64 = self.counts.lock().iter().take(piece as usize).sum();
            return error.at(format_args!("{origin}, {noun} {}", before_split + before_piece + record + 1));
        }
        // An error from the file system names its file already.
        if error.subject() == Subject::Task || error.to_string().contains(&origin.to_string()) {
            error
        } else {
            error.at(origin)
        }
    }

    /// Counts the records of the file's earlier splits. Counting as the job goes would not do, since they may not have
    /// been read yet, or by this process.
    fn records_before(&self, runtime: &Runtime) -> Result<u64> {
        let split = &self.planned.split;
        if split.start == 0 {
            return Ok(0);
        }
        let earlier = Split { start: 0, len: split.start, ..split.clone() };
        let (mut reader, records) = self.input.source.open(&earlier, &runtime.conf)?;
        let (mut piece, mut count) = (Piece::default(), 0);
        while reader.read(&mut piece, runtime.budget.piece)? {
            count += records.count(&piece);
        }
        Ok(count)
    }
}
