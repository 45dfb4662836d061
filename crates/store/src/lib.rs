//! Tables with HBase's data model, and an embedded store for them.

mod batch;
mod embedded;
mod error;
pub mod filter;
mod interface;
mod name;
mod query;
mod schema;

pub use batch::{Batch, Deletion};
pub use embedded::{Embedded, Options};
pub use error::{Error, Result};
pub use howdah_hfile::{Bloom, Cell, CellKind, Compression, Encoding, Key};
pub use interface::{Change, Condition, Scanner, Snapshot, Store, Table, TableInfo};
pub use name::TableName;
pub use query::{Row, Scan, Selection};
pub use schema::{Family, Schema};
