//! Waits for many syncs at once, so that the disk can serve them with one flush.

use std::{panic, thread};

/// The threads only wait, so their number does not follow that of the cores.
const THREADS: usize = 32;

/// The result of `work` on each item, in order. It is for work that waits, such as syncing many small files.
pub fn in_parallel<T: Send, R: Send>(items: &mut [T], work: impl Fn(&mut T) -> R + Sync) -> Vec<R> {
    if items.len() <= 1 {
        return items.iter_mut().map(work).collect();
    }
    let (share, work) = (items.len().div_ceil(THREADS), &work);
    thread::scope(|scope| {
        let threads: Vec<_> = items
            .chunks_mut(share)
            .map(|some| scope.spawn(move || Vec::from_iter(some.iter_mut().map(work))))
            .collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap_or_else(|e| panic::resume_unwind(e))).collect()
    })
}
