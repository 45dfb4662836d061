//! Watching what a thread allocates.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy)]
pub struct Allocations {
    pub count: usize,
    pub largest: usize,
}

const NONE: Allocations = Allocations { count: 0, largest: 0 };

thread_local! {
    static SEEN: Cell<Allocations> = const { Cell::new(NONE) };
}

pub fn during(work: impl FnOnce()) -> Allocations {
    SEEN.set(NONE);
    work();
    SEEN.get()
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let seen = SEEN.get();
        SEEN.set(Allocations { count: seen.count + 1, largest: seen.largest.max(layout.size()) });
        // SAFETY: the caller's promises about `layout` are the ones that this call needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System.alloc` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}
