//! Each rule as a scalar test.

use std::marker::PhantomData;
use std::ops::BitAnd;

use pairsieve::{LayerMatrix, Mode, Shape};
use rustc_hash::FxHashSet;

use super::Test;

/// A field of 32 or 64 bits.
pub(crate) trait Field:
    Copy + Default + Ord + BitAnd<Output = Self> + Send + Sync + 'static
{
    /// Keeps the low bits, which callers have found to be all that matter.
    fn from_low_bits(bits: u64) -> Self;
}

macro_rules! fields {
    ($($int:ty),*) => {$(
        impl Field for $int {
            fn from_low_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
fields!(u32, i32, u64, i64);

#[inline(always)]
fn both<const BRANCH: bool>(first: bool, second: impl FnOnce() -> bool) -> bool {
    if BRANCH {
        first && second()
    } else {
        first & second()
    }
}

#[inline(always)]
fn either<const BRANCH: bool>(first: bool, second: impl FnOnce() -> bool) -> bool {
    if BRANCH {
        first || second()
    } else {
        first | second()
    }
}

/// An equal group that is not zero decides by its sign; otherwise `bits` does.
#[inline(always)]
fn signed_group<const BRANCH: bool, G: Field>(a: G, b: G, bits: impl FnOnce() -> bool) -> bool {
    let zero = G::default();
    let shared = both::<BRANCH>(a == b, || a != zero);
    if !BRANCH {
        std::hint::select_unpredictable(shared, a > zero, bits())
    } else if shared {
        a > zero
    } else {
        bits()
    }
}

/// A category and a mask. Packed, so that a 32-bit group after 64-bit fields makes 20 bytes and not 24.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(crate) struct Bits<B: Field> {
    category: B,
    mask: B,
}

impl<B: Field> Bits<B> {
    fn of(shape: &Shape) -> Self {
        Self {
            category: B::from_low_bits(shape.filter.category),
            mask: B::from_low_bits(shape.filter.mask),
        }
    }

    #[inline(always)]
    fn accepts(&self, other: &Self) -> bool {
        self.mask & other.category != B::default()
    }

    #[inline(always)]
    fn mutual<const BRANCH: bool>(&self, other: &Self) -> bool {
        both::<BRANCH>(self.accepts(other), || other.accepts(self))
    }
}

/// The default rule: signed groups, then both masks.
#[derive(Clone, Default)]
pub(crate) struct Signed<B, G>(PhantomData<(B, G)>);

impl<B: Field, G: Field> Test for Signed<B, G> {
    type Record = (Bits<B>, G);

    fn record(&self, shape: &Shape) -> Self::Record {
        (Bits::of(shape), G::from_low_bits(shape.filter.group as u64))
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, a: &Self::Record, b: &Self::Record, _: [usize; 2]) -> bool {
        signed_group::<BRANCH, G>(a.1, b.1, || a.0.mutual::<BRANCH>(&b.0))
    }
}

/// Chipmunk's rule: a shared group always drops.
#[derive(Clone, Default)]
pub(crate) struct Chipmunk<G>(PhantomData<G>);

impl<G: Field> Test for Chipmunk<G> {
    type Record = (Bits<u32>, G);

    fn record(&self, shape: &Shape) -> Self::Record {
        Signed::default().record(shape)
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, a: &Self::Record, b: &Self::Record, _: [usize; 2]) -> bool {
        let apart = either::<BRANCH>(a.1 != b.1, || a.1 == G::default());
        both::<BRANCH>(apart, || a.0.mutual::<BRANCH>(&b.0))
    }
}

/// Both masks must accept, and there are no groups.
#[derive(Clone, Default)]
pub(crate) struct BothMasks<B>(PhantomData<B>);

impl<B: Field> Test for BothMasks<B> {
    type Record = Bits<B>;

    fn record(&self, shape: &Shape) -> Self::Record {
        Bits::of(shape)
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, a: &Self::Record, b: &Self::Record, _: [usize; 2]) -> bool {
        a.mutual::<BRANCH>(b)
    }
}

/// One mask is enough, and there are no groups.
#[derive(Clone, Default)]
pub(crate) struct EitherMask<B>(PhantomData<B>);

impl<B: Field> Test for EitherMask<B> {
    type Record = Bits<B>;

    fn record(&self, shape: &Shape) -> Self::Record {
        Bits::of(shape)
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, a: &Self::Record, b: &Self::Record, _: [usize; 2]) -> bool {
        either::<BRANCH>(a.accepts(b), || b.accepts(a))
    }
}

/// Rapier's rule: one mask is enough only if both shapes say so.
#[derive(Clone)]
pub(crate) struct Rapier;

impl Test for Rapier {
    type Record = (Bits<u32>, bool);

    fn record(&self, shape: &Shape) -> Self::Record {
        (Bits::of(shape), shape.mode == Mode::Or)
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, a: &Self::Record, b: &Self::Record, _: [usize; 2]) -> bool {
        let (ab, ba) = (a.0.accepts(&b.0), b.0.accepts(&a.0));
        either::<BRANCH>(ab & ba, || a.1 & b.1 & (ab | ba))
    }
}

/// Isaac Gym's rule: a shared bit drops the pair.
#[derive(Clone)]
pub(crate) struct IsaacGym;

impl Test for IsaacGym {
    type Record = u32;

    fn record(&self, shape: &Shape) -> u32 {
        shape.filter.mask as u32
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, a: &u32, b: &u32, _: [usize; 2]) -> bool {
        a & b == 0
    }
}

/// Newton's rule: groups alone.
#[derive(Clone)]
pub(crate) struct Newton;

impl Test for Newton {
    type Record = i32;

    fn record(&self, shape: &Shape) -> i32 {
        shape.filter.group as i32
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, &a: &i32, &b: &i32, _: [usize; 2]) -> bool {
        // Two positive groups meet when equal; with a negative one among them, when different.
        both::<BRANCH>((a != 0) & (b != 0), || (a == b) == ((a | b) > 0))
    }
}

/// Signed groups, then a bit of a layer matrix.
#[derive(Clone)]
pub(crate) struct Layers {
    words: Vec<u64>,
    count: usize,
}

impl Layers {
    pub fn new(matrix: &LayerMatrix) -> Self {
        let count = matrix.len();
        let mut words = vec![0; (count * count).div_ceil(64)];
        for bit in 0..count * count {
            words[bit / 64] |=
                u64::from(matrix.collides((bit / count) as u32, (bit % count) as u32))
                    << (bit % 64);
        }
        Self { words, count }
    }
}

impl Test for Layers {
    type Record = (u32, i32);

    fn record(&self, shape: &Shape) -> Self::Record {
        (shape.layer, shape.filter.group as i32)
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, a: &Self::Record, b: &Self::Record, _: [usize; 2]) -> bool {
        let bit = a.0 as usize * self.count + b.0 as usize;
        signed_group::<BRANCH, i32>(a.1, b.1, || self.words[bit / 64] >> (bit % 64) & 1 != 0)
    }
}

/// Worlds, bodies and static shapes, then both masks. The scenes that use it have no groups.
#[derive(Clone)]
pub(crate) struct Worlds;

#[derive(Clone, Copy)]
pub(crate) struct Placed {
    bits: Bits<u32>,
    world: i32,
    body: i32,
    is_static: bool,
}

impl Test for Worlds {
    type Record = Placed;

    fn record(&self, shape: &Shape) -> Placed {
        Placed {
            bits: Bits::of(shape),
            world: shape.world as i32,
            body: shape.body as i32,
            is_static: shape.is_static,
        }
    }

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, a: &Placed, b: &Placed, _: [usize; 2]) -> bool {
        let one_world = either::<BRANCH>(a.world == b.world, || (a.world | b.world) < 0);
        let two_bodies = || either::<BRANCH>(a.body != b.body, || a.body < 0);
        let keep = both::<BRANCH>(one_world, two_bodies);
        let keep = both::<BRANCH>(keep, || !(a.is_static & b.is_static));
        both::<BRANCH>(keep, || a.bits.mutual::<BRANCH>(&b.bits))
    }
}

/// A look-up in a fast hash set and nothing else, for scenes whose filters keep every pair.
#[derive(Clone)]
pub(crate) struct Exclusions(FxHashSet<u64>);

impl Exclusions {
    pub fn new(pairs: &[[u32; 2]]) -> Self {
        Self(
            pairs
                .iter()
                .map(|pair| Self::key(pair.map(|index| index as usize)))
                .collect(),
        )
    }

    #[inline(always)]
    fn key([a, b]: [usize; 2]) -> u64 {
        (a.min(b) as u64) << 32 | a.max(b) as u64
    }
}

impl Test for Exclusions {
    type Record = ();

    fn record(&self, _: &Shape) {}

    #[inline(always)]
    fn keeps<const BRANCH: bool>(&self, (): &(), (): &(), indices: [usize; 2]) -> bool {
        !self.0.contains(&Self::key(indices))
    }
}

const _: () = assert!(size_of::<<Signed<u32, i32> as Test>::Record>() == 12);
const _: () = assert!(size_of::<<Signed<u64, i32> as Test>::Record>() == 20);
