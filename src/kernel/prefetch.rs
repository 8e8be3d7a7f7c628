//! Asking for memory before it is needed.
//!
//! Copying pairs in waits for memory, and looking shapes up waits for the core. Hardware
//! prefetchers do not run far enough ahead to overlap the two, so the look-ups do it.

const CACHE_LINE: usize = 64;

/// Two stretches of memory that the next block will read. Nothing is ever loaded through it.
#[derive(Clone, Copy)]
pub struct Upcoming([usize; 2]);

impl Upcoming {
    /// The starts of two arrays.
    #[inline(always)]
    pub fn of<T>(first: &[T], second: &[T]) -> Self {
        Self([first.as_ptr().addr(), second.as_ptr().addr()])
    }

    /// Asks for the next share of each: what one side of so many `pairs` takes, with 32-bit indices.
    #[inline(always)]
    pub(super) fn prefetch(&mut self, pairs: usize) {
        let bytes = pairs * size_of::<u32>();
        for address in &mut self.0 {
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
