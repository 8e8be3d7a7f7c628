//! One file for each instruction set. Nothing outside this folder uses an intrinsic.
//!
//! A backend is a token: a value of no size that exists only on a CPU with its instructions. So its
//! operations are safe to call, and the loops over them are written once.
//!
//! Code gets a backend's instructions only by being inlined into [`Simd::vectorize`]. That is why the
//! functions and closures under it are `#[inline(always)]`.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "one reason covers every intrinsic that touches no memory: the token proves the CPU has it"
)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
pub(crate) mod hint;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
mod scalar;
mod stream;

use std::panic::RefUnwindSafe;

pub use backend::Backend;
pub(crate) use backend::{Arch, dispatch};
use bytemuck::Pod;
pub(crate) use scalar::Scalar;
pub(crate) use stream::Stream;
use wide::u8x16;

/// The bytes in a *block*: the part of a vector within which shuffles and packs work.
pub(crate) const BLOCK: usize = 16;

/// The runs among 64 values.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Runs {
    /// The value of each run. At least sixteen places hold one of the values.
    pub heads: [u32; 64],
    /// The run of each value.
    pub numbers: [u8; 64],
    pub count: usize,
}

impl Runs {
    /// Too many to be of use.
    pub const MANY: Self = Self {
        heads: [0; 64],
        numbers: [0; 64],
        count: 64,
    };
}

/// What every backend can do. The provided methods take one item at a time.
pub(crate) trait Simd: Copy + Send + Sync + RefUnwindSafe + 'static {
    /// Runs `code`, compiled with this backend's instructions.
    #[inline(always)]
    fn vectorize<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    /// How many items of `size` bytes one [`compress`](Self::compress) takes: a divisor of 64.
    #[inline(always)]
    fn compress_lanes(_size: usize) -> usize {
        1
    }

    /// Reads [that many](Self::compress_lanes) items and writes as many, beginning with those whose
    /// bit is set in `keep`. Higher bits are ignored.
    ///
    /// # Safety
    /// Both pointers must be valid for that many items. They need no alignment and may overlap.
    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(self, _keep: u64, from: *const u8, to: *mut u8) {
        // SAFETY: the caller vouches for one item.
        unsafe { std::ptr::copy(from, to, SIZE) }
    }
}

/// The integer operations of a backend that has vectors. Each is one instruction, or a few.
pub(crate) trait Bytes: Simd {
    type Vector: Pod;
    /// The bytes in a vector, and so the pairs that the filter decides at once.
    const WIDTH: usize = size_of::<Self::Vector>();
    /// Whether [`shuffle`](Self::shuffle) and inserting a byte are real instructions.
    const HAS_SHUFFLE: bool = true;
    /// Whether finding runs costs less than the look-ups that it saves. That takes mask registers.
    const FINDS_RUNS: bool = false;

    /// A vector of `block(0)`, `block(1)` and so on.
    fn join(self, block: impl Fn(usize) -> u8x16) -> Self::Vector;
    fn splat_u32(self, value: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max_u32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub_u32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min_u32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// In each block, the even bytes of both vectors, and the odd ones.
    fn unzip_u8(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// In each block, the even `u32`s of both vectors, and the odd ones.
    fn unzip_u32(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// In each block, the `i32`s of all four vectors saturated to `i8`.
    fn narrow(self, vectors: [Self::Vector; 4]) -> Self::Vector;
    /// In each block, `table[index]` for each byte, or 0 for an index of 16 or more.
    fn shuffle(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;
    /// One bit for each byte: whether it is zero.
    fn zero_bits(self, vector: Self::Vector) -> u64;
    /// One bit for each byte: its highest.
    fn sign_bits(self, vector: Self::Vector) -> u64;

    #[inline(always)]
    fn splat_u8(self, value: u8) -> Self::Vector {
        self.splat_u32(u32::from_ne_bytes([value; 4]))
    }

    /// The even `u32`s of both vectors, and the odd ones, in order.
    #[inline(always)]
    fn deinterleave(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2] {
        self.unzip_u32(a, b)
    }

    /// Finds the runs of equal `values`, if [`FINDS_RUNS`](Self::FINDS_RUNS).
    #[inline(always)]
    fn find_runs(self, _values: &[u32; 64], _runs: &mut Runs) {}

    /// Puts the bytes that were packed from four vectors, block by block, in the order of those vectors.
    #[inline(always)]
    fn unscramble(self, packed: Self::Vector) -> Self::Vector {
        packed
    }

    /// `table[index]` for each byte, or 0 for an index past the table, which has one to four blocks.
    #[inline(always)]
    fn lookup(self, table: &[[u8; BLOCK]], indices: Self::Vector) -> Self::Vector {
        let mut found = self.splat_u8(0);
        for (number, &block) in table.iter().enumerate() {
            let block = self.join(
                #[inline(always)]
                |_| u8x16::from_array(block),
            );
            let indices = self.xor(indices, self.splat_u8((number * BLOCK) as u8));
            found = self.or(found, self.shuffle(block, indices));
        }
        found
    }
}

/// The operations on `f32` or `f64` that the finder needs. Each is rounded as IEEE 754 says, and none is
/// fused with another, so every backend gets the same bits.
pub(crate) trait Floats<T>: Simd {
    type Reals: Pod;
    /// The numbers in a vector: at most 16.
    const LANES: usize = size_of::<Self::Reals>() / size_of::<T>();

    fn splat(self, value: T) -> Self::Reals;
    fn add(self, a: Self::Reals, b: Self::Reals) -> Self::Reals;
    fn sub(self, a: Self::Reals, b: Self::Reals) -> Self::Reals;
    fn mul(self, a: Self::Reals, b: Self::Reals) -> Self::Reals;
    /// The lower of each two, or `b` where either is NaN.
    fn min(self, a: Self::Reals, b: Self::Reals) -> Self::Reals;
    /// The higher of each two, or `b` where either is NaN.
    fn max(self, a: Self::Reals, b: Self::Reals) -> Self::Reals;
    /// One bit for each lane: whether every `a` is at most its `b`. A NaN is not.
    fn all_le<const N: usize>(self, pairs: [[Self::Reals; 2]; N]) -> u64;
}

/// Writes methods that are one intrinsic on two vectors.
#[allow(unused_macros, reason = "some targets have only `wide`")]
macro_rules! binary {
    ($vector:ty: $($name:ident => $intrinsic:ident,)+) => {$(
        #[inline(always)]
        fn $name(self, a: $vector, b: $vector) -> $vector {
            bytemuck::cast(unsafe { $intrinsic(bytemuck::cast(a), bytemuck::cast(b)) })
        }
    )+};
}
#[allow(unused_imports, reason = "as above")]
use binary;

/// For each choice among `N.ilog2()` items, the shuffle that moves the chosen ones to the front.
/// An item is `LEN / N.ilog2()` of the shuffle's elements.
const fn compress_shuffles<const N: usize, const LEN: usize>() -> [[u8; LEN]; N] {
    let item = LEN / N.ilog2() as usize;
    let mut shuffles = [[0; LEN]; N];
    let mut chosen = 0;
    while chosen < N {
        let (mut from, mut to) = (0, 0);
        while from < LEN {
            if chosen >> (from / item) & 1 == 1 {
                shuffles[chosen][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        chosen += 1;
    }
    shuffles
}
