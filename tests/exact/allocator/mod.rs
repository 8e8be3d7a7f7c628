//! The tests' allocator. It counts what each thread takes, and on request sets it between guard pages.

#[cfg(unix)]
pub mod fence;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// The bytes asked for.
    pub taken: usize,
    /// Those bytes, less the ones given back.
    pub held: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { taken: 0, held: 0 }) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Runs `work` while this thread is refused any block of more than `bytes`.
pub fn with_limit<R>(bytes: usize, work: impl FnOnce() -> R) -> R {
    LIMIT.set(bytes);
    let result = work();
    LIMIT.set(usize::MAX);
    result
}

/// What `work` allocates on this thread.
pub fn measure(work: impl FnOnce()) -> Usage {
    let before = USAGE.get();
    work();
    let after = USAGE.get();
    Usage {
        taken: after.taken - before.taken,
        held: after.held - before.held,
    }
}

/// The most bytes that `work` holds at once on this thread.
pub fn peak(work: impl FnOnce()) -> usize {
    let before = USAGE.get().held;
    PEAK.set(before);
    work();
    (PEAK.get() - before) as usize
}

fn record(taken: usize, freed: usize) {
    let usage = USAGE.get();
    USAGE.set(Usage {
        taken: usage.taken + taken,
        held: usage.held + taken as isize - freed as isize,
    });
    PEAK.set(PEAK.get().max(USAGE.get().held));
}

struct Watchful;

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

// SAFETY: each block comes from the fence or from the system, and goes back to where it came from.
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LIMIT.get() {
            return std::ptr::null_mut();
        }
        record(layout.size(), 0);
        #[cfg(unix)]
        if let Some(block) = fence::allocate(layout) {
            return block;
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(0, layout.size());
        #[cfg(unix)]
        if fence::release(block, layout) {
            return;
        }
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
