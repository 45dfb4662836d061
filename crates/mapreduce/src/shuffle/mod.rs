//! The shuffle: it takes records in any order and gives them back sorted and grouped, within a memory budget.
//!
//! ```text
//!  each map thread                                   shared          each reduce thread
//!  Batch -> hash table -> sort buffer -> [combiner] -> Store of runs -> Merge of one key range -> reducer
//!        \______________/                              (memory, then disk)
//!         when keys rarely repeat
//! ```
//!
//! The simple design is LevelDB's: sort a buffer, write it as a *run*, merge the runs. Three things make it fast and
//! parallel, and none changes the result:
//!
//! - A hash table in front of the buffer folds or gathers each key's values, so that only distinct keys are sorted.
//! - Each run has a sparse index. The indexes together are an exact sample of the keys, from which the key space is
//!   cut into ranges of equal size *after* the maps. Each thread merges one range of every run at a time.
//! - Below the job's API everything is bytes. A key's byte order is its order, and its partition is its first bytes.
//!
//! The invariant that makes results repeat: a run holds one unbroken stretch of the input, its sort is stable, and
//! a merge prefers the earlier run. So a key's values come out in input order, whatever the threads and memory.

mod aggregate;
mod batch;
mod buffer;
mod collector;
mod cursor;
mod gather;
mod groups;
mod index;
mod merge;
#[allow(unsafe_code)]
mod pages;
mod partition;
mod ranges;
mod record;
mod run;
mod sort;
mod sorter;
mod spill;
mod store;
mod table;

use std::sync::Arc;

pub use aggregate::{Aggregate, Fold};
pub use batch::{Absorb, Batch};
pub use collector::Collector;
pub use groups::Groups;
use merge::Merge;
pub use pages::Pool;
pub use partition::{Partitioner, Partitions};
pub use ranges::KeyRange;
pub use run::Run;
pub use store::{Sorted, Store};

use crate::reducer::Reduce;

/// A place in a job's input: a split, and a piece of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub split: usize,
    pub piece: u64,
}

/// The length of that part of a key which decides its group. The key may be cut short.
pub type GroupLen = fn(&[u8], &mut Vec<u8>) -> usize;

/// Makes a thread's folding table, given the memory it may use.
pub type MakeFold = dyn Fn(usize) -> Box<dyn Aggregate> + Send + Sync;

/// What a job asks of its shuffle.
#[derive(Clone)]
pub struct Rules {
    pub partitioner: Partitioner,
    /// Without one, values are gathered.
    pub fold: Option<Arc<MakeFold>>,
    pub combiner: Option<Arc<dyn Reduce>>,
    pub group_len: Option<GroupLen>,
}
