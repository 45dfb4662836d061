//! What can be wrong with a configuration.

use std::io;
use std::path::PathBuf;

/// The result of reading or changing a configuration.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in a configuration file, a value or a generic option. No message shows a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or made.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// What was tried.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's answer.
        cause: io::Error,
    },
    /// A configuration file is malformed.
    #[error("{}, line {line}: {problem}", path.display())]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: u32,
        /// What is wrong there.
        problem: String,
    },
    /// A required key has no value.
    #[error("{key} is not set; give it a value with -D {key}=VALUE")]
    Missing {
        /// The key.
        key: String,
    },
    /// A value does not fit its use.
    #[error("{key} is \"{value}\", but must be {expected}")]
    Invalid {
        /// The key.
        key: String,
        /// The value as it was written, with secrets masked.
        value: String,
        /// What would have been accepted.
        expected: String,
    },
    /// The command line or the environment is wrong.
    #[error("{0}")]
    Usage(String),
}
