//! Work on all threads, whose results are taken in order.

use std::sync::mpsc;
use std::thread;

use howdah_mapreduce::{Error, Result};

/// How many results a thread may be ahead by.
const AHEAD: usize = 32;

/// Does the pieces of work numbered below `count`. Each may send any number of results, and `take` gets those of the
/// first, then those of the second, and so on. Each thread has a state of its own. The first error stops them all.
pub fn in_order<S, T: Send>(
    count: usize,
    threads: usize,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize, &mut dyn FnMut(T) -> Result<()>) -> Result<()> + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (threads, state, work) = (threads.min(count), &state, &work);
    let stopped = || Error::new("a thread has stopped");
    thread::scope(|scope| {
        let mut queues = Vec::new();
        for first in 0..threads {
            let (sender, queue) = mpsc::sync_channel(AHEAD);
            queues.push(queue);
            thread::Builder::new().spawn_scoped(scope, move || {
                let mut state = state();
                for number in (first..count).step_by(threads) {
                    let done =
                        work(&mut state, number, &mut |result| sender.send(Ok(Some(result))).map_err(|_| stopped()));
                    if sender.send(done.map(|()| None)).is_err() {
                        break;
                    }
                }
            })?;
        }
        for queue in queues.iter().cycle().take(count) {
            while let Some(result) = queue.recv().map_err(|_| stopped())?? {
                take(result)?;
            }
        }
        Ok(())
    })
}
