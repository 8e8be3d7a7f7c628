//! The parts of the rule that keys do not hold. Each is a pass of its own, which most tables never run.

use super::Ahead;
use super::decide::each_step;
use super::gather::gather;
use crate::Rule;
use crate::arch::Bytes;
use crate::arch::hint::{read_once, read_pair};
use crate::bitmask::{set_bits, word_of};
use crate::rule::class::{Class, ClassTest};
use crate::table::exclusions::{Exclusions, signature};
use crate::table::keys::records::Records;

/// [`each_step`] with the backend's instructions.
#[inline(always)]
fn pass<S: Bytes>(
    simd: S,
    pairs: &[[u32; 2]],
    ahead: Ahead,
    words: &mut [u64],
    step: impl Fn(&[[u32; 2]], u64) -> Option<u64>,
) -> Option<usize> {
    simd.vectorize(
        #[inline(always)]
        move || {
            each_step::<S, _>(
                pairs,
                ahead,
                words,
                #[inline(always)]
                |_, pairs, so_far| step(pairs, so_far),
            )
        },
    )
}

/// One verdict for all, where every shape has the same key. Only the indices are left to check.
pub(super) fn uniform<S: Bytes>(
    simd: S,
    shapes: usize,
    verdict: bool,
    pairs: &[[u32; 2]],
    ahead: Ahead,
    words: &mut [u64],
) -> Option<usize> {
    pass(
        simd,
        pairs,
        ahead,
        words,
        #[inline(always)]
        move |pairs, _| {
            let highest = pairs.as_flattened().iter().fold(0, |a, &b| b.max(a));
            ((highest as usize) < shapes).then_some(u64::from(verdict).wrapping_neg())
        },
    )
}

/// Whether the classes meet, where they are too many for a matrix.
pub(super) fn by_records<S: Bytes>(
    simd: S,
    rule: &Rule,
    records: &Records,
    pairs: &[[u32; 2]],
    ahead: Ahead,
    words: &mut [u64],
) -> Option<usize> {
    #[inline(always)]
    fn meet(
        pairs: &[[u32; 2]],
        test: ClassTest,
        class: impl Fn(usize) -> Option<Class>,
    ) -> Option<u64> {
        word_of(pairs.iter(), |pair| {
            let [a, b] = read_pair(pair);
            Some(class(a)?.meets(class(b)?, test))
        })
    }
    let test = ClassTest::of(rule);
    let is_plain = test.layers.is_none() && records.flags.in_use().is_none();
    let bits = &records.bits[..];
    let plain = move |index| bits.get(index).copied().map(Class::of_bits);
    let masks = |either| ClassTest {
        layers: None,
        either,
    };
    pass(
        simd,
        pairs,
        ahead,
        words,
        // The usual tests get loops of their own, in which they are constants.
        #[inline(always)]
        move |pairs, _| match (is_plain, test.either) {
            (true, false) => meet(pairs, masks(false), plain),
            (true, true) => meet(pairs, masks(true), plain),
            (false, _) => meet(pairs, test, |index| records.get(index)),
        },
    )
}

/// The vector form of [`keep_apart`](crate::table::ids::keep_apart).
pub(super) fn by_ids<S: Bytes>(
    simd: S,
    codes: &[[u32; 2]],
    pairs: &[[u32; 2]],
    words: &mut [u64],
) -> Option<usize> {
    let codes: &[[u8; 8]] = bytemuck::cast_slice(codes);
    pass(
        simd,
        pairs,
        Ahead::default(),
        words,
        #[inline(always)]
        move |pairs, so_far| {
            let [a, b] = gather(
                simd,
                #[inline(always)]
                |pair| {
                    let [a, b] = read_pair(&pairs[pair]);
                    Some([*codes.get(a)?, *codes.get(b)?])
                },
            )?;
            let mut fields = [[a[0]; 4]; 5];
            for part in 0..4 {
                let [world, body] = simd.unzip_u32(a[2 * part], a[2 * part + 1]);
                let [other_world, other_body] = simd.unzip_u32(b[2 * part], b[2 * part + 1]);
                let (worlds, bodies) = (simd.xor(world, other_world), simd.xor(body, other_body));
                let values = [world, other_world, worlds, body, bodies];
                for (field, value) in fields.iter_mut().zip(values) {
                    field[part] = value;
                }
            }
            let mut zeros = [0; 5];
            for (zeros, field) in zeros.iter_mut().zip(fields) {
                *zeros = simd.zero_bits(simd.narrow(field));
            }
            let [everywhere, other_everywhere, same_world, no_body, same_body] = zeros;
            Some(so_far & (everywhere | other_everywhere | same_world) & (no_body | !same_body))
        },
    )
}

/// [`Exclusions::contains`] without its branch: only the pairs that a signature cannot clear are searched for.
pub(super) fn by_exclusions<S: Bytes>(
    simd: S,
    exclusions: &Exclusions,
    pairs: &[[u32; 2]],
    words: &mut [u64],
) -> Option<usize> {
    let (partners, signatures) = (exclusions.partners(), exclusions.signatures());
    pass(
        simd,
        pairs,
        Ahead::default(),
        words,
        #[inline(always)]
        move |pairs, mut kept| {
            if let Some(partners) = partners {
                kept &= !word_of(pairs.iter(), |pair| {
                    let a = read_once(&pair[0]);
                    Some(partners.get(a as usize)?.contains(pair[1]))
                })?;
            }
            if let Some(signatures) = signatures {
                let suspects = word_of(pairs.iter(), |pair| {
                    let [a, b] = read_pair(pair);
                    Some(signatures.get(a)? & signature(b as u32) != 0)
                })?;
                for bit in set_bits(kept & suspects) {
                    let [a, b] = pairs[bit];
                    kept &= !(u64::from(exclusions.in_overflow(a, b)) << bit);
                }
            }
            Some(kept)
        },
    )
}
