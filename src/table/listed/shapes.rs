//! A set of pairs of shapes.

use foldhash::{HashMap, HashSet};

use crate::table::optional::OptionalColumn;

/// Marks an unused place among the [`Partners`]; no shape has this index.
const NOBODY: u32 = u32::MAX;
/// A signature is made anew only from this many partners or fewer, which keeps edits constant time.
const MAX_RESIGNED: usize = 32;

/// The first few shapes that one shape is paired with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Partners(pub [u32; 8]);

impl Partners {
    /// Without a branch, the compiler makes one vector comparison of it.
    #[inline(always)]
    pub fn contains(&self, shape: u32) -> bool {
        (self.0.iter()).fold(false, |found, &partner| found | (partner == shape))
    }
}

impl Default for Partners {
    fn default() -> Self {
        Self([NOBODY; 8])
    }
}

/// Pairs in either order, listed under both of their shapes.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShapePairs {
    partners: OptionalColumn<Partners>,
    /// The partners for which a shape had no place.
    overflow: HashMap<u32, HashSet<u32>>,
    /// Bit `b % 64` of a shape's signature is set for each `b` in its overflow. It lets the kernel
    /// clear most pairs without a search. A bit too many costs only time.
    signatures: OptionalColumn<u64>,
}

impl ShapePairs {
    /// Whether it has any pair.
    #[inline]
    pub fn are_in_use(&self) -> bool {
        self.partners.in_use().is_some() | self.signatures.in_use().is_some()
    }

    /// Every shape's first partners, unless none has any.
    #[inline]
    pub fn partners(&self) -> Option<&[Partners]> {
        self.partners.in_use()
    }

    /// Every shape's signature, unless none overflows.
    #[inline]
    pub fn signatures(&self) -> Option<&[u64]> {
        self.signatures.in_use()
    }

    #[inline(always)]
    pub fn contains(&self, a: u32, b: u32) -> bool {
        let may_overflow = self.signatures.get(a as usize) & signature(b) != 0;
        self.partners.get(a as usize).contains(b) | (may_overflow && self.in_overflow(a, b))
    }

    pub fn in_overflow(&self, a: u32, b: u32) -> bool {
        self.overflow.get(&a).is_some_and(|more| more.contains(&b))
    }

    /// Each pair once, lower index first, in ascending order.
    pub fn iter(&self, shapes: usize) -> impl Iterator<Item = [u32; 2]> {
        (0..shapes as u32).flat_map(|a| {
            let mut higher: Vec<u32> = self.partners_of(a).filter(|&b| b >= a).collect();
            higher.sort_unstable();
            higher.into_iter().map(move |b| [a, b])
        })
    }

    /// Returns whether the pair is new.
    pub fn insert(&mut self, a: u32, b: u32, shapes: usize) -> bool {
        if self.contains(a, b) {
            return false;
        }
        self.link(a, b, shapes);
        if a != b {
            self.link(b, a, shapes);
        }
        true
    }

    /// Returns whether the pair was there.
    pub fn remove(&mut self, a: u32, b: u32, shapes: usize) -> bool {
        let was_there = self.contains(a, b);
        if was_there {
            self.unlink(a, b, shapes);
            self.unlink(b, a, shapes);
        }
        was_there
    }

    /// Forgets every pair of `shape`, so that the next one in its slot inherits none. The table may
    /// just have grown to `shapes`.
    pub fn clear_shape(&mut self, shape: u32, shapes: usize) {
        for partner in self.partners_of(shape).collect::<Vec<_>>() {
            self.unlink(partner, shape, shapes);
        }
        self.overflow.remove(&shape);
        self.partners
            .set(shape as usize, Partners::default(), shapes);
        self.signatures.set(shape as usize, 0, shapes);
    }

    /// Whether any pair has `shape`.
    pub fn lists(&self, shape: u32) -> bool {
        self.partners.get(shape as usize) != Partners::default()
            || self.signatures.get(shape as usize) != 0
    }

    /// In no fixed order.
    pub fn partners_of(&self, shape: u32) -> impl Iterator<Item = u32> {
        let first = self.partners.get(shape as usize).0.into_iter();
        let more = self.overflow.get(&shape).into_iter().flatten().copied();
        first.filter(|&partner| partner != NOBODY).chain(more)
    }

    fn link(&mut self, shape: u32, partner: u32, shapes: usize) {
        if !self.replace(shape, NOBODY, partner, shapes) {
            self.overflow.entry(shape).or_default().insert(partner);
            let bits = self.signatures.get(shape as usize) | signature(partner);
            self.signatures.set(shape as usize, bits, shapes);
        }
    }

    fn unlink(&mut self, shape: u32, partner: u32, shapes: usize) {
        if self.replace(shape, partner, NOBODY, shapes) {
            return;
        }
        let Some(more) = self.overflow.get_mut(&shape) else {
            return;
        };
        more.remove(&partner);
        if more.len() <= MAX_RESIGNED {
            more.shrink_to(MAX_RESIGNED);
            let bits = more
                .iter()
                .fold(0, |bits, &partner| bits | signature(partner));
            self.signatures.set(shape as usize, bits, shapes);
        }
        if more.is_empty() {
            self.overflow.remove(&shape);
        }
    }

    /// Puts `new` in the place of `old` among a shape's first partners, if that is there.
    fn replace(&mut self, shape: u32, old: u32, new: u32, shapes: usize) -> bool {
        let mut partners = self.partners.get(shape as usize);
        let Some(place) = partners.0.iter_mut().find(|place| **place == old) else {
            return false;
        };
        *place = new;
        self.partners.set(shape as usize, partners, shapes);
        true
    }
}

#[inline(always)]
pub(crate) fn signature(partner: u32) -> u64 {
    1 << (partner % u64::BITS)
}
