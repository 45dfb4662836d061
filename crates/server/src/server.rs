//! Starting and stopping.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use howdah_conf::Configuration;
use howdah_store::Store;

use crate::net::{Acceptor, Handler, Listeners, Registry};
use crate::running::Listing;
use crate::{Context, Options, Result, Running, Service};

/// A server on threads of this process. Dropping it [stops](Self::stop) it.
pub struct Server {
    running: Running,
    threads: Option<Threads>,
    /// It goes last, so whoever waits for it finds the store closed.
    listing: Option<Listing>,
}

struct Threads {
    acceptor: Acceptor,
    registry: Arc<Registry>,
    ticker: (Sender<()>, JoinHandle<()>),
}

type Handlers = BTreeMap<Service, Arc<dyn Handler>>;

/// Who speaks on each port.
fn handlers(context: &Arc<Context>) -> Result<Handlers> {
    let rpc = Arc::new(crate::rpc::Rpc::new(context)?);
    let mut handlers = Handlers::new();
    handlers.insert(Service::ZooKeeper, Arc::new(crate::zookeeper::ZooKeeper::new(context)?));
    handlers.insert(Service::Master, rpc.clone());
    handlers.insert(Service::RegionServer, rpc);
    handlers.insert(Service::Thrift, Arc::new(crate::thrift::Thrift::new(context.clone())?));
    handlers.insert(Service::Status, Arc::new(crate::status::Status(context.clone())));
    Ok(handlers)
}

impl Server {
    /// Binds the ports. Clients are answered from when this returns.
    pub fn start(conf: &Configuration, store: Arc<dyn Store>, mut options: Options) -> Result<Self> {
        let host = options.checked_host()?;
        let listeners = Listeners::bind(options.address, &mut options.ports)?;
        let context = Arc::new(Context::new(conf, store, options, host));
        let (handlers, registry) = (handlers(&context)?, Registry::new(context.clone()));
        let ticker = start_ticker(registry.clone(), handlers.clone())?;
        let acceptor = listeners.accept(registry.clone(), handlers)?;

        let threads = Some(Threads { acceptor, registry, ticker });
        let mut server = Self { running: Running::of(&context), threads, listing: None };
        if context.options.is_listed {
            server.listing = Some(server.running.list(&context.options.home)?);
        }
        Ok(server)
    }

    /// Where it is.
    pub fn running(&self) -> &Running {
        &self.running
    }

    /// Closes the ports, lets the requests under way finish, and closes every connection. Returns false if some took
    /// longer than [`Limits::grace`](crate::Limits::grace), and were cut off.
    pub fn stop(mut self) -> bool {
        self.drain()
    }

    fn drain(&mut self) -> bool {
        let Some(Threads { acceptor, registry, ticker: (stop, ticker) }) = self.threads.take() else { return true };
        drop((acceptor, stop));
        let has_drained = registry.drain();
        let _ = ticker.join();
        // A connection's thread lets go just after it leaves the registry. The store must be closed here, and not there.
        while has_drained && Arc::strong_count(&registry) > 1 {
            thread::sleep(Duration::from_millis(1));
        }
        has_drained
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.drain();
    }
}

fn start_ticker(registry: Arc<Registry>, handlers: Handlers) -> Result<(Sender<()>, JoinHandle<()>)> {
    let (stop, stopped) = mpsc::channel();
    let ticker = thread::Builder::new().name("ticker".into()).spawn(move || {
        while stopped.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
            handlers.values().for_each(|handler| handler.tick());
            registry.context.tables.prune();
            registry.tick();
        }
    })?;
    Ok((stop, ticker))
}
