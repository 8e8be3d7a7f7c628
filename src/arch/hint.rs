//! Hints to the CPU and the compiler. None changes a result.

use wide::u8x16;

const CACHE_LINE: usize = 64;
/// How many bytes ahead a stream is asked for.
const AHEAD: usize = 2048;

/// Asks for the part of a stream that lies some way past `len` items at `start`. Hardware prefetchers
/// do not run far enough ahead to overlap a stream with the look-ups. Any address will do.
#[inline(always)]
pub(crate) fn prefetch_ahead<T>(start: *const T, len: usize) {
    prefetch(start.wrapping_byte_add(AHEAD), len);
}

/// Asks for `len` items at `start`. Any address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(start: *const T, len: usize) {
    for line in 0..len * size_of::<T>() / CACHE_LINE {
        let _line = start.cast::<i8>().wrapping_add(line * CACHE_LINE);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction, and it never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
    }
}

/// Asks for the line in which an item begins. Any address will do.
#[inline(always)]
pub(crate) fn prefetch_item<T>(item: *const T) {
    prefetch(item.cast::<[u8; CACHE_LINE]>(), 1);
}

/// Hides how a block was made. Otherwise the compiler replaces an insert from memory with a load, a
/// move and a shuffle.
#[inline(always)]
pub(crate) fn opaque(block: u8x16) -> u8x16 {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    let block = {
        let mut register: std::arch::x86_64::__m128i = bytemuck::cast(block);
        // SAFETY: the assembly holds no instruction.
        unsafe {
            std::arch::asm!("/* {} */", inout(xmm_reg) register, options(pure, nomem, nostack, preserves_flags));
        }
        bytemuck::cast(register)
    };
    block
}

/// Reads a value exactly once. A thread of a C or Python caller may change a list during a call, so
/// the compiler must not load an index again between its check and its use.
#[inline(always)]
pub(crate) fn read_once<T: Copy>(value: &T) -> T {
    // SAFETY: a reference is valid and aligned.
    unsafe { std::ptr::read_volatile(value) }
}

/// Reads two indices with one load. Loads are what limits the filter.
#[inline(always)]
pub(crate) fn read_two(two: [u32; 2]) -> [u32; 2] {
    bytemuck::cast(opaque_word(bytemuck::cast(two)))
}

/// Hides that `items` have been read before. Otherwise the compiler extracts them from those vectors,
/// which is slower than loading them again.
#[inline(always)]
pub(crate) fn unseen<T>(items: &[T]) -> &[T] {
    // SAFETY: the offset is 0.
    unsafe { std::slice::from_raw_parts(items.as_ptr().add(opaque_word(0) as usize), items.len()) }
}

/// Hides a value from the compiler.
#[inline(always)]
pub(crate) fn opaque_word(word: u64) -> u64 {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    let word = {
        let mut register = word;
        // SAFETY: the assembly holds no instruction.
        unsafe {
            std::arch::asm!("/* {} */", inout(reg) register, options(pure, nomem, nostack, preserves_flags));
        }
        register
    };
    word
}
