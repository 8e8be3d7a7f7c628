//! What a backend must be able to do.

use bytemuck::Pod;

use crate::keys::verdicts::{BitRows, MAX_CLASSES};

/// The integers that a shape can have in a lane.
pub(super) trait Key: Pod + Into<u32> {}

impl Key for u8 {}
impl Key for u16 {}
impl Key for u32 {}

/// Operations on [`WIDTH`](Self::WIDTH) pairs at once. A test yields one bit a pair, lowest first.
pub(super) trait Lanes: Compress {
    /// A divisor of 64.
    const WIDTH: usize;
    /// Whether [`in_bit_rows`](Self::in_bit_rows) is faster than [`entries`](Self::entries).
    const HAS_SHUFFLE: bool;

    /// One key a pair. Every operation on it must name the `K` that it was gathered with.
    type Keys: Copy;
    /// One byte a pair.
    type Bytes: Copy;

    /// Loads `key(pair)` for each `pair` below [`WIDTH`](Self::WIDTH).
    fn gather<K: Key>(key: impl Fn(usize) -> K) -> Self::Keys;

    fn xor(a: Self::Keys, b: Self::Keys) -> Self::Keys;

    /// Whether a key has none of `bits`.
    fn lacks<K: Key>(keys: Self::Keys, bits: u32) -> u64;

    /// The `bits` of each key's lowest byte.
    fn low_bytes<K: Key>(keys: Self::Keys, bits: u8) -> Self::Bytes;

    /// Looks classes `a` and `b`, both below 16, up in a matrix that fits in registers.
    fn in_bit_rows(rows: &BitRows, a: Self::Bytes, b: Self::Bytes) -> u64;

    /// Loads `matrix[a][b]`, as keys of one byte.
    ///
    /// # Safety
    /// Every `a` must be a row of the matrix.
    unsafe fn entries(matrix: &[[u8; MAX_CLASSES]], a: Self::Bytes, b: Self::Bytes) -> Self::Keys;

    /// Whether each shape's mask accepts the other's category, given `[category, mask]` of both.
    /// The order of the two answers is not specified.
    fn consents<'a>(records: impl Fn(usize) -> [&'a [u64; 2]; 2]) -> [u64; 2];
}

/// Moving chosen items together. The provided methods take one item at a time, without a branch.
pub(super) trait Compress {
    /// How many items of `size` bytes one [`compress`](Self::compress) takes: a divisor of 64.
    #[inline(always)]
    fn step(_size: usize) -> usize {
        1
    }

    /// Reads a step of items and writes as many, beginning with those whose bit is set in `chosen`.
    ///
    /// # Safety
    /// `chosen` must have no bit past the step, and both pointers must be valid for a whole step.
    /// They need no alignment and may overlap.
    #[inline(always)]
    unsafe fn compress<const SIZE: usize>(_chosen: usize, from: *const u8, to: *mut u8) {
        // SAFETY: the step is one item.
        unsafe { std::ptr::copy(from, to, SIZE) }
    }
}
