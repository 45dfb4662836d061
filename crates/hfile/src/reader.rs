//! Opening a file, and finding and reading its blocks.

use howdah_fs::Path;

use crate::bloom::Filter;
use crate::encoding::{Decoder, Layout};
use crate::frame::{HEADER, Header, Kind, MAX_BLOCK};
use crate::index::Index;
use crate::source::{Source, Window};
use crate::trailer::Tail;
use crate::{Block, BlockId, Bloom, Compression, Encoding, FileInfo, Key, Result, RowProbe, Summary, Trailer, info};

/// No more than this is read, or kept in a [`ReadBuffer`], without good reason.
const LARGE: usize = 4 << 20;

/// An open file. It has no position, so many threads can share it.
pub struct Reader {
    pub(crate) source: Source,
    pub(crate) index: Index,
    pub(crate) filter: Option<Filter>,
    pub(crate) tail: Tail,
    pub(crate) layout: Layout,
    info: FileInfo,
    /// Flat, or empty.
    last_key: Vec<u8>,
    summary: Summary,
}

/// Memory to reuse between calls of [`Reader::read_block`], for one file at a time. Once blocks are asked for in
/// sequence, it reads ahead.
#[derive(Default)]
pub struct ReadBuffer {
    pub(crate) window: Window,
    pub(crate) plain: Vec<u8>,
    pub(crate) decoder: Decoder,
}

impl Reader {
    /// Reads the trailer and the blocks before it. Leaves of the index and Bloom chunks are read on first use, and kept.
    pub fn open(path: &Path) -> Result<Self> {
        let mut source = Source::open(path)?;
        let tail = Tail::read(&source)?;
        source.compression = tail.compression;
        let (trailer, plain) = (&tail.trailer, &mut Vec::new());

        let section = opening_section(&source, &tail)?;
        let frames = split_frames(&source, &section, trailer.root_offset)?;
        let frame = |kind| frames.iter().find(|frame| frame.0 == kind).map(|&(_, offset, bytes)| (offset, bytes));
        let required = |kind| frame(kind).ok_or_else(|| source.damaged("its index or its file info is missing"));

        let (offset, bytes) = required(Kind::RootIndex)?;
        let root = source.parse(bytes, offset, Kind::RootIndex, plain, |block| Index::parse_root(block, trailer))?;
        let index = Index::new(&source, root, trailer.index_levels)?;

        let (offset, bytes) = required(Kind::FileInfo)?;
        let info = source.parse(bytes, offset, Kind::FileInfo, plain, FileInfo::parse)?;
        let text = |name| info.get(name).map_or("NONE".into(), String::from_utf8_lossy);
        let encoding = text(info::ENCODING).parse();
        let layout = Layout {
            encoding: encoding.map_err(|why| source.unsupported(format_args!("the encoding {why}")))?,
            has_tags: info.get(info::MAX_TAGS_LEN).is_some(),
            tags_compressed: info.get(info::TAGS_COMPRESSED).is_some_and(|value| value != [0]),
            has_sequence_numbers: info.get("KEY_VALUE_VERSION") == Some(&[0, 0, 0, 1]),
        };

        let filter = match (frame(Kind::BloomIndex), text(info::BLOOM_TYPE).parse()) {
            (Some((offset, bytes)), Ok(kind @ (Bloom::Row | Bloom::RowCol))) => {
                let parse = |block: &[u8]| Filter::parse(block, kind, trailer.root_offset);
                source.parse(bytes, offset, Kind::BloomIndex, plain, parse)?
            }
            _ => None,
        };

        let last_key = info.get(info::LAST_KEY).unwrap_or_default().to_vec();
        let (first_row, last_row) = match (index.first_key(), Key::from_flat(&last_key), trailer.cells) {
            (Some(first), Some(last), 1..) => (first.row.to_vec(), last.row.to_vec()),
            (None, None, 0) => Default::default(),
            _ => return Err(source.damaged("its trailer, index and file info disagree on whether it is empty")),
        };
        let summary = Summary { len: source.len, cells: trailer.cells, first_row, last_row, unprotected_crc: tail.crc };
        Ok(Self { source, index, filter, tail, layout, info, last_key, summary })
    }

