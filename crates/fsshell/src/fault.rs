//! What can go wrong in a command, sorted by what the shell does next. Tools match these texts.

use std::fmt::Display;
use std::io;

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

#[derive(Debug)]
pub(crate) enum Fault {
    /// One path failed. The command goes on to the next, and ends with status 1.
    Path(String),
    /// The command line is wrong. The command stops, with its usage and status 255.
    Usage(String),
    /// Standard output takes no more. The command stops, with status 1.
    Output(io::Error),
}

impl Fault {
    pub(crate) fn at(path: impl Display, problem: impl Display) -> Self {
        Self::Path(format!("`{path}': {problem}"))
    }

    pub(crate) fn between(source: impl Display, target: impl Display, problem: &str) -> Self {
        Self::Path(format!("`{source}' to `{target}': {problem}"))
    }

    pub(crate) fn not_found(path: impl Display) -> Self {
        Self::at(path, "No such file or directory")
    }

    pub(crate) fn exists(path: impl Display) -> Self {
        Self::at(path, "File exists")
    }

    pub(crate) fn is_dir(path: impl Display) -> Self {
        Self::at(path, "Is a directory")
    }

    pub(crate) fn not_dir(path: impl Display) -> Self {
        Self::at(path, "Is not a directory")
    }
}

impl From<howdah_fs::Error> for Fault {
    fn from(error: howdah_fs::Error) -> Self {
        Self::Path(error.to_string())
    }
}

impl From<howdah_conf::Error> for Fault {
    fn from(error: howdah_conf::Error) -> Self {
        Self::Usage(error.to_string())
    }
}

/// The errors of open files name them.
impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Path(error.to_string())
    }
}
