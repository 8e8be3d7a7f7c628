//! AVX-512 F and BW.

use std::arch::x86_64::*;

use bytemuck::cast;
use wide::u8x16;

use super::avx2::{Avx2, EVEN_THEN_ODD, PAST_BLOCK};
use super::{Bytes, Floats, Runs, Simd, binary};

#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
        Avx2::detect().and(has_all.then_some(Self(())))
    }

    /// Whether it is the better choice. VBMI2 marks Zen 4, Ice Lake and their successors; the Intel
    /// cores before them slow their clock for 512-bit instructions.
    pub fn is_preferred() -> bool {
        Self::detect().is_some() && is_x86_feature_detected!("avx512vbmi2")
    }
}

impl Simd for Avx512 {
    #[inline(always)]
    fn vectorize<R>(self, code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,bmi2,popcnt")]
        fn avx512<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        unsafe { avx512(code) }
    }

    #[inline(always)]
    fn compress_lanes(size: usize) -> usize {
        if matches!(size, 4 | 8 | 16) {
            64 / size
        } else {
            1
        }
    }

    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(self, keep: u64, from: *const u8, to: *mut u8) {
        // SAFETY: the caller vouches for one vector, or else one item.
        unsafe {
            if Self::compress_lanes(SIZE) == 1 {
                return std::ptr::copy(from, to, SIZE);
            }
            // In a register, since the form that compresses into memory is very slow on Zen 4.
            let items = _mm512_loadu_si512(from.cast());
            let packed = match SIZE {
                4 => _mm512_mask_compress_epi32(items, keep as u16, items),
                8 => _mm512_mask_compress_epi64(items, keep as u8, items),
                _ => _mm512_mask_compress_epi64(items, _pdep_u64(keep, 0x55) as u8 * 3, items),
            };
            _mm512_storeu_si512(to.cast(), packed);
        }
    }
}

impl Bytes for Avx512 {
    type Vector = __m512i;

    const FINDS_RUNS: bool = true;

    binary! { Self::Vector:
        and => _mm512_and_si512,
        or => _mm512_or_si512,
        xor => _mm512_xor_si512,
        min_u8 => _mm512_min_epu8,
        max_u8 => _mm512_max_epu8,
        min_u32 => _mm512_min_epu32,
        max_u32 => _mm512_max_epu32,
        sub_u32 => _mm512_sub_epi32,
    }

    #[inline(always)]
    fn join(self, block: impl Fn(usize) -> u8x16) -> __m512i {
        unsafe {
            let low = _mm256_setr_m128i(cast(block(0)), cast(block(1)));
            let high = _mm256_setr_m128i(cast(block(2)), cast(block(3)));
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        }
    }

    #[inline(always)]
    fn splat_u32(self, value: u32) -> __m512i {
        unsafe { _mm512_set1_epi32(value.cast_signed()) }
    }

    #[inline(always)]
    fn deinterleave(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        let even = cast([0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30]);
        let odd = self.or(even, self.splat_u32(1));
        unsafe {
            [
                _mm512_permutex2var_epi32(a, even, b),
                _mm512_permutex2var_epi32(a, odd, b),
            ]
        }
    }

    #[inline(always)]
    fn find_runs(self, values: &[u32; 64], runs: &mut Runs) {
        let (mut last, mut starts, mut count, mut before) = (self.splat_u32(!values[0]), 0, 0, 0);
        // SAFETY: at most sixteen runs start in each vector, so `heads` has room for each store.
        unsafe {
            for (nth, values) in cast::<_, [__m512i; 4]>(*values).into_iter().enumerate() {
                let differ =
                    _mm512_cmpneq_epi32_mask(values, _mm512_alignr_epi32::<15>(values, last));
                let heads = _mm512_mask_compress_epi32(values, differ, values);
                _mm512_storeu_si512(runs.heads.as_mut_ptr().add(count).cast(), heads);
                starts |= u64::from(differ) << (16 * nth);
                before |= (count as u32) << (8 * nth);
                (last, count) = (values, count + differ.count_ones() as usize);
            }
            // A prefix sum in each block, to which the runs of earlier blocks are added.
            let mut sums = _mm512_maskz_set1_epi8(starts, 1);
            sums = _mm512_add_epi8(sums, _mm512_bslli_epi128::<1>(sums));
            sums = _mm512_add_epi8(sums, _mm512_bslli_epi128::<2>(sums));
            sums = _mm512_add_epi8(sums, _mm512_bslli_epi128::<4>(sums));
            sums = _mm512_add_epi8(sums, _mm512_bslli_epi128::<8>(sums));
            let blocks = cast([[0_u8; 16], [1; 16], [2; 16], [3; 16]]);
            sums = _mm512_add_epi8(sums, _mm512_shuffle_epi8(self.splat_u32(before), blocks));
            (runs.numbers, runs.count) = (cast(_mm512_sub_epi8(sums, self.splat_u8(1))), count);
        }
    }

