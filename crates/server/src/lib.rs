//! Serving tables to HBase's clients: one process is ZooKeeper, master, region server and Thrift server.
//!
//! | Layer | Its job |
//! |---|---|
//! | [`Server`], [`Options`] | Starting on chosen or picked ports, and draining |
//! | [`Running`] | Finding the servers that are up on a home |
//! | `rpc`, `zookeeper` | HBase's own protocol, and the reads by which its clients find a cluster |
//! | `thrift` | Thrift 1, for happybase |
//! | `status` | The status page, Prometheus's metrics and the health check |
//! | [`net`] | Connections: whose they are, and what a slow or wrong one may cost |
//!
//! They reach tables only through [`Store`](howdah_store::Store) and [`Table`](howdah_store::Table).
//!
//! ```
//! use howdah_client::Location;
//! use howdah_conf::{Configuration, Home};
//! use howdah_server::{Options, Server};
//!
//! let folder = tempfile::tempdir()?;
//! let (home, mut conf) = (Home::at(folder.path())?, Configuration::default());
//! let server = Server::start(&conf, Location::of(&conf, &home)?.open()?, Options::private(home.clone()))?;
//!
//! server.running().configure(&mut conf);
//! assert!(Location::of(&conf, &home)?.open()?.tables()?.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod context;
mod error;
mod metrics;
pub mod net;
mod options;
mod rpc;
mod running;
mod server;
mod service;
mod status;
mod tables;
mod thrift;
mod zookeeper;

pub use context::Context;
pub use error::{Error, Result};
pub use metrics::{Count, Metrics, Traffic};
pub use options::{Limits, Options};
pub use running::Running;
pub use server::Server;
pub use service::{Ports, Service};
pub use tables::Tables;
