//! The call `Mutate`: a put, a delete, an increment or an append, of one row.

use std::collections::BTreeMap;

use bytes::Bytes;
use howdah_store::{Batch, Cell, CellKind, Change, Deletion, Error, Key, Result};
use prost::{Enumeration, Message};

use super::decoding::malformed;
use super::names::copy;
use super::{
    CellReader, CellWriter, ConditionMessage, NameBytes, RegionSpecifier, RowResult, Shape, Shaped, TimeRange,
};

/// The timestamp that the server replaces with its time.
const LATEST: i64 = i64::MAX;

const TTL: &str = "_ttl";

#[derive(Clone, PartialEq, Message)]
pub struct MutateRequest {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
    #[prost(message, required, tag = 2)]
    pub mutation: Mutation,
    #[prost(message, optional, boxed, tag = 3)]
    pub condition: Option<Box<ConditionMessage>>,
    /// With the mutation's nonce, it tells a repeated call from a new one.
    #[prost(uint64, tag = 4)]
    pub nonce_group: u64,
}

impl Shaped for MutateRequest {
    const SHAPE: Shape = Shape(&[(2, Mutation::SHAPE)]);
}

#[derive(Clone, PartialEq, Message)]
pub struct MutateResponse {
    #[prost(message, optional, tag = 1)]
    pub result: Option<RowResult>,
    /// Whether the condition held.
    #[prost(bool, optional, tag = 2)]
    pub processed: Option<bool>,
}

