//! AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;
use wide::u8x16;

use super::{Bytes, Floats, Simd, binary, compress_shuffles};

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }
}

/// One byte for each index, widened on loading: 2 KiB of cache in place of 8.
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

/// The shuffle that puts a block's even bytes before its odd ones.
pub(super) const EVEN_THEN_ODD: [u8; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15];
/// Added with saturation, it sets the top bit of an index from 16 on, for which a shuffle gives 0.
pub(super) const PAST_BLOCK: u8 = 0x70;

impl Simd for Avx2 {
    #[inline(always)]
    fn vectorize<R>(self, code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn avx2<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        unsafe { avx2(code) }
    }

    #[inline(always)]
    fn compress_lanes(size: usize) -> usize {
        if matches!(size, 4 | 8 | 16) {
            32 / size
        } else {
            1
        }
    }

    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(self, keep: u64, from: *const u8, to: *mut u8) {
        // SAFETY: the caller vouches for one vector, or else one item.
        unsafe {
            let order = match SIZE {
                4 => _mm256_cvtepu8_epi32(cast([EIGHT_ITEMS[keep as usize % 256], [0; 8]])),
                8 => FOUR_ITEMS[keep as usize % 16],
                16 => FOUR_ITEMS[0b1100 + 0b11 * (keep as usize % 2)],
                _ => return std::ptr::copy(from, to, SIZE),
            };
            let items = _mm256_loadu_si256(from.cast());
            _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(items, order));
        }
    }
}

impl Bytes for Avx2 {
    type Vector = __m256i;

    binary! { Self::Vector:
        and => _mm256_and_si256,
        or => _mm256_or_si256,
        xor => _mm256_xor_si256,
        min_u8 => _mm256_min_epu8,
        max_u8 => _mm256_max_epu8,
        min_u32 => _mm256_min_epu32,
        max_u32 => _mm256_max_epu32,
        sub_u32 => _mm256_sub_epi32,
    }

    #[inline(always)]
    fn join(self, block: impl Fn(usize) -> u8x16) -> __m256i {
        unsafe { _mm256_setr_m128i(cast(block(0)), cast(block(1))) }
    }

    #[inline(always)]
    fn splat_u32(self, value: u32) -> __m256i {
        unsafe { _mm256_set1_epi32(value.cast_signed()) }
    }

    #[inline(always)]
    fn deinterleave(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        const ORDER: i32 = 0b11_01_10_00;
        let [even, odd] = self.unzip_u32(a, b);
        unsafe {
            [
                _mm256_permute4x64_epi64::<ORDER>(even),
                _mm256_permute4x64_epi64::<ORDER>(odd),
            ]
        }
    }

    #[inline(always)]
    fn unzip_u8(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        unsafe {
            let a = _mm256_shuffle_epi8(a, cast([EVEN_THEN_ODD; 2]));
            let b = _mm256_shuffle_epi8(b, cast([EVEN_THEN_ODD; 2]));
            [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)]
        }
    }

    #[inline(always)]
    fn unzip_u32(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        unsafe {
            let even = _mm256_shuffle_ps::<0b10_00_10_00>(cast(a), cast(b));
            let odd = _mm256_shuffle_ps::<0b11_01_11_01>(cast(a), cast(b));
            [cast(even), cast(odd)]
        }
    }

    #[inline(always)]
    fn narrow(self, [a, b, c, d]: [__m256i; 4]) -> __m256i {
        unsafe { _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d)) }
    }

    #[inline(always)]
    fn unscramble(self, packed: __m256i) -> __m256i {
        unsafe { _mm256_permutevar8x32_epi32(packed, cast([0, 4, 1, 5, 2, 6, 3, 7])) }
    }

    #[inline(always)]
    fn shuffle(self, table: __m256i, indices: __m256i) -> __m256i {
        unsafe { _mm256_shuffle_epi8(table, _mm256_adds_epu8(indices, self.splat_u8(PAST_BLOCK))) }
    }

    #[inline(always)]
    fn zero_bits(self, vector: __m256i) -> u64 {
        self.sign_bits(unsafe { _mm256_cmpeq_epi8(vector, _mm256_setzero_si256()) })
    }

    #[inline(always)]
    fn sign_bits(self, vector: __m256i) -> u64 {
        unsafe { _mm256_movemask_epi8(vector) }
            .cast_unsigned()
            .into()
    }
}

impl Floats<f32> for Avx2 {
    type Reals = __m256;

    binary! { __m256:
        add => _mm256_add_ps,
        sub => _mm256_sub_ps,
        mul => _mm256_mul_ps,
        min => _mm256_min_ps,
        max => _mm256_max_ps,
    }

    #[inline(always)]
    fn splat(self, value: f32) -> __m256 {
        unsafe { _mm256_set1_ps(value) }
    }

    #[inline(always)]
    fn all_le<const N: usize>(self, pairs: [[__m256; 2]; N]) -> u64 {
        let mut all = cast([u64::MAX; 4]);
        for [a, b] in pairs {
            all = unsafe { _mm256_and_ps(all, _mm256_cmp_ps::<_CMP_LE_OQ>(a, b)) };
        }
        unsafe { _mm256_movemask_ps(all) }.cast_unsigned().into()
    }
}

impl Floats<f64> for Avx2 {
    type Reals = __m256d;

    binary! { __m256d:
        add => _mm256_add_pd,
        sub => _mm256_sub_pd,
        mul => _mm256_mul_pd,
        min => _mm256_min_pd,
        max => _mm256_max_pd,
    }

    #[inline(always)]
    fn splat(self, value: f64) -> __m256d {
        unsafe { _mm256_set1_pd(value) }
    }

    #[inline(always)]
    fn all_le<const N: usize>(self, pairs: [[__m256d; 2]; N]) -> u64 {
        let mut all = cast([u64::MAX; 4]);
        for [a, b] in pairs {
            all = unsafe { _mm256_and_pd(all, _mm256_cmp_pd::<_CMP_LE_OQ>(a, b)) };
        }
        unsafe { _mm256_movemask_pd(all) }.cast_unsigned().into()
    }
}
