//! What every store offers. The shell, the loaders and the servers use nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use howdah_fs::Path;
use howdah_hfile::WriterOptions;

use crate::filter::Comparison;
use crate::{Batch, Edit, Family, Outcome, Result, Row, Scan, Schema, Selection, TableName};

/// Namespaces, tables and snapshots. Each change is atomic, and is on disk when it returns.
pub trait Store: Send + Sync {
    /// Each namespace with its properties. `default` and `hbase` always exist.
    fn namespaces(&self) -> Result<BTreeMap<String, BTreeMap<String, String>>>;

    /// Adds a namespace.
    fn create_namespace(&self, name: &str, properties: BTreeMap<String, String>) -> Result<()>;

    /// Replaces a namespace's properties.
    fn alter_namespace(&self, name: &str, properties: BTreeMap<String, String>) -> Result<()>;

    /// Removes a namespace that has no tables.
    fn drop_namespace(&self, name: &str) -> Result<()>;

    /// All tables, in order.
    fn tables(&self) -> Result<Vec<TableName>>;

    /// Adds a table. Each of `splits` begins a region.
    fn create_table(&self, schema: Schema, splits: Vec<Vec<u8>>) -> Result<()>;

    /// Adds a table that has these HFiles, as [`Table::adopt`] takes them. In the embedded store that is one step, so
    /// the table is never seen empty, and one that it replaces stays whole if this fails.
    fn create_table_from(
        &self,
        schema: Schema,
        splits: Vec<Vec<u8>>,
        files: &[(String, Path)],
        custody: Custody,
        if_exists: IfExists,
    ) -> Result<()>;

    /// How to write HFiles for a family in this store.
    fn file_options(&self, family: &Family) -> WriterOptions;

    /// A table's schema and state.
    fn describe(&self, name: &TableName) -> Result<TableInfo>;

    /// Replaces a table's schema. The cells of a family that is left out are gone.
    fn alter_table(&self, schema: Schema) -> Result<()>;

    /// Enables a disabled table, or disables an enabled one. A disabled table cannot be read or written.
    fn set_enabled(&self, name: &TableName, enabled: bool) -> Result<()>;

    /// Empties a disabled table, and enables it.
    fn truncate_table(&self, name: &TableName, keep_splits: bool) -> Result<()>;

    /// Removes a disabled table.
    fn drop_table(&self, name: &TableName) -> Result<()>;

    /// All snapshots, in the order of their names.
    fn snapshots(&self) -> Result<Vec<Snapshot>>;

    /// Keeps a table as it is now, without copying its files.
    fn take_snapshot(&self, table: &TableName, snapshot: &str) -> Result<()>;

    /// Puts the snapshot's table back as it was. The table must be disabled, and stays so; or it must be gone.
    fn restore_snapshot(&self, snapshot: &str) -> Result<()>;

    /// Makes a new table from a snapshot.
    fn clone_snapshot(&self, snapshot: &str, table: &TableName) -> Result<()>;

    /// Removes a snapshot.
    fn delete_snapshot(&self, snapshot: &str) -> Result<()>;

    /// Opens a table, which may be disabled.
    fn table(&self, name: &TableName) -> Result<Arc<dyn Table>>;
}

/// A table's rows. A write is on disk when it returns, and every later read sees it, in any process.
pub trait Table: Send + Sync {
    /// Replaces `into` with what is selected of a row, which is nothing if there is no such row.
    fn get(&self, row: &[u8], selection: &Selection, into: &mut Row) -> Result<()>;

    /// Starts a scan. No row is ever seen half written.
    fn scan(&self, scan: &Scan) -> Result<Box<dyn Scanner>>;

    /// Applies a batch in order. The changes to each row are atomic; in the embedded store the whole batch is.
    fn write(&self, batch: &Batch) -> Result<()>;

    /// Applies a batch if the condition holds, in one step, and tells whether it did.
    fn check_and_write(&self, condition: &Condition, batch: &Batch) -> Result<bool>;

    /// Increments or appends to columns of one row, in one step. Returns their new cells.
    fn change(&self, row: &[u8], changes: &[Change]) -> Result<Row>;

    /// Applies edits in order. Each is atomic and may fail alone. The embedded store syncs once for them all.
    fn apply(&self, edits: Vec<Edit>) -> Vec<Result<Outcome>> {
        edits.iter().map(|edit| edit.apply_simply(self)).collect()
    }

    /// Writes the cells that are in memory to files.
    fn flush(&self) -> Result<()>;

    /// Merges all files, and drops the markers with what they hide.
    fn major_compact(&self) -> Result<()>;

    /// Adds finished HFiles, all or none, as the newest writes. Each goes with the name of its family. The
    /// files themselves stay where they are.
    fn adopt(&self, files: &[(String, Path)], custody: Custody) -> Result<()>;
}

/// What a store may assume about the files that it adopts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Custody {
    /// They are still their owner's. The store copies and verifies them.
    Lent,
    /// The caller deletes them afterwards, so the store may share their bytes. It verifies them.
    Given,
    /// The same, and Howdah has just written and synced them, so they are not read again.
    Fresh,
}

/// What [`Store::create_table_from`] does about a table of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    /// It fails with [`Error::TableExists`](crate::Error::TableExists).
    Refuse,
    /// It fails likewise, unless that table has no rows.
    ReplaceEmpty,
    /// It replaces the table, enabled or not.
    Replace,
}

/// The rows of a scan.
pub trait Scanner: Send {
    /// Replaces `into` with the next row that has any selected cell. Returns false at the end.
    fn next(&mut self, into: &mut Row) -> Result<bool>;

    /// The same, but it counts `rows` down for each that it looks at. If they run out first, it returns true and leaves
    /// `into` with no cells, [at](Row::position) the last of them. So a server can answer in time, whatever the filter.
    fn next_within(&mut self, into: &mut Row, rows: &mut u64) -> Result<bool> {
        *rows = rows.saturating_sub(1);
        self.next(into)
    }

    /// Whether the filter is known to want no more rows.
    fn is_stopped_by_filter(&self) -> bool {
        false
    }

    /// The bytes of cells that have been flushed since it began, and that stay in memory only for such scans.
    fn retired_memory(&self) -> usize {
        0
    }
}

/// A table's schema and state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableInfo {
    /// Its families.
    pub schema: Schema,
    /// Whether it can be read and written.
    pub is_enabled: bool,
    /// The first row of each region but the first.
    pub splits: Vec<Vec<u8>>,
    /// Its HFiles, each with the name of its family and its size.
    pub files: Vec<(String, Path, u64)>,
}

/// A table as it once was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// Its own name.
    pub name: String,
    /// The table's.
    pub table: TableName,
    /// When it was taken, in milliseconds since 1970.
    pub taken: i64,
}

/// A test of one row, for [`Table::check_and_write`].
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Condition {
    /// The column has no value, or an empty one.
    Absent { row: Vec<u8>, family: Vec<u8>, qualifier: Vec<u8> },
    /// `value COMPARISON the column's value` holds. The operands are in that order in HBase too.
    Value { row: Vec<u8>, family: Vec<u8>, qualifier: Vec<u8>, comparison: Comparison, value: Vec<u8> },
    /// A get with this selection, which may have a filter, finds something.
    Selects { row: Vec<u8>, selection: Selection },
}

/// What [`Table::change`] does to one column.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Change {
    /// Adds to a value of eight bytes, big-endian. No value counts as 0.
    Increment { family: Vec<u8>, qualifier: Vec<u8>, amount: i64 },
    /// Adds to the end of the value.
    Append { family: Vec<u8>, qualifier: Vec<u8>, bytes: Vec<u8> },
}
