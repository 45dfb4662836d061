//! What a file system keeps about a path besides its content. Jobs need none of it, so it is asked for separately.

use std::time::SystemTime;

/// Who owns a path, and how it is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attributes {
    /// The owner's name.
    pub owner: String,
    /// The group's name.
    pub group: String,
    /// The nine permission bits and the sticky bit.
    pub mode: u32,
    /// How many copies of a file were asked for; zero for a folder.
    pub replication: u16,
    /// When it was last read.
    pub accessed: SystemTime,
}

/// New values for some of a path's [`Attributes`] and times. The others stay as they are.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Change {
    pub owner: Option<String>,
    pub group: Option<String>,
    pub mode: Option<u32>,
    pub replication: Option<u16>,
    pub modified: Option<SystemTime>,
    pub accessed: Option<SystemTime>,
}

/// The size of a disk, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Space {
    /// All of it.
    pub capacity: u64,
    /// What is taken, by any program.
    pub used: u64,
    /// What this user can still fill.
    pub available: u64,
}
