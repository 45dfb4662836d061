//! Binding the ports, and the thread that accepts on all of them.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, PipeReader, PipeWriter};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use howdah_fs::Loopback;
use rustix::event::{PollFd, PollFlags, poll};

use super::{Handler, Registry};
use crate::{Error, Ports, Result, Service};

/// The most connections that wait to be accepted. The system may allow fewer.
const BACKLOG: i32 = 4096;
/// How often a port is picked before giving up on one that is free for IPv6 too.
const PICKS: usize = 16;

/// Sockets that are bound, and on which nothing is accepted yet.
pub struct Listeners(Vec<(Service, TcpListener)>);

/// The accepting thread. Dropping it closes the ports.
pub struct Acceptor(Option<(PipeWriter, JoinHandle<()>)>);

impl Listeners {
    /// Binds all ports or none, and replaces each 0 by the port that was picked.
    pub fn bind(ip: IpAddr, ports: &mut Ports) -> Result<Self> {
        let mut listeners = Vec::new();
        // Chosen ports come first, so that none of them is picked for another service.
        let mut wanted = Vec::from_iter(ports);
        wanted.sort_by_key(|(_, port)| **port == 0);
        for (&service, port) in wanted {
            let address = SocketAddr::new(ip, *port);
            let picked = (0..if *port == 0 { PICKS } else { 0 }).find_map(|_| bind_both(service, address).ok());
            let bound = picked.map_or_else(|| bind_both(service, address), Ok)?;
            *port = bound[0].local_addr()?.port();
            listeners.extend(bound.into_iter().map(|listener| (service, listener)));
        }
        Ok(Self(listeners))
    }

    pub fn accept(self, registry: Arc<Registry>, handlers: BTreeMap<Service, Arc<dyn Handler>>) -> Result<Acceptor> {
        let (stopped, stop) = io::pipe()?;
        let thread = thread::Builder::new().name("acceptor".into());
        Ok(Acceptor(Some((stop, thread.spawn(move || self.run(&stopped, &registry, &handlers))?))))
    }

    fn run(&self, stopped: &PipeReader, registry: &Arc<Registry>, handlers: &BTreeMap<Service, Arc<dyn Handler>>) {
        let mut watched = vec![PollFd::new(stopped, PollFlags::IN)];
        watched.extend(self.0.iter().map(|(_, listener)| PollFd::new(listener, PollFlags::IN)));
        while poll(&mut watched, None).is_err() || watched[0].revents().is_empty() {
            let ready = self.0.iter().zip(&watched[1..]).filter(|(_, watched)| !watched.revents().is_empty());
            for ((service, listener), _) in ready {
                match listener.accept() {
                    Ok((stream, peer)) => registry.admit(stream, peer, *service, handlers[service].clone()),
                    Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::ConnectionAborted) => {}
                    Err(cause) => {
                        // Such as too many open files, which only time can cure.
                        registry.log(&format!("{}: cannot accept a connection: {cause}", service.title()));
                        thread::sleep(Duration::from_millis(50));
                    }
                }
            }
        }
    }
}

impl Drop for Acceptor {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

/// Binds an address, and for `127.0.0.1` also `::1` if this machine has it. Otherwise a client of `localhost` could
/// reach another program there, or wait a second before it tries the other address.
fn bind_both(service: Service, address: SocketAddr) -> Result<Vec<TcpListener>> {
    let failed = |address| move |cause| Error::Listen { service, address, cause };
    let mut listeners = vec![listen(address).map_err(failed(address))?];
    if address.ip() == Ipv4Addr::LOCALHOST {
        let twin = SocketAddr::new(Ipv6Addr::LOCALHOST.into(), listeners[0].local_addr()?.port());
        match listen(twin) {
            Err(cause) if cause.kind() == ErrorKind::AddrInUse => return Err(failed(twin)(cause)),
            listener => listeners.extend(listener),
        }
    }
    Ok(listeners)
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    // macOS would let this take the connections of a program that listens on all addresses.
    let is_taken = || address.port() != 0 && Loopback::parse(&address.to_string()).is_some_and(Loopback::has_listener);
    if cfg!(target_os = "macos") && is_taken() {
        return Err(ErrorKind::AddrInUse.into());
    }
    let listener = TcpListener::bind(address)?;
    rustix::net::listen(&listener, BACKLOG)?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}
