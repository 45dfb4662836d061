//! Large buffers. Faulting in a gigabyte of 4 KiB pages costs more than sorting it, so these ask for huge ones.

use memmap2::MmapMut;

use crate::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory that costs nothing until it is touched, and returns to the system when it is dropped.
pub fn zeroed(len: usize) -> Result<MmapMut> {
    // Linux aligns a mapping for huge pages only if its length is a multiple of theirs.
    let len = len.max(1).next_multiple_of(if len >= 2 * HUGE_PAGE { HUGE_PAGE } else { 16 });
    let pages = MmapMut::map_anon(len)
        .map_err(|cause| Error::new(format!("cannot allocate {len} bytes: {cause}; lower howdah.memory")))?;
    prefer_huge(&pages);
    Ok(pages)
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
