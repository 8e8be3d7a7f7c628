//! Hints to the CPU and the compiler. None changes a result.

use wide::u8x16;

pub(crate) const CACHE_LINE: usize = 64;

/// Asks for the cache lines of `bytes` bytes from `address` on. Any address will do.
#[inline(always)]
pub(crate) fn prefetch(address: usize, bytes: usize) {
    for line in 0..bytes / CACHE_LINE {
        let _line = std::ptr::without_provenance::<i8>(address.wrapping_add(line * CACHE_LINE));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction, and it never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
    }
}

/// Hides how a block was made. Otherwise the compiler gathers one side of the pairs after the other,
/// and spills the indices that they share. Other targets have registers enough.
#[inline(always)]
pub(crate) fn opaque(block: u8x16) -> u8x16 {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    let block = {
        let mut register: std::arch::x86_64::__m128i = bytemuck::cast(block);
        // SAFETY: the assembly holds no instruction.
        unsafe {
            std::arch::asm!("/* {} */", inout(xmm_reg) register, options(nomem, nostack, preserves_flags));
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

/// [`read_once`] for both indices of a pair, with one load. Loads are what limits the filter.
#[inline(always)]
pub(crate) fn read_pair(pair: &[u32; 2]) -> [usize; 2] {
    #[derive(Clone, Copy)]
    #[repr(C, packed(4))]
    struct Both(u64);
    // SAFETY: `Both` has the size and the alignment of the pair, and any bits are valid.
    let both = read_once(unsafe { &*std::ptr::from_ref(pair).cast::<Both>() }).0;
    let (low, high) = (both as u32 as usize, (both >> u32::BITS) as usize);
    match cfg!(target_endian = "little") {
        true => [low, high],
        false => [high, low],
    }
}
