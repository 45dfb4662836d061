//! Building the index. Leaves are written among the data blocks as they fill, and the other levels at the end.

use std::io::{self, Write};
use std::mem;

use howdah_fs::sequence::vint;

use crate::Trailer;
use crate::frame::{Extent, FrameWriter, Kind};

/// A node is not full before it has this many entries, so that long keys cannot make the tree tall.
const MIN_ENTRIES: usize = 16;

/// The entries of one node. The layouts are in [`Node`](super::Node).
#[derive(Default)]
pub(crate) struct Entries {
    keys: Vec<u8>,
    /// Each block, and where its key ends.
    blocks: Vec<(Extent, usize)>,
}

impl Entries {
    pub fn push(&mut self, block: Extent, key: &[u8]) {
        self.keys.extend_from_slice(key);
        self.blocks.push((block, self.keys.len()));
    }

    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    fn is_full(&self, size: usize) -> bool {
        self.len() >= MIN_ENTRIES && self.keys.len() + 16 * self.len() >= size
    }

    fn iter(&self) -> impl Iterator<Item = (Extent, &[u8])> {
        self.blocks.iter().scan(0, |start, &(block, end)| Some((block, &self.keys[mem::replace(start, end)..end])))
    }

    pub fn write_root(&self, out: &mut Vec<u8>) {
        for (block, key) in self.iter() {
            write_extent(out, block);
            vint::write(out, key.len() as i64);
            out.extend_from_slice(key);
        }
    }

    /// Writes them as a node below the root, enters that in `parent`, and starts again.
    fn move_under(&mut self, parent: &mut Self, kind: Kind, frames: &mut FrameWriter<impl Write>) -> io::Result<()> {
        let Some((_, first_key)) = self.iter().next() else { return Ok(()) };
        let node = frames.write(kind, |out| {
            let ends = self.blocks.iter().zip(1..).map(|((_, key_end), count)| key_end + 12 * count);
            out.extend([self.len(), 0].into_iter().chain(ends).flat_map(|number| (number as u32).to_be_bytes()));
            for (block, key) in self.iter() {
                write_extent(out, block);
                out.extend_from_slice(key);
            }
        })?;
        parent.push(node, first_key);
        self.keys.clear();
        self.blocks.clear();
        Ok(())
    }
}

fn write_extent(out: &mut Vec<u8>, block: Extent) {
    out.extend_from_slice(&block.offset.to_be_bytes());
    out.extend_from_slice(&block.size.to_be_bytes());
}

#[derive(Default)]
pub(crate) struct IndexWriter {
    node_size: usize,
    leaf: Entries,
    leaves: Entries,
    /// For each leaf that was written, how many blocks the leaves before it have.
    blocks_before: Vec<usize>,
    blocks: usize,
    plain_size: u64,
}

impl IndexWriter {
    pub fn new(node_size: usize) -> Self {
        Self { node_size, ..Self::default() }
    }

    pub fn add(&mut self, block: Extent, key: &[u8], frames: &mut FrameWriter<impl Write>) -> io::Result<()> {
        self.leaf.push(block, key);
        self.blocks += 1;
        if self.leaf.is_full(self.node_size) { self.write_leaf(frames) } else { Ok(()) }
    }

    fn write_leaf(&mut self, frames: &mut FrameWriter<impl Write>) -> io::Result<()> {
        let before = frames.plain_size;
        self.blocks_before.push(self.blocks - self.leaf.len());
        self.leaf.move_under(&mut self.leaves, Kind::LeafIndex, frames)?;
        self.plain_size += frames.plain_size - before;
        Ok(())
    }

    /// Writes what is left, the root last, and fills in the trailer's account of the index.
    pub fn finish(mut self, frames: &mut FrameWriter<impl Write>, trailer: &mut Trailer) -> io::Result<()> {
        let mut middle_pointer = Vec::new();
        let (mut top, mut levels) = if self.leaves.len() == 0 {
            (self.leaf, 1)
        } else {
            if self.leaf.len() > 0 {
                self.write_leaf(frames)?;
            }
            // HBase splits a region at the middle block.
            let middle = (self.blocks - 1) / 2;
            let leaf = self.blocks_before.partition_point(|&before| before <= middle) - 1;
            write_extent(&mut middle_pointer, self.leaves.blocks[leaf].0);
            middle_pointer.extend(((middle - self.blocks_before[leaf]) as u32).to_be_bytes());
            (self.leaves, 2)
        };

        let before = frames.plain_size;
        while top.is_full(self.node_size) {
            let (mut node, mut parent) = (Entries::default(), Entries::default());
            for (block, key) in top.iter() {
                node.push(block, key);
                if node.is_full(self.node_size) {
                    node.move_under(&mut parent, Kind::MiddleIndex, frames)?;
                }
            }
            node.move_under(&mut parent, Kind::MiddleIndex, frames)?;
            (top, levels) = (parent, levels + 1);
        }
        let root = frames.write(Kind::RootIndex, |out| {
            top.write_root(out);
            out.extend(middle_pointer);
        })?;
        (trailer.root_offset, trailer.root_entries, trailer.index_levels) = (root.offset, top.len() as u32, levels);
        trailer.index_size = self.plain_size + frames.plain_size - before;
        Ok(())
    }
}
