//! A NameNode's address on this machine, such as the `localhost:9000` of most tutorials.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpStream};
use std::time::Duration;

/// A NameNode's port if its URI names none.
const DEFAULT_PORT: u16 = 8020;
/// A free port on this machine refuses at once, so only a swamped listener takes this long.
const PATIENCE: Duration = Duration::from_secs(1);

/// A loopback address and port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loopback(SocketAddr);

impl Loopback {
    /// The address that a URI's `host:port` stands for, if it can only mean this machine. No name is looked up.
    pub fn parse(authority: &str) -> Option<Self> {
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok()?),
            None => (authority, DEFAULT_PORT),
        };
        let ip: IpAddr = match host {
            _ if host.eq_ignore_ascii_case("localhost") || host == "0.0.0.0" => Ipv4Addr::LOCALHOST.into(),
            _ => host.trim_start_matches('[').trim_end_matches(']').parse().ok()?,
        };
        ip.is_loopback().then_some(Self(SocketAddr::new(ip, port)))
    }

    /// Whether a program listens there. Nothing is sent to it.
    pub fn has_listener(self) -> bool {
        match TcpStream::connect_timeout(&self.0, PATIENCE) {
            // A socket that is given this very port as its own connects to itself.
            Ok(stream) => stream.local_addr().ok() != Some(self.0),
            Err(e) => e.kind() == std::io::ErrorKind::TimedOut,
        }
    }
}

impl fmt::Display for Loopback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
