//! HBase's native RPC. One handler is the master, the region server and the registry, on whichever port it is asked.
//!
//! | Layer | Its job |
//! |---|---|
//! | `handshake`, `session`, `crew` | a connection: its calls, and the threads that take turns at reading them |
//! | `get`, `scan`, `write`, `multi`, `bulk_load` | the calls on rows |
//! | `admin` | the calls on tables, namespaces, snapshots, regions and servers |
//! | `regions` | the regions that clients see, which [`meta`](howdah_client::protocol::admin::meta) lists |
//! | `scanners`, `nonces` | what is remembered from one call to the next |
//!
//! The store has no regions, only split points. Everything that HBase keeps about them is made up from those when it
//! is asked for, so other processes may create and drop tables while the server runs.

mod admin;
mod bulk_load;
mod crew;
mod get;
mod handshake;
mod identity;
mod multi;
mod nonces;
mod regions;
mod reply;
mod scan;
mod scanners;
mod session;
mod write;

use std::io;
use std::sync::Arc;

use howdah_client::protocol::{Exception, class};

pub(crate) use self::identity::Identity;
use crate::net::{Connection, Handler};
use crate::{Context, Service};

/// The result of a call.
type Result<T, E = Exception> = std::result::Result<T, E>;

/// Answers on the master's and the region server's ports.
pub struct Rpc {
    context: Arc<Context>,
    identity: Identity,
    regions: regions::Regions,
    scanners: scanners::Scanners,
    nonces: nonces::Nonces,
    admin: admin::State,
    sources: bulk_load::Sources,
}

impl Rpc {
    /// One serves both ports.
    pub fn new(context: &Arc<Context>) -> crate::Result<Self> {
        Ok(Self {
            context: context.clone(),
            identity: Identity::of(context),
            regions: regions::Regions::default(),
            scanners: scanners::Scanners::new(context)?,
            nonces: nonces::Nonces::default(),
            admin: admin::State::default(),
            sources: bulk_load::Sources::new(context)?,
        })
    }
}

impl Handler for Rpc {
    fn serve(&self, connection: &mut Connection) -> io::Result<()> {
        match handshake::accept(connection, &self.identity)? {
            Some(codec) => session::serve(self, connection, codec),
            None => Ok(()),
        }
    }

    fn tick(&self) {
        self.context.metrics.traffic(Service::RegionServer).scanners.set(self.scanners.sweep() as u64);
    }
}

/// The exception for a request that is wrong, or that asks for what Howdah does not have.
fn refusal(message: impl Into<String>) -> Exception {
    Exception::refusal(class::DO_NOT_RETRY, message)
}

fn no_coprocessors(service: &str, method: &str) -> Exception {
    Exception::refusal(
        class::UNKNOWN_PROTOCOL,
        format!("Howdah runs no coprocessors, so {service}.{method} is not supported"),
    )
}
