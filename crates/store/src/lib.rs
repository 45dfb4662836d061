//! Tables with HBase's data model, and an embedded store for them.

mod batch;
mod edit;
mod embedded;
mod error;
pub mod filter;
mod interface;
mod name;
mod query;
mod schema;

pub use batch::{Batch, Deletion, check_row, ttl_tag};
pub use edit::{Edit, Outcome, RowChanges};
pub use embedded::{Embedded, LooseFiles, Options};
pub use error::{Error, Result};
pub use howdah_hfile::{Bloom, Cell, CellKind, Compression, Encoding, Key};
pub use interface::{Change, Condition, Custody, IfExists, Scanner, Snapshot, Store, Table, TableInfo};
pub use name::TableName;
pub use query::{Row, Scan, Selection, Selector};
pub use schema::{Family, Schema};
