//! The lines of the rule, each as a test on a lot of pairs.

use super::block::{Lot, Side};
use super::lanes::{Key, Lanes};
use crate::LayerMatrix;
use crate::keys::packed::PackedKeys;
use crate::keys::records::POSITIVE_GROUP;
use crate::keys::verdicts::{APART, TOGETHER};
use crate::table::columns::flag;

const ALL_BITS: u32 = u32::MAX;

/// One pass over a block.
pub(super) trait Stage: Copy {
    /// The verdicts on `L::WIDTH` pairs, given those so far. Higher bits mean nothing in either.
    fn apply<L: Lanes>(self, lot: Lot, so_far: u64) -> u64;
}

/// Groups, masks or layers, and static and removed shapes, all from one key a shape.
///
/// `FEW` says that every class number is small enough for a shuffle.
#[derive(Clone, Copy)]
pub(super) struct Classes<'a, K, const FEW: bool> {
    /// The lane of `packed`.
    pub keys: &'a [K],
    pub packed: &'a PackedKeys,
}

impl<K: Key, const FEW: bool> Stage for Classes<'_, K, FEW> {
    #[inline(always)]
    fn apply<L: Lanes>(self, lot: Lot, _: u64) -> u64 {
        let (verdicts, class_mask) = (&self.packed.verdicts, self.packed.class_mask());
        let [a, b] = lot.gather::<L, K>(self.keys);
        let same_group = L::lacks::<K>(L::xor(a, b), !class_mask);
        let (a, b) = (
            L::low_bytes::<K>(a, class_mask as u8),
            L::low_bytes::<K>(b, class_mask as u8),
        );

        let (together, apart) = if FEW && L::HAS_SHUFFLE {
            (
                L::in_bit_rows(&verdicts.together, a, b),
                L::in_bit_rows(&verdicts.apart, a, b),
            )
        } else {
            // SAFETY: `PackedKeys` has a row for the class of each of its keys.
            let entries = unsafe { L::entries(&verdicts.entries, a, b) };
            (
                !L::lacks::<u8>(entries, TOGETHER.into()),
                !L::lacks::<u8>(entries, APART.into()),
            )
        };
        select(same_group, together, apart)
    }
}

/// When one consent is enough.
#[derive(Clone, Copy)]
pub(super) enum OneWay<'a> {
    Never,
    Always,
    /// Where both shapes have [`flag::MODE_OR`] in these flags.
    ByMode(&'a [u8]),
}

/// Categories and masks, from whole records.
#[derive(Clone, Copy)]
pub(super) struct Masks<'a> {
    pub records: &'a [[u64; 2]],
    pub one_way: OneWay<'a>,
}

impl Stage for Masks<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(self, lot: Lot, _: u64) -> u64 {
        let [one, other] = L::consents(
            #[inline(always)]
            |pair| {
                [
                    lot.look_up(self.records, pair, Side::A),
                    lot.look_up(self.records, pair, Side::B),
                ]
            },
        );
        let one_is_enough = match self.one_way {
            OneWay::Never => 0,
            OneWay::Always => u64::MAX,
            OneWay::ByMode(flags) => both_have::<L>(lot.gather::<L, u8>(flags), flag::MODE_OR),
        };
        select(one_is_enough, one | other, one & other)
    }
}

/// A layer matrix too large for classes.
#[derive(Clone, Copy)]
pub(super) struct Layers<'a> {
    pub layers: &'a [u32],
    pub matrix: &'a LayerMatrix,
}

impl Stage for Layers<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(self, lot: Lot, _: u64) -> u64 {
        let mut kept = 0;
        for pair in (0..L::WIDTH).rev() {
            let (a, b) = (
                lot.look_up(self.layers, pair, Side::A),
                lot.look_up(self.layers, pair, Side::B),
            );
            kept = kept << 1 | u64::from(self.matrix.collides(*a, *b));
        }
        kept
    }
}

/// Equal groups, which override [`Masks`] and [`Layers`].
#[derive(Clone, Copy)]
pub(super) struct Groups<'a> {
    pub codes: &'a [u32],
    pub positive_collides: bool,
}

impl Stage for Groups<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(self, lot: Lot, so_far: u64) -> u64 {
        let [a, b] = lot.gather::<L, u32>(self.codes);
        let collides = !L::lacks::<u32>(a, u32::from(self.positive_collides) * POSITIVE_GROUP);
        select(equal_and_set::<L>(a, b), collides, so_far)
    }
}

/// Static and removed shapes, where no class holds that.
#[derive(Clone, Copy)]
pub(super) struct Flags<'a>(pub &'a [u8]);

impl Stage for Flags<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(self, lot: Lot, so_far: u64) -> u64 {
        let [a, b] = lot.gather::<L, u8>(self.0);
        let present =
            L::lacks::<u8>(a, flag::REMOVED.into()) & L::lacks::<u8>(b, flag::REMOVED.into());
        so_far & present & !both_have::<L>([a, b], flag::STATIC)
    }
}

/// Shapes of different worlds. Code 0 is every world.
#[derive(Clone, Copy)]
pub(super) struct Worlds<'a>(pub &'a [u32]);

impl Stage for Worlds<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(self, lot: Lot, so_far: u64) -> u64 {
        let [a, b] = lot.gather::<L, u32>(self.0);
        let everywhere = L::lacks::<u32>(a, ALL_BITS) | L::lacks::<u32>(b, ALL_BITS);
        so_far & (everywhere | L::lacks::<u32>(L::xor(a, b), ALL_BITS))
    }
}

/// Shapes of one body. Code 0 is no body.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a>(pub &'a [u32]);

impl Stage for Bodies<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(self, lot: Lot, so_far: u64) -> u64 {
        let [a, b] = lot.gather::<L, u32>(self.0);
        so_far & !equal_and_set::<L>(a, b)
    }
}

/// Keeps the pairs that their first shape's signature cannot clear of being excluded.
#[derive(Clone, Copy)]
pub(super) struct Suspects<'a>(pub &'a [u64]);

impl Stage for Suspects<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(self, lot: Lot, so_far: u64) -> u64 {
        let bits = L::gather(
            #[inline(always)]
            |pair| {
                lot.look_up(self.0, pair, Side::A)
                    .wrapping_shr(lot.pair(pair)[1]) as u8
            },
        );
        so_far & !L::lacks::<u8>(bits, 1)
    }
}

#[inline(always)]
fn select(condition: u64, if_set: u64, if_clear: u64) -> u64 {
    condition & if_set | !condition & if_clear
}

#[inline(always)]
fn both_have<L: Lanes>([a, b]: [L::Keys; 2], flag: u8) -> u64 {
    !(L::lacks::<u8>(a, flag.into()) | L::lacks::<u8>(b, flag.into()))
}

#[inline(always)]
fn equal_and_set<L: Lanes>(a: L::Keys, b: L::Keys) -> u64 {
    L::lacks::<u32>(L::xor(a, b), ALL_BITS) & !L::lacks::<u32>(a, ALL_BITS)
}
