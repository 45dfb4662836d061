//! Connections, each on a thread of its own, and what keeps one client from costing the others.
//!
//! ```text
//! listener -> peer's uid, limit -> thread: Handler::serve( Input -> request -> reply -> Output )
//! ```
//!
//! | A client that | Costs |
//! |---|---|
//! | is idle | A sleeping thread and 8 KiB, for as long as it likes |
//! | has vanished | The same, until TCP's keep-alive notices |
//! | announces a large request | Only what it has really sent, which counts against a shared budget |
//! | stalls in a request, or does not read its reply | That memory, for [`Limits::patience`](crate::Limits::patience) |
//! | connects and says nothing | Its place, until a newer connection needs it |

mod budget;
mod input;
mod link;
mod listener;
mod output;
mod pace;
mod peer;
mod registry;

use std::io;
use std::net::SocketAddr;

pub use self::input::Input;
pub(crate) use self::listener::{Acceptor, Listeners};
pub use self::output::Output;
pub(crate) use self::registry::Registry;
use crate::Service;

/// Speaks one protocol.
pub trait Handler: Send + Sync {
    /// Serves a connection, which is closed when this returns. An error of the kind `InvalidData` or `TimedOut` is
    /// logged and counted; any other means that the client has left.
    fn serve(&self, connection: &mut Connection) -> io::Result<()>;

    /// Is called about once a second, to end leases.
    fn tick(&self) {}
}

/// A client that may be served.
pub struct Connection {
    /// What it sends.
    pub input: Input,
    /// What it is sent.
    pub output: Output,
    /// What it has connected to.
    pub service: Service,
    /// Its address.
    pub peer: SocketAddr,
}

/// The error with which a handler ends a connection whose bytes make no sense.
pub fn garbage(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}
