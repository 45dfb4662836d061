//! The embedded store: a log-structured merge tree for each table, which any number of processes share with no daemon.
//!
//! ```text
//! write -> log, synced -> memstore --flush--> a run of HFiles --compaction--> fewer, larger runs
//! ```
//!
//! A table's folder holds its logs, its immutable HFiles, and a numbered *manifest* that lists both. Its *head* is a
//! few words of memory that all processes share: the number of the manifest, and how much of the log is durable.
//!
//! - A writer takes the head's lock, catches up, appends, syncs, publishes the new end in the head, and unlocks.
//! - A reader takes no lock. Before each operation it compares the head with what it has, and replays the difference.
//! - Flushes and compactions write their files outside the lock, and commit them with a new manifest.
//!
//! The invariant: nothing is published before it is durable, and nothing is deleted before its replacement is
//! published. Whoever finds that the last holder of the lock did not finish, or opens the table, first makes the head
//! agree with the disk. `docs/store.md` has the formats.

mod adoption;
mod backup;
mod cache;
mod catalog;
mod clock;
mod commit;
mod compaction;
mod core;
mod document;
mod edit;
mod files;
mod flush;
mod head;
mod log;
mod loose;
mod maintenance;
mod manifest;
mod memstore;
mod merge;
mod recovery;
mod replay;
mod run_cursor;
mod run_writer;
mod store;
mod table;
mod view;

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

pub use loose::LooseFiles;
pub use store::Embedded;

/// How one handle on the store works. Processes that share a store need not agree on any of it.
#[derive(Clone)]
pub struct Options {
    /// The bytes of decoded blocks that are kept, for all tables together.
    pub cache_size: u64,
    /// The size at which a table's memstore is flushed. Up to three wait for that before writers do.
    pub memstore_size: usize,
    /// The size of an uncompressed block, if its family asks for no smaller. A compressed one is four times that.
    pub block_size: usize,
    /// The size after which a file ends with its row.
    pub file_size: u64,
    /// Whether flushes and compactions get threads of their own. If not, the writer that causes one does it.
    pub works_in_background: bool,
    /// The time, in milliseconds since 1970.
    pub clock: Arc<dyn Fn() -> i64 + Send + Sync>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cache_size: 256 << 20,
            memstore_size: 64 << 20,
            block_size: 4 << 10,
            file_size: 256 << 20,
            works_in_background: true,
            clock: Arc::new(|| {
                SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
            }),
        }
    }
}
