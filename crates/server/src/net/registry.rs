//! The connections that are open: admitting them, and draining them.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::budget::Budget;
use super::link::Link;
use super::{Connection, Handler, Input, Output, peer};
use crate::{Context, Service};

/// The most lines that are logged between two ticks.
const LINES: u64 = 5;

pub struct Registry {
    pub context: Arc<Context>,
    pub(super) requests: Arc<Budget>,
    pub(super) replies: Arc<Budget>,
    /// Each service's connections, oldest first.
    open: [Mutex<BTreeMap<u64, Arc<Link>>>; Service::ALL.len()],
    next_number: AtomicU64,
    is_draining: AtomicBool,
    logged: AtomicU64,
}

/// A connection's place, which is given up even if its handler panics.
struct Place {
    link: Arc<Link>,
    number: u64,
}

impl Registry {
    pub fn new(context: Arc<Context>) -> Arc<Self> {
        let memory = context.options.limits.memory;
        Arc::new(Self {
            context,
            requests: Budget::new(memory),
            replies: Budget::new(memory),
            open: Default::default(),
            next_number: 0.into(),
            is_draining: false.into(),
            logged: 0.into(),
        })
    }

    /// Serves a new connection on a thread, or closes it.
    pub fn admit(self: &Arc<Self>, stream: TcpStream, peer: SocketAddr, service: Service, handler: Arc<dyn Handler>) {
        let started = self.place(stream, service).and_then(|place| {
            let thread = thread::Builder::new().name(service.name().into());
            thread.spawn(move || place.serve(peer, handler))
        });
        let traffic = self.context.metrics.traffic(service);
        match started {
            Ok(_) => traffic.accepted.add(1),
            Err(cause) if matches!(cause.kind(), ErrorKind::NotConnected | ErrorKind::InvalidInput) => {}
            Err(cause) => {
                traffic.refused.add(1);
                self.log(&format!("{}: refused {peer}: {cause}", service.title()));
            }
        }
    }

    fn place(self: &Arc<Self>, stream: TcpStream, service: Service) -> io::Result<Place> {
        let options = &self.context.options;
        if !options.allows_unauthenticated {
            peer::check(&stream)?;
        }
        let link = Arc::new(Link::new(stream, service, self.clone())?);
        let mut open = self.open[service as usize].lock();
        if open.len() >= options.limits.connections {
            let silent = open.extract_if(.., |_, link| link.is_silent.load(Relaxed)).next();
            let is_full = || io::Error::other("howdah.serve.connections allows no more connections");
            silent.ok_or_else(is_full)?.1.shut_down(Shutdown::Both);
        }
        let number = self.next_number.fetch_add(1, Relaxed);
        open.insert(number, link.clone());
        link.traffic().open.set(open.len() as u64);
        Ok(Place { link, number })
    }

    pub fn is_draining(&self) -> bool {
        self.is_draining.load(Relaxed)
    }

    /// Closes each connection once it has its reply. Returns false if some had to be cut off.
    pub fn drain(&self) -> bool {
        self.is_draining.store(true, Relaxed);
        let deadline = Instant::now() + self.context.options.limits.grace;
        loop {
            let links: Vec<_> =
                self.open.iter().flat_map(|open| Vec::from_iter(open.lock().values().cloned())).collect();
            if links.is_empty() {
                return true;
            }
            if Instant::now() > deadline {
                links.iter().for_each(|link| link.shut_down(Shutdown::Both));
                return false;
            }
            links.iter().filter(|link| link.is_idle.load(Relaxed)).for_each(|link| link.shut_down(Shutdown::Read));
            drop(links);
            thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn log(&self, line: &str) {
        if self.logged.fetch_add(1, Relaxed) < LINES {
            (self.context.options.log)(line);
        }
    }

    pub fn tick(&self) {
        if let unlogged @ 1.. = self.logged.swap(0, Relaxed).saturating_sub(LINES) {
            (self.context.options.log)(&format!("and {unlogged} more like those"));
        }
    }
}

impl Place {
    fn serve(self, peer: SocketAddr, handler: Arc<dyn Handler>) {
        let (link, service) = (&self.link, self.link.service);
        let (input, output) = (Input::new(link.clone()), Output::new(link.clone()));
        if let Err(cause) = handler.serve(&mut Connection { input, output, service, peer })
            && matches!(cause.kind(), ErrorKind::InvalidData | ErrorKind::TimedOut)
        {
            link.traffic().cut_off.add(1);
            link.registry.log(&format!("{}: cut off {peer}: {cause}", service.title()));
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut open = self.link.registry.open[self.link.service as usize].lock();
        open.remove(&self.number);
        self.link.traffic().open.set(open.len() as u64);
        drop(open);
        self.link.shut_down(Shutdown::Both);
    }
}
