//! A row as a job's key and value.

use std::fmt;

use howdah_mapreduce::Bytes;
use howdah_mapreduce::writable::{Key as JobKey, KeyReader, Writable};
use howdah_store::{Cell, CellKind, Deletion, Key};

use super::{text, wire};

/// The timestamp that stands for the time of the load.
const AUTOMATIC: i64 = i64::MAX;

/// HBase's `ImmutableBytesWritable`. It is passed as `&[u8]`, and printed as [text](super::text).
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowKey(pub Vec<u8>);

/// The cells of one row: HBase's `Result` when it is read, and its `Put` and `Delete` when it is written. It is passed
/// as a [`RowRef`], and printed as [text](super::text).
///
/// ```
/// use howdah_load::table::Row;
///
/// let mut row = Row::new(b"ada");
/// row.put(b"info", b"born", b"1815").put_at(b"info", b"home", 1000, b"London");
/// assert_eq!(row.view().value(b"info", b"home"), Some(&b"London"[..]));
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Row {
    key: Vec<u8>,
    bytes: Vec<u8>,
}

/// A borrowed [`Row`].
#[derive(Clone, Copy)]
pub struct RowRef<'a>(pub(super) &'a [u8]);

impl Row {
    /// A row with no cells.
    pub fn new(key: &[u8]) -> Self {
        Self { key: key.into(), bytes: Vec::new() }
    }

    /// Makes it another row with no cells, in the same memory.
    pub fn begin(&mut self, key: &[u8]) -> &mut Self {
        key.clone_into(&mut self.key);
        self.bytes.clear();
        self
    }

    /// Adds a value, whose timestamp will be the time of the load.
    pub fn put(&mut self, family: &[u8], qualifier: &[u8], value: &[u8]) -> &mut Self {
        self.put_at(family, qualifier, AUTOMATIC, value)
    }

    /// Adds a value with a timestamp of its own.
    pub fn put_at(&mut self, family: &[u8], qualifier: &[u8], timestamp: i64, value: &[u8]) -> &mut Self {
        self.add(&Cell { key: Key { row: &[], family, qualifier, timestamp, kind: CellKind::Put }, value, tags: &[] })
    }

    /// Adds a marker. As in HBase, it also hides a value that is put with the same timestamp, whether before or after.
    /// A single version can be deleted only by its timestamp.
    pub fn delete(&mut self, what: Deletion, timestamp: Option<i64>) -> &mut Self {
        self.add(&what.marker(&[], timestamp.unwrap_or(AUTOMATIC)))
    }

    /// Adds any cell, as one of this row.
    #[inline]
    pub fn add(&mut self, cell: &Cell) -> &mut Self {
        wire::push_cell(&mut self.bytes, &Cell { key: Key { row: &self.key, ..cell.key }, ..*cell });
        self
    }

    /// Borrows it, to read or to write.
    #[inline]
    pub fn view(&self) -> RowRef<'_> {
        RowRef(&self.bytes)
    }
}

impl<'a> RowRef<'a> {
    /// Its key, which is empty if it has no cells.
    #[inline]
    pub fn key(self) -> &'a [u8] {
        self.cells().next().map_or(&[], |cell| cell.key.row)
    }

    /// Whether it has no cells.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Its cells. From a table they come by family and qualifier, the newest version first.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        Cells(self.0)
    }

    /// The first value that it has for a column, which from a table is the newest.
    pub fn value(self, family: &[u8], qualifier: &[u8]) -> Option<&'a [u8]> {
        let is_it = |key: &Key| key.qualifier == qualifier && key.family == family && key.kind == CellKind::Put;
        self.cells().find(|cell| is_it(&cell.key)).map(|cell| cell.value)
    }
}

struct Cells<'a>(&'a [u8]);

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell<'a>> {
        // Bytes from outside were checked when they were read.
        wire::take_cell(&mut self.0).ok()?
    }
}

impl Writable for Row {
    type Ref<'a> = RowRef<'a>;
    const CLASS: Option<&'static str> = Some("org.apache.hadoop.hbase.client.Result");

    fn view(&self) -> RowRef<'_> {
        self.view()
    }

    fn own(row: RowRef) -> Self {
        Self { key: row.key().into(), bytes: row.0.into() }
    }

    #[inline]
    fn write(row: RowRef, out: &mut Vec<u8>) {
        wire::push_number(out, (row.0.len() + wire::ENDING.len()) as u64);
        out.extend_from_slice(row.0);
        out.extend_from_slice(&wire::ENDING);
    }

    #[inline]
    fn read<'a>(input: &mut &'a [u8]) -> Option<RowRef<'a>> {
        let all = wire::take_bytes(input)?;
        let (mut rest, mut len) = (all, 0);
        while wire::take_cell(&mut rest).ok()?.is_some() {
            len = all.len() - rest.len();
        }
        Some(RowRef(&all[..len]))
    }

    fn print(row: RowRef, out: &mut Vec<u8>) {
        text::print(row, out);
    }

    #[inline]
    fn size(row: RowRef) -> usize {
        let len = row.0.len() + wire::ENDING.len();
        wire::number_len(len as u64) + len
    }

    #[inline]
    fn pack(row: RowRef, out: &mut Vec<u8>) {
        wire::push_number(out, row.0.len() as u64);
        out.extend_from_slice(row.0);
    }

    #[inline]
    fn unpack<'a>(input: &mut &'a [u8]) -> Option<RowRef<'a>> {
        wire::take_bytes(input).map(RowRef)
    }
}

impl Writable for RowKey {
    type Ref<'a> = &'a [u8];
    const CLASS: Option<&'static str> = Some("org.apache.hadoop.hbase.io.ImmutableBytesWritable");

    fn view(&self) -> &[u8] {
        &self.0
    }

    fn own(key: &[u8]) -> Self {
        Self(key.into())
    }

    #[inline]
    fn write(key: &[u8], out: &mut Vec<u8>) {
        Bytes::write(key, out);
    }

    #[inline]
    fn read<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
        Bytes::read(input)
    }

    fn print(key: &[u8], out: &mut Vec<u8>) {
        text::escape(key, out);
    }

    #[inline]
    fn size(key: &[u8]) -> usize {
        Bytes::size(key)
    }
}

impl JobKey for RowKey {
    fn encode(key: &[u8], out: &mut Vec<u8>) {
        Bytes::encode(key, out);
    }

    fn decode<'a>(input: &mut KeyReader<'a>) -> &'a [u8] {
        Bytes::decode(input)
    }

    #[inline]
    fn hash_code(key: &[u8]) -> i32 {
        Bytes::hash_code(key)
    }

    #[inline]
    fn as_sorted_bytes<'a>(key: Self::Ref<'a>) -> Option<&'a [u8]> {
        Some(key)
    }

    #[inline]
    fn from_sorted_bytes(bytes: &[u8]) -> Option<&[u8]> {
        Some(bytes)
    }
}

impl fmt::Debug for RowRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.cells()).finish()
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.view().fmt(f)
    }
}
