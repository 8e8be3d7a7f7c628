//! `wide`'s 128-bit vectors, which are whatever the build targets: SSE2, NEON or WebAssembly SIMD.

use bytemuck::cast;
use wide::{i8x16, i16x8, u8x16, u16x8, u32x4};

use super::{Bytes, Floats, Simd, compress_shuffles};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

static FOUR_ITEMS: [[u8; 16]; 16] = compress_shuffles();
static TWO_ITEMS: [[u8; 16]; 4] = compress_shuffles();

impl Simd for Portable {
    #[inline(always)]
    fn compress_lanes(size: usize) -> usize {
        match size {
            4 | 8 if Self::HAS_SHUFFLE => 16 / size,
            _ => 1,
        }
    }

    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(self, keep: u64, from: *const u8, to: *mut u8) {
        // SAFETY: the caller vouches for 16 bytes, or else one item.
        unsafe {
            let order = match Self::compress_lanes(SIZE) {
                4 => FOUR_ITEMS[keep as usize % 16],
                2 => TWO_ITEMS[keep as usize % 4],
                _ => return std::ptr::copy(from, to, SIZE),
            };
            let items = from.cast::<u8x16>().read_unaligned();
            let packed = items.shuffle(u8x16::from_array(order));
            to.cast::<u8x16>().write_unaligned(packed);
        }
    }
}

impl Bytes for Portable {
    type Vector = u8x16;

    const HAS_SHUFFLE: bool = cfg!(any(
        target_feature = "ssse3",
        all(target_arch = "aarch64", target_feature = "neon"),
        target_feature = "simd128"
    ));

    #[inline(always)]
    fn join(self, block: impl Fn(usize) -> u8x16) -> u8x16 {
        block(0)
    }

    #[inline(always)]
    fn splat_u32(self, value: u32) -> u8x16 {
        cast(u32x4::splat(value))
    }

    #[inline(always)]
    fn and(self, a: u8x16, b: u8x16) -> u8x16 {
        a & b
    }

    #[inline(always)]
    fn or(self, a: u8x16, b: u8x16) -> u8x16 {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: u8x16, b: u8x16) -> u8x16 {
        a ^ b
    }

    #[inline(always)]
    fn min_u8(self, a: u8x16, b: u8x16) -> u8x16 {
        a.min(b)
    }

    #[inline(always)]
    fn max_u8(self, a: u8x16, b: u8x16) -> u8x16 {
        a.max(b)
    }

    #[inline(always)]
    fn min_u32(self, a: u8x16, b: u8x16) -> u8x16 {
        cast(cast::<_, u32x4>(a).min(cast(b)))
    }

    #[inline(always)]
    fn max_u32(self, a: u8x16, b: u8x16) -> u8x16 {
        cast(cast::<_, u32x4>(a).max(cast(b)))
    }

    #[inline(always)]
    fn sub_u32(self, a: u8x16, b: u8x16) -> u8x16 {
        cast(cast::<_, u32x4>(a) - cast::<_, u32x4>(b))
    }

    #[inline(always)]
    fn unzip_u8(self, a: u8x16, b: u8x16) -> [u8x16; 2] {
        let (a, b, low): (u16x8, u16x8, _) = (cast(a), cast(b), u16x8::splat(0xff));
        let lows = u8x16::narrow_i16x8(cast(a & low), cast(b & low));
        let highs = u8x16::narrow_i16x8(cast(a >> 8_u32), cast(b >> 8_u32));
        match cfg!(target_endian = "little") {
            true => [lows, highs],
            false => [highs, lows],
        }
    }

    /// The compiler makes one instruction of each half.
    #[inline(always)]
    fn unzip_u32(self, a: u8x16, b: u8x16) -> [u8x16; 2] {
        let (a, b): (u32x4, u32x4) = (cast(a), cast(b));
        let (low, high) = (a.interleave_low(b), a.interleave_high(b));
        cast([low.interleave_low(high), low.interleave_high(high)])
    }

    #[inline(always)]
    fn narrow(self, [a, b, c, d]: [u8x16; 4]) -> u8x16 {
        let low = i16x8::from_i32x8_saturate(cast([a, b]));
        let high = i16x8::from_i32x8_saturate(cast([c, d]));
        cast(i8x16::from_i16x16_saturate(cast([low, high])))
    }

    #[inline(always)]
    fn shuffle(self, table: u8x16, indices: u8x16) -> u8x16 {
        table.shuffle_zeroing(indices)
    }

    #[inline(always)]
    fn zero_bits(self, vector: u8x16) -> u64 {
        self.sign_bits(vector.simd_eq(u8x16::ZERO))
    }

    #[inline(always)]
    fn sign_bits(self, vector: u8x16) -> u64 {
        cast::<_, i8x16>(vector).to_bitmask().into()
    }
}

/// Implements [`Floats`] for a token with one of `wide`'s vectors.
macro_rules! floats {
    ($token:ty, $real:ty, $vector:ty) => {
        impl Floats<$real> for $token {
            type Reals = $vector;

            #[inline(always)]
            fn splat(self, value: $real) -> $vector {
                <$vector>::splat(value)
            }

            #[inline(always)]
            fn add(self, a: $vector, b: $vector) -> $vector {
                a + b
            }

            #[inline(always)]
            fn sub(self, a: $vector, b: $vector) -> $vector {
                a - b
            }

            #[inline(always)]
            fn mul(self, a: $vector, b: $vector) -> $vector {
                a * b
            }

            #[inline(always)]
            fn min(self, a: $vector, b: $vector) -> $vector {
                a.simd_lt(b).select(a, b)
            }

            #[inline(always)]
            fn max(self, a: $vector, b: $vector) -> $vector {
                b.simd_lt(a).select(a, b)
            }

            #[inline(always)]
            fn all_le<const N: usize>(self, pairs: [[$vector; 2]; N]) -> u64 {
                let mut all: $vector = cast([u64::MAX; 2]);
                for [a, b] in pairs {
                    all &= a.simd_le(b);
                }
                all.to_bitmask().into()
            }
        }
    };
}
#[allow(unused_imports, reason = "only NEON shares it")]
pub(super) use floats;

floats!(Portable, f32, wide::f32x4);
floats!(Portable, f64, wide::f64x2);
