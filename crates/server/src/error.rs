//! Why a server did not start, or could not be found.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use crate::Service;

/// The result of starting, finding or stopping a server.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault of the server as a whole. That of one request goes to its client.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error(
        "cannot listen on {address} for {}: {cause}. Stop what listens there, choose another port with {}, or let \
         --pick-ports find free ones",
        service.title(), service.port_key()
    )]
    Listen { service: Service, address: SocketAddr, cause: io::Error },
    /// The options ask for something that is not safe, or not possible.
    #[error("{0}")]
    Refused(String),
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("cannot start the server: {0}")]
    System(#[from] io::Error),
    #[error(transparent)]
    Conf(#[from] howdah_conf::Error),
    #[error(transparent)]
    Files(#[from] howdah_fs::Error),
    #[error(transparent)]
    Store(#[from] howdah_store::Error),
}

impl Error {
    pub(crate) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action, path: path.into(), cause }
    }
}
