//! The parts of the rule that keys do not hold. Each is a pass of its own, which most tables never run.

use bytemuck::cast_slice;

use super::Batch;
use super::decide::each_step;
use super::gather::{are_below, fields};
use crate::Rule;
use crate::arch::Bytes;
use crate::bitmask::{set_bits, word_of};
use crate::rule::class::{Class, ClassTest};
use crate::table::exclusions::{Exclusions, signature};
use crate::table::keys::records::Records;

/// One verdict for all, where every shape has the same key. Only the indices are left to check.
pub(super) fn uniform<S: Bytes>(
    simd: S,
    shapes: usize,
    verdict: bool,
    batch: &Batch,
    words: &mut [u64],
) -> Option<usize> {
    each_step(
        simd,
        batch,
        words,
        #[inline(always)]
        move |firsts, seconds, _| {
            let firsts_are_good = batch.firsts_are_keys || are_below(simd, firsts, shapes);
            (firsts_are_good && are_below(simd, seconds, shapes))
                .then_some(u64::from(verdict).wrapping_neg())
        },
    )
}

/// Whether the classes meet, where they are too many for a matrix.
pub(super) fn by_records<S: Bytes>(
    simd: S,
    rule: &Rule,
    records: &Records,
    batch: &Batch,
    words: &mut [u64],
) -> Option<usize> {
    let (test, has_flags) = (ClassTest::of(rule), records.flags.in_use().is_some());
    let bits = &records.bits[..];
    let without_flags = move |shape: u32| bits.get(shape as usize).copied().map(Class::of_bits);
    each_step(
        simd,
        batch,
        words,
        #[inline(always)]
        move |firsts, seconds, _| {
            let pairs = firsts.iter().zip(seconds);
            if has_flags {
                word_of(pairs, |(&a, &b)| {
                    Some((records.get(a as usize)?).meets(records.get(b as usize)?, test))
                })
            } else if test.layers.is_some() {
                word_of(pairs, |(&a, &b)| {
                    Some(without_flags(a)?.meets(without_flags(b)?, test))
                })
            } else {
                let [refuses, is_refused] = zeros::<S, 16, 4, 2>(
                    simd,
                    cast_slice(bits),
                    [firsts, seconds],
                    #[inline(always)]
                    |a, b| [accepted(simd, a, b), accepted(simd, b, a)],
                )?;
                Some(match test.either {
                    true => !(refuses & is_refused),
                    false => !(refuses | is_refused),
                })
            }
        },
    )
}

/// Not zero where the mask of `a` has a bit of the category of `b`. Each has two halves.
#[inline(always)]
fn accepted<S: Bytes>(simd: S, a: [S::Vector; 4], b: [S::Vector; 4]) -> S::Vector {
    simd.or(simd.and(a[2], b[0]), simd.and(a[3], b[1]))
}

/// The vector form of [`keep_apart`](crate::table::ids::keep_apart).
pub(super) fn by_ids<S: Bytes>(
    simd: S,
    codes: &[[u32; 2]],
    batch: &Batch,
    words: &mut [u64],
) -> Option<usize> {
    each_step(
        simd,
        batch,
        words,
        #[inline(always)]
        move |firsts, seconds, so_far| {
            let [everywhere, other_everywhere, same_world, no_body, same_body] =
                zeros::<S, 8, 2, 5>(
                    simd,
                    cast_slice(codes),
                    [firsts, seconds],
                    #[inline(always)]
                    |[world, body], [other_world, other_body]| {
                        let differ = (simd.xor(world, other_world), simd.xor(body, other_body));
                        [world, other_world, differ.0, body, differ.1]
                    },
                )?;
            Some(so_far & (everywhere | other_everywhere | same_world) & (no_body | !same_body))
        },
    )
}

/// Looks up rows of `W` bytes, or `N` fields, on both sides. Gives a bit for each pair and each result
/// of `combine`: whether that is zero.
#[inline(always)]
fn zeros<S: Bytes, const W: usize, const N: usize, const RESULTS: usize>(
    simd: S,
    rows: &[[u8; W]],
    [firsts, seconds]: [&[u32]; 2],
    combine: impl Fn([S::Vector; N], [S::Vector; N]) -> [S::Vector; RESULTS],
) -> Option<[u64; RESULTS]> {
    let mut results = [[simd.splat_u8(0); 4]; RESULTS];
    for quarter in 0..4 {
        let a = fields(simd, rows, &firsts[quarter * S::WIDTH / 4..])?;
        let b = fields(simd, rows, &seconds[quarter * S::WIDTH / 4..])?;
        for (result, vector) in results.iter_mut().zip(combine(a, b)) {
            result[quarter] = vector;
        }
    }
    let mut zeros = [0; RESULTS];
    for (zeros, result) in zeros.iter_mut().zip(results) {
        *zeros = simd.zero_bits(simd.unscramble(simd.narrow(result)));
    }
    Some(zeros)
}

/// [`Exclusions::contains`] without its branch: only the pairs that a signature cannot clear are searched for.
pub(super) fn by_exclusions<S: Bytes>(
    simd: S,
    exclusions: &Exclusions,
    batch: &Batch,
    words: &mut [u64],
) -> Option<usize> {
    let (partners, signatures) = (exclusions.partners(), exclusions.signatures());
    each_step(
        simd,
        batch,
        words,
        #[inline(always)]
        move |firsts, seconds, mut kept| {
            let pairs = || firsts.iter().zip(seconds);
            if let Some(partners) = partners {
                kept &= !word_of(pairs(), |(&a, &b)| Some(partners.get(a as usize)?.contains(b)))?;
            }
            if let Some(signatures) = signatures {
                let suspects = word_of(pairs(), |(&a, &b)| {
                    Some(signatures.get(a as usize)? & signature(b) != 0)
                })?;
                for bit in set_bits(kept & suspects) {
                    kept &= !(u64::from(exclusions.in_overflow(firsts[bit], seconds[bit])) << bit);
                }
            }
            Some(kept)
        },
    )
}
