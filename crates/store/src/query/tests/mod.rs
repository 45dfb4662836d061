//! A cursor over a list of cells, and the tests that use it.

mod effort;
mod model;
mod recorded;

use super::{Cursor, Retention, RowScanner};
use crate::{Cell, CellKind, Error, Family, Key, Result, Row, Scan, Scanner, Schema, Selection};

const NOW: i64 = 10_000;

#[derive(Clone, Debug, PartialEq)]
struct Stored {
    row: Vec<u8>,
    family: Vec<u8>,
    qualifier: Vec<u8>,
    timestamp: i64,
    kind: CellKind,
    value: Vec<u8>,
    tags: Vec<u8>,
}

impl Stored {
    fn new(Cell { key, value, tags }: Cell) -> Self {
        let [row, family, qualifier, value, tags] = [key.row, key.family, key.qualifier, value, tags].map(Vec::from);
        Self { row, family, qualifier, timestamp: key.timestamp, kind: key.kind, value, tags }
    }

    fn put(row: &[u8], family: &[u8], qualifier: &[u8], timestamp: i64, value: &[u8]) -> Self {
        Self::new(Cell { key: Key { row, family, qualifier, timestamp, kind: CellKind::Put }, value, tags: &[] })
    }

    /// The TTL goes behind a tag of another type.
    fn expiring(self, ttl: i64) -> Self {
        Self { tags: [&[0, 2, 1, 0, 0, 9, 8][..], &ttl.to_be_bytes()].concat(), ..self }
    }

    fn key(&self) -> Key<'_> {
        let Self { row, family, qualifier, .. } = self;
        Key { row, family, qualifier, timestamp: self.timestamp, kind: self.kind }
    }

    fn cell(&self) -> Cell<'_> {
        Cell { key: self.key(), value: &self.value, tags: &self.tags }
    }
}

/// Cells in a cursor's order, with their schema.
struct Table {
    schema: Schema,
    cells: Vec<Stored>,
}

impl Table {
    fn new(families: impl IntoIterator<Item = Family>, written: &[Stored]) -> Self {
        let mut cells: Vec<Stored> = written.iter().rev().cloned().collect();
        cells.sort_by(|a, b| a.key().cmp(&b.key()));
        Self { schema: Schema::new("t".parse().unwrap(), families), cells }
    }

    fn cursor(&self, moves: usize) -> Listed<'_> {
        Listed { cells: &self.cells, at: usize::MAX, moves }
    }

    fn get_within(&self, moves: usize, row: &[u8], selection: &Selection) -> Result<Vec<Stored>> {
        let mut into = Row::new();
        super::get(&mut self.cursor(moves), row, selection, &self.schema, NOW, &mut into)?;
        Ok(into.cells().map(Stored::new).collect())
    }

    fn scan_within(&self, moves: usize, scan: &Scan) -> Result<Vec<Stored>> {
        let mut scanner = RowScanner::new(self.cursor(moves), scan, &self.schema, NOW)?;
        let (mut row, mut cells) = (Row::new(), Vec::new());
        let mut was_cut = false;
        while scanner.next(&mut row)? {
            assert!(!row.is_empty() && (was_cut || cells.last().is_none_or(|last: &Stored| last.row != row.key())));
            was_cut = row.is_cut();
            cells.extend(row.cells().map(Stored::new));
        }
        assert!(row.is_empty() && !scanner.next(&mut row)?);
        Ok(cells)
    }

    fn get(&self, row: &[u8], selection: &Selection) -> Vec<Stored> {
        self.get_within(usize::MAX, row, selection).unwrap()
    }

    fn scan(&self, scan: &Scan) -> Vec<Stored> {
        let whole = self.scan_within(usize::MAX, scan).unwrap();
        let in_parts = Scan { part_size: Some(whole.len() % 3 * 100), ..scan.clone() };
        assert!(self.scan_within(usize::MAX, &in_parts).unwrap() == whole, "{in_parts:?}");
        whole
    }

    fn compacted(&self, drops_markers: bool) -> Self {
        let mut cells = self.cells.clone();
        for family in &self.schema.families {
            let mut retention = Retention::new(family, NOW, drops_markers);
            cells.retain(|cell| cell.family != family.name.as_bytes() || retention.keeps(&cell.cell()));
        }
        Self { schema: self.schema.clone(), cells }
    }
}

struct Listed<'a> {
    cells: &'a [Stored],
    at: usize,
    /// It fails once it has made so many.
    moves: usize,
}

impl Listed<'_> {
    fn go(&mut self, to: usize) -> Result<()> {
        self.moves = self.moves.checked_sub(1).ok_or_else(|| Error::Io("too many moves".into()))?;
        self.at = to;
        Ok(())
    }
}

impl Cursor for Listed<'_> {
    fn cell(&self) -> Option<Cell<'_>> {
        self.cells.get(self.at).map(Stored::cell)
    }

    fn advance(&mut self) -> Result<()> {
        assert!(self.at < self.cells.len());
        self.go(self.at + 1)
    }

    fn seek(&mut self, key: &Key) -> Result<()> {
        self.go(self.cells.partition_point(|cell| cell.key() < *key))
    }

    fn row_before(&mut self, limit: Option<&[u8]>, row: &mut Vec<u8>) -> Result<bool> {
        let below = self.cells.partition_point(|cell| limit.is_none_or(|limit| *cell.row < *limit));
        self.go(usize::MAX)?;
        Ok(self.cells[..below].last().map(|cell| row.clone_from(&cell.row)).is_some())
    }
}
