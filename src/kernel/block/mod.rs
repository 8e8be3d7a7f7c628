//! A private, checked copy of some pairs.
//!
//! Every layout is brought into this one form, so the kernel is compiled once and not for each. The
//! copy is also what makes its unchecked look-ups safe: the indices that were checked are the
//! indices that are used, whatever another thread of a C or Python caller does to the original.

mod rows;
mod runs;

use super::lanes::{Lanes, Lot, Side};
use super::prefetch::Upcoming;
use super::{Job, Kernel};
use crate::bitmask::WORD;

/// The pairs in a block: few enough to stay in the first-level cache beside the keys.
pub const BLOCK: usize = 512;
/// The slots past a block's end that a layout may scribble on.
const SLACK: usize = WORD;

/// Room for a block's pairs.
pub type Slots = [[u32; 2]; BLOCK + SLACK];

/// Up to [`BLOCK`] pairs, padded to a whole word with pairs of index 0.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Block {
    slots: Slots,
    /// It is 0 while the slots are being written.
    len: usize,
    kernel: Kernel,
    /// The indices below this are valid.
    shapes: u32,
    /// Whether an index of the pairs is not.
    has_stray: bool,
    /// The memory that the next block will need. Unless its layout says, this is the block itself.
    pub upcoming: Upcoming,
}

impl Block {
    pub fn new() -> Self {
        Self {
            slots: [[0; 2]; BLOCK + SLACK],
            len: 0,
            kernel: Kernel::PORTABLE,
            shapes: 0,
            has_stray: false,
            upcoming: Upcoming::of::<u8>(&[], &[]),
        }
    }

    /// Empties the block, for pairs that point into a table of `shapes`.
    #[inline]
    pub fn prepare(&mut self, kernel: Kernel, shapes: usize) {
        (self.len, self.kernel) = (0, kernel);
        self.shapes = u32::try_from(shapes).unwrap_or(u32::MAX);
    }

    /// Takes `pairs` as they are, checking them in the same pass.
    #[inline]
    pub fn copy(&mut self, pairs: &[[u32; 2]]) {
        self.kernel.run(CopyIn { block: self, pairs });
    }

    /// Lets `write`, which is compiled for the backend, put `len` pairs in the slots.
    #[inline(always)]
    pub fn write(&mut self, len: usize, write: impl FnOnce(&mut Slots)) {
        self.fill(len, write);
    }

    /// [`write`](Self::write) for code that needs the backend's [`Lanes`], which no closure can take.
    #[inline(always)]
    fn fill(&mut self, len: usize, fill: impl Fill) {
        self.kernel.run(Write {
            block: self,
            len,
            fill,
        });
    }

    /// Ends the block at `len`, and checks its words from number `checked` on.
    #[inline(always)]
    fn seal<L: Lanes>(&mut self, len: usize, checked: usize) {
        if !len.is_multiple_of(WORD) {
            self.slots[len..][..WORD].fill([0; 2]);
        }
        let unchecked = &self.slots.as_chunks().0[checked..len.div_ceil(WORD)];
        self.has_stray |= !unchecked.is_empty() && L::any_past(unchecked, self.shapes, None);
        self.upcoming = Upcoming::of(self.slots.as_flattened(), self.slots.as_flattened());
        self.len = len;
    }

    #[inline(always)]
    pub fn pairs(&self) -> &[[u32; 2]] {
        &self.slots[..self.len]
    }

    /// The first pair with an index past the table, and which of its two that is.
    #[inline]
    pub fn first_stray(&self) -> Option<(usize, usize)> {
        if !self.has_stray {
            return None;
        }
        let mut indices = self.pairs().as_flattened().iter();
        let found = indices.position(|&index| index >= self.shapes)?;
        Some((found / 2, found % 2))
    }

    /// The side on which a window is worth trying. The start of a block is a good guess at the rest.
    #[inline(always)]
    pub(super) fn creeping_side<L: Lanes>(&self) -> Option<Side> {
        let start = &self.slots[..L::WIDTH];
        if L::creeps(start, Side::A) {
            Some(Side::A)
        } else {
            L::creeps(start, Side::B).then_some(Side::B)
        }
    }

    /// The pairs, `len` at a time. The last lot is made up with padding.
    #[inline(always)]
    pub(super) fn lots(&self, len: usize, creeping: Option<Side>) -> impl Iterator<Item = Lot<'_>> {
        assert!(!self.has_stray && WORD.is_multiple_of(len));
        let (padded, shapes) = (&self.slots[..self.len.next_multiple_of(len)], self.shapes);
        // SAFETY: `seal` has checked these slots, and they are aligned as the block is.
        padded
            .chunks_exact(len)
            .map(move |pairs| unsafe { Lot::new(pairs, shapes, creeping) })
    }
}

struct CopyIn<'a> {
    block: &'a mut Block,
    pairs: &'a [[u32; 2]],
}

impl Job for CopyIn<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { block, pairs } = self;
        block.len = 0;
        let (words, rest) = pairs.as_chunks::<WORD>();
        block.has_stray = L::any_past(words, block.shapes, Some(block.slots.as_chunks_mut().0));
        if !rest.is_empty() {
            block.slots[words.len() * WORD..pairs.len()].copy_from_slice(rest);
        }
        block.seal::<L>(pairs.len(), words.len());
    }
}

/// What puts `len` pairs in the slots.
trait Fill {
    fn fill<L: Lanes>(self, slots: &mut Slots, len: usize);
}

impl<F: FnOnce(&mut Slots)> Fill for F {
    #[inline(always)]
    fn fill<L: Lanes>(self, slots: &mut Slots, _: usize) {
        self(slots);
    }
}

struct Write<'a, F> {
    block: &'a mut Block,
    len: usize,
    fill: F,
}

impl<F: Fill> Job for Write<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        (self.block.len, self.block.has_stray) = (0, false);
        self.fill.fill::<L>(&mut self.block.slots, self.len);
        self.block.seal::<L>(self.len, 0);
    }
}
