//! HBase's protocol, tables on a real cluster, and opening the configured store.

mod location;
pub mod protocol;

pub use location::{Location, open};
