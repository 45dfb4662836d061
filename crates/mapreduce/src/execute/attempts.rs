//! Trying a task again.

use super::{Runtime, TaskKind};
use crate::{Error, ErrorKind, JobConf, Result};

/// How often a task may be tried. Unless the job says, that is once, as in Hadoop's local runner.
pub fn allowed(conf: &JobConf, kind: TaskKind) -> Result<u32> {
    let key = if kind == TaskKind::Map { "mapreduce.map.maxattempts" } else { "mapreduce.reduce.maxattempts" };
    Ok(if conf.is_set(key) { conf.get_int(key, 1)?.max(1) } else { 1 })
}

/// Calls `attempt` with 0, 1, .. until it succeeds. One that fails must leave nothing that the next would add to.
pub fn retry(runtime: &Runtime, kind: TaskKind, mut attempt: impl FnMut(u32) -> Result<()>) -> Result<()> {
    let last = allowed(&runtime.conf, kind)? - 1;
    let is_final = |error: &Error| error.kind() == ErrorKind::Interrupted || runtime.check().is_err();
    for number in 0..last {
        match attempt(number) {
            Err(error) if !is_final(&error) => {
                runtime.log(format!("attempt {} of {} failed: {error}\n", number + 1, last + 1).as_bytes());
            }
            result => return result,
        }
    }
    attempt(last)
}
