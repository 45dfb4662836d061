//! Large buffers. Faulting in a gigabyte of 4 KiB pages costs more than sorting it, so these ask for huge ones.

use std::mem;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use memmap2::MmapMut;
use parking_lot::Mutex;

use crate::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;

/// Where large buffers come from. It keeps a few that have been dropped, for shuffles that follow each other quickly.
#[derive(Clone, Default)]
pub struct Pool {
    spare: Arc<Mutex<Vec<MmapMut>>>,
    /// How many bytes it may keep. By default none.
    limit: usize,
}

/// Memory that costs nothing until it is touched. It may hold anything at first.
pub struct Pages {
    map: MmapMut,
    pool: Pool,
}

impl Pool {
    pub fn keeping(limit: usize) -> Self {
        Self { spare: Arc::default(), limit }
    }

    /// At least `len` bytes.
    pub fn take(&self, len: usize) -> Result<Pages> {
        // Linux aligns a mapping for huge pages only if its length is a multiple of theirs.
        let len = len.max(1).next_multiple_of(if len >= 2 * HUGE_PAGE { HUGE_PAGE } else { 16 });
        let fitting = self.spare.lock().extract_if(.., |map| (len..len + len / 2).contains(&map.len())).next();
        let map = match fitting {
            Some(map) => map,
            None => MmapMut::map_anon(len)
                .inspect(|map| prefer_huge(map))
                .map_err(|cause| Error::new(format!("cannot allocate {len} bytes: {cause}; lower howdah.memory")))?,
        };
        Ok(Pages { map, pool: self.clone() })
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if (HUGE_PAGE..=self.pool.limit).contains(&self.map.len())
            && let Ok(empty) = MmapMut::map_anon(0)
        {
            let mut spare = self.pool.spare.lock();
            spare.push(mem::replace(&mut self.map, empty));
            while spare.iter().map(|map| map.len()).sum::<usize>() > self.pool.limit {
                spare.remove(0);
            }
        }
    }
}

impl Deref for Pages {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.map
    }
}

impl DerefMut for Pages {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map
    }
}

/// Makes room for `len` items, of which there will hardly be more than `limit` bytes. Room that is not used costs
/// nothing and moving does, so it grows fourfold, and goes straight to the limit while there is still little to move.
pub fn reserve<T>(items: &mut Vec<T>, len: usize, limit: usize) {
    if len > items.capacity() {
        let most = limit / size_of::<T>();
        let mut larger = Vec::with_capacity(len.max(if 16 * items.len() < most { 4 * items.len() } else { most }));
        prefer_huge(larger.spare_capacity_mut());
        larger.append(items);
        *items = larger;
    }
}

/// Asks for huge pages under memory that has not been touched yet.
fn prefer_huge<T>(memory: &[T]) {
    #[cfg(target_os = "linux")]
    if size_of_val(memory) >= 2 * HUGE_PAGE {
        let start = memory.as_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        // SAFETY: the range is within the slice, and this advice does not change what memory holds. If the system
        // declines, the pages are just small.
        unsafe {
            libc::madvise(start.add(skipped).cast_mut().cast(), size_of_val(memory) - skipped, libc::MADV_HUGEPAGE)
        };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}
