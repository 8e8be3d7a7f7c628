//! Tables that have one class, or too many for a matrix. They stay out of the filter loop's way.

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::Columns;
use super::gather::{are_below, fields, keys};
use crate::arch::Bytes;
use crate::bitmask::{WORD, word_of};
use crate::rule::class::ClassTest;
use crate::table::keys::records::Records;
use crate::{LayerMatrix, Rule};

/// One verdict for all, where every shape has the same key. Only the indices are left to check.
#[inline(always)]
pub(super) fn uniform<S: Bytes>(
    simd: S,
    shapes: usize,
    firsts_are_keys: bool,
    verdict: bool,
    Columns([firsts, seconds]): &Columns,
) -> Option<u64> {
    ((firsts_are_keys || are_below(simd, firsts, shapes)) && are_below(simd, seconds, shapes))
        .then_some(u64::from(verdict).wrapping_neg())
}

/// Whether the classes meet, where they are too many for a matrix.
#[inline(never)]
pub(super) fn by_records<S: Bytes>(
    simd: S,
    rule: &Rule,
    records: &Records,
    pairs: &Columns,
) -> Option<u64> {
    let (test, bits) = (ClassTest::of(rule), &records.bits[..]);
    let has_flags = records.flags.in_use().is_some();
    if let (Some(layers), Some(matrix), false) = (&records.layers, test.layers, has_flags) {
        return by_layers(simd, matrix, layers, pairs);
    }
    if has_flags {
        return one_by_one(
            simd,
            pairs,
            #[inline(always)]
            move |a, b| {
                Some(
                    records
                        .get(a as usize)?
                        .meets(records.get(b as usize)?, test),
                )
            },
        );
    }
    let accepting = nonzero::<S, 16, 4>(
        simd,
        cast_slice(bits),
        pairs,
        #[inline(always)]
        move |a, b| match test.either {
            true => simd.or(accepted(simd, a, b), accepted(simd, b, a)),
            false => simd.min_u32(accepted(simd, a, b), accepted(simd, b, a)),
        },
    )?;
    Some(if test.inverted { !accepting } else { accepting })
}

/// [`LayerMatrix::collides`] for each pair: two look-ups give its layers, and a third their byte.
#[inline(always)]
fn by_layers<S: Bytes>(
    simd: S,
    matrix: &LayerMatrix,
    layers: &[u32],
    pairs: &Columns,
) -> Option<u64> {
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut found = Columns::ZERO;
            let shapes = pairs.0.as_flattened().chunks_exact(S::WIDTH / 4);
            for (vector, shapes) in cast_slice_mut(&mut found.0).iter_mut().zip(shapes) {
                [*vector] = fields::<S, 4, 1>(simd, cast_slice(layers), shapes)?;
            }
            let (Columns([firsts, seconds]), len) = (&found, matrix.len() as u32);
            let (mut places, mut bits, mut zeros) = ([0; WORD], [0_u8; WORD], 0);
            for pair in 0..WORD {
                let (a, b) = (firsts[pair], seconds[pair]);
                // A removed shape has a layer past the matrix.
                let is_live = u32::from((a < len) & (b < len));
                let bit = a.wrapping_mul(len).wrapping_add(b) & is_live.wrapping_neg();
                (places[pair], bits[pair]) = (bit / 8, (is_live << (bit % 8)) as u8);
            }
            for at in (0..WORD / S::WIDTH).map(|step| step * S::WIDTH) {
                let [bytes] = keys(simd, matrix.bits().as_chunks::<1>().0, &places[at..])?;
                zeros |= simd
                    .zero_bits(simd.and(bytes, pod_read_unaligned(&bits[at..at + S::WIDTH])))
                    << at;
            }
            Some(!zeros)
        },
    )
}

/// Not zero where the mask of `a` has a bit of the category of `b`. Each has two halves.
#[inline(always)]
fn accepted<S: Bytes>(simd: S, a: [S::Vector; 4], b: [S::Vector; 4]) -> S::Vector {
    simd.or(simd.and(a[2], b[0]), simd.and(a[3], b[1]))
}

#[inline(always)]
pub(super) fn one_by_one<S: Bytes>(
    simd: S,
    Columns([firsts, seconds]): &Columns,
    test: impl Fn(u32, u32) -> Option<bool>,
) -> Option<u64> {
    simd.vectorize(
        #[inline(always)]
        move || {
            word_of(
                firsts.iter().zip(seconds),
                #[inline(always)]
                |(&a, &b)| test(a, b),
            )
        },
    )
}

/// One bit for each pair: whether the number that `combine` makes of its two rows is not zero.
#[inline(always)]
pub(super) fn nonzero<S: Bytes, const W: usize, const N: usize>(
    simd: S,
    rows: &[[u8; W]],
    pairs: &Columns,
    combine: impl Fn([S::Vector; N], [S::Vector; N]) -> S::Vector,
) -> Option<u64> {
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut zeros = 0;
            for at in (0..WORD / S::WIDTH).map(|step| step * S::WIDTH) {
                let [bytes] = narrowed(
                    simd,
                    rows,
                    pairs,
                    at,
                    #[inline(always)]
                    |a, b| [combine(a, b)],
                )?;
                zeros |= simd.zero_bits(bytes) << at;
            }
            Some(!zeros)
        },
    )
}

/// Looks up rows of `W` bytes, or `N` fields, on both sides of a vector of pairs from `at` on. Gives the `M`
/// numbers that `combine` makes of each pair, saturated to bytes.
#[inline(always)]
pub(super) fn narrowed<S: Bytes, const W: usize, const N: usize, const M: usize>(
    simd: S,
    rows: &[[u8; W]],
    Columns([firsts, seconds]): &Columns,
    at: usize,
    combine: impl Fn([S::Vector; N], [S::Vector; N]) -> [S::Vector; M],
) -> Option<[S::Vector; M]> {
    let mut quarters = [[simd.splat_u8(0); M]; 4];
    for (quarter, numbers) in quarters.iter_mut().enumerate() {
        let at = at + quarter * S::WIDTH / 4;
        *numbers = combine(
            fields(simd, rows, &firsts[at..])?,
            fields(simd, rows, &seconds[at..])?,
        );
    }
    let (mut bytes, [a, b, c, d]) = (quarters[0], quarters);
    for (nth, bytes) in bytes.iter_mut().enumerate() {
        *bytes = simd.unscramble(simd.narrow([a[nth], b[nth], c[nth], d[nth]]));
    }
    Some(bytes)
}
