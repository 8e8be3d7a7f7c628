//! Allocations that touch a guard page, so that a stray read or write stops the process.
//!
//! Doing it in the allocator reaches the table's private arrays as well as the caller's.

use std::alloc::Layout;
use std::cell::Cell;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// A multiple of any page size.
const GUARD: usize = 1 << 16;
/// The bytes between two guards. A larger allocation is left to the system.
const ROOM: usize = 2 * GUARD;
const SLOTS: usize = 8192;
/// The bytes on each side of a block that are checked when it is freed.
const SENTINELS: usize = 128;
const SENTINEL: u8 = 0x5a;

#[derive(Clone, Copy, Debug)]
pub enum Side {
    Before,
    After,
}

/// Where each allocation has its guard page, and how many bytes away, rounded down to its alignment.
#[derive(Clone, Copy, Debug)]
pub struct Fence {
    pub side: Side,
    pub gap: usize,
}

thread_local! {
    static FENCE: Cell<Option<Fence>> = const { Cell::new(None) };
}
static ARENA: OnceLock<Range<usize>> = OnceLock::new();
/// The addresses of the free rooms. It never outgrows its first capacity.
static FREE: Mutex<Vec<usize>> = Mutex::new(Vec::new());
static DAMAGED: AtomicUsize = AtomicUsize::new(0);

impl Fence {
    /// Fences all that `work` allocates on this thread.
    pub fn around<T>(self, work: impl FnOnce() -> T) -> T {
        ARENA.get_or_init(map_arena);
        FENCE.set(Some(self));
        let result = work();
        FENCE.set(None);
        assert_eq!(DAMAGED.load(Relaxed), 0, "stores beside an allocation");
        result
    }
}

fn map_arena() -> Range<usize> {
    let len = SLOTS * (GUARD + ROOM) + GUARD;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: a new mapping, at an address of the system's choice.
    let arena = unsafe { libc::mmap(ptr::null_mut(), len, libc::PROT_NONE, flags, -1, 0) };
    assert_ne!(arena, libc::MAP_FAILED);
    let rooms = (0..SLOTS).map(|slot| {
        let room = arena.wrapping_byte_add(GUARD + slot * (GUARD + ROOM));
        // SAFETY: the room lies within the mapping.
        let status = unsafe { libc::mprotect(room, ROOM, libc::PROT_READ | libc::PROT_WRITE) };
        assert_eq!(status, 0);
        room.expose_provenance()
    });
    *FREE.lock().unwrap() = rooms.collect();
    arena.addr()..arena.addr() + len
}

/// `None` unless the allocation is to be fenced. With no room left it fails, and is not let off.
pub(super) fn allocate(layout: Layout) -> Option<*mut u8> {
    let Fence { side, gap } = FENCE.get().filter(|_| !std::thread::panicking())?;
    let gap = gap - gap % layout.align();
    let spare = ROOM.checked_sub(layout.pad_to_align().size() + gap)?;
    let Some(room) = FREE.lock().ok()?.pop() else {
        return Some(ptr::null_mut());
    };
    let block = match side {
        Side::Before => room + gap,
        Side::After => room + spare,
    };
    for margin in margins(room, block, layout) {
        // SAFETY: the margins lie within the room, which is this block's alone.
        unsafe { &mut *margin }.fill(SENTINEL);
    }
    Some(ptr::with_exposed_provenance_mut(block))
}

/// Frees `block` if it is a fenced one, and says whether it was.
pub(super) fn release(block: *mut u8, layout: Layout) -> bool {
    let block = block.addr();
    let Some(arena) = ARENA.get().filter(|arena| arena.contains(&block)) else {
        return false;
    };
    let room = block - (block - arena.start) % (GUARD + ROOM) + GUARD;
    for margin in margins(room, block, layout) {
        // SAFETY: as in `allocate`.
        let margin = unsafe { &*margin };
        if *margin != [SENTINEL; SENTINELS][..margin.len()] {
            DAMAGED.fetch_add(1, Relaxed);
        }
    }
    if let Ok(mut free) = FREE.lock() {
        free.push(room);
    }
    true
}

fn margins(room: usize, block: usize, layout: Layout) -> [*mut [u8]; 2] {
    let end = block + layout.size();
    let before = room.max(block - SENTINELS)..block;
    let after = end..(end + SENTINELS).min(room + ROOM);
    [before, after].map(|margin| {
        let start = ptr::with_exposed_provenance_mut(margin.start);
        ptr::slice_from_raw_parts_mut(start, margin.len())
    })
}
