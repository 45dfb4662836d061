//! The commands of `hadoop fs`, with Hadoop's options, output, error text and exit statuses.
//!
//! | Module | Its job |
//! |---|---|
//! | `shell` | runs one command line, and turns faults into messages and a status |
//! | `commands` | the table of commands, and a file for each family |
//! | `copy` | copies that appear whole or not at all |
//! | `item` | a path as the user wrote it: globs, children, and how it is shown |
//!
//! ```
//! use howdah_conf::Configuration;
//! use howdah_fs::{MemoryFs, Resolver};
//! use howdah_fsshell::{Shell, Streams};
//!
//! let (disk, mut errors) = (MemoryFs::new(), Vec::new());
//! let streams = Streams { input: &mut &b"hello\n"[..], output: &mut Vec::new(), errors: &mut errors };
//! let mut shell = Shell::new(Configuration::default(), Resolver::in_memory(&disk), streams);
//! let put = ["-put", "-", "/greeting"].map(String::from);
//! assert_eq!(shell.run(&put), 0);
//! assert_eq!(shell.run(&put), 1);
//! drop(shell);
//! assert_eq!(errors, b"put: `/greeting': File exists\n");
//! ```

mod commands;
mod copy;
mod fault;
mod format;
mod item;
mod mode;
mod options;
mod shell;
mod streams;
mod trash;

pub use format::human_size;
pub use shell::{Shell, run};
pub use streams::Streams;
