//! File systems, globs and compression, as Hadoop has them.
//!
//! | Layer | Its job |
//! |---|---|
//! | [`Resolver`] | turns what a user typed into paths: schemes, globs, a job's input files |
//! | [`Staging`] | publishes a folder whole or not at all |
//! | [`codec`] | reads and writes compressed files |
//! | [`Path`] | a place in a file system, and what can be done there |
//! | [`FileSystem`] | what each store implements: [`LocalFs`], the embedded [`Namespace`], and [`MemoryFs`], which tests can crash |
//!
//! ```
//! use howdah_fs::{MemoryFs, Resolver, Staging};
//!
//! let disk = MemoryFs::new();
//! let resolver = Resolver::in_memory(&disk);
//! let staging = Staging::begin(&resolver.resolve("logs/2030")?)?;
//! staging.path().join("part-00000").write(b"hello\n")?;
//! staging.path().join("_SUCCESS").write(b"")?;
//! staging.commit()?;
//!
//! disk.restart(0); // A power loss.
//! let files = resolver.input_files(&["logs/20*".into()], false)?;
//! assert_eq!(files.len(), 1);
//! assert_eq!(files[0].path.read()?, b"hello\n");
//! # Ok::<(), howdah_fs::Error>(())
//! ```

mod attributes;
pub mod codec;
mod embedded;
mod error;
mod file;
mod glob;
mod input;
mod local;
mod memory;
mod named;
mod operations;
mod parallel;
mod path;
mod pattern;
mod resolver;
mod roots;
pub mod sequence;
mod staging;
mod system;

pub use attributes::{Attributes, Change, Space};
pub use embedded::{Loopback, Namespace};
pub use error::{Error, Result};
pub use file::{ReadAt, Reader, Scratch, Writer};
pub use glob::Matches;
pub use input::{Subfolders, is_hidden};
pub use local::LocalFs;
pub use memory::MemoryFs;
pub use operations::{Child, Status};
pub use parallel::in_parallel;
pub use path::Path;
pub use pattern::{NamePattern, escape_glob, split_list};
pub use resolver::Resolver;
pub use staging::Staging;
pub use system::{Beacon, Entry, FileSystem, Kind, Lock, Metadata};
