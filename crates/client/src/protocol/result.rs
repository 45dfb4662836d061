//! A row as a message. It is also what `Export` writes for each row.

use bytes::Bytes;
use howdah_store::{Cell, CellKind, Key, Result, Row};
use prost::Message;

use super::decoding::malformed;
use super::{CellReader, Shaped};

/// HBase's `Result`.
#[derive(Clone, PartialEq, Message)]
pub struct RowResult {
    #[prost(message, repeated, tag = 1)]
    pub cells: Vec<CellMessage>,
    /// How many more are in the cell block.
    #[prost(uint32, tag = 2)]
    pub cell_count: u32,
    /// Only for a get that asks no more than this.
    #[prost(bool, optional, tag = 3)]
    pub exists: Option<bool>,
    #[prost(bool, optional, tag = 4)]
    pub is_stale: Option<bool>,
    /// Whether the next result may have more of this row.
    #[prost(bool, optional, tag = 5)]
    pub is_partial: Option<bool>,
}

impl Shaped for RowResult {}

impl RowResult {
    /// Adds its cells to `row`, taking those that it does not hold from `block`.
    pub fn add_to(&self, block: &mut CellReader, row: &mut Row) -> Result<()> {
        (0..self.cell_count).try_for_each(|_| block.cell().map(|cell| row.push(&cell)))?;
        self.cells.iter().try_for_each(|cell| cell.to_cell().map(|cell| row.push(&cell)))
    }
}

impl From<&Row> for RowResult {
    /// With the cells inside it, byte for byte as HBase writes a row that it has read.
    fn from(row: &Row) -> Self {
        let cells = row.cells().map(|cell| CellMessage::from(&cell)).collect();
        Self { cells, is_stale: Some(false), is_partial: Some(false), ..Self::default() }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct CellMessage {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub row: Bytes,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub family: Bytes,
    #[prost(bytes = "bytes", required, tag = 3)]
    pub qualifier: Bytes,
    #[prost(int64, required, tag = 4)]
    pub timestamp: i64,
    #[prost(uint32, required, tag = 5)]
    pub kind: u32,
    #[prost(bytes = "bytes", required, tag = 6)]
    pub value: Bytes,
    #[prost(bytes = "bytes", tag = 7)]
    pub tags: Bytes,
}

impl CellMessage {
    pub fn to_cell(&self) -> Result<Cell<'_>> {
        let kind = u8::try_from(self.kind).ok().and_then(CellKind::from_code);
        let kind = kind.ok_or_else(|| malformed(format_args!("{} is not a kind of cell", self.kind)))?;
        let Self { row, family, qualifier, value, tags, .. } = self;
        Ok(Cell { key: Key { row, family, qualifier, timestamp: self.timestamp, kind }, value, tags })
    }
}

impl From<&Cell<'_>> for CellMessage {
    fn from(Cell { key, value, tags }: &Cell) -> Self {
        let parts = [key.row, key.family, key.qualifier, value, tags];
        let mut all = Bytes::from(parts.concat());
        let [row, family, qualifier, value, tags] = parts.map(|part| all.split_to(part.len()));
        Self { row, family, qualifier, timestamp: key.timestamp, kind: key.kind as u32, value, tags }
    }
}
