//! NEON, with what `wide` cannot express: unzips, and look-ups in tables of up to four registers.

use std::arch::aarch64::*;

use bytemuck::cast;
use wide::u8x16;

use super::portable::{Portable, floats};
use super::{BLOCK, Bytes, Floats, Simd, binary};

/// The build's target has NEON, so there is nothing to detect.
#[derive(Clone, Copy)]
pub(crate) struct Neon;

impl Simd for Neon {
    #[inline(always)]
    fn compress_lanes(size: usize) -> usize {
        Portable::compress_lanes(size)
    }

    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(self, keep: u64, from: *const u8, to: *mut u8) {
        // SAFETY: the contract is the same. It is one `tbl` already.
        unsafe { Portable.compress::<SIZE>(keep, from, to) }
    }
}

impl Neon {
    /// One bit for each byte, all ones or zero. NEON has no instruction for it.
    #[inline(always)]
    fn bits(self, mask: uint8x16_t) -> u64 {
        let weights: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
        unsafe {
            let bits = vandq_u8(mask, cast([weights; 2]));
            // Each 16-bit lane gets a byte of both halves, so one sum makes both bytes of the result.
            vaddvq_u16(cast(vzip1q_u8(bits, vextq_u8::<8>(bits, bits)))).into()
        }
    }
}

impl Bytes for Neon {
    type Vector = uint8x16_t;

    binary! { Self::Vector:
        and => vandq_u8,
        or => vorrq_u8,
        xor => veorq_u8,
        min_u8 => vminq_u8,
        max_u8 => vmaxq_u8,
        min_u32 => vminq_u32,
        max_u32 => vmaxq_u32,
        sub_u32 => vsubq_u32,
        shuffle => vqtbl1q_u8,
    }

    #[inline(always)]
    fn join(self, block: impl Fn(usize) -> u8x16) -> uint8x16_t {
        cast(block(0))
    }

    #[inline(always)]
    fn splat_u32(self, value: u32) -> uint8x16_t {
        cast(unsafe { vdupq_n_u32(value) })
    }

    #[inline(always)]
    fn unzip_u8(self, a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
        unsafe { [vuzp1q_u8(a, b), vuzp2q_u8(a, b)] }
    }

    #[inline(always)]
    fn unzip_u32(self, a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
        cast(unsafe { [vuzp1q_u32(cast(a), cast(b)), vuzp2q_u32(cast(a), cast(b))] })
    }

    #[inline(always)]
    fn narrow(self, [a, b, c, d]: [uint8x16_t; 4]) -> uint8x16_t {
        unsafe {
            let low = vqmovn_high_s32(vqmovn_s32(cast(a)), cast(b));
            let high = vqmovn_high_s32(vqmovn_s32(cast(c)), cast(d));
            cast(vqmovn_high_s16(vqmovn_s16(low), high))
        }
    }

    #[inline(always)]
    fn zero_bits(self, vector: uint8x16_t) -> u64 {
        self.bits(unsafe { vceqzq_u8(vector) })
    }

    #[inline(always)]
    fn sign_bits(self, vector: uint8x16_t) -> u64 {
        self.bits(unsafe { vcltzq_s8(cast(vector)) })
    }

    #[inline(always)]
    fn lookup(self, table: &[[u8; BLOCK]], indices: uint8x16_t) -> uint8x16_t {
        unsafe {
            match *table {
                [] => self.splat_u8(0),
                [a] => vqtbl1q_u8(cast(a), indices),
                [a, b] => vqtbl2q_u8(cast([a, b]), indices),
                [a, b, c] => vqtbl3q_u8(cast([a, b, c]), indices),
                [a, b, c, d, ..] => vqtbl4q_u8(cast([a, b, c, d]), indices),
            }
        }
    }
}

floats!(Neon, f32, wide::f32x4);
floats!(Neon, f64, wide::f64x2);
