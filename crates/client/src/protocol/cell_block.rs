//! The cells that travel beside a message, which only says how many belong to each of its parts.
//!
//! ```text
//! block = cell..., perhaps compressed as a whole
//! cell  = size: u32, key size: u32, value size: u32, key, value, [tags size: u16, tags]
//! key   = row size: u16, row, family size: u8, family, qualifier, timestamp: i64, kind: u8
//! ```

use bytes::Bytes;
use howdah_fs::codec::Codec;
use howdah_store::{Cell, Error, Key, Result};

use super::decoding::malformed;
use super::{CellMessage, ConnectionHeader, MAX_FRAME, RowResult};

const KEY_VALUE: &str = "org.apache.hadoop.hbase.codec.KeyValueCodec";
const KEY_VALUE_WITH_TAGS: &str = "org.apache.hadoop.hbase.codec.KeyValueCodecWithTags";

/// Where and how cells are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellFormat {
    /// Inside the messages, without their tags.
    Inline,
    /// In a block, without their tags.
    #[default]
    KeyValue,
    /// In a block.
    KeyValueWithTags,
}

/// How the cells of one connection travel, in both directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellCodec {
    pub format: CellFormat,
    pub compressor: Option<Codec>,
}

impl CellCodec {
    /// The one that a client asks for.
    pub fn of(header: &ConnectionHeader) -> Result<Self> {
        let format = match &*header.codec {
            "" => CellFormat::Inline,
            KEY_VALUE => CellFormat::KeyValue,
            KEY_VALUE_WITH_TAGS => CellFormat::KeyValueWithTags,
            other => return Err(Error::Invalid(format!("the cell codec {other} is not supported; use {KEY_VALUE}"))),
        };
        let name = Some(&header.compressor).filter(|name| !name.is_empty());
        let compressor = name.map(|name| Codec::from_name(name)).transpose();
        Ok(Self { format, compressor: compressor.map_err(|error| Error::Invalid(error.to_string()))? })
    }

    /// A header that asks for it, and for nothing else.
    pub fn header(self) -> ConnectionHeader {
        let codec = match self.format {
            CellFormat::Inline => "",
            CellFormat::KeyValue => KEY_VALUE,
            CellFormat::KeyValueWithTags => KEY_VALUE_WITH_TAGS,
        };
        let compressor = self.compressor.map_or("", Codec::class_name);
        ConnectionHeader { codec: codec.into(), compressor: compressor.into(), ..ConnectionHeader::default() }
    }

    /// The plain form of a block that arrived.
    pub fn unpack(self, block: Bytes) -> Result<Bytes> {
        let Some(compressor) = self.compressor.filter(|_| !block.is_empty()) else { return Ok(block) };
        let mut plain = Vec::new();
        compressor.decompress(&block, &mut plain, MAX_FRAME).map_err(malformed)?;
        Ok(plain.into())
    }
}

/// The cells that are left of a plain block.
#[derive(Clone, Copy, Debug, Default)]
pub struct CellReader<'a>(pub &'a [u8]);

impl<'a> CellReader<'a> {
    /// Takes the next cell.
    #[inline]
    pub fn cell(&mut self) -> Result<Cell<'a>> {
        self.take_flat().and_then(parse).ok_or_else(|| malformed("a cell in its block is missing or damaged"))
    }

    /// Takes the next cells, without looking inside them.
    #[inline]
    pub fn take(&mut self, count: u32) -> Result<Self> {
        let all = self.0;
        (0..count).try_for_each(|_| self.take_flat().map(drop)).ok_or_else(|| malformed("its block lacks cells"))?;
        Ok(Self(&all[..all.len() - self.0.len()]))
    }

    #[inline]
    fn take_flat(&mut self) -> Option<&'a [u8]> {
        let size = take_size(&mut self.0)?;
        self.0.split_off(..size)
    }
}

#[inline]
fn take_size(bytes: &mut &[u8]) -> Option<usize> {
    let (size, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u32::from_be_bytes(*size) as usize)
}

#[inline]
fn parse(mut flat: &[u8]) -> Option<Cell<'_>> {
    let (key_size, value_size) = (take_size(&mut flat)?, take_size(&mut flat)?);
    let (key, value) = (Key::from_flat(flat.split_off(..key_size)?)?, flat.split_off(..value_size)?);
    match flat {
        [] => Some(Cell { key, value, tags: &[] }),
        [high, low, tags @ ..] if usize::from(u16::from_be_bytes([*high, *low])) == tags.len() => {
            Some(Cell { key, value, tags })
        }
        _ => None,
    }
}

/// Gathers the cells of one call or answer. Its memory serves the next one too.
#[derive(Debug, Default)]
pub struct CellWriter {
    codec: CellCodec,
    block: Vec<u8>,
    packed: Vec<u8>,
}

impl CellWriter {
    pub fn new(codec: CellCodec) -> Self {
        Self { codec, ..Self::default() }
    }

    /// Whether cells go inside the messages, so that [`push`](Self::push) must not be used.
    pub fn is_inline(&self) -> bool {
        self.codec.format == CellFormat::Inline
    }

    /// Adds a cell to the block.
    #[inline]
    pub fn push(&mut self, Cell { key, value, tags }: &Cell) {
        let tags = if self.codec.format == CellFormat::KeyValueWithTags { *tags } else { &[] };
        let key_size = key.flat_len();
        let size = 8 + key_size + value.len() + if tags.is_empty() { 0 } else { 2 + tags.len() };
        let mut head = [0; 14];
        head[..4].copy_from_slice(&(size as u32).to_be_bytes());
        head[4..8].copy_from_slice(&(key_size as u32).to_be_bytes());
        head[8..12].copy_from_slice(&(value.len() as u32).to_be_bytes());
        head[12..].copy_from_slice(&(key.row.len() as u16).to_be_bytes());
        let mut tail = [key.kind as u8; 9];
        tail[..8].copy_from_slice(&key.timestamp.to_be_bytes());
        let block = &mut self.block;
        block.reserve(4 + size);
        block.extend_from_slice(&head);
        block.extend_from_slice(key.row);
        block.push(key.family.len() as u8);
        block.extend_from_slice(key.family);
        block.extend_from_slice(key.qualifier);
        block.extend_from_slice(&tail);
        block.extend_from_slice(value);
        if !tags.is_empty() {
            block.extend_from_slice(&(tags.len() as u16).to_be_bytes());
            block.extend_from_slice(tags);
        }
    }

    /// The result that has these cells: in itself, or in the block.
    #[inline]
    pub fn result<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>>) -> RowResult {
        if self.is_inline() {
            let cells = cells.map(|cell| CellMessage::from(&Cell { tags: &[], ..cell })).collect();
            return RowResult { cells, ..RowResult::default() };
        }
        RowResult { cell_count: cells.map(|cell| self.push(&cell)).count() as u32, ..RowResult::default() }
    }

    /// The bytes in the block, before compression.
    pub fn size(&self) -> usize {
        self.block.len()
    }

    /// Drops what was added since it had this size.
    pub fn truncate(&mut self, size: usize) {
        self.block.truncate(size);
    }

    /// Empties the block.
    pub fn clear(&mut self) {
        self.block.clear();
    }

    /// The block as it is sent.
    pub fn finish(&mut self) -> Result<&[u8]> {
        let Some(compressor) = self.codec.compressor.filter(|_| !self.block.is_empty()) else { return Ok(&self.block) };
        self.packed.clear();
        compressor.compress(&self.block, &mut self.packed)?;
        Ok(&self.packed)
    }
}
