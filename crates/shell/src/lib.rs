//! HBase's shell, on any [`Store`](howdah_store::Store).
//!
//! | Layer | Its job |
//! |---|---|
//! | [`Shell`] | reads statements from a script or an [`Input`], runs them, and prints their values and errors |
//! | `ruby` | parses and runs the Ruby that people type, and knows nothing of HBase's commands |
//! | `commands` | turns a command's arguments into calls on the store, and prints what HBase would |
//! | `printer` | the one way out: it buffers, lays out columns and escapes control characters |
//!
//! ```
//! use std::sync::Arc;
//!
//! use howdah_shell::{Connection, Input, Options, Shell};
//! use howdah_store::Embedded;
//!
//! let folder = howdah_fs::MemoryFs::new().path("/tables");
//! let connection = Connection::new(move || Ok(Arc::new(Embedded::open(&folder, Default::default())?)));
//! let input = Input::stream("create 't', 'f'; put 't', 'r', 'f:q', 6 * 7; get 't', 'r'".as_bytes());
//! let mut output = Vec::new();
//! assert_eq!(Shell::new(connection, input, &mut output, Options::default()).run(None)?, 0);
//! assert!(String::from_utf8_lossy(&output).contains("value=42"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod bytes;
mod commands;
mod connection;
mod context;
mod input;
mod printer;
mod ruby;
mod shell;
mod stop;
mod terminal;
mod time;

pub use connection::Connection;
pub use context::Options;
pub use input::Input;
pub use shell::{Script, Shell};

/// The release of HBase whose behaviour Howdah follows.
pub const HBASE_VERSION: &str = "2.6.1";