    /// What identifies the file.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The key of the first cell, unless the file is empty.
    pub fn first_key(&self) -> Option<Key<'_>> {
        self.index.first_key()
    }

    /// The key of the last cell, unless the file is empty.
    #[inline]
    pub fn last_key(&self) -> Option<Key<'_>> {
        Key::from_flat(&self.last_key)
    }

    /// The family of its cells, unless the file is empty.
    pub fn family(&self) -> Option<&[u8]> {
        self.last_key().map(|key| key.family)
    }

    /// The major and minor version of the format.
    pub fn version(&self) -> (u8, u8) {
        self.tail.version
    }

    /// The codec of its blocks.
    pub fn compression(&self) -> Compression {
        self.tail.compression
    }

    /// The encoding of its data blocks.
    pub fn encoding(&self) -> Encoding {
        self.layout.encoding
    }

    /// Its Bloom filter, or NONE if that is of a kind that is not used here.
    pub fn bloom(&self) -> Bloom {
        self.filter.as_ref().map_or(Bloom::None, |filter| filter.kind)
    }

    /// Whether its cells may have tags.
    pub fn has_tags(&self) -> bool {
        self.layout.has_tags
    }

    /// Its trailer.
    pub fn trailer(&self) -> &Trailer {
        &self.tail.trailer
    }

    /// Its file info.
    pub fn info(&self) -> &FileInfo {
        &self.info
    }

    /// False only if the file has no cell in the row.
    #[inline]
    pub fn may_contain_row(&self, row: &RowProbe) -> Result<bool> {
        self.filter.as_ref().map_or(Ok(true), |filter| filter.may_contain_row(&self.source, row))
    }

    /// False only if the file has no cell in the column, and no marker for the row's whole family.
    pub fn may_contain_column(&self, row: &RowProbe, qualifier: &[u8]) -> Result<bool> {
        let Some(filter) = &self.filter else { return Ok(true) };
        let test = |qualifier| filter.may_contain_column(&self.source, row, qualifier);
        Ok(test(qualifier)? || (filter.kind == Bloom::RowCol && test(&[])?))
    }

    /// The first block that may hold a cell at or after `key`. If it holds none, the next block begins with that cell.
    /// `None` if the file has no such cell.
    #[inline]
    pub fn block_for(&self, key: &Key) -> Result<Option<BlockId>> {
        match self.last_key() {
            Some(last) if *key <= last => self.index.find(&self.source, key),
            _ => Ok(None),
        }
    }

    /// How many groups its blocks are in: one for each leaf of the index. A cache can keep an array for each.
    pub fn block_groups(&self) -> usize {
        self.index.groups()
    }

    /// The first block, unless the file is empty.
    pub fn first_block(&self) -> Result<Option<BlockId>> {
        self.index.first(&self.source)
    }

    /// The last block, unless the file is empty.
    pub fn last_block(&self) -> Result<Option<BlockId>> {
        self.index.last(&self.source)
    }

    /// The block after this one.
    pub fn next_block(&self, block: BlockId) -> Result<Option<BlockId>> {
        self.index.next(&self.source, block)
    }

    /// The block before this one.
    pub fn previous_block(&self, block: BlockId) -> Result<Option<BlockId>> {
        self.index.previous(&self.source, block)
    }

    /// The key that the index has for a block: at or after every earlier cell, and at or before its own.
    pub fn index_key(&self, block: BlockId) -> Result<Key<'_>> {
        self.index.key(&self.source, block)
    }

    /// Reads, checks and decodes a block.
    pub fn read_block(&self, block: BlockId, buffer: &mut ReadBuffer) -> Result<Block> {
        let ReadBuffer { window, plain, decoder } = buffer;
        let frame = window.frame(&self.source, block.extent)?;
        let kind = self.layout.encoding.block_kind();
        let block =
            self.source.parse(frame, block.offset(), kind, plain, |cells| decoder.decode(self.layout, cells))?;
        if block.memory() > LARGE {
            *buffer = ReadBuffer::default();
        }
        Ok(block)
    }
}

/// The bytes from the root of the index to the trailer.
fn opening_section(source: &Source, tail: &Tail) -> Result<Vec<u8>> {
    let start = tail.trailer.root_offset;
    let misplaced = || source.damaged("its trailer does not point to its index");
    let size = tail.offset.checked_sub(start).filter(|&size| size <= MAX_BLOCK as u64).ok_or_else(misplaced)? as usize;
    if size > LARGE && Header::parse(&source.read(start, HEADER)?).is_none_or(|first| first.kind != Kind::RootIndex) {
        return Err(misplaced());
    }
    source.read(start, size)
}

/// The kind, offset and bytes of each frame in `bytes`, which are at `offset`.
fn split_frames<'a>(source: &Source, mut bytes: &'a [u8], mut offset: u64) -> Result<Vec<(Kind, u64, &'a [u8])>> {
    let mut frames = Vec::new();
    while !bytes.is_empty() {
        let header = Header::parse(bytes).filter(|header| header.size <= bytes.len());
        let header = header.ok_or_else(|| source.bad_block(offset, "its header is wrong"))?;
        frames.push((header.kind, offset, &bytes[..header.size]));
        (bytes, offset) = (&bytes[header.size..], offset + header.size as u64);
    }
    Ok(frames)
}
