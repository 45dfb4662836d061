//! One socket, as its two directions and the registry share it.

use std::io;
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustix::net::sockopt;

use super::Registry;
use crate::{Limits, Service, Traffic};

/// The longest that a read or a write blocks before its deadline is looked at.
const TICK: Duration = Duration::from_secs(1);
/// A peer that has vanished is noticed after this, and three probes that are a sixth of it apart.
const KEEP_ALIVE: Duration = Duration::from_secs(60);

pub struct Link {
    pub stream: TcpStream,
    pub service: Service,
    pub registry: Arc<Registry>,
    /// Whether it is waiting for a request to begin.
    pub is_idle: AtomicBool,
    /// Whether it has yet to send its first byte.
    pub is_silent: AtomicBool,
}

impl Link {
    pub fn new(stream: TcpStream, service: Service, registry: Arc<Registry>) -> io::Result<Self> {
        // On macOS it is as its listener.
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(TICK))?;
        stream.set_write_timeout(Some(TICK))?;
        sockopt::set_socket_keepalive(&stream, true)?;
        sockopt::set_tcp_keepidle(&stream, KEEP_ALIVE)?;
        sockopt::set_tcp_keepintvl(&stream, KEEP_ALIVE / 6)?;
        sockopt::set_tcp_keepcnt(&stream, 3)?;
        Ok(Self { stream, service, registry, is_idle: false.into(), is_silent: true.into() })
    }

    pub fn traffic(&self) -> &Traffic {
        self.registry.context.metrics.traffic(self.service)
    }

    pub fn limits(&self) -> &Limits {
        &self.registry.context.options.limits
    }

    pub fn shut_down(&self, how: Shutdown) {
        // It fails only if the peer has closed it already.
        let _ = self.stream.shutdown(how);
    }
}

/// Whether a read or write only ran into [`TICK`], or into a signal.
pub fn is_pause(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}
