//! Asking for memory before it is needed.
//!
//! Copying pairs in waits for memory, and looking shapes up waits for the core. Hardware
//! prefetchers do not run far enough ahead to overlap the two, so the look-ups do it.

const CACHE_LINE: usize = 64;

/// How many bytes ahead a loop that moves items asks for them.
pub(super) const AHEAD: usize = 2048;

/// Two stretches of memory that the next block will read. Nothing is ever loaded through it.
#[derive(Clone, Copy)]
pub struct Upcoming {
    addresses: [usize; 2],
    /// Whether the indices there have 64 bits, and not 32.
    is_wide: bool,
}

impl Upcoming {
    /// The starts of two arrays of indices.
    #[inline(always)]
    pub fn of<I>(first: &[I], second: &[I]) -> Self {
        Self {
            addresses: [first.as_ptr().addr(), second.as_ptr().addr()],
            is_wide: size_of::<I>() > size_of::<u32>(),
        }
    }

    /// Asks for the next share of each: what one side of so many `pairs` takes.
    #[inline(always)]
    pub(super) fn prefetch(&mut self, pairs: usize) {
        self.advance(pairs * size_of::<u32>());
        if self.is_wide {
            self.advance(pairs * size_of::<u32>());
        }
    }

    #[inline(always)]
    fn advance(&mut self, bytes: usize) {
        for address in &mut self.addresses {
            prefetch(*address, bytes);
            *address = address.wrapping_add(bytes);
        }
    }
}

/// Asks for `bytes` bytes from `address` on. It is only a hint, so any address will do.
#[inline(always)]
pub(super) fn prefetch(address: usize, bytes: usize) {
    for line in 0..bytes / CACHE_LINE {
        prefetch_line(std::ptr::without_provenance(
            address.wrapping_add(line * CACHE_LINE),
        ));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line(line: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(line) }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn prefetch_line(_line: *const i8) {}
