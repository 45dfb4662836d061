//! Writing a file of version 3.

use std::io::Write;
use std::ops::Range;

use crate::bloom::FilterWriter;
use crate::columns::Column;
use crate::encoding::{Encoder, Step, Values};
use crate::frame::{self, FrameWriter, Kind};
use crate::index::IndexWriter;
use crate::prefix::compare;
use crate::statistics::Statistics;
use crate::trailer::COMPARATOR;
use crate::{
    Bloom, Cell, CellKind, Columns, Compression, Encoding, Error, FileInfo, Key, Result, Summary, Trailer, info,
};

/// The largest [`block_size`](WriterOptions::block_size), as in HBase.
pub const MAX_BLOCK_SIZE: usize = 16 << 20;

/// How to write a file. The defaults are those of an HBase family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WriterOptions {
    /// Any codec.
    pub compression: Compression,
    /// NONE or FAST_DIFF.
    pub encoding: Encoding,
    /// NONE or ROW.
    pub bloom: Bloom,
    /// A data block ends once its cells take this many bytes before encoding.
    pub block_size: usize,
    /// An index block ends once it takes this many bytes and has 16 entries.
    pub index_block_size: usize,
    /// Whether cells may have tags.
    pub has_tags: bool,
    /// When the file was made, in milliseconds since 1970. The writer reads no clock, so equal cells give equal files.
    pub created: i64,
}

impl Default for WriterOptions {
    fn default() -> Self {
        Self {
            compression: Compression::None,
            encoding: Encoding::None,
            bloom: Bloom::Row,
            block_size: 64 << 10,
            index_block_size: 128 << 10,
            has_tags: false,
            created: 0,
        }
    }
}

impl WriterOptions {
    /// Refuses what cannot be written, as [`Writer::new`] does.
    pub fn check(&self) -> Result<()> {
        let cause = if !matches!(self.encoding, Encoding::None | Encoding::FastDiff) {
            format!("the encoding {} is only read; use NONE or FAST_DIFF", self.encoding)
        } else if self.bloom == Bloom::RowCol {
            format!("the Bloom filter {} is only read; use NONE or ROW", self.bloom)
        } else if self.block_size.max(self.index_block_size) > MAX_BLOCK_SIZE {
            format!("a block size may be at most {MAX_BLOCK_SIZE}")
        } else {
            return Ok(());
        };
        Err(Error::Refused(cause))
    }
}

/// Writes the cells of one family, in order. It buffers, so `W` need not.
pub struct Writer<W> {
    options: WriterOptions,
    frames: FrameWriter<W>,
    encoder: Encoder,
    index: IndexWriter,
    filter: FilterWriter,
    statistics: Statistics,
    trailer: Trailer,
    /// The flat key that the index will have for the open block.
    block_key: Vec<u8>,
    first_row: Vec<u8>,
    last: LastKey,
}

struct LastKey {
    row: Vec<u8>,
    family: Vec<u8>,
    qualifier: Vec<u8>,
    timestamp: i64,
    kind: CellKind,
}

impl LastKey {
    #[inline]
    fn key(&self) -> Key<'_> {
        let Self { row, family, qualifier, timestamp, kind } = self;
        Key { row, family, qualifier, timestamp: *timestamp, kind: *kind }
    }
}

impl<W: Write> Writer<W> {
    /// Begins a file.
    pub fn new(out: W, options: &WriterOptions) -> Result<Self> {
        options.check()?;
        Ok(Self {
            options: options.clone(),
            frames: FrameWriter::new(out, options.compression),
            encoder: Encoder::new(options.encoding, options.has_tags),
            index: IndexWriter::new(options.index_block_size),
            filter: FilterWriter::default(),
            statistics: Statistics::new(),
            trailer: Trailer { first_block_offset: u64::MAX, last_block_offset: u64::MAX, ..Trailer::default() },
            block_key: Vec::new(),
            first_row: Vec::new(),
            last: LastKey { row: vec![], family: vec![], qualifier: vec![], timestamp: 0, kind: CellKind::Put },
        })
    }

    /// Adds a cell at or after the last one. A cell that is refused leaves the writer as it was.
    #[inline]
    pub fn append(&mut self, cell: &Cell) -> Result<()> {
        cell.check()?;
        if !self.options.has_tags && !cell.tags.is_empty() {
            return Err(Error::Refused("a cell has tags, but the file was begun without `has_tags`".into()));
        }
        let (key, before) = (&cell.key, self.last.key());
        let step = if self.statistics.cells == 0 {
            (self.first_row, self.last.family) = (key.row.into(), key.family.into());
            self.begin_block(cell, *key)?;
            Step::Row(0)
        } else {
            let step = Step::between(&before, key).filter(|_| compare(key.family, before.family).0.is_eq());
            let step = step.ok_or_else(|| misplaced(&before, key))?;
            // HBase expects equal keys to share a block.
            let limit = if matches!(step, Step::Same) { MAX_BLOCK_SIZE } else { self.options.block_size };
            if (1..limit).contains(&self.encoder.flat_size) {
                self.encoder.next(cell, &before, step, &mut self.frames.buffer);
            } else {
                self.begin_block(cell, step.separator(*key))?;
            }
            step
        };

        if let Step::Row(_) = step {
            self.begin_row(key.row);
        }
        key.qualifier.clone_into(&mut self.last.qualifier);
        (self.last.timestamp, self.last.kind) = (key.timestamp, key.kind);
        self.statistics.add(cell);
        Ok(())
    }

