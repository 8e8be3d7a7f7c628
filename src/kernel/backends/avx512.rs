//! AVX-512 F and BW: 64 pairs at a time.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "one reason covers every register intrinsic: `Avx512` is private, and used only under `run`"
)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};
use wide::u8x16;

use super::avx2::Avx2;
use crate::kernel::Job;
use crate::kernel::lanes::{Compress, Vector};

pub(super) fn is_available() -> bool {
    super::avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
}

#[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Avx512>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512(__m512i);

// SAFETY: a transparent wrapper of 64 plain bytes.
unsafe impl Zeroable for Avx512 {}
// SAFETY: as above.
unsafe impl Pod for Avx512 {}

impl Vector for Avx512 {
    #[inline(always)]
    fn from_pieces(piece: impl Fn(usize) -> u8x16) -> Self {
        unsafe {
            let low = _mm256_setr_m128i(cast(piece(0)), cast(piece(1)));
            let high = _mm256_setr_m128i(cast(piece(2)), cast(piece(3)));
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(unsafe { _mm512_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { _mm512_or_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn equal_u32(self, other: Self) -> Self {
        Self(unsafe { _mm512_maskz_set1_epi32(_mm512_cmpeq_epi32_mask(self.0, other.0), -1) })
    }

    #[inline(always)]
    fn sub_i32(self, other: Self) -> Self {
        Self(unsafe { _mm512_sub_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn note_past(self, other: Self, _: u32) -> Self {
        Self(unsafe { _mm512_max_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn deinterleave(self, other: Self) -> [Self; 2] {
        unsafe {
            let even = _mm512_shuffle_ps::<0b10_00_10_00>(cast(self), cast(other));
            let odd = _mm512_shuffle_ps::<0b11_01_11_01>(cast(self), cast(other));
            [cast(even), cast(odd)]
        }
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        Self(unsafe { _mm512_srli_epi16::<8>(self.0) })
    }

    #[inline(always)]
    fn pack_i32(self, other: Self) -> Self {
        Self(unsafe { _mm512_packs_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn pack_i16(self, other: Self) -> Self {
        Self(unsafe { _mm512_packs_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn pack_u16(self, other: Self) -> Self {
        Self(unsafe { _mm512_packus_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        unsafe {
            [
                Self(_mm512_unpacklo_epi8(self.0, other.0)),
                Self(_mm512_unpackhi_epi8(self.0, other.0)),
            ]
        }
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(unsafe { _mm512_shuffle_epi32::<_MM_PERM_BADC>(self.0) })
    }

    #[inline(always)]
    fn shuffle(self, table: Self) -> Self {
        Self(unsafe { _mm512_shuffle_epi8(table.0, self.0) })
    }

    #[inline(always)]
    fn zeros(self) -> Self {
        Self(unsafe { _mm512_movm_epi8(self.zero_bits()) })
    }

    #[inline(always)]
    fn zero_bits(self) -> u64 {
        unsafe { _mm512_testn_epi8_mask(self.0, self.0) }
    }
}

impl Compress for Avx512 {
    #[inline(always)]
    fn step(size: usize) -> usize {
        if matches!(size, 4 | 8) { 64 / size } else { 1 }
    }

    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(chosen: usize, from: *const u8, to: *mut u8) {
        // SAFETY: a step is one vector, or else one item, and the caller vouches for that much.
        unsafe {
            if Self::step(SIZE) == 1 {
                return std::ptr::copy(from, to, SIZE);
            }
            // In a register, since the form that compresses into memory is very slow on Zen 4.
            let items = _mm512_loadu_si512(from.cast());
            let packed = match SIZE {
                4 => _mm512_mask_compress_epi32(items, chosen as u16, items),
                _ => _mm512_mask_compress_epi64(items, chosen as u8, items),
            };
            _mm512_storeu_si512(to.cast(), packed);
        }
    }

    #[inline(always)]
    fn padded<T: Pod, const N: usize>(items: &[T]) -> [T; N] {
        Avx2::padded(items)
    }

    #[inline(always)]
    fn pair_up<const N: usize>(shape: u32, others: [u32; N]) -> [[u32; 2]; N] {
        Avx2::pair_up(shape, others)
    }
}
