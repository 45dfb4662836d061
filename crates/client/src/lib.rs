//! HBase's protocol, tables on a real cluster, and opening the configured store.
//!
//! | Layer | Its job |
//! |---|---|
//! | [`open`], [`Location`], [`add_site_files`] | from a configuration to its store, embedded or not |
//! | [`Remote`] | the store's interface, on a cluster |
//! | [`protocol`] | HBase's messages, for this client and for Howdah's server |
//!
//! ```no_run
//! use howdah_store::{Batch, Row, Selection};
//!
//! let mut conf = howdah_conf::Configuration::load()?;
//! howdah_client::add_site_files(&mut conf)?;
//! let pets = howdah_client::open(&conf)?.table(&"pets".parse()?)?;
//! pets.write(Batch::new().put(b"rex", b"info", b"kind", None, b"dog"))?;
//! let mut row = Row::new();
//! pets.get(b"rex", &Selection::default(), &mut row)?;
//! assert_eq!(row.value(b"info", b"kind"), Some(&b"dog"[..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod location;
pub mod protocol;
mod remote;
mod site;

pub use location::{Location, open};
pub use remote::{ClusterSummary, Registry, Remote, Settings};
pub use site::{add_site_files, add_site_files_in, choose_site_folder, site_folder};

/// The setting that names a cluster's ZooKeeper.
pub const QUORUM: &str = "hbase.zookeeper.quorum";