    /// Adds a put for each of the columns that has a value, in a fraction of the time that [`append`](Self::append)
    /// would take. Each of `values` is a place in `text`, which is best followed by 16 bytes more. Returns the number
    /// of cells.
    #[inline(always)]
    pub fn append_row(
        &mut self,
        row: &[u8],
        timestamp: i64,
        columns: &Columns,
        text: &[u8],
        values: &[Option<Range<usize>>],
    ) -> Result<u64> {
        let (before, mut rest, values) = (self.statistics.cells, &columns.columns[..], Values { text, places: values });
        let (order, common) = compare(&self.last.row, row);
        let follows_put = self.last.kind == CellKind::Put && compare(&self.last.family, &columns.family).0.is_eq();
        let mut new_row = Some((row, timestamp, common));
        let mut is_quick = follows_put && order.is_lt();
        while !rest.is_empty() {
            let (last, limit, out) = (self.last.key(), self.options.block_size, &mut self.frames.buffer);
            if is_quick && let Some(added) = self.encoder.next_puts(&last, new_row, &mut rest, values, limit, out) {
                if new_row.is_some() {
                    self.begin_row(row);
                }
                added.last.copy_qualifier(&mut self.last.qualifier);
                self.last.timestamp = timestamp;
                self.statistics.add_puts(&added, timestamp);
            } else if !self.append_column(row, timestamp, &columns.family, &mut rest, values)? {
                break;
            }
            (new_row, is_quick) = (None, true);
        }
        Ok(self.statistics.cells - before)
    }

    /// Adds the first of the columns that has a value, if any, and takes those up to it off.
    #[inline(never)]
    fn append_column(
        &mut self,
        row: &[u8],
        timestamp: i64,
        family: &[u8],
        columns: &mut &[Column],
        values: Values,
    ) -> Result<bool> {
        while let Some(column) = columns.split_off_first() {
            if let Some(Some(value)) = values.places.get(column.value) {
                let key = Key { row, family, qualifier: column.qualifier(), timestamp, kind: CellKind::Put };
                return self.append(&Cell { key, value: &values.text[value.clone()], tags: &[] }).map(|()| true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn begin_row(&mut self, row: &[u8]) {
        row.clone_into(&mut self.last.row);
        if self.options.bloom == Bloom::Row {
            self.filter.add(row);
        }
    }

    /// About how many bytes the file has so far.
    pub fn size(&self) -> u64 {
        self.frames.position()
    }

    fn begin_block(&mut self, cell: &Cell, index_key: Key) -> Result<()> {
        self.end_block(false)?;
        self.block_key.clear();
        index_key.write_flat(&mut self.block_key);
        self.frames.begin();
        self.encoder.first(cell, &mut self.frames.buffer);
        Ok(())
    }

    fn end_block(&mut self, is_last: bool) -> Result<()> {
        if self.frames.has_failed() {
            return Err(frame::failed_before().into());
        }
        if self.encoder.flat_size > 0 {
            self.encoder.end(self.frames.block());
            let block = self.frames.end(self.options.encoding.block_kind())?;
            (self.trailer.first_block_offset, self.trailer.last_block_offset) = (0, block.offset);
            self.index.add(block, &self.block_key, &mut self.frames)?;
        }
        Ok(self.filter.write_chunk(&mut self.frames, is_last)?)
    }

    /// Writes the rest of the file and flushes it. Syncing is the caller's part.
    pub fn finish(mut self) -> Result<(W, Summary)> {
        self.end_block(true)?;
        let cells = self.statistics.cells;
        let has_filter = self.options.bloom == Bloom::Row && cells > 0;
        let file_info = self.file_info(has_filter);
        let Self { mut frames, mut trailer, .. } = self;
        self.index.finish(&mut frames, &mut trailer)?;
        frames.write(Kind::RootIndex, |_| {})?; // The index of meta blocks, of which there are none.
        trailer.file_info_offset = frames.write(Kind::FileInfo, |out| file_info.write(out))?.offset;
        if has_filter {
            frames.write(Kind::BloomIndex, |out| self.filter.write_index(out))?;
        }

        let trailer = Trailer { cells, plain_size: frames.plain_size, comparator: COMPARATOR.into(), ..trailer };
        let trailer = trailer.into_bytes(self.options.compression);
        let (len, unprotected_crc) = (frames.position() + trailer.len() as u64, frame::crc32c(&trailer));
        let summary = Summary { len, cells, first_row: self.first_row, last_row: self.last.row, unprotected_crc };
        Ok((frames.finish(&trailer)?, summary))
    }

    fn file_info(&self, has_filter: bool) -> FileInfo {
        let mut file = FileInfo::default();
        self.statistics.describe(&mut file, self.options.has_tags);
        file.add("hfile.CREATE_TIME_TS", self.options.created.to_be_bytes());
        // Marks a file that has no sequence numbers of its own: a region gives it one when it loads it.
        file.add("BULKLOAD_TIMESTAMP", self.options.created.to_be_bytes());
        file.add(info::OWN_CELLS, self.statistics.cells.to_be_bytes());
        if self.options.encoding != Encoding::None {
            file.add(info::ENCODING, self.options.encoding.to_string());
        }
        if self.statistics.cells > 0 {
            file.add(info::LAST_KEY, self.last.key().to_flat());
        }
        if has_filter {
            file.add(info::BLOOM_TYPE, self.options.bloom.to_string());
            file.add("LAST_BLOOM_KEY", &self.last.row[..]);
        }
        file
    }
}

#[cold]
fn misplaced(before: &Key, key: &Key) -> Error {
    let rule = if before.family == key.family { "cells must come in order" } else { "a file holds one family" };
    Error::Refused(format!("{key} came after {before}, but {rule}"))
}
