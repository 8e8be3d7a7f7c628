//! The lines of the rule, each as a test on a lot of pairs.

use crate::LayerMatrix;
use crate::columns::flag;
use crate::kernel::lanes::{Lanes, Lot, Side};
use crate::keys::records::POSITIVE_GROUP;
use crate::table::exclusions::Partners;

const ALL_BITS: u32 = u32::MAX;

/// One pass over a block.
pub(super) trait Stage {
    /// Whether it is worth compiling again for each side that may creep.
    const USES_WINDOWS: bool = false;

    /// The verdicts on `L::WIDTH` pairs, given those so far. Higher bits mean nothing in either.
    fn apply<L: Lanes>(&mut self, lot: Lot, so_far: u64) -> u64;
}

/// One verdict for all, where the shapes differ only in their worlds, bodies or exclusions.
pub(super) struct Uniform(pub bool);

impl Stage for Uniform {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, _: Lot, _: u64) -> u64 {
        u64::from(self.0) * u64::MAX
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
pub(super) struct Masks<'a> {
    pub records: &'a [[u64; 2]],
    pub one_way: OneWay<'a>,
}

impl Stage for Masks<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, _: u64) -> u64 {
        let [one, other] = L::consents(
            #[inline(always)]
            |pair| lot.both(self.records, pair),
        );
        let one_is_enough = match self.one_way {
            OneWay::Never => 0,
            OneWay::Always => u64::MAX,
            OneWay::ByMode(flags) => both_have::<L>(L::look_up::<u8>(flags, lot), flag::MODE_OR),
        };
        select(one_is_enough, one | other, one & other)
    }
}

/// A layer matrix too large for classes.
pub(super) struct Layers<'a> {
    pub layers: &'a [u32],
    pub matrix: &'a LayerMatrix,
}

impl Stage for Layers<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, _: u64) -> u64 {
        one_by_one::<L>(
            #[inline(always)]
            |pair| {
                let [&a, &b] = lot.both(self.layers, pair);
                self.matrix.collides(a, b)
            },
        )
    }
}

/// Equal groups, which override [`Masks`] and [`Layers`].
pub(super) struct Groups<'a> {
    pub codes: &'a [u32],
    pub positive_collides: bool,
}

impl Stage for Groups<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, so_far: u64) -> u64 {
        let [a, b] = L::look_up::<u32>(self.codes, lot);
        let collides = !L::lacks::<u32>(a, u32::from(self.positive_collides) * POSITIVE_GROUP);
        select(equal_and_set::<L>(a, b), collides, so_far)
    }
}

/// Static and removed shapes, where no class holds that.
pub(super) struct Flags<'a>(pub &'a [u8]);

impl Stage for Flags<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, so_far: u64) -> u64 {
        let [a, b] = L::look_up::<u8>(self.0, lot);
        let present =
            L::lacks::<u8>(a, flag::REMOVED.into()) & L::lacks::<u8>(b, flag::REMOVED.into());
        so_far & present & !both_have::<L>([a, b], flag::STATIC)
    }
}

/// Shapes of different worlds, and shapes of one body. Code 0 is every world, or no body.
pub(super) struct WorldsAndBodies<'a>(pub &'a [[u32; 2]]);

impl Stage for WorldsAndBodies<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, so_far: u64) -> u64 {
        let [[world_a, body_a], [world_b, body_b]] = L::look_up_twos(self.0, lot);
        let everywhere = L::lacks::<u32>(world_a, ALL_BITS) | L::lacks::<u32>(world_b, ALL_BITS);
        let meet = everywhere | L::lacks::<u32>(L::xor(world_a, world_b), ALL_BITS);
        so_far & meet & !equal_and_set::<L>(body_a, body_b)
    }
}

/// Pairs whose second shape is among the first one's partners.
pub(super) struct Excluded<'a>(pub &'a [Partners]);

impl Stage for Excluded<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, so_far: u64) -> u64 {
        so_far
            & !L::is_among(
                #[inline(always)]
                |pair| (lot.pairs()[pair][1], &lot.one(self.0, pair, Side::A).0),
            )
    }
}

/// Keeps the pairs that their first shape's signature cannot clear of being in its overflow.
pub(super) struct Suspects<'a>(pub &'a [u64]);

impl Stage for Suspects<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, so_far: u64) -> u64 {
        let suspects = one_by_one::<L>(
            #[inline(always)]
            |pair| {
                let signature = lot.one(self.0, pair, Side::A);
                signature.wrapping_shr(lot.pairs()[pair][1]) & 1 == 1
            },
        );
        so_far & suspects
    }
}

/// The bits of a test that has no vector form.
#[inline(always)]
fn one_by_one<L: Lanes>(test: impl Fn(usize) -> bool) -> u64 {
    let mut bits = 0;
    for pair in (0..L::WIDTH).rev() {
        bits = bits << 1 | u64::from(test(pair));
    }
    bits
}

#[inline(always)]
pub(super) fn select(condition: u64, if_set: u64, if_clear: u64) -> u64 {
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
