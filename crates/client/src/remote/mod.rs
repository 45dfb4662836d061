//! The tables of a real cluster, or of another `howdah serve`.
//!
//! | Layer | Its job |
//! |---|---|
//! | [`Remote`], `table` | the store's interface |
//! | `master`, `topology`, `scanner`, `writing`, `sending` | procedures, regions one by one, scans and batches |
//! | `adoption`, `share`, `staging` | HFiles, as bulk loads or as puts |
//! | `retry`, `spacing` | when a call may be sent again, and when a write must wait |
//! | `regions`, `registry`, `zookeeper` | which server has a row |
//! | `cluster`, `connection` | one call to one server |
//!
//! Calls block. A thread borrows a connection for each, so there are as many as there are calls at once, and no thread
//! stands between a caller and its socket.

mod adoption;
mod cluster;
mod connection;
mod master;
mod regions;
mod registry;
mod retry;
mod scanner;
mod sending;
mod settings;
mod share;
mod spacing;
mod staging;
mod store;
mod table;
mod topology;
mod writing;
mod zookeeper;

pub use settings::{Registry, Settings};
pub use store::Remote;
pub use topology::ClusterSummary;
