//! Runs users' Java programs on Hadoop's own client jars, with Howdah's files, tables and shuffle beneath them.
//!
//! ```text
//! Java::prepare   jdk, installed, pins, fetch    the JDK, and the user's jars or the pinned ones
//!                 glue, defaults, settings       Howdah's own classes and settings, made once in the `cache`
//! Java::run       launch, sharing, child         the JVM's options, its archive of classes, signals
//!                 host, shuffle                  what the JVM asks of this process while it runs
//! Java::layout    layout                         where `howdah link --java` puts the jars
//! ```
//!
//! ```no_run
//! use howdah_jvm::{Folders, Jar, Java, Program};
//!
//! let args = ["WordCount", "input", "output"].map(String::from);
//! let program = Program::in_jar(Jar::open("wc.jar".as_ref())?, &args)?;
//! let java = Java::prepare(Default::default(), Folders::default(), |notice| eprintln!("{notice}"))?;
//! assert_eq!(java.run(&program)?, 0);
//! # Ok::<(), howdah_jvm::Error>(())
//! ```

mod cache;
mod child;
mod defaults;
mod error;
mod fetch;
mod glue;
mod host;
mod installed;
mod jar;
mod java;
mod jdk;
mod launch;
mod layout;
mod pins;
mod settings;
mod sharing;
mod shuffle;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

pub use error::{Error, Result};
pub use glue::LOG4J;
pub use host::serve_parent;
pub use installed::is_linked;
pub use jar::Jar;
pub use java::{Folders, HBase, Java};
pub use launch::Program;

/// A variable of the environment. As in Hadoop's scripts, an empty one is not set.
fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn join(classpath: &[PathBuf]) -> Result<OsString> {
    env::join_paths(classpath).map_err(|_| {
        let entry = classpath.iter().find(|entry| entry.to_string_lossy().contains(':')).cloned().unwrap_or_default();
        Error::Invalid(format!("{} cannot be on Java's classpath, since it has a colon; move it", entry.display()))
    })
}
