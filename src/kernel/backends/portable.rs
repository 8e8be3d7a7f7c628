//! `wide`'s vectors, which are whatever the build targets: NEON, SSE2, AVX2 or WebAssembly SIMD.

use bytemuck::{Pod, Zeroable, cast};
use wide::{i8x16, i16x8, i32x4, u8x16, u8x32, u16x16, u32x4, u32x8, u64x2};

use super::compress_shuffles;
use crate::kernel::Job;
use crate::kernel::lanes::{Compress, Vector};

pub(super) const HAS_SHUFFLE: bool = cfg!(any(
    target_feature = "ssse3",
    all(target_arch = "aarch64", target_feature = "neon"),
    target_feature = "simd128"
));

pub(super) fn is_available() -> bool {
    true
}

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Portable>()
}

/// One register with AVX2, and two anywhere else.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Portable(u8x32);

// SAFETY: a transparent wrapper of 32 plain bytes.
unsafe impl Zeroable for Portable {}
// SAFETY: as above.
unsafe impl Pod for Portable {}

impl Portable {
    /// Applies an operation that `wide` has for 16 bytes to both pieces.
    #[inline(always)]
    fn by_piece<In: Pod, Out: Pod>(self, other: Self, operation: impl Fn(In, In) -> Out) -> Self {
        let ([a, b], [c, d]): ([In; 2], [In; 2]) = (cast(self), cast(other));
        cast([operation(a, c), operation(b, d)])
    }
}

impl Vector for Portable {
    const HAS_SHUFFLE: bool = HAS_SHUFFLE;

    #[inline(always)]
    fn from_pieces(piece: impl Fn(usize) -> u8x16) -> Self {
        cast([piece(0), piece(1)])
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        cast(u32x8::splat(word))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline(always)]
    fn equal_u32(self, other: Self) -> Self {
        cast(cast::<_, u32x8>(self).simd_eq(cast::<_, u32x8>(other)))
    }

    #[inline(always)]
    fn sub_i32(self, other: Self) -> Self {
        cast(cast::<_, u32x8>(self) - cast::<_, u32x8>(other))
    }

    #[inline(always)]
    fn note_past(self, other: Self, last: u32) -> Self {
        // A maximum would do, but SSE2 has none.
        self.or(cast(cast::<_, u32x8>(other).simd_gt(u32x8::splat(last))))
    }

    #[inline(always)]
    fn deinterleave(self, other: Self) -> [Self; 2] {
        let [a, b, c, d]: [u32x4; 4] = cast([self, other]);
        let ([even_low, odd_low], [even_high, odd_high]) = (deinterleave(a, c), deinterleave(b, d));
        [cast([even_low, even_high]), cast([odd_low, odd_high])]
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        cast(cast::<_, u16x16>(self) >> 8_u32)
    }

    #[inline(always)]
    fn pack_i32(self, other: Self) -> Self {
        self.by_piece(other, |a: i32x4, b| {
            i16x8::from_i32x8_saturate(cast([a, b]))
        })
    }

    #[inline(always)]
    fn pack_i16(self, other: Self) -> Self {
        self.by_piece(other, |a: i16x8, b| {
            i8x16::from_i16x16_saturate(cast([a, b]))
        })
    }

    #[inline(always)]
    fn pack_u16(self, other: Self) -> Self {
        self.by_piece(other, u8x16::narrow_i16x8)
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        [
            self.by_piece(other, u8x16::interleave_low),
            self.by_piece(other, u8x16::interleave_high),
        ]
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        self.by_piece(self, |piece: u64x2, _| piece.shuffle_consts::<1, 0>())
    }

    #[inline(always)]
    fn shuffle(self, table: Self) -> Self {
        table.by_piece(self, u8x16::shuffle)
    }

    #[inline(always)]
    fn zeros(self) -> Self {
        Self(self.0.simd_eq(u8x32::ZERO))
    }

    #[inline(always)]
    fn zero_bits(self) -> u64 {
        self.zeros().0.to_bitmask().into()
    }
}

/// The even lanes of both, and the odd ones. The compiler makes one instruction of each.
#[inline(always)]
fn deinterleave(a: u32x4, b: u32x4) -> [u32x4; 2] {
    let (low, high) = (a.interleave_low(b), a.interleave_high(b));
    [low.interleave_low(high), low.interleave_high(high)]
}

static FOUR_ITEMS: [[u8; 16]; 16] = compress_shuffles();
static TWO_ITEMS: [[u8; 16]; 4] = compress_shuffles();

impl Compress for Portable {
    #[inline(always)]
    fn step(size: usize) -> usize {
        if Self::HAS_SHUFFLE && matches!(size, 4 | 8) {
            16 / size
        } else {
            1
        }
    }

    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(chosen: usize, from: *const u8, to: *mut u8) {
        // SAFETY: a step is 16 bytes, or else one item, and the caller vouches for that much.
        unsafe {
            let order = match Self::step(SIZE) {
                4 => FOUR_ITEMS[chosen],
                2 => TWO_ITEMS[chosen],
                _ => return std::ptr::copy(from, to, SIZE),
            };
            let items = from.cast::<u8x16>().read_unaligned();
            to.cast::<u8x16>()
                .write_unaligned(items.shuffle(u8x16::from_array(order)));
        }
    }
}
