//! The cache of decoded blocks.
//!
//! Each file has a slot for each of its blocks, found by the block's place in the index. A hash table would cost two
//! more misses of the processor's cache for each get, which is a third of a get. Eviction is by the clock rule: blocks
//! queue up as they come, and one that has been used again since goes round once more.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use howdah_hfile::{Block, BlockId};
use parking_lot::Mutex;

/// What a cached block costs beside its own memory.
const OVERHEAD: usize = size_of::<Slot>() + size_of::<Ticket>() + 16;

pub struct BlockCache {
    capacity: usize,
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    tickets: VecDeque<Ticket>,
    size: usize,
}

struct Ticket {
    /// It dies with its file.
    group: Weak<[Slot]>,
    index: u32,
    size: u32,
}

#[derive(Default)]
struct Slot {
    block: Mutex<Option<Block>>,
    was_used: AtomicBool,
}

/// One file's part of the cache. The slots of a group of blocks are made when the first of them is cached.
pub struct Shelf {
    groups: Box<[OnceLock<Arc<[Slot]>>]>,
    cache: Arc<BlockCache>,
}

impl BlockCache {
    pub fn new(capacity: u64) -> Self {
        Self { capacity: capacity as usize, queue: Mutex::default() }
    }

    fn admit(&self, ticket: Ticket) {
        let mut queue = self.queue.lock();
        queue.size += ticket.size as usize;
        queue.tickets.push_back(ticket);
        let mut second_chances = queue.tickets.len();
        while queue.size > self.capacity
            && let Some(oldest) = queue.tickets.pop_front()
        {
            if let Some(group) = oldest.group.upgrade() {
                let slot = &group[oldest.index as usize];
                if slot.was_used.swap(false, Relaxed) && second_chances > 0 {
                    second_chances -= 1;
                    queue.tickets.push_back(oldest);
                    continue;
                }
                *slot.block.lock() = None;
            }
            queue.size -= oldest.size as usize;
        }
    }
}

impl Shelf {
    pub fn new(cache: &Arc<BlockCache>, groups: usize) -> Self {
        Self { groups: (0..groups).map(|_| OnceLock::new()).collect(), cache: cache.clone() }
    }

    #[inline]
    pub fn get(&self, id: BlockId, counts_as_use: bool) -> Option<Block> {
        let slot = &self.groups[id.group()].get()?[id.index()];
        let block = slot.block.lock().clone()?;
        if counts_as_use {
            slot.was_used.store(true, Relaxed);
        }
        Some(block)
    }

    pub fn insert(&self, id: BlockId, block: &Block) {
        let size = block.memory() + OVERHEAD;
        // One giant cell must not push everything else out.
        if size > (self.cache.capacity / 8).min(u32::MAX as usize) {
            return;
        }
        let group = self.groups[id.group()].get_or_init(|| (0..id.group_len()).map(|_| Slot::default()).collect());
        if group[id.index()].block.lock().replace(block.clone()).is_none() {
            self.cache.admit(Ticket { group: Arc::downgrade(group), index: id.index() as u32, size: size as u32 });
        }
    }
}

/// The room of a file that has been compacted away is free at once, and not only when its tickets come up.
impl Drop for Shelf {
    fn drop(&mut self) {
        if std::mem::take(&mut self.groups).into_iter().filter_map(OnceLock::into_inner).count() > 0 {
            let Queue { tickets, size } = &mut *self.cache.queue.lock();
            tickets.retain(|ticket| ticket.group.strong_count() > 0);
            *size = tickets.iter().map(|ticket| ticket.size as usize).sum();
        }
    }
}
