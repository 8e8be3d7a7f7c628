//! Pairs of shapes that never collide.

use foldhash::HashSet;

use super::optional::OptionalColumn;

/// The excluded pairs, listed under both of their shapes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exclusions {
    /// Bit `b % 64` of a shape's signature is set for each of its partners `b`. It lets the kernel
    /// clear most pairs without a search. A bit too many costs only time.
    signatures: OptionalColumn<u64>,
    partners: Vec<Option<Box<Partners>>>,
}

impl Exclusions {
    /// Every shape's signature, unless nothing is excluded.
    #[inline]
    pub fn signatures(&self) -> Option<&[u64]> {
        self.signatures.in_use()
    }

    #[inline(always)]
    pub fn contains(&self, a: u32, b: u32) -> bool {
        matches!(self.partners.get(a as usize), Some(Some(partners)) if partners.contains(b))
    }

    /// Each pair once, lower index first, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..).zip(&self.partners).flat_map(|(a, partners)| {
            let mut higher: Vec<u32> = partners
                .iter()
                .flat_map(|partners| partners.iter())
                .filter(|&b| b >= a)
                .collect();
            higher.sort_unstable();
            higher.into_iter().map(move |b| [a, b])
        })
    }

    /// Returns whether the pair is new.
    pub fn insert(&mut self, a: u32, b: u32, shapes: usize) -> bool {
        if self.contains(a, b) {
            return false;
        }
        self.partners.resize(shapes, None);
        self.link(a, b, shapes);
        if a != b {
            self.link(b, a, shapes);
        }
        true
    }

    /// Returns whether the pair was there.
    pub fn remove(&mut self, a: u32, b: u32, shapes: usize) -> bool {
        let was_excluded = self.contains(a, b);
        if was_excluded {
            self.unlink(a, b, shapes);
            self.unlink(b, a, shapes);
        }
        was_excluded
    }

    /// Forgets every pair of `shape`, so that the next one in its slot inherits none.
    pub fn clear_shape(&mut self, shape: u32, shapes: usize) {
        let partners = self.partners.get_mut(shape as usize).and_then(Option::take);
        for partner in partners.iter().flat_map(|partners| partners.iter()) {
            self.unlink(partner, shape, shapes);
        }
        self.signatures.set(shape as usize, 0, shapes);
    }

    fn link(&mut self, shape: u32, partner: u32, shapes: usize) {
        let shape = shape as usize;
        self.partners[shape].get_or_insert_default().insert(partner);
        self.signatures.set(
            shape,
            self.signatures.get(shape) | signature(partner),
            shapes,
        );
    }

    fn unlink(&mut self, shape: u32, partner: u32, shapes: usize) {
        let slot = &mut self.partners[shape as usize];
        let Some(partners) = slot else { return };
        partners.remove(partner);
        // Going through many partners would not be constant time, and their bits are nearly all set.
        if let Partners::Few(_) = **partners {
            let bits = partners
                .iter()
                .fold(0, |bits, partner| bits | signature(partner));
            self.signatures.set(shape as usize, bits, shapes);
            slot.take_if(|_| bits == 0);
        }
    }
}

fn signature(partner: u32) -> u64 {
    1 << (partner % u64::BITS)
}

/// As many partners as two vector comparisons can search.
const FEW: usize = 16;
/// Marks an unused place among the few; no shape has this index.
const NOBODY: u32 = u32::MAX;

/// The shapes that one shape is excluded with.
#[derive(Clone, Debug)]
enum Partners {
    Few([u32; FEW]),
    Many(HashSet<u32>),
}

impl Default for Partners {
    fn default() -> Self {
        Self::Few([NOBODY; FEW])
    }
}

impl Partners {
    #[inline(always)]
    fn contains(&self, shape: u32) -> bool {
        match self {
            // No early exit, so that it compiles to vectors and no branch.
            Self::Few(few) => few
                .iter()
                .fold(false, |found, &partner| found | (partner == shape)),
            Self::Many(many) => many.contains(&shape),
        }
    }

    fn iter(&self) -> impl Iterator<Item = u32> {
        let (few, many) = match self {
            Self::Few(few) => (&few[..], None),
            Self::Many(many) => (&[][..], Some(many)),
        };
        few.iter()
            .chain(many.into_iter().flatten())
            .copied()
            .filter(|&partner| partner != NOBODY)
    }

    fn insert(&mut self, shape: u32) {
        match self {
            Self::Few(few) => match few.iter_mut().find(|place| **place == NOBODY) {
                Some(place) => *place = shape,
                None => *self = Self::Many(few.iter().copied().chain([shape]).collect()),
            },
            Self::Many(many) => _ = many.insert(shape),
        }
    }

    fn remove(&mut self, shape: u32) {
        match self {
            Self::Few(few) => few
                .iter_mut()
                .filter(|place| **place == shape)
                .for_each(|place| *place = NOBODY),
            Self::Many(many) => {
                many.remove(&shape);
                // Half way down, so that a shape on the boundary does not convert at every edit.
                if many.len() <= FEW / 2 {
                    let mut rest = many.iter().copied();
                    *self = Self::Few(std::array::from_fn(|_| rest.next().unwrap_or(NOBODY)));
                }
            }
        }
    }
}
