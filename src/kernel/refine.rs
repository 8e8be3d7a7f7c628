//! The parts of the rule that keys do not hold. They stay out of the filter loop's way, as most tables
//! never need them.

use bytemuck::cast_slice;

use super::Columns;
use super::gather::{are_below, fields};
use crate::arch::Bytes;
use crate::bitmask::{WORD, low_bits, set_bits, word_of};
use crate::rule::class::{Class, ClassTest};
use crate::table::exclusions::{Exclusions, signature};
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
        return one_by_one(pairs, |a, b| {
            Some(
                records
                    .get(a as usize)?
                    .meets(records.get(b as usize)?, test),
            )
        });
    }
    if test.layers.is_some() {
        let class = |shape: u32| bits.get(shape as usize).copied().map(Class::of_bits);
        return one_by_one(pairs, |a, b| Some(class(a)?.meets(class(b)?, test)));
    }
    let [refuses, is_refused] = zeros::<S, 16, 4, 2>(
        simd,
        cast_slice(bits),
        pairs,
        #[inline(always)]
        move |a, b| [accepted(simd, a, b), accepted(simd, b, a)],
    )?;
    Some(match test.either {
        true => !(refuses & is_refused),
        false => !(refuses | is_refused),
    })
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
        kept &= by_ids(simd, codes, pairs)?;
    }
    if table.exclusions.are_in_use() {
        kept = simd.vectorize(
            #[inline(always)]
            || by_exclusions(&table.exclusions, pairs, kept),
        )?;
    }
    Some(kept)
}

/// The vector form of [`keep_apart`](crate::table::ids::keep_apart).
#[inline(always)]
fn by_ids<S: Bytes>(simd: S, codes: &[[u32; 2]], pairs: &Columns) -> Option<u64> {
    let [everywhere, other_everywhere, same_world, no_body, same_body] = zeros::<S, 8, 2, 5>(
        simd,
        cast_slice(codes),
        pairs,
        #[inline(always)]
        move |[world, body], [other_world, other_body]| {
            let differ = (simd.xor(world, other_world), simd.xor(body, other_body));
            [world, other_world, differ.0, body, differ.1]
        },
    )?;
    Some((everywhere | other_everywhere | same_world) & (no_body | !same_body))
}

/// [`Exclusions::contains`] without its branch: only the pairs that a signature cannot clear are searched for.
#[inline(always)]
fn by_exclusions(exclusions: &Exclusions, pairs: &Columns, mut kept: u64) -> Option<u64> {
    if let Some(partners) = exclusions.partners() {
        kept &= !one_by_one(
            pairs,
            #[inline(always)]
            |a, b| Some(partners.get(a as usize)?.contains(b)),
        )?;
    }
    if let Some(signatures) = exclusions.signatures() {
        let suspects = one_by_one(pairs, |a, b| {
            Some(signatures.get(a as usize)? & signature(b) != 0)
        })?;
        for bit in set_bits(kept & suspects) {
            kept &= !(u64::from(exclusions.in_overflow(pairs.0[0][bit], pairs.0[1][bit])) << bit);
        }
    }
    Some(kept)
}

#[inline(always)]
fn one_by_one(
    Columns([firsts, seconds]): &Columns,
    test: impl Fn(u32, u32) -> Option<bool>,
) -> Option<u64> {
    word_of(
        firsts.iter().zip(seconds),
        #[inline(always)]
        |(&a, &b)| test(a, b),
    )
}

/// Looks up rows of `W` bytes, or `N` fields, on both sides. Gives a bit for each pair and each result
/// of `combine`: whether that is zero.
#[inline(always)]
fn zeros<S: Bytes, const W: usize, const N: usize, const RESULTS: usize>(
    simd: S,
    rows: &[[u8; W]],
    Columns([firsts, seconds]): &Columns,
    combine: impl Fn([S::Vector; N], [S::Vector; N]) -> [S::Vector; RESULTS],
) -> Option<[u64; RESULTS]> {
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut zeros = [0; RESULTS];
            for at in (0..WORD / S::WIDTH).map(|step| step * S::WIDTH) {
                let mut results = [[simd.splat_u8(0); 4]; RESULTS];
                for quarter in 0..4 {
                    let a = fields(simd, rows, &firsts[at + quarter * S::WIDTH / 4..])?;
                    let b = fields(simd, rows, &seconds[at + quarter * S::WIDTH / 4..])?;
                    for (result, vector) in results.iter_mut().zip(combine(a, b)) {
                        result[quarter] = vector;
                    }
                }
                for (zeros, result) in zeros.iter_mut().zip(results) {
                    *zeros |= (simd.zero_bits(simd.unscramble(simd.narrow(result)))
                        & low_bits(S::WIDTH))
                        << at;
                }
            }
            Some(zeros)
        },
    )
}
