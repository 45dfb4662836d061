//! Which split a map thread works on next.
//!
//! Each thread starts with an unbroken stretch of the splits, since a run must end wherever a thread jumps in the
//! input. One that runs out takes the second half of the longest stretch left. When all splits have been started, it
//! joins the thread that has most left to read, and they take turns at that split's pieces.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::shared_split::SharedSplit;

pub struct Schedule<'a> {
    threads: Mutex<Vec<Assignment<'a>>>,
}

struct Assignment<'a> {
    unstarted: Range<usize>,
    current: Option<Arc<SharedSplit<'a>>>,
}

impl<'a> Schedule<'a> {
    pub fn new(splits: usize, threads: usize) -> Self {
        let edge = |thread: usize| (splits * thread).div_ceil(threads);
        let assignments = (0..threads).map(|n| Assignment { unstarted: edge(n)..edge(n + 1), current: None });
        Self { threads: Mutex::new(assignments.collect()) }
    }

    /// `start` is called with the number of a split that no thread has had yet.
    pub fn next(&self, thread: usize, start: impl FnOnce(usize) -> SharedSplit<'a>) -> Option<Arc<SharedSplit<'a>>> {
        let mut threads = self.threads.lock();
        if threads[thread].unstarted.is_empty() {
            let longest = &mut threads.iter_mut().max_by_key(|other| other.unstarted.len())?.unstarted;
            let (middle, end) = (longest.start + longest.len() / 2, longest.end);
            longest.end = middle;
            threads[thread].unstarted = middle..end;
        }
        let next = match threads[thread].unstarted.next() {
            Some(number) => Some(Arc::new(start(number))),
            None => {
                let open = threads.iter().filter_map(|other| other.current.as_ref()).filter(|split| split.wants_help());
                open.max_by_key(|split| split.left_per_thread()).cloned()
            }
        };
        if let Some(split) = &next {
            split.add_thread();
        }
        let finished = std::mem::replace(&mut threads[thread].current, next.clone());
        // Closing a file is no work to do under the lock.
        drop((threads, finished));
        next
    }
}
