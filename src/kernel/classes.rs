//! Looking up a vector of class pairs in the class matrix.

use bytemuck::{bytes_of, cast, cast_slice_mut};

use super::gather::is_zero;
use crate::arch::hint::unseen;
use crate::arch::{BLOCK, Bytes};
use crate::bitmask::word_of;
use crate::table::keys::format::MAX_CLASSES;
use crate::table::keys::matrix::{Matrix, PLANE_CLASSES};

const _: () = assert!(MAX_CLASSES == 1 << u8::BITS);

/// One bit for each pair: whether its classes meet.
#[inline(always)]
pub(super) fn classes_meet<S: Bytes>(
    simd: S,
    matrix: &Matrix,
    classes: [S::Vector; 2],
) -> Option<u64> {
    let found = match matrix.rows.len() {
        ..=8 if S::HAS_SHUFFLE => by_shuffles::<S, 1>(simd, matrix, classes),
        ..=16 if S::HAS_SHUFFLE => by_shuffles::<S, 2>(simd, matrix, classes),
        ..=32 if S::HAS_SHUFFLE => by_shuffles::<S, 4>(simd, matrix, classes),
        ..=PLANE_CLASSES if S::HAS_SHUFFLE => by_shuffles::<S, 8>(simd, matrix, classes),
        _ => return by_loads(simd, matrix, classes),
    };
    Some(!simd.zero_bits(found))
}

/// For up to `8 * PLANES` classes, with no load for a pair: one class picks a byte from each plane, and
/// the other a bit in one of those bytes.
#[inline(always)]
fn by_shuffles<S: Bytes, const PLANES: usize>(
    simd: S,
    matrix: &Matrix,
    [a, b]: [S::Vector; 2],
) -> S::Vector {
    // The matrix is symmetric, so with the classes in order only its lower triangle is read.
    let (low, high) = match PLANES {
        ..=2 => (a, b),
        _ => (simd.min_u8(a, b), simd.max_u8(a, b)),
    };
    let mut found = simd.splat_u8(0);
    for plane in 0..PLANES {
        let block = plane / 2;
        let bytes = simd.lookup(&matrix.planes[plane][..=block], low);
        let bits = cast((0x8040_2010_0804_0201_u128 << (plane % 2 * 64)).to_le_bytes());
        let bit = simd.lookup(
            &[bits],
            simd.xor(high, simd.splat_u8((block * BLOCK) as u8)),
        );
        found = simd.or(found, simd.and(bytes, bit));
    }
    found
}

/// For any number of classes, with a third load for each pair.
#[inline(always)]
#[expect(unsafe_code, reason = "one check covers a vector of classes")]
fn by_loads<S: Bytes>(simd: S, matrix: &Matrix, [a, b]: [S::Vector; 2]) -> Option<u64> {
    let last = simd.splat_u8(u8::try_from(matrix.rows.len().checked_sub(1)?).ok()?);
    if !is_zero(simd, simd.xor(simd.max_u8(a, last), last)) {
        return None;
    }
    let mut vectors = [a, b];
    let places: &mut [u16] = cast_slice_mut(&mut vectors);
    for (place, (&a, &b)) in places.iter_mut().zip(bytes_of(&a).iter().zip(bytes_of(&b))) {
        *place = u16::from(a) << 8 | u16::from(b);
    }
    let verdicts = matrix.rows.as_flattened();
    word_of(unseen(places).iter(), |&place| {
        // SAFETY: its high byte is a row, as was just checked, and a row has a verdict for any low byte.
        Some(unsafe { *verdicts.get_unchecked(usize::from(place)) })
    })
}