impl Shaped for MutateResponse {
    const SHAPE: Shape = Shape(&[(1, Shape::FLAT)]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
pub enum MutationKind {
    Append = 0,
    Increment = 1,
    Put = 2,
    Delete = 3,
}

#[derive(Clone, PartialEq, Message)]
pub struct Mutation {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub row: Bytes,
    /// A [`MutationKind`].
    #[prost(int32, required, tag = 2)]
    pub kind: i32,
    /// Its cells, unless they are in the block.
    #[prost(message, repeated, tag = 3)]
    pub columns: Vec<ColumnValues>,
    #[prost(int64, optional, tag = 4)]
    pub timestamp: Option<i64>,
    #[prost(message, repeated, tag = 5)]
    pub attributes: Vec<NameBytes>,
    /// Where an increment or an append looks for the old value.
    #[prost(message, optional, tag = 7)]
    pub time: Option<TimeRange>,
    /// How many cells it has in the block.
    #[prost(uint32, tag = 8)]
    pub cell_count: u32,
    /// 0 is none.
    #[prost(uint64, tag = 9)]
    pub nonce: u64,
}

impl Shaped for Mutation {
    const SHAPE: Shape = Shape(&[(3, Shape::FLAT)]);
}

#[derive(Clone, PartialEq, Message)]
pub struct ColumnValues {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub family: Bytes,
    #[prost(message, repeated, tag = 2)]
    pub values: Vec<QualifierValue>,
}

#[derive(Clone, PartialEq, Message)]
pub struct QualifierValue {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub qualifier: Bytes,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub value: Bytes,
    #[prost(int64, optional, tag = 3)]
    pub timestamp: Option<i64>,
    /// In a delete: 0 for a version, 1 for a column, 2 for the family and 3 for a version of the family.
    #[prost(uint32, optional, tag = 4)]
    pub deletion: Option<u32>,
    #[prost(bytes = "bytes", tag = 5)]
    pub tags: Bytes,
}

/// Reading one, as a server does. Each of these takes the mutation's cells off `block`, even if it then fails.
impl Mutation {
    pub fn to_kind(&self) -> Result<MutationKind> {
        self.kind.try_into().map_err(malformed)
    }

    /// Whether an increment or an append wants the new cells in the answer.
    pub fn wants_result(&self) -> bool {
        NameBytes::flag(&self.attributes, "_rr_").unwrap_or(true)
    }

    /// The milliseconds for which its cells live.
    pub fn ttl(&self) -> Result<Option<i64>> {
        let ttl = NameBytes::find(&self.attributes, TTL).map(|ttl| ttl.try_into().map(i64::from_be_bytes));
        ttl.transpose().map_err(|_| malformed("a TTL must have 8 bytes"))
    }

    /// Adds a put or a delete to a batch, or fails and adds nothing.
    pub fn add_to(&self, block: &mut CellReader, batch: &mut Batch) -> Result<()> {
        let own = block.take(self.cell_count)?;
        let (kind, ttl) = (self.to_kind()?, self.ttl()?);
        let mut is_empty = true;
        self.each_cell(own, |Cell { key, .. }| {
            is_empty = false;
            match (kind, key.kind) {
                (MutationKind::Put, CellKind::Put) => Ok(()),
                (MutationKind::Delete, found) if found > CellKind::Put && found < CellKind::Maximum => Ok(()),
                (_, found) => Err(malformed(format_args!("a cell of the kind {found:?} is in a {kind:?}"))),
            }
        })?;
        match kind {
            MutationKind::Delete if is_empty => _ = batch.delete(&self.row, Deletion::Row, self.timestamp),
            _ if is_empty => return Err(Error::Invalid("a put needs at least one column".into())),
            _ => {}
        }
        self.each_cell(own, |cell @ Cell { key, value, .. }| {
            match ttl.filter(|_| kind == MutationKind::Put) {
                Some(ttl) => batch.put_expiring(key.row, key.family, key.qualifier, Some(key.timestamp), value, ttl),
                None => batch.add(cell),
            };
            Ok(())
        })
    }

    /// What an increment or an append does.
    pub fn changes(&self, block: &mut CellReader) -> Result<Vec<Change>> {
        let own = block.take(self.cell_count)?;
        let (kind, mut changes) = (self.to_kind()?, Vec::new());
        self.each_cell(own, |Cell { key, value, .. }| {
            let (family, qualifier) = (key.family.to_vec(), key.qualifier.to_vec());
            changes.push(match (kind, value.try_into()) {
                (MutationKind::Append, _) => Change::Append { family, qualifier, bytes: value.to_vec() },
                (MutationKind::Increment, Ok(amount)) => {
                    Change::Increment { family, qualifier, amount: i64::from_be_bytes(amount) }
                }
                _ => return Err(malformed("an increment's amount must have 8 bytes")),
            });
            Ok(())
        })?;
        Ok(changes)
    }

    #[inline]
    fn each_cell(&self, mut own: CellReader, mut each: impl FnMut(Cell) -> Result<()>) -> Result<()> {
        while !own.0.is_empty() {
            let cell = own.cell()?;
            if cell.key.row != self.row {
                return Err(malformed("a cell is not in the row of its mutation"));
            }
            each(cell)?;
        }
        let is_delete = self.kind == MutationKind::Delete as i32;
        let mut size = 0;
        for ColumnValues { family, values } in &self.columns {
            for QualifierValue { qualifier, value, timestamp, deletion, tags } in values {
                let (kind, qualifier): (_, &[u8]) = match deletion.unwrap_or(0) {
                    _ if !is_delete => (CellKind::Put, qualifier),
                    0 => (CellKind::Delete, qualifier),
                    1 => (CellKind::DeleteColumn, qualifier),
                    2 => (CellKind::DeleteFamily, &[]),
                    3 => (CellKind::DeleteFamilyVersion, &[]),
                    other => return Err(malformed(format_args!("{other} is not a kind of delete"))),
                };
                // The row and the family are sent once, and stored with each cell.
                size += self.row.len() + family.len();
                if size > super::MAX_FRAME {
                    return Err(Error::Invalid("the keys of a mutation's cells are larger than a frame".into()));
                }
                let timestamp = timestamp.or(self.timestamp.filter(|_| !is_delete)).unwrap_or(LATEST);
                each(Cell { key: Key { row: &self.row, family, qualifier, timestamp, kind }, value, tags })?;
            }
        }
        Ok(())
    }
}

/// Making one, as a client does. Its cells go to `block`.
impl Mutation {
    /// The type of the tag that holds a cell's TTL, which is sent as an attribute.
    pub const TTL_TAG: u8 = 8;

    /// Gives the puts and deletes that a row's cells from a [`Batch`] amount to, in their order.
    pub fn of_row(cells: &[Cell], block: &mut CellWriter, mut each: impl FnMut(Self)) {
        let ttl = |cell: &Cell<'_>| cell.each_tag().find(|(kind, _)| *kind == Self::TTL_TAG).map(|(_, ttl)| copy(ttl));
        let go_together = |a: &Cell, b: &Cell| match (a.key.kind, b.key.kind) {
            (CellKind::Put, CellKind::Put) => ttl(a) == ttl(b),
            (CellKind::Put | CellKind::Maximum, _) | (_, CellKind::Put | CellKind::Maximum) => false,
            _ => true,
        };
        for cells in cells.chunk_by(go_together) {
            let Key { row, timestamp, kind, .. } = cells[0].key;
            let mut mutation = Self { row: copy(row), kind: MutationKind::Delete as i32, ..Self::default() };
            if kind == CellKind::Maximum {
                mutation.timestamp = Some(timestamp);
            } else {
                cells.iter().for_each(|cell| block.push(cell));
                mutation.cell_count = cells.len() as u32;
            }
            if kind == CellKind::Put {
                mutation.kind = MutationKind::Put as i32;
                mutation.attributes.extend(ttl(&cells[0]).map(|ttl| NameBytes::new(TTL, ttl)));
            }
            each(mutation);
        }
    }

    /// The increment or the append that makes these changes, if there are any.
    pub fn of_changes(row: &[u8], changes: &[Change], block: &mut CellWriter) -> Result<Option<Self>> {
        let kind_of = |change: &Change| match change {
            Change::Increment { .. } => MutationKind::Increment,
            Change::Append { .. } => MutationKind::Append,
        };
        let Some(kind) = changes.first().map(kind_of) else { return Ok(None) };
        if changes.iter().any(|change| kind_of(change) != kind) {
            return Err(Error::Invalid("HBase cannot increment and append in one step".into()));
        }
        // HBase would apply only one of two changes to a column.
        let mut operands = BTreeMap::<_, Vec<u8>>::new();
        for change in changes {
            let (Change::Increment { family, qualifier, .. } | Change::Append { family, qualifier, .. }) = change;
            let operand = operands.entry((family, qualifier)).or_default();
            match change {
                Change::Append { bytes, .. } => operand.extend(bytes),
                Change::Increment { amount, .. } => {
                    let earlier = operand.first_chunk().map_or(0, |bytes| i64::from_be_bytes(*bytes));
                    *operand = earlier.wrapping_add(*amount).to_be_bytes().into();
                }
            }
        }
        let mut checked = Batch::new();
        for ((family, qualifier), operand) in &operands {
            checked.put(row, family, qualifier, None, operand);
        }
        let cell_count = checked.cells()?.map(|cell| block.push(&cell)).count() as u32;
        Ok(Some(Self { row: copy(row), kind: kind as i32, cell_count, ..Self::default() }))
    }
}
