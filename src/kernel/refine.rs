//! The parts of the rule that keys do not hold. They stay out of the filter loop's way, as most tables
//! never need them.

use bytemuck::cast_slice;

use super::Columns;
use super::gather::{are_below, fields};
use crate::arch::Bytes;
use crate::bitmask::{WORD, set_bits, word_of};
use crate::rule::class::{Class, ClassTest};
use crate::table::exclusions::{Partners, signature};
use crate::table::keys::records::Records;
use crate::{FilterTable, Rule};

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
    if records.flags.in_use().is_some() {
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
    if let Some(layers) = records.layers.as_deref() {
        let class =
            move |shape: u32| Some(Class::of_bits([(*layers.get(shape as usize)?).into(), 0]));
        return one_by_one(
            simd,
            pairs,
            #[inline(always)]
            move |a, b| Some(class(a)?.meets(class(b)?, test)),
        );
    }
    nonzero::<S, 16, 4>(
        simd,
        cast_slice(bits),
        pairs,
        #[inline(always)]
        move |a, b| match test.either {
            true => simd.or(accepted(simd, a, b), accepted(simd, b, a)),
            false => simd.min_u32(accepted(simd, a, b), accepted(simd, b, a)),
        },
    )
}

/// Not zero where the mask of `a` has a bit of the category of `b`. Each has two halves.
#[inline(always)]
fn accepted<S: Bytes>(simd: S, a: [S::Vector; 4], b: [S::Vector; 4]) -> S::Vector {
    simd.or(simd.and(a[2], b[0]), simd.and(a[3], b[1]))
}

/// Those of the `kept` pairs that no world, body or exclusion drops.
#[inline(never)]
pub(super) fn by_ids_and_exclusions<S: Bytes>(
    simd: S,
    table: &FilterTable,
    pairs: &Columns,
    mut kept: u64,
) -> Option<u64> {
    if let Some(codes) = table.ids.codes() {
        kept &= !kept_apart(simd, codes, pairs)?;
    }
    // `Exclusions::contains` without its branch: only the pairs that a signature cannot clear are searched for.
    if let Some(partners) = table.exclusions.partners() {
        kept &= !simd.vectorize(
            #[inline(always)]
            || are_partners(partners, pairs),
        )?;
    }
    if let Some(signatures) = table.exclusions.signatures() {
        let is_suspect = move |a, b| Some(signatures.get(a as usize)? & signature(b) != 0);
        for bit in set_bits(kept & one_by_one(simd, pairs, is_suspect)?) {
            let [a, b] = [pairs.0[0][bit], pairs.0[1][bit]];
            kept &= !(u64::from(table.exclusions.in_overflow(a, b)) << bit);
        }
    }
    Some(kept)
}

/// The vector form of [`keep_apart`](crate::table::ids::keep_apart). A minimum is not zero only if both
/// values are not.
#[inline(always)]
fn kept_apart<S: Bytes>(simd: S, codes: &[[u32; 2]], pairs: &Columns) -> Option<u64> {
    nonzero::<S, 8, 2>(
        simd,
        cast_slice(codes),
        pairs,
        #[inline(always)]
        move |[world, body], [other_world, other_body]| {
            let one = simd.splat_u32(1);
            let same_body = simd.xor(simd.min_u32(simd.xor(body, other_body), one), one);
            let in_worlds = simd.min_u32(world, other_world);
            simd.or(
                simd.min_u32(simd.xor(world, other_world), in_worlds),
                simd.min_u32(same_body, body),
            )
        },
    )
}

/// [`Partners::contains`] for each pair. Every place among the partners collects its own bits, so no
/// comparison leaves its vector.
#[inline(always)]
fn are_partners(partners: &[Partners], Columns([firsts, seconds]): &Columns) -> Option<u64> {
    const HALF: usize = WORD / 2;
    let mut word = 0;
    for half in [HALF, 0] {
        let mut found = [0_u32; 8];
        for pair in (half..half + HALF).rev() {
            for (bits, &partner) in found
                .iter_mut()
                .zip(&partners.get(firsts[pair] as usize)?.0)
            {
                *bits = 2 * *bits + u32::from(partner == seconds[pair]);
            }
        }
        word = word << HALF | u64::from(found.into_iter().fold(0, |all, bits| all | bits));
    }
    Some(word)
}

#[inline(always)]
fn one_by_one<S: Bytes>(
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

/// Looks up rows of `W` bytes, or `N` fields, on both sides. Gives a bit for each pair: whether what
/// `combine` makes of them is not zero.
#[inline(always)]
fn nonzero<S: Bytes, const W: usize, const N: usize>(
    simd: S,
    rows: &[[u8; W]],
    Columns([firsts, seconds]): &Columns,
    combine: impl Fn([S::Vector; N], [S::Vector; N]) -> S::Vector,
) -> Option<u64> {
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut zeros = 0;
            for at in (0..WORD / S::WIDTH).map(|step| step * S::WIDTH) {
                let mut results = [simd.splat_u8(0); 4];
                for (quarter, result) in results.iter_mut().enumerate() {
                    let at = at + quarter * S::WIDTH / 4;
                    *result = combine(
                        fields(simd, rows, &firsts[at..])?,
                        fields(simd, rows, &seconds[at..])?,
                    );
                }
                zeros |= simd.zero_bits(simd.unscramble(simd.narrow(results))) << at;
            }
            Some(!zeros)
        },
    )
}
