//! Puts and deletes that are written together.

use howdah_hfile::{MAX_FAMILY, MAX_QUALIFIER, MAX_ROW};

use crate::{Cell, CellKind, Error, Key, Result};

/// The timestamp that stands for "now", as in HBase.
pub(crate) const AUTOMATIC: i64 = i64::MAX;

/// The largest cell, counting its key. HBase's own limit is 10 MiB unless it is raised.
pub(crate) const MAX_CELL: usize = 256 << 20;

const TTL_TAG: u8 = 8;

/// The size of what stands before a cell's bytes.
const HEADER: usize = 22;

/// Puts and deletes, in order. A timestamp of `None` is automatic: of two such writes, the later always wins.
///
/// A row or cell over its limit is not added, and makes the batch an error when it is written.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// See [`encode`].
    bytes: Vec<u8>,
    len: usize,
    problem: Option<Error>,
}

/// What a delete hides. With a timestamp, that is the versions up to it, or for the last two the version at it.
#[derive(Clone, Copy, Debug)]
pub enum Deletion<'a> {
    /// Every family.
    Row,
    /// Every column of a family.
    Family(&'a [u8]),
    /// A family's column.
    Column(&'a [u8], &'a [u8]),
    /// One version of a family's column: without a timestamp, the newest.
    Version(&'a [u8], &'a [u8]),
    /// One version of every column of a family.
    FamilyVersion(&'a [u8]),
}

impl<'a> Deletion<'a> {
    /// The cell that stands for it, as [`Batch::add`] takes it.
    pub fn marker(self, row: &'a [u8], timestamp: i64) -> Cell<'a> {
        let (family, qualifier, kind): (&[u8], &[u8], _) = match self {
            Self::Row => (&[], &[], CellKind::Maximum),
            Self::Family(family) => (family, &[], CellKind::DeleteFamily),
            Self::Column(family, qualifier) => (family, qualifier, CellKind::DeleteColumn),
            Self::Version(family, qualifier) => (family, qualifier, CellKind::Delete),
            Self::FamilyVersion(family) => (family, &[], CellKind::DeleteFamilyVersion),
        };
        Cell { key: Key { row, family, qualifier, timestamp, kind }, value: &[], tags: &[] }
    }
}

impl Batch {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty batch with room for about so many bytes.
    pub fn with_capacity(size: usize) -> Self {
        Self { bytes: Vec::with_capacity(size), ..Self::default() }
    }

    /// Adds a value.
    pub fn put(
        &mut self,
        row: &[u8],
        family: &[u8],
        qualifier: &[u8],
        timestamp: Option<i64>,
        value: &[u8],
    ) -> &mut Self {
        let key = Key { row, family, qualifier, timestamp: timestamp.unwrap_or(AUTOMATIC), kind: CellKind::Put };
        self.add(Cell { key, value, tags: &[] })
    }

    /// Adds a value that expires this many milliseconds after its timestamp, or with its family if that is sooner.
    pub fn put_expiring(
        &mut self,
        row: &[u8],
        family: &[u8],
        qualifier: &[u8],
        timestamp: Option<i64>,
        value: &[u8],
        ttl: i64,
    ) -> &mut Self {
        let key = Key { row, family, qualifier, timestamp: timestamp.unwrap_or(AUTOMATIC), kind: CellKind::Put };
        self.add(Cell { key, value, tags: &ttl_tag(ttl) })
    }

    /// Adds a delete.
    pub fn delete(&mut self, row: &[u8], what: Deletion, timestamp: Option<i64>) -> &mut Self {
        self.add(what.marker(row, timestamp.unwrap_or(AUTOMATIC)))
    }

    /// Adds a cell as it is. A timestamp of `i64::MAX` is automatic, and the kind `Maximum` deletes the row.
    pub fn add(&mut self, cell: Cell) -> &mut Self {
        match check(&cell) {
            Ok(()) => {
                encode(&cell, &mut self.bytes);
                self.len += 1;
            }
            Err(problem) => _ = self.problem.get_or_insert(problem),
        }
        self
    }

    /// The number of puts and deletes.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.len, self.problem) = (0, None);
    }

    /// Its cells, as [`add`](Self::add) takes them, or what is wrong with one.
    pub fn cells(&self) -> Result<impl Iterator<Item = Cell<'_>> + Clone> {
        let mut rest = &self.bytes[..];
        self.problem.clone().map_or(Ok(std::iter::from_fn(move || decode(&mut rest))), Err)
    }
}

