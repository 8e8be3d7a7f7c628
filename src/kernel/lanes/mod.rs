//! What a backend must be able to do.
//!
//! The kernel is written over [`Lanes`]. A SIMD backend supplies only the single instructions of
//! [`Vector`], from which the rest of this folder builds them.

mod gather;
mod lot;
mod vector;
mod vectorised;
mod window;

use std::mem::MaybeUninit;

use bytemuck::Pod;
pub(super) use lot::{Lot, Side};
pub(super) use vector::Vector;

use crate::bitmask::WORD;
use crate::keys::verdicts::Plane;

/// The pairs of one word of a bitmask.
pub(super) type Word = [[u32; 2]; WORD];

/// The integers that a shape can have in a lane.
pub(super) trait Key: Pod + Into<u32> {}

impl Key for u8 {}
impl Key for u16 {}
impl Key for u32 {}

/// Operations on [`WIDTH`](Self::WIDTH) pairs at once. A test yields one bit a pair, lowest first.
pub(super) trait Lanes: Compress {
    /// A divisor of 64.
    const WIDTH: usize;
    /// Whether [`creeps`](Self::creeps) can ever hold.
    const HAS_WINDOWS: bool;

    /// One key a pair. Every operation on it must name the `K` that it was looked up with.
    type Keys: Copy;
    /// One byte a pair.
    type Bytes: Copy;

    /// Whether an index in `words` is `shapes` or more. They are written to `copy` on the way.
    fn any_past(words: &[Word], shapes: u32, copy: Option<&mut [Word]>) -> bool;

    /// Whether one side of `pairs` lies so close together that [`look_up`](Self::look_up) has a shortcut.
    fn creeps(pairs: &[[u32; 2]], side: Side) -> bool;

    /// What `lane` holds for both shapes of each pair. Which side comes first is not specified.
    fn look_up<K: Key>(lane: &[K], lot: Lot) -> [Self::Keys; 2];

    /// The two keys that `lane` holds for each side.
    fn look_up_twos(lane: &[[u32; 2]], lot: Lot) -> [[Self::Keys; 2]; 2];

    fn xor(a: Self::Keys, b: Self::Keys) -> Self::Keys;

    /// Whether a key has none of `bits`.
    fn lacks<K: Key>(keys: Self::Keys, bits: u32) -> u64;

    /// [`lacks`](Self::lacks) as bytes: all ones or zero.
    fn lack_bytes<K: Key>(keys: Self::Keys, bits: u32) -> Self::Bytes;

    /// The `bits` of each key's lowest byte.
    fn low_bytes<K: Key>(keys: Self::Keys, bits: u8) -> Self::Bytes;

    /// The verdict on classes `a` and `b`, which `planes` must cover, without leaving the registers.
    fn in_bit_rows(
        planes: &[Plane],
        a: Self::Bytes,
        b: Self::Bytes,
        same_group: Self::Bytes,
    ) -> u64;

    /// Fills `places` with the bytes `[b, a]` of each pair, in an order of the backend's choosing.
    fn write_places(a: Self::Bytes, b: Self::Bytes, places: &mut [MaybeUninit<u16>]);

    /// Loads `entry(slot)` for each pair, given the slot in which `write_places` put it.
    fn read_places(entry: impl Fn(usize) -> u16) -> Self::Keys;

    /// Whether each pair's value is in its list.
    fn is_among<'a>(value_and_list: impl Fn(usize) -> (u32, &'a [u32; 8])) -> u64;

    /// Whether each shape's mask accepts the other's category, given `[category, mask]` of both.
    /// The order of the two answers is not specified.
    fn consents<'a>(records: impl Fn(usize) -> [&'a [u64; 2]; 2]) -> [u64; 2];
}

/// Moving items together. The provided methods take one item at a time, without a branch.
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

    /// Fewer than `N` items, and zeros after them. An item is a multiple of 4 bytes, and `N` of 8.
    #[inline(always)]
    fn padded<T: Pod, const N: usize>(items: &[T]) -> [T; N] {
        let mut padded = [T::zeroed(); N];
        padded[..items.len()].copy_from_slice(items);
        padded
    }

    /// `shape` paired with each of `others`. `N` is a multiple of 8.
    #[inline(always)]
    fn pair_up<const N: usize>(shape: u32, others: [u32; N]) -> [[u32; 2]; N] {
        let mut pairs = [[shape; 2]; N];
        for (pair, other) in pairs.iter_mut().zip(others) {
            pair[1] = other;
        }
        pairs
    }
}
