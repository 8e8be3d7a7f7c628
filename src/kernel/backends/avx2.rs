//! AVX2: 32 pairs at a time.
//!
//! It uses no gather instruction: on Zen, and on Intel under the Downfall microcode, inserts from
//! memory are faster.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "one reason covers every register intrinsic: `Avx2` is used only under a `run` that has AVX2"
)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};
use wide::u8x16;

use super::compress_shuffles;
use crate::kernel::Job;
use crate::kernel::lanes::{Compress, Vector};

pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Avx2>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Avx2(__m256i);

// SAFETY: a transparent wrapper of 32 plain bytes.
unsafe impl Zeroable for Avx2 {}
// SAFETY: as above.
unsafe impl Pod for Avx2 {}

impl Vector for Avx2 {
    #[inline(always)]
    fn from_pieces(piece: impl Fn(usize) -> u8x16) -> Self {
        Self(unsafe { _mm256_setr_m128i(cast(piece(0)), cast(piece(1))) })
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(unsafe { _mm256_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn equal_u32(self, other: Self) -> Self {
        Self(unsafe { _mm256_cmpeq_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn sub_i32(self, other: Self) -> Self {
        Self(unsafe { _mm256_sub_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn note_past(self, other: Self, _: u32) -> Self {
        Self(unsafe { _mm256_max_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn deinterleave(self, other: Self) -> [Self; 2] {
        unsafe {
            let even = _mm256_shuffle_ps::<0b10_00_10_00>(cast(self), cast(other));
            let odd = _mm256_shuffle_ps::<0b11_01_11_01>(cast(self), cast(other));
            [cast(even), cast(odd)]
        }
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        Self(unsafe { _mm256_srli_epi16::<8>(self.0) })
    }

    #[inline(always)]
    fn pack_i32(self, other: Self) -> Self {
        Self(unsafe { _mm256_packs_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn pack_i16(self, other: Self) -> Self {
        Self(unsafe { _mm256_packs_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn pack_u16(self, other: Self) -> Self {
        Self(unsafe { _mm256_packus_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        unsafe {
            [
                Self(_mm256_unpacklo_epi8(self.0, other.0)),
                Self(_mm256_unpackhi_epi8(self.0, other.0)),
            ]
        }
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(unsafe { _mm256_shuffle_epi32::<0b01_00_11_10>(self.0) })
    }

    #[inline(always)]
    fn shuffle(self, table: Self) -> Self {
        Self(unsafe { _mm256_shuffle_epi8(table.0, self.0) })
    }

    #[inline(always)]
    fn zeros(self) -> Self {
        Self(unsafe { _mm256_cmpeq_epi8(self.0, _mm256_setzero_si256()) })
    }

    #[inline(always)]
    fn zero_bits(self) -> u64 {
        unsafe { _mm256_movemask_epi8(self.zeros().0) }
            .cast_unsigned()
            .into()
    }
}

/// One byte an index, widened on loading: 2 KiB of cache in place of 8.
static EIGHT_ITEMS: [[u8; 8]; 256] = compress_shuffles();
/// Small enough to be kept widened, which saves a shuffle for every four pairs.
static FOUR_ITEMS: [__m256i; 16] = {
    let (mut orders, bytes) = ([[0_u32; 8]; 16], compress_shuffles::<16, 8>());
    let mut slot = 0;
    while slot < 16 * 8 {
        orders[slot / 8][slot % 8] = bytes[slot / 8][slot % 8] as u32;
        slot += 1;
    }
    bytemuck::must_cast(orders)
};

impl Compress for Avx2 {
    #[inline(always)]
    fn step(size: usize) -> usize {
        if matches!(size, 4 | 8) { 32 / size } else { 1 }
    }

    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(chosen: usize, from: *const u8, to: *mut u8) {
        // SAFETY: a step is one vector, or else one item, and the caller vouches for that much.
        unsafe {
            let order = match SIZE {
                4 => _mm256_cvtepu8_epi32(_mm_loadl_epi64(EIGHT_ITEMS[chosen].as_ptr().cast())),
                8 => FOUR_ITEMS[chosen],
                _ => return std::ptr::copy(from, to, SIZE),
            };
            let items = _mm256_loadu_si256(from.cast());
            _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(items, order));
        }
    }

    #[inline(always)]
    fn padded<T: Pod, const N: usize>(items: &[T]) -> [T; N] {
        const { assert!(size_of::<T>().is_multiple_of(4) && N.is_multiple_of(8)) };
        let mut padded = [T::zeroed(); N];
        let lanes = Self::splat((size_of_val(items) / 4) as u32);
        for number in 0..size_of::<[T; N]>() / size_of::<Self>() {
            let first = number * 8;
            let places: __m256i = cast([0, 1, 2, 3, 4, 5, 6, 7].map(|lane| (first + lane) as u32));
            let from = items.as_ptr().cast::<i32>().wrapping_add(first);
            // SAFETY: only the lanes that lie within `items` are read.
            let part = unsafe { _mm256_maskload_epi32(from, _mm256_cmpgt_epi32(lanes.0, places)) };
            Self(part).store(&mut padded, number);
        }
        padded
    }

    #[inline(always)]
    fn pair_up<const N: usize>(shape: u32, others: [u32; N]) -> [[u32; 2]; N] {
        let (mut pairs, shape) = ([[0; 2]; N], Self::splat(shape).0);
        for number in 0..N / 8 {
            unsafe {
                let others =
                    _mm256_permute4x64_epi64::<0b11_01_10_00>(Self::load(&others, number).0);
                Self(_mm256_unpacklo_epi32(shape, others)).store(&mut pairs, 2 * number);
                Self(_mm256_unpackhi_epi32(shape, others)).store(&mut pairs, 2 * number + 1);
            }
        }
        pairs
    }
}