/// The tags of a cell that expires so many milliseconds after its timestamp.
pub fn ttl_tag(ttl: i64) -> [u8; 11] {
    let mut tag = [0, 9, TTL_TAG, 0, 0, 0, 0, 0, 0, 0, 0];
    tag[3..].copy_from_slice(&ttl.to_be_bytes());
    tag
}

/// Refuses a row key that is empty or too long.
pub fn check_row(row: &[u8]) -> Result<()> {
    if (1..=MAX_ROW).contains(&row.len()) {
        return Ok(());
    }
    Err(Error::Invalid(format!("a row key must have 1 to {MAX_ROW} bytes, and this has {}", row.len())))
}

pub(crate) fn check(Cell { key, value, tags }: &Cell) -> Result<()> {
    check_row(key.row)?;
    let size = key.row.len() + key.family.len() + key.qualifier.len() + value.len();
    Err(Error::Invalid(match () {
        _ if size > MAX_CELL => format!("a cell may have {MAX_CELL} bytes, and this has {size}"),
        _ if key.timestamp < 0 => format!("a timestamp cannot be negative, and this is {}", key.timestamp),
        _ if key.family.len() > MAX_FAMILY => format!("a family's name has at most {MAX_FAMILY} bytes"),
        _ if key.qualifier.len() > MAX_QUALIFIER => format!("a qualifier has at most {MAX_QUALIFIER} bytes"),
        _ if tags.len() > i16::MAX as usize => "a cell's tags have at most 32,767 bytes".into(),
        _ if key.kind == CellKind::Minimum => "a cell must be a put or a delete".into(),
        _ => return Ok(()),
    }))
}

/// Appends a cell as a batch and the log hold it. Numbers are little-endian.
///
/// ```text
/// i64 timestamp, u8 kind, u8 family length, u16 row length, u16 tags length, u32 qualifier length, u32 value length
/// row, family, qualifier, value, tags
/// ```
///
/// In the log, the highest bit of the tags' length says that the timestamp was automatic.
#[inline]
pub(crate) fn encode(Cell { key, value, tags }: &Cell, out: &mut Vec<u8>) {
    let mut header = [0; HEADER];
    header[..8].copy_from_slice(&key.timestamp.to_le_bytes());
    header[8..10].copy_from_slice(&[key.kind as u8, key.family.len() as u8]);
    header[10..12].copy_from_slice(&(key.row.len() as u16).to_le_bytes());
    header[12..14].copy_from_slice(&(tags.len() as u16).to_le_bytes());
    header[14..18].copy_from_slice(&(key.qualifier.len() as u32).to_le_bytes());
    header[18..].copy_from_slice(&(value.len() as u32).to_le_bytes());
    for part in [&header, key.row, key.family, key.qualifier, value, tags] {
        out.extend_from_slice(part);
    }
}

pub(crate) fn mark_automatic(encoded: &mut [u8]) {
    encoded[13] |= 0x80;
}

pub(crate) fn is_automatic(encoded: &[u8]) -> bool {
    encoded.get(13).is_some_and(|byte| byte & 0x80 != 0)
}

/// Takes a cell off the front of `input`. `None` if there is no whole one.
#[inline(always)]
pub(crate) fn decode<'a>(input: &mut &'a [u8]) -> Option<Cell<'a>> {
    let (header, mut rest) = input.split_first_chunk::<HEADER>()?;
    let short = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
    let long = |at: usize| short(at) | short(at + 2) << 16;
    let (timestamp, kind) = (i64::from_le_bytes(*header.first_chunk()?), CellKind::from_code(header[8])?);
    let mut take = |len: usize| rest.split_off(..len);
    let key =
        Key { row: take(short(10))?, family: take(header[9].into())?, qualifier: take(long(14))?, timestamp, kind };
    let cell = Cell { key, value: take(long(18))?, tags: take(short(12) & 0x7fff)? };
    *input = rest;
    Some(cell)
}
