//! What a JVM's job runner asks of Howdah: the shuffle, and the job's record.
//!
//! The runner, in `java/`, connects over the loopback interface, which every Java version can reach. Each connection
//! begins with a secret that only that JVM was given, and then serves one purpose:
//!
//! | First message | Then |
//! |---|---|
//! | `job`, what the job is | The job runs until `end`. If the connection breaks first, it was killed |
//! | `write`, job, task | A map task's records go to the job's shuffle |
//! | `read`, job, partition | A partition comes back in order |
//! | `group`, job | Records go to a shuffle of their own, and all its partitions come back, for a combiner |
//!
//! `wire` has the framing, and [`howdah_mapreduce::external`] the layout of records.

mod job;
mod session;
#[cfg(test)]
mod tests;
mod wire;

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use howdah_conf::Configuration;
use parking_lot::Mutex;

use session::Session;

/// The open connections by number, or `None` once the service is stopping.
type Connections = Mutex<Option<HashMap<usize, TcpStream>>>;

/// Serves one JVM. Dropping it records the jobs that are still running as killed.
pub struct Service {
    address: SocketAddr,
    secret: String,
    connections: Arc<Connections>,
    acceptor: Option<JoinHandle<()>>,
}

impl Service {
    /// Starts to listen. Jobs get the settings of `conf` under their own, and spill into `scratch`.
    pub fn start(conf: &Configuration, scratch: &Path) -> io::Result<Self> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|cause| io::Error::other(cause.to_string()))?;
        let secret = format!("{:032x}", u128::from_ne_bytes(random));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        let session = Session::new(conf.clone(), howdah_fs::Path::on_disk(scratch)?, secret.clone());
        let connections = Arc::new(Mutex::new(Some(HashMap::new())));
        let open = connections.clone();
        let acceptor =
            thread::Builder::new().name("shuffle".into()).spawn(move || accept(&listener, &session, &open))?;
        Ok(Self { address, secret, connections, acceptor: Some(acceptor) })
    }

    /// What the runner needs to connect. It does not belong on a command line, which others can see.
    pub fn settings(&self) -> Vec<(String, String)> {
        vec![("port".into(), self.address.port().to_string()), ("secret".into(), self.secret.clone())]
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        for stream in self.connections.lock().take().into_iter().flat_map(HashMap::into_values) {
            // It may have been closed already.
            let _ = stream.shutdown(Shutdown::Both);
        }
        // The acceptor notices that it is to stop at its next connection.
        if let (Ok(_), Some(acceptor)) = (TcpStream::connect(self.address), self.acceptor.take()) {
            let _ = acceptor.join();
        }
    }
}

fn accept(listener: &TcpListener, session: &Session, connections: &Connections) {
    thread::scope(|scope| {
        for (number, stream) in listener.incoming().enumerate() {
            let mut open = connections.lock();
            let Some(open) = open.as_mut() else { return };
            let Ok((copy, stream)) = stream.and_then(|stream| Ok((stream.try_clone()?, stream))) else { continue };
            let serve = move || {
                session.serve(stream);
                connections.lock().as_mut().map(|open| open.remove(&number));
            };
            // Without a thread the connection closes, which fails its task.
            if thread::Builder::new().name("shuffle".into()).spawn_scoped(scope, serve).is_ok() {
                open.insert(number, copy);
            }
        }
    });
}
