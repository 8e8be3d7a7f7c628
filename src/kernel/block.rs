//! A private, checked copy of some pairs.
//!
//! Every layout is brought into this one form, so the kernel is compiled once and not for each. The
//! copy is also what makes its unchecked look-ups safe: the indices that were checked are the
//! indices that are used, whatever another thread of a C or Python caller does to the original.

use super::WORD;
use super::lanes::{Key, Lanes};

/// The pairs in a block: few enough to stay in the first-level cache beside the keys.
pub const BLOCK: usize = 512;
/// The slots past a block's end that a layout may scribble on.
pub const SLACK: usize = WORD;

/// Up to [`BLOCK`] pairs, padded to a whole word with pairs of index 0.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Block {
    slots: [[u32; 2]; BLOCK + SLACK],
    len: usize,
    /// No index in the pairs or their padding is higher.
    highest: u32,
}

impl Block {
    pub fn new() -> Self {
        Self {
            slots: [[0; 2]; BLOCK + SLACK],
            len: 0,
            highest: 0,
        }
    }

    /// Takes `indices`, two a pair, through `convert`.
    #[inline(always)]
    pub fn copy<T: Copy>(&mut self, indices: &[[T; 2]], convert: impl Fn(T) -> u32) {
        let mut highest = 0;
        let slots = &mut self.slots[..BLOCK][..indices.len()];
        for (slot, &index) in slots
            .as_flattened_mut()
            .iter_mut()
            .zip(indices.as_flattened())
        {
            *slot = convert(index);
            highest = highest.max(*slot);
        }
        self.seal(indices.len(), highest);
    }

    /// Lets `write` put `len` pairs in the slots.
    #[inline(always)]
    pub fn write(&mut self, len: usize, write: impl FnOnce(&mut [[u32; 2]; BLOCK + SLACK])) {
        self.len = 0;
        write(&mut self.slots);
        let mut highest = 0;
        for &index in self.slots[..BLOCK][..len].as_flattened() {
            highest = highest.max(index);
        }
        self.seal(len, highest);
    }

    #[inline(always)]
    fn seal(&mut self, len: usize, highest: u32) {
        if !len.is_multiple_of(WORD) {
            self.slots[len..][..WORD].fill([0; 2]);
        }
        (self.len, self.highest) = (len, highest);
    }

    #[inline(always)]
    pub fn pairs(&self) -> &[[u32; 2]] {
        &self.slots[..self.len]
    }

    /// The first pair with an index of `shapes` or more, and which of its two that is.
    #[inline]
    pub fn first_past(&self, shapes: usize) -> Option<(usize, usize)> {
        if (self.highest as usize) < shapes {
            return None;
        }
        let found = self
            .pairs()
            .as_flattened()
            .iter()
            .position(|&index| index as usize >= shapes)?;
        Some((found / 2, found % 2))
    }

    /// The pairs of each word of the bitmask.
    #[inline(always)]
    pub(super) fn words(&self) -> impl Iterator<Item = Lot<'_>> {
        let words = &self.slots.as_chunks::<WORD>().0[..self.len.div_ceil(WORD)];
        words.iter().map(|pairs| Lot {
            pairs,
            highest: self.highest,
        })
    }
}

/// Which shape of each pair.
#[derive(Clone, Copy)]
pub(super) enum Side {
    A,
    B,
}

/// Some pairs of a block, which look shapes up with one bounds check for all.
#[derive(Clone, Copy)]
pub(super) struct Lot<'a> {
    pairs: &'a [[u32; 2]],
    highest: u32,
}

impl<'a> Lot<'a> {
    /// The `L::WIDTH` pairs from `first` on.
    #[inline(always)]
    pub fn part<L: Lanes>(self, first: usize) -> Self {
        Self {
            pairs: &self.pairs[first..][..L::WIDTH],
            ..self
        }
    }

    #[inline(always)]
    pub fn pair(self, pair: usize) -> [u32; 2] {
        self.pairs[pair]
    }

    /// What `lane` holds for one side of a pair.
    #[inline(always)]
    pub fn look_up<T>(self, lane: &[T], pair: usize, side: Side) -> &T {
        // The same for every pair, so the compiler hoists it out of the loop.
        assert!((self.highest as usize) < lane.len());
        // SAFETY: no index in a block is above its `highest`.
        unsafe { lane.get_unchecked(self.pairs[pair][side as usize] as usize) }
    }

    /// What `lane` holds for both sides of every pair.
    #[inline(always)]
    pub fn gather<L: Lanes, K: Key>(self, lane: &[K]) -> [L::Keys; 2] {
        [
            L::gather(
                #[inline(always)]
                |pair| *self.look_up(lane, pair, Side::A),
            ),
            L::gather(
                #[inline(always)]
                |pair| *self.look_up(lane, pair, Side::B),
            ),
        ]
    }
}
