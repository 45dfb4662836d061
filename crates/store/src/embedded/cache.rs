//! The cache of decoded blocks.
//!
//! Each file has a slot for each of its blocks, found by the block's place in the index. A hash table would cost two
//! more misses of the processor's cache for each get, which is a third of a get. Eviction is by the clock rule: blocks
//! queue up as they come, and one that has been used again since goes round once more.
//!
//! Each thread has its own queue, and evicts from it unless another's blocks are much older. So threads seldom meet at a
//! queue's lock, or at the allocator's, which freeing another thread's block takes.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use howdah_hfile::{Block, BlockId};
use parking_lot::Mutex;

/// What a cached block costs beside its own memory.
const OVERHEAD: usize = size_of::<Slot>() + size_of::<(u64, Ticket)>() + 16;

/// More threads than this share queues.
const QUEUES: usize = 16;

/// By how many turns another queue's first block must be older than that of a thread's own.
const SLACK: u64 = 1024;

/// How many blocks may go round again to make room for one.
const SECOND_CHANCES: usize = 64;

pub struct BlockCache {
    capacity: usize,
    size: AtomicUsize,
    next_turn: AtomicU64,
    queues: [Queue; QUEUES],
}

#[repr(align(64))]
struct Queue {
    /// Each with the turn at which it came.
    tickets: Mutex<VecDeque<(u64, Ticket)>>,
    /// The first one's turn, or `u64::MAX`.
    first_turn: AtomicU64,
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

impl Queue {
    fn change<T>(&self, change: impl FnOnce(&mut VecDeque<(u64, Ticket)>) -> T) -> T {
        let mut tickets = self.tickets.lock();
        let result = change(&mut tickets);
        self.first_turn.store(tickets.front().map_or(u64::MAX, |(turn, _)| *turn), Relaxed);
        result
    }
}

impl BlockCache {
    pub fn new(capacity: u64) -> Self {
        let queues = std::array::from_fn(|_| Queue { tickets: Mutex::default(), first_turn: u64::MAX.into() });
        Self { capacity: capacity as usize, size: 0.into(), next_turn: 0.into(), queues }
    }

    fn admit(&self, ticket: Ticket) {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static OWN: usize = THREADS.fetch_add(1, Relaxed) % QUEUES);
        let own = &self.queues[OWN.with(|own| *own)];
        self.size.fetch_add(ticket.size as usize, Relaxed);
        self.enqueue(own, ticket);

        let mut second_chances = 0..SECOND_CHANCES;
        while self.size.load(Relaxed) > self.capacity {
            let limit = own.first_turn.load(Relaxed).saturating_sub(SLACK);
            let queue = self.queues.iter().find(|queue| queue.first_turn.load(Relaxed) < limit).unwrap_or(own);
            let Some((_, oldest)) = queue.change(VecDeque::pop_front) else { return };
            if let Some(group) = oldest.group.upgrade() {
                let slot = &group[oldest.index as usize];
                if slot.was_used.swap(false, Relaxed) && second_chances.next().is_some() {
                    self.enqueue(queue, oldest);
                    continue;
                }
                *slot.block.lock() = None;
            }
            self.size.fetch_sub(oldest.size as usize, Relaxed);
        }
    }

    fn enqueue(&self, queue: &Queue, ticket: Ticket) {
        queue.change(|tickets| tickets.push_back((self.next_turn.fetch_add(1, Relaxed), ticket)));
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
            let is_wanted = |(_, ticket): &(u64, Ticket)| {
                let is_dead = ticket.group.strong_count() == 0;
                if is_dead {
                    self.cache.size.fetch_sub(ticket.size as usize, Relaxed);
                }
                !is_dead
            };
            self.cache.queues.iter().for_each(|queue| queue.change(|tickets| tickets.retain(is_wanted)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_that_has_ended_does_not_keep_its_share() {
        let cache = BlockCache::new(100);
        let groups: [Arc<[Slot]>; 2] = [(); 2].map(|()| [Slot::default()].into());
        for group in &groups {
            let admit = |_| cache.admit(Ticket { group: Arc::downgrade(group), index: 0, size: 1 });
            std::thread::scope(|scope| _ = scope.spawn(|| (0..2 * SLACK).for_each(admit)));
        }
        assert_eq!(groups.each_ref().map(Arc::weak_count), [0, 100]);
    }
}
