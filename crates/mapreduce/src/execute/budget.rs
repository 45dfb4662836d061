//! The threads and memory that a job may use, and how the memory is divided.
//!
//! ```text
//!               | 35% runs in memory | 5% indexes | 35% hash tables | 20% sort buffers   | pieces |   while mapping
//!               | 35% runs in memory | 5% indexes | 20% windows     | 25% waiting output | chunks |   while reducing
//! ```

use std::thread;

use super::machine;
use crate::{Error, JobConf, Result};

/// A thread is not started unless it has this much.
const LEAST_PER_THREAD: u64 = 64 << 10;

const MOST_THREADS: usize = 4096;

#[derive(Clone, Copy)]
pub struct Resources {
    pub threads: usize,
    pub memory: u64,
    piece: usize,
}

impl Resources {
    pub fn of(conf: &JobConf) -> Result<Self> {
        let memory = conf.get_size("howdah.memory")?.unwrap_or_else(|| machine::memory() / 2);
        if memory < LEAST_PER_THREAD {
            return Err(Error::refused(format!("howdah.memory is {memory} bytes; give it a unit, as in 256m or 4g")));
        }
        let threads = match conf.get_int("howdah.threads", 0)? {
            0 => thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let threads = threads.min(MOST_THREADS).min((memory / LEAST_PER_THREAD) as usize);
        let piece = conf.get_size("howdah.piece.size")?.unwrap_or(256 << 10).max(1) as usize;
        Ok(Self { threads, memory, piece })
    }
}

/// Sizes in bytes.
pub struct Budget {
    /// All the runs that stay in memory, and all the indexes.
    pub resident: usize,
    pub indexes: usize,
    /// Each map thread's.
    pub table: usize,
    pub sort_buffer: usize,
    /// The input that a thread takes at a time. It fits in the second-level cache.
    pub piece: usize,
    /// The same when threads share a split whose order matters, since each piece is then a run or a chunk of its own.
    pub shared_piece: usize,
    /// All that each reduce thread reads the runs through.
    pub windows: usize,
    /// What is written to a file at a time.
    pub chunk: usize,
    /// All the output that waits for its turn.
    pub waiting: usize,
}

impl Budget {
    pub fn new(Resources { threads, memory, piece }: Resources) -> Self {
        let (all, each) = (memory as usize, memory as usize / threads);
        let (piece, small) = (piece.min(each / 32), each / 32);
        Self {
            resident: all / 20 * 7,
            indexes: all / 20,
            table: each / 20 * 7,
            sort_buffer: each / 5,
            piece,
            shared_piece: (16 * piece).min(small),
            windows: each / 5,
            chunk: (4 * piece).min(small),
            // Waiting helps only until every thread has a few ranges in hand. More would just leave the cache.
            waiting: (all / 4).min(threads * 128 * piece),
        }
    }
}
