//! Looking up many pairs at once, where their shapes lie close together.
//!
//! Most broad phases go through the shapes in order, so one side of the list creeps upward. Sixteen
//! pairs then name shapes among sixteen neighbours, whose keys are fetched as a whole and dealt out
//! by byte shuffles: a few loads in place of one for every pair.

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::u32x4;

use super::Key;
use super::gather::Keys;
use super::lot::Side;
use super::vector::{MAX_PIECES, PIECE, Vector};
use crate::bitmask::low_bits;

/// The keys of one side of `pairs`, laid out as by a gather, if the shapes of each piece lie in the
/// window that begins at its first.
#[inline(always)]
pub(super) fn look_up<V: Vector, K: Key>(
    lane: &[K],
    pairs: &[[u32; 2]],
    side: Side,
) -> Option<Keys<V>> {
    let offsets = offsets::<V>(pairs, side)?;
    let mut windows = [&[][..]; MAX_PIECES];
    for piece in 0..size_of::<V>() / PIECE {
        let start = pairs[piece * PIECE][side as usize] as usize;
        windows[piece] = cast_slice::<K, u8>(lane.get(start..start + PIECE)?);
    }

    let size = size_of::<K>();
    let mut keys = [V::zeroed(); 4];
    for number in 0..size {
        keys[number] = V::from_pieces(
            #[inline(always)]
            |piece| pod_read_unaligned(&windows[piece][number * PIECE..][..PIECE]),
        );
    }
    // A shuffle moves single bytes, so each byte of the keys gets a vector of its own meanwhile.
    for _ in 0..size.ilog2() {
        keys = separate(keys, size);
    }
    for plane in &mut keys[..size] {
        *plane = offsets.shuffle(*plane);
    }
    for _ in 0..size.ilog2() {
        keys = merge(keys, size);
    }
    Some(keys)
}

/// How far each index lies above the first of its piece, if all are within the window.
#[inline(always)]
pub(super) fn offsets<V: Vector>(pairs: &[[u32; 2]], side: Side) -> Option<V> {
    let twos = pairs.as_chunks::<2>().0;
    let starts = V::from_pieces(
        #[inline(always)]
        |piece| cast(u32x4::splat(pairs[piece * PIECE][side as usize])),
    );
    let mut quarters = [V::zeroed(); 4];
    for (number, quarter) in quarters.iter_mut().enumerate() {
        let low = V::from_pieces(
            #[inline(always)]
            |piece| cast(twos[piece * 8 + number * 2]),
        );
        let high = V::from_pieces(
            #[inline(always)]
            |piece| cast(twos[piece * 8 + number * 2 + 1]),
        );
        *quarter = low.deinterleave(high)[side as usize].sub_i32(starts);
    }
    let [a, b, c, d] = quarters;
    // Saturation keeps whatever is negative or too large so.
    let offsets = a.pack_i32(b).pack_i16(c.pack_i32(d));
    let inside = offsets
        .and(V::repeat([!(PIECE as u8 - 1); PIECE]))
        .zero_bits();
    (inside == low_bits(size_of::<V>())).then_some(offsets)
}

/// The even bytes of the first `count` vectors, and then the odd ones.
#[inline(always)]
fn separate<V: Vector>(vectors: Keys<V>, count: usize) -> Keys<V> {
    let (mut separated, low) = (vectors, V::splat(0x00ff_00ff));
    for half in 0..count / 2 {
        let (a, b) = (vectors[2 * half], vectors[2 * half + 1]);
        separated[half] = a.and(low).pack_u16(b.and(low));
        separated[count / 2 + half] = a.high_bytes().pack_u16(b.high_bytes());
    }
    separated
}

/// Undoes [`separate`].
#[inline(always)]
fn merge<V: Vector>(vectors: Keys<V>, count: usize) -> Keys<V> {
    let mut merged = vectors;
    for half in 0..count / 2 {
        [merged[2 * half], merged[2 * half + 1]] =
            vectors[half].interleave(vectors[count / 2 + half]);
    }
    merged
}
