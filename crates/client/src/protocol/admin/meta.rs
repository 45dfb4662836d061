//! `hbase:meta` for a store that has none, made up as it is read.
//!
//! ```text
//! TABLE                    table:state
//! TABLE,START,ID.HASH.     info:regioninfo, seqnumDuringOpen, server, serverstartcode, sn, state
//! ```
//!
//! Its rows are not in the order of their bytes: the table, the start and the ID are compared one after another.

use std::collections::VecDeque;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::Range;
use std::sync::Arc;

use howdah_store::{
    Cell, CellKind, Error, Family, Key, Result, Row, Scan, Scanner, Schema, Selector, Store, TableName,
};

use prost::Message;

use super::master::TableState;
use super::{RegionInfo, ServerName, meta_table};

/// Its families.
pub fn schema() -> Schema {
    let mut schema = Schema::new(meta_table(), ["info", "rep_barrier", "table"].map(Family::new));
    schema.attributes.insert("IS_META".into(), "true".into());
    schema
}

/// Scans it for a store whose regions are all on one server. The scan's limit is left to the caller.
pub fn scan(store: Arc<dyn Store>, server: ServerName, scan: &Scan) -> Result<Box<dyn Scanner>> {
    let (low, high) = if scan.is_reversed { (&scan.stop, &scan.start) } else { (&scan.start, &scan.stop) };
    let mut tables: Vec<_> = store.tables()?.into_iter().map(|name| (name.to_string(), name)).collect();
    tables.retain(|(text, _)| {
        let [after_low, before_high] =
            [low, high].map(|bound| bound_row(bound).map(|row| text.as_bytes().cmp(parts(row).0)));
        after_low.is_none_or(|order| order.is_ge()) && before_high.is_none_or(|order| order.is_le())
    });
    tables.sort();
    Ok(Box::new(MetaScanner {
        store,
        server,
        selector: Selector::new(&scan.selection, schema(), scan.is_reversed)?,
        bounds: (low.clone(), high.clone()),
        is_reversed: scan.is_reversed,
        tables: tables.into_iter().map(|(_, name)| name).collect(),
        current: None,
    }))
}

/// The row at which a bound lies.
pub fn bound_row(bound: &Bound<Vec<u8>>) -> Option<&Vec<u8>> {
    match bound {
        Included(row) | Excluded(row) => Some(row),
        Unbounded => None,
    }
}

/// What a row's key is ordered by: the table, and for a region its start and its ID.
fn parts(row: &[u8]) -> (&[u8], Option<[&[u8]; 2]>) {
    let Some(first) = row.iter().position(|&byte| byte == b',') else { return (row, None) };
    let (table, rest) = (&row[..first], &row[first + 1..]);
    let last = rest.iter().rposition(|&byte| byte == b',');
    (table, Some(last.map_or([rest, &[]], |last| [&rest[..last], &rest[last + 1..]])))
}

struct MetaScanner {
    store: Arc<dyn Store>,
    server: ServerName,
    selector: Selector,
    /// The low one and the high one.
    bounds: (Bound<Vec<u8>>, Bound<Vec<u8>>),
    is_reversed: bool,
    /// Those that it has not come to. None is opened before then.
    tables: VecDeque<TableName>,
    /// A table, and the numbers of its rows that are left.
    current: Option<(Listing, Range<usize>)>,
}

/// A table's rows: the first has its state, and each other a region.
struct Listing {
    table: TableName,
    is_enabled: bool,
    splits: Vec<Vec<u8>>,
}

impl Listing {
    fn key(&self, number: usize) -> Vec<u8> {
        match number.checked_sub(1) {
            Some(index) => RegionInfo::nth(&self.table, &self.splits, index).name(),
            None => self.table.to_string().into(),
        }
    }

    /// The numbers of the rows between two bounds.
    fn between(&self, (low, high): &(Bound<Vec<u8>>, Bound<Vec<u8>>)) -> Range<usize> {
        let numbers = Vec::from_iter(0..self.splits.len() + 2);
        let before = |row| numbers.partition_point(|&number| parts(&self.key(number)) < parts(row));
        let through = |row| numbers.partition_point(|&number| parts(&self.key(number)) <= parts(row));
        let start = match low {
            Included(row) => before(row),
            Excluded(row) => through(row),
            Unbounded => 0,
        };
        start..match high {
            Included(row) => through(row),
            Excluded(row) => before(row),
            Unbounded => numbers.len(),
        }
    }

    fn row(&self, number: usize, server: &ServerName) -> Row {
        let (key, mut row) = (self.key(number), Row::new());
        let mut put = |family: &str, qualifier: &str, value: &[u8]| {
            let (family, qualifier, timestamp) = (family.as_bytes(), qualifier.as_bytes(), server.start_code as i64);
            row.push(&Cell {
                key: Key { row: &key, family, qualifier, timestamp, kind: CellKind::Put },
                value,
                tags: &[],
            });
        };
        if let Some(index) = number.checked_sub(1) {
            put("info", "regioninfo", &RegionInfo::nth(&self.table, &self.splits, index).to_cell_value());
            // Clients keep the location with the greater number, so it must rise with each start.
            put("info", "seqnumDuringOpen", &server.start_code.to_be_bytes());
            put("info", "server", server.address().as_bytes());
            put("info", "serverstartcode", &server.start_code.to_be_bytes());
            put("info", "sn", server.to_string().as_bytes());
            put("info", "state", if self.is_enabled { b"OPEN" } else { b"CLOSED" });
        } else {
            put("table", "state", &TableState::new(self.is_enabled).encode_to_vec());
        }
        row
    }
}

impl MetaScanner {
    fn next_whole_row(&mut self) -> Result<Option<Row>> {
        loop {
            if let Some((listing, numbers)) = &mut self.current
                && let Some(number) = if self.is_reversed { numbers.next_back() } else { numbers.next() }
            {
                return Ok(Some(listing.row(number, &self.server)));
            }
            let Some(table) = (if self.is_reversed { self.tables.pop_back() } else { self.tables.pop_front() }) else {
                return Ok(None);
            };
            let info = match self.store.describe(&table) {
                Err(Error::NoTable(_)) => continue,
                info => info?,
            };
            let listing = Listing { table, is_enabled: info.is_enabled, splits: info.splits };
            let numbers = listing.between(&self.bounds);
            self.current = Some((listing, numbers));
        }
    }
}

impl Scanner for MetaScanner {
    fn next(&mut self, into: &mut Row) -> Result<bool> {
        into.clear();
        while into.is_empty()
            && let Some(row) = self.next_whole_row()?
        {
            if !self.selector.select(&row, into)? {
                (self.tables, self.current) = Default::default();
            }
        }
        Ok(!into.is_empty())
    }
}
