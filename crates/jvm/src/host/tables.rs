//! Where HBase's Java client finds the tables.

use std::io;

use howdah_client::Location;
use howdah_conf::{Configuration, Home};
use howdah_server::{Options, Running, Server, Service};

use super::Reply;

const QUORUM: &str = "hbase.zookeeper.quorum";
const PORT: &str = "hbase.zookeeper.property.clientPort";
/// The quorum in `howdah-hbase.xml`.
const NOT_SET: &str = "embedded.invalid";

pub(super) struct Tables {
    home: Home,
    private: Option<Server>,
}

impl Tables {
    pub(super) fn new(home: Home) -> Self {
        Self { home, private: None }
    }

    /// ZooKeeper's host and port for the embedded tables, or nothing if the program's settings name a real service.
    pub(super) fn locate(&mut self, conf: &Configuration, quorum: &str, port: &str) -> Reply {
        let mut conf = conf.clone();
        // A program that brings its own site files, or none, still means the tables that Howdah's files name.
        let is_chosen = !quorum.is_empty() && quorum != NOT_SET;
        if is_chosen {
            conf.set_literal(QUORUM, quorum);
            conf.set_literal(PORT, port);
        }
        match Location::of(&conf, &self.home).map_err(io::Error::other)? {
            location @ Location::Embedded(_) => self.server(&conf, &location),
            Location::Remote(_) if is_chosen || !conf.is_set(QUORUM) => Ok(Vec::new()),
            Location::Remote(_) => {
                let get = |key| conf.get_or(key, "2181").map(|value| value.to_string()).map_err(io::Error::other);
                Ok(vec![get(QUORUM)?, get(PORT)?])
            }
        }
    }

    /// A server that is up on this home, or else one that lasts as long as the JVM.
    fn server(&mut self, conf: &Configuration, location: &Location) -> Reply {
        let address =
            |server: &Running| Some(vec![server.host.clone(), server.ports.get(&Service::ZooKeeper)?.to_string()]);
        if self.private.is_none() {
            if let Some(address) = Running::on(&self.home).map_err(io::Error::other)?.iter().find_map(address) {
                return Ok(address);
            }
            let store = location.open().map_err(io::Error::other)?;
            self.private =
                Some(Server::start(conf, store, Options::private(self.home.clone())).map_err(io::Error::other)?);
        }
        Ok(self.private.iter().find_map(|server| address(server.running())).unwrap_or_default())
    }
}
