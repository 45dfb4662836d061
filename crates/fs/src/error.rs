//! A failed operation, with the path that it was for.

use std::fmt::Display;
use std::io;

/// The result of a file-system operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure whose message names the operation, the path and the cause.
///
/// Files that a [`Path`](crate::Path) opened report the same messages inside their `io::Error`s.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: io::ErrorKind,
    message: String,
}

impl Error {
    /// "cannot `action` `path`: `cause`". A cause that already names its file is kept as it is.
    pub fn new(action: &str, path: impl Display, cause: io::Error) -> Self {
        cause.downcast().unwrap_or_else(|cause| Self::plain(cause.kind(), format!("cannot {action} {path}: {cause}")))
    }

    pub(crate) fn plain(kind: io::ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> io::ErrorKind {
        self.kind
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        io::Error::new(error.kind, error)
    }
}

impl From<howdah_conf::Error> for Error {
    fn from(error: howdah_conf::Error) -> Self {
        Self::plain(io::ErrorKind::InvalidInput, error.to_string())
    }
}

/// Whether a failure means that nothing is at the path, as when one of its parents is a file.
pub(crate) fn is_absent(kind: io::ErrorKind) -> bool {
    matches!(kind, io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
