//! Keeps a lack of memory from trapping, which would leave the module unusable.
//!
//! Most allocations abort if they are refused, and WebAssembly cannot unwind. So the small ones always have
//! [`HEADROOM`] to draw on, and each large one either may fail or follows a call of [`expect`].

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Result;

/// No scratch space of a fixed size is larger.
const SMALL: usize = 256 << 10;
const HEADROOM: Layout = Layout::new::<[u8; 4 << 20]>();

static IN_USE: AtomicUsize = AtomicUsize::new(0);
/// How much may be in use before the memory grows ahead again.
static GROWN_FOR: AtomicUsize = AtomicUsize::new(0);

/// The system's allocator, which counts, and refuses a large request that would not leave the headroom.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

impl Allocator {
    fn grant(old: usize, new: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let block = if new <= SMALL.max(old) {
            allocate()
        } else {
            // SAFETY: the layout is not empty.
            let held = black_box(unsafe { System.alloc(HEADROOM) });
            if held.is_null() {
                return held;
            }
            let block = allocate();
            // SAFETY: it was allocated above, with this layout.
            unsafe { System.dealloc(held, HEADROOM) };
            block
        };
        if !block.is_null() {
            IN_USE.fetch_add(new.wrapping_sub(old), Relaxed);
        }
        block
    }
}

// SAFETY: every request goes to `System` unchanged, or is refused.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        Self::grant(0, layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        let resize = || unsafe { System.realloc(block, layout, size) };
        Self::grant(layout.size(), size, resize)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The bytes that are allocated.
pub fn in_use() -> usize {
    IN_USE.load(Relaxed)
}

/// Fails unless allocations of `bytes` in all, and small ones beside them, are sure to be granted.
pub fn expect(bytes: u64, what: &str) -> Result<()> {
    // Small allocations may break up the headroom that is free now, so this block includes another.
    let bytes = usize::try_from(bytes + HEADROOM.size() as u64).unwrap_or(usize::MAX);
    let mut probe = Vec::<u8>::new();
    reserve(&mut probe, bytes, what)?;
    black_box(probe);
    Ok(())
}

/// Each growth of the memory makes JavaScript collect its garbage, so steps of one size would take quadratic time.
pub fn grow_ahead() {
    let (used, ahead) = (in_use(), in_use() / 2);
    if used > GROWN_FOR.load(Relaxed) {
        GROWN_FOR.store(used.saturating_add(ahead), Relaxed);
        let mut probe = Vec::<u8>::new();
        _ = probe.try_reserve_exact(ahead);
        black_box(probe);
    }
}

/// Makes room for `len` items in all.
pub fn reserve<T>(items: &mut Vec<T>, len: usize, what: &str) -> Result<()> {
    let more = len.saturating_sub(items.len());
    let granted = (items.try_reserve(more)).or_else(|_| items.try_reserve_exact(more));
    Ok(granted.map_err(|_| format!("there is not enough memory for {what}"))?)
}