    #[inline(always)]
    fn unzip_u8(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        unsafe {
            let a = _mm512_shuffle_epi8(a, cast([EVEN_THEN_ODD; 4]));
            let b = _mm512_shuffle_epi8(b, cast([EVEN_THEN_ODD; 4]));
            [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)]
        }
    }

    #[inline(always)]
    fn unzip_u32(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        unsafe {
            let even = _mm512_shuffle_ps::<0b10_00_10_00>(cast(a), cast(b));
            let odd = _mm512_shuffle_ps::<0b11_01_11_01>(cast(a), cast(b));
            [cast(even), cast(odd)]
        }
    }

    #[inline(always)]
    fn narrow(self, [a, b, c, d]: [__m512i; 4]) -> __m512i {
        unsafe { _mm512_packs_epi16(_mm512_packs_epi32(a, b), _mm512_packs_epi32(c, d)) }
    }

    #[inline(always)]
    fn unscramble(self, packed: __m512i) -> __m512i {
        let order = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
        unsafe { _mm512_permutexvar_epi32(cast(order), packed) }
    }

    #[inline(always)]
    fn shuffle(self, table: __m512i, indices: __m512i) -> __m512i {
        unsafe { _mm512_shuffle_epi8(table, _mm512_adds_epu8(indices, self.splat_u8(PAST_BLOCK))) }
    }

    #[inline(always)]
    fn zero_bits(self, vector: __m512i) -> u64 {
        unsafe { _mm512_testn_epi8_mask(vector, vector) }
    }

    #[inline(always)]
    fn sign_bits(self, vector: __m512i) -> u64 {
        unsafe { _mm512_movepi8_mask(vector) }
    }
}

impl Floats<f32> for Avx512 {
    type Reals = __m512;

    binary! { __m512:
        add => _mm512_add_ps,
        sub => _mm512_sub_ps,
        mul => _mm512_mul_ps,
        min => _mm512_min_ps,
        max => _mm512_max_ps,
    }

    #[inline(always)]
    fn splat(self, value: f32) -> __m512 {
        unsafe { _mm512_set1_ps(value) }
    }

    #[inline(always)]
    fn all_le<const N: usize>(self, pairs: [[__m512; 2]; N]) -> u64 {
        let mut all = !0;
        for [a, b] in pairs {
            all = unsafe { _mm512_mask_cmp_ps_mask::<_CMP_LE_OQ>(all, a, b) };
        }
        all.into()
    }
}

impl Floats<f64> for Avx512 {
    type Reals = __m512d;

    binary! { __m512d:
        add => _mm512_add_pd,
        sub => _mm512_sub_pd,
        mul => _mm512_mul_pd,
        min => _mm512_min_pd,
        max => _mm512_max_pd,
    }

    #[inline(always)]
    fn splat(self, value: f64) -> __m512d {
        unsafe { _mm512_set1_pd(value) }
    }

    #[inline(always)]
    fn all_le<const N: usize>(self, pairs: [[__m512d; 2]; N]) -> u64 {
        let mut all = !0;
        for [a, b] in pairs {
            all = unsafe { _mm512_mask_cmp_pd_mask::<_CMP_LE_OQ>(all, a, b) };
        }
        all.into()
    }
}
