//! Serving tables to HBase's clients.

mod context;
mod error;
mod metrics;
pub mod net;
mod options;
pub mod rpc;
mod running;
mod server;
mod service;
mod tables;
pub mod thrift;
pub mod zookeeper;

pub use context::Context;
pub use error::{Error, Result};
pub use metrics::{Count, Metrics, Traffic};
pub use options::{Limits, Options};
pub use running::Running;
pub use server::Server;
pub use service::{Ports, Service};
pub use tables::Tables;
