//! A cluster's servers, and the connections that are open to each.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use howdah_store::Error;
use parking_lot::Mutex;

use super::Settings;
use super::connection::{Connection, describe};
use super::retry::{Attempt, Effect, Failure, Retry};
use super::spacing::Spacing;
use crate::protocol::{Bytes, Exception, MAX_FRAME, Message, ResponseHeader, Shape, Shaped, Subject, class, decode};

/// A connection that has been idle for longer is checked before it is used.
const TRUSTED_FOR: Duration = Duration::from_secs(1);

/// The calls that a server answers only when it has written whole files.
const SLOW_CALLS: [&str; 4] = ["BulkLoadHFile", "FlushRegion", "CompactRegion", "MoveRegion"];

#[derive(Clone, Copy)]
pub enum Service {
    Client,
    Admin,
    Master,
    Registry,
}

impl Service {
    fn name(self) -> &'static str {
        ["ClientService", "AdminService", "MasterService", "ClientMetaService"][self as usize]
    }
}

/// What is asked of a server.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub service: Service,
    pub method: &'static str,
    pub effect: Effect,
    pub subject: Subject<'a>,
}

pub struct Server {
    /// `host:port`.
    pub address: String,
    /// For each service.
    idle: [Mutex<Vec<Connection>>; 4],
}

pub struct Cluster {
    pub settings: Settings,
    pub spacing: Spacing,
    /// With a nonce, it names an increment or an append among those of all clients.
    pub nonce_group: u64,
    last_nonce: AtomicU64,
    servers: Mutex<HashMap<String, Arc<Server>>>,
    /// Until a master or a region server has answered, failures to connect are taken for a wrong address.
    has_answered: AtomicBool,
}

impl Cluster {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            spacing: Spacing::new(),
            // The standard library's hash keys come from the operating system's randomness.
            nonce_group: RandomState::new().hash_one(0).max(1),
            last_nonce: AtomicU64::new(0),
            servers: Mutex::default(),
            has_answered: AtomicBool::new(false),
        }
    }

    pub fn server(&self, address: &str) -> Arc<Server> {
        let new = || Arc::new(Server { address: address.into(), idle: Default::default() });
        self.servers.lock().entry(address.into()).or_insert_with(new).clone()
    }

    pub fn nonce(&self) -> u64 {
        self.last_nonce.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub fn retry(&self, effect: Effect) -> Retry<'_> {
        Retry::new(&self.settings, effect)
    }

    /// One attempt at a call that has no cells, and whose answer is small.
    pub fn ask<R: Message + Default>(&self, server: &Server, call: Call, request: &impl Message) -> Attempt<R> {
        let (message, _) = self.send(server, call, request, &[])?;
        Shape::FLAT.decode(message).map_err(|error| server.garbled(error))
    }

    /// One attempt at a call. Gives the answer and its cell block.
    pub fn call<R: Shaped>(
        &self,
        server: &Server,
        call: Call,
        request: &impl Message,
        cells: &[u8],
    ) -> Attempt<(R, Bytes)> {
        let (message, cells) = self.send(server, call, request, cells)?;
        Ok((decode(message).map_err(|error| server.garbled(error))?, cells))
    }

    /// Whether a region server runs on this machine, as far as its address tells.
    pub fn is_local(&self, server: &Server) -> bool {
        self.open(server, Service::Client).is_ok_and(|connection| connection.is_local())
    }

    fn send(&self, server: &Server, call: Call, request: &impl Message, cells: &[u8]) -> Attempt<(Bytes, Bytes)> {
        if cells.len() > MAX_FRAME {
            return Err(Error::Invalid(format!("a row's changes may have {MAX_FRAME} bytes in one write")).into());
        }
        let idle = &server.idle[call.service as usize];
        let is_usable = |connection: &Connection| {
            call.effect != Effect::Once && connection.last_used.elapsed() < TRUSTED_FOR || connection.is_open()
        };
        let kept = std::iter::from_fn(|| idle.lock().pop()).find(is_usable);
        let mut connection = kept.map_or_else(|| self.open(server, call.service), Ok)?;
        let Settings { call_timeout, operation_timeout, .. } = self.settings;
        let timeout = if SLOW_CALLS.contains(&call.method) { operation_timeout } else { call_timeout };
        let response = connection.set_timeout(timeout).and_then(|()| connection.call(call.method, request, cells));
        let response = response.map_err(|error| {
            // The others have most likely gone the same way.
            idle.lock().clear();
            let cause = format!("{} to {} failed: {}", call.method, server.address, describe(&error));
            if call.effect == Effect::None { self.unreached(cause) } else { Failure::Unknown(cause) }
        })?;
        if let (ResponseHeader::CONNECTION, Err(exception)) = (response.call_id, &response.outcome) {
            return Err(server.rejection(exception).into());
        }
        idle.lock().push(connection);
        if !self.has_answered.load(Ordering::Relaxed) {
            self.has_answered.store(true, Ordering::Relaxed);
        }
        response.outcome.map_err(|exception| Failure::thrown(&exception, &server.address, call))
    }

    fn open(&self, server: &Server, service: Service) -> Attempt<Connection> {
        Connection::open(&server.address, service.name(), &self.settings).map_err(|error| {
            let cause = format!("cannot connect to HBase's server {}: {}", server.address, describe(&error));
            match error.kind() {
                ErrorKind::NotFound => self.unreached(format!("{cause}; add it to the DNS or to /etc/hosts")),
                _ => self.unreached(cause),
            }
        })
    }

    fn unreached(&self, cause: String) -> Failure {
        if self.has_answered.load(Ordering::Relaxed) { Failure::NotRun(cause) } else { Failure::Unheard(cause) }
    }
}

impl Server {
    /// The failure for an answer that makes no sense.
    #[cold]
    pub fn garbled(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Unknown(format!("the answer of {} cannot be read: {cause}", self.address))
    }

    fn rejection(&self, exception: &Exception) -> Error {
        let wants_more = exception.class == class::BAD_AUTH || exception.message.contains("Authentication is required");
        Error::Invalid(match wants_more {
            true => format!("{} asks for Kerberos, which is not supported ({exception})", self.address),
            false => format!("{} refuses the connection: {exception}", self.address),
        })
    }
}
