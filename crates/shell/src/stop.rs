//! Why a statement ends early.

use std::fmt::{self, Display};
use std::io;

use howdah_store::Error;

pub(crate) type Result<T, E = Stop> = std::result::Result<T, E>;

/// A place in the input. Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Debug)]
pub(crate) enum Stop {
    /// A mistake of the user's, or a failure of the store.
    Failed(String, Option<Position>),
    /// `break`, which a loop catches.
    Break,
    /// `next`, which a loop catches.
    Next,
    /// Ctrl-C.
    Interrupted,
    /// The shell ends with this status.
    Exit(u8),
    /// The shell's own input or output failed.
    Io(io::Error),
}

impl Stop {
    pub fn new(message: impl Display) -> Self {
        Self::Failed(message.to_string(), None)
    }

    /// Gives a failure its place, unless it has a more exact one.
    pub fn at(mut self, position: Position) -> Self {
        if let Self::Failed(_, place) = &mut self {
            place.get_or_insert(position);
        }
        self
    }
}

/// Returns a [`Stop::Failed`] with a formatted message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::stop::Stop::new(format_args!($($message)*)))
    };
}
pub(crate) use fail;

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Scripts search the output for HBase's wording of these.
impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::NoTable(table) => Self::new(format!("Unknown table {table}!")),
            Error::TableExists(table) => Self::new(format!("Table already exists: {table}!")),
            Error::Disabled(table) => Self::new(format!("Table {table} is disabled!")),
            Error::Enabled(table) => Self::new(format!("Table {table} is enabled. Disable it first.")),
            Error::NoNamespace(name) => Self::new(format!("Unknown namespace {name}!")),
            Error::NoSnapshot(name) => Self::new(format!("Unknown snapshot {name}!")),
            other => Self::new(other),
        }
    }
}
