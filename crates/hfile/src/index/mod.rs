//! The index of data blocks: a tree on disk, and in memory a list of leaves that each load on first use.

mod node;
mod writer;

use std::sync::OnceLock;

pub(crate) use self::node::Node;
pub(crate) use self::writer::{Entries, IndexWriter};
use crate::frame::{Extent, Kind};
use crate::input::Input;
use crate::source::Source;
use crate::{Key, Result, Trailer};

/// What follows the entries of a root that has leaves: where the middle block's entry is.
const MIDDLE_POINTER: usize = 16;

const MAX_LEVELS: u32 = 32;

/// Names a data block to the [`Reader`](crate::Reader) that gave it out, and to no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockId {
    pub(crate) extent: Extent,
    leaf: u32,
    entry: u32,
    entries: u32,
}

impl BlockId {
    /// Where the block is in its file.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.extent.offset
    }

    /// Which of the reader's [groups](crate::Reader::block_groups) of blocks it is in.
    #[inline]
    pub fn group(&self) -> usize {
        self.leaf as usize
    }

    /// Its place in that group.
    #[inline]
    pub fn index(&self) -> usize {
        self.entry as usize
    }

    /// How many blocks that group has.
    pub fn group_len(&self) -> usize {
        self.entries as usize
    }

    /// How many bytes it takes in its file.
    #[inline]
    pub fn size(&self) -> usize {
        self.extent.size as usize
    }
}

pub(crate) struct Index {
    /// The level above the leaves, or the only level.
    top: Node,
    /// None if there is only one level.
    leaves: Box<[OnceLock<Node>]>,
}

impl Index {
    pub fn parse_root(block: &[u8], trailer: &Trailer) -> Option<Node> {
        let mut input = Input(block);
        let root = Node::parse_root(&mut input, trailer.root_entries as usize, false, trailer.root_offset)?;
        // The trailer's counts have no checksum, so they must account for every byte.
        match trailer.index_levels {
            1 => input.0.is_empty(),
            2..=MAX_LEVELS => input.0.len() == MIDDLE_POINTER && root.len() > 0,
            _ => false,
        }
        .then_some(root)
    }

    /// Reads the levels between the root and the leaves, which only a file with millions of blocks has.
    pub fn new(source: &Source, mut top: Node, levels: u32) -> Result<Self> {
        for _ in 2..levels {
            let mut below = Node::default();
            for at in (0..top.len()).map(|index| top.extent(index)) {
                source.load(at, Kind::MiddleIndex, |block| below.append(block, at.offset))?;
            }
            top = below.seal().ok_or_else(|| source.damaged("its index is out of order"))?;
        }
        let leaves = if levels > 1 { top.len() } else { 0 };
        Ok(Self { top, leaves: (0..leaves).map(|_| OnceLock::new()).collect() })
    }

    pub fn groups(&self) -> usize {
        self.leaves.len().max(1)
    }

    pub fn first_key(&self) -> Option<Key<'_>> {
        (self.top.len() > 0).then(|| self.top.key(0))
    }

    #[inline]
    fn leaf(&self, source: &Source, number: usize) -> Result<&Node> {
        match self.leaves.get(number) {
            Some(slot) => slot.get().map_or_else(|| self.load_leaf(source, number), Ok),
            None => Ok(&self.top),
        }
    }

    #[cold]
    fn load_leaf(&self, source: &Source, number: usize) -> Result<&Node> {
        let at = self.top.extent(number);
        // A leaf's blocks lie between it and the leaf before.
        let start = number.checked_sub(1).map_or(0, |before| self.top.extent(before).end());
        let leaf = source.load(at, Kind::LeafIndex, |block| {
            let mut leaf = Node::default();
            leaf.append(block, at.offset)?;
            leaf.seal().filter(|leaf| leaf.key(0) == self.top.key(number) && leaf.extent(0).offset >= start)
        })?;
        Ok(self.leaves[number].get_or_init(|| leaf))
    }

    /// The block that `choose` picks from a leaf.
    #[inline]
    fn pick(&self, source: &Source, leaf: usize, choose: impl FnOnce(&Node) -> usize) -> Result<Option<BlockId>> {
        let node = self.leaf(source, leaf)?;
        let entry = choose(node);
        Ok((entry < node.len()).then(|| BlockId {
            extent: node.extent(entry),
            leaf: leaf as u32,
            entry: entry as u32,
            entries: node.len() as u32,
        }))
    }

    #[inline]
    pub fn find(&self, source: &Source, key: &Key) -> Result<Option<BlockId>> {
        let leaf = if self.leaves.is_empty() { 0 } else { self.top.find(key).unwrap_or(0) };
        self.pick(source, leaf, |node| node.find(key).unwrap_or(0))
    }

    pub fn first(&self, source: &Source) -> Result<Option<BlockId>> {
        self.pick(source, 0, |_| 0)
    }

    pub fn last(&self, source: &Source) -> Result<Option<BlockId>> {
        self.pick(source, self.leaves.len().saturating_sub(1), |node| node.len().saturating_sub(1))
    }

    pub fn next(&self, source: &Source, id: BlockId) -> Result<Option<BlockId>> {
        let leaf = id.leaf as usize;
        match self.pick(source, leaf, |_| id.entry as usize + 1)? {
            None if leaf + 1 < self.leaves.len() => self.pick(source, leaf + 1, |_| 0),
            next => Ok(next),
        }
    }

    pub fn previous(&self, source: &Source, id: BlockId) -> Result<Option<BlockId>> {
        match (id.leaf as usize, id.entry as usize) {
            (0, 0) => Ok(None),
            (leaf, 0) => self.pick(source, leaf - 1, |node| node.len().saturating_sub(1)),
            (leaf, entry) => self.pick(source, leaf, |_| entry - 1),
        }
    }

    pub fn key(&self, source: &Source, id: BlockId) -> Result<Key<'_>> {
        Ok(self.leaf(source, id.leaf as usize)?.key(id.entry as usize))
    }
}
