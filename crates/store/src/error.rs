//! Why a call failed.

use std::fmt::Display;

use howdah_fs::Path;

use crate::TableName;

/// The result of a call on a store or a table.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// All but the last four mean that the request is at fault, and that nothing was changed.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no table {0}")]
    NoTable(TableName),
    #[error("the table {0} exists already")]
    TableExists(TableName),
    #[error("the table {0} is disabled; enable it first")]
    Disabled(TableName),
    #[error("the table {0} is enabled; disable it first")]
    Enabled(TableName),
    #[error("the table {0} has no family {1}")]
    NoFamily(TableName, String),
    #[error("there is no namespace {0}")]
    NoNamespace(String),
    #[error("the namespace {0} exists already")]
    NamespaceExists(String),
    #[error("there is no snapshot {0}")]
    NoSnapshot(String),
    #[error("the snapshot {0} exists already")]
    SnapshotExists(String),
    /// Anything else that is wrong with a request.
    #[error("{0}")]
    Invalid(String),
    /// A file is not what was written. Trying again will not help.
    #[error("{0}")]
    Damaged(String),
    /// A cluster cannot be reached, or does not serve the rows just now. Nothing was changed.
    #[error("{0}")]
    Unavailable(String),
    /// The disk failed or is full, or a cluster's answer was lost. A write may or may not have happened.
    #[error("{0}")]
    Io(String),
    /// An earlier sync failed, so this handle takes no more writes. Open the store again.
    #[error("{0}")]
    Stopped(String),
}

impl Error {
    pub(crate) fn damaged(file: &Path, cause: impl Display) -> Self {
        Self::Damaged(format!("{file} is damaged: {cause}; restore the table from a snapshot or a backup"))
    }

    pub(crate) fn later_version(file: &Path, version: impl Display) -> Self {
        Self::Damaged(format!("{file} is of version {version}, so it is damaged or from a later Howdah; upgrade"))
    }

    pub(crate) fn failed_sync(cause: impl Display) -> Self {
        Self::Stopped(format!(
            "{cause}; the last write may or may not be kept: check the disk, and open the store again"
        ))
    }
}

impl From<howdah_hfile::Error> for Error {
    fn from(error: howdah_hfile::Error) -> Self {
        if error.is_damage() { Self::Damaged(error.to_string()) } else { Self::Io(error.to_string()) }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.to_string())
    }
}

impl From<howdah_fs::Error> for Error {
    fn from(error: howdah_fs::Error) -> Self {
        Self::Io(error.to_string())
    }
}
