//! Why a Java program could not be started.

use std::io;
use std::path::{Path, PathBuf};

/// The result of preparing or running Java.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What the caller should put right.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no usable JDK.
    #[error(
        "this needs a JDK, version 8 or later, and {0}. Install one (`apt install default-jdk-headless`, \
         `dnf install java-devel` or `brew install openjdk`), or set JAVA_HOME to its folder"
    )]
    NoJdk(String),
    /// A pinned jar could not be had.
    #[error(
        "cannot fetch {url}: {problem}. Set HOWDAH_MAVEN_MIRROR to a mirror of Maven Central, or HADOOP_HOME to \
         Hadoop's own jars"
    )]
    Fetch {
        /// Its address, with no password.
        url: String,
        /// What went wrong.
        problem: String,
    },
    /// The command line, a setting or the user's jars are wrong.
    #[error("{0}")]
    Invalid(String),
    /// A local file could not be used.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// What was tried, as a verb.
        action: &'static str,
        /// On what.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The configuration or the home is wrong.
    #[error(transparent)]
    Conf(#[from] howdah_conf::Error),
    /// A folder in the home could not be used.
    #[error(transparent)]
    Fs(#[from] howdah_fs::Error),
}

/// Adds the action and the path to an error of the operating system.
pub(crate) trait Context<T> {
    fn when(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn when(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { action, path: path.into(), cause: cause.into() })
    }
}
