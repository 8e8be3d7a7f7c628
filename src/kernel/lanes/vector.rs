//! The instructions that a SIMD backend supplies.

use bytemuck::{Pod, bytes_of, cast_slice, pod_read_unaligned};
use wide::u8x16;

use super::Compress;

/// The bytes in a *piece*: the part of a vector within which packs and shuffles work.
pub(super) const PIECE: usize = 16;
/// The pieces of the widest vector.
pub(super) const MAX_PIECES: usize = 4;

/// A SIMD register. Each method is one instruction, or a few.
pub(crate) trait Vector: Pod + Compress {
    /// Whether [`shuffle`](Self::shuffle) is a real instruction.
    const HAS_SHUFFLE: bool = true;

    fn from_pieces(piece: impl Fn(usize) -> u8x16) -> Self;
    fn splat(word: u32) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// All ones for each `u32` that is equal, and zero for the others.
    fn equal_u32(self, other: Self) -> Self;
    fn sub_i32(self, other: Self) -> Self;
    /// For each `u32`, a value above `last` if either vector has one, and otherwise one that is not.
    fn note_past(self, other: Self, last: u32) -> Self;
    /// In each piece, the even `u32`s of both vectors, and the odd ones.
    fn deinterleave(self, other: Self) -> [Self; 2];
    /// The high byte of each `u16`, as a `u16`.
    fn high_bytes(self) -> Self;
    /// In each piece, the `i32`s of both vectors saturated to `i16`.
    fn pack_i32(self, other: Self) -> Self;
    /// In each piece, the `i16`s of both vectors saturated to `i8`.
    fn pack_i16(self, other: Self) -> Self;
    /// In each piece, the `i16`s of both vectors saturated to `u8`.
    fn pack_u16(self, other: Self) -> Self;
    /// In each piece, the bytes of both vectors in turn: those of the low halves, then the high.
    fn interleave(self, other: Self) -> [Self; 2];
    /// In each piece, the two `u64`s exchanged.
    fn swap_halves(self) -> Self;
    /// In each piece, `table[byte]` for each byte, all being below 16.
    fn shuffle(self, table: Self) -> Self;
    /// All ones for each byte that is zero, and zero for the others.
    fn zeros(self) -> Self;
    /// One bit a byte: whether it is zero.
    fn zero_bits(self) -> u64;

    /// The vector that is number `number` in `values`.
    #[inline(always)]
    fn load<T: Pod>(values: &[T], number: usize) -> Self {
        pod_read_unaligned(&cast_slice(values)[number * size_of::<Self>()..][..size_of::<Self>()])
    }

    #[inline(always)]
    fn store<T: Pod>(self, values: &mut [T], number: usize) {
        bytemuck::cast_slice_mut(values)[number * size_of::<Self>()..][..size_of::<Self>()]
            .copy_from_slice(bytes_of(&self));
    }

    #[inline(always)]
    fn repeat(piece: [u8; PIECE]) -> Self {
        Self::from_pieces(
            #[inline(always)]
            |_| u8x16::from_array(piece),
        )
    }
}
