//! A finished bitmask, and applying it.

use bytemuck::Pod;

use super::{Kernel, Move};

/// The verdicts on `len` items, of which `kept` are kept.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub kernel: &'a dyn Kernel,
    pub words: &'a [u64],
    pub len: usize,
    pub kept: usize,
}

impl Selection<'_> {
    #[inline]
    pub fn apply(self, items: &mut Move) {
        items.expect(self.kept, self.len);
        self.kernel.compress(self.words, items);
    }

    /// Moves the kept items, of `width` values each, to the front. Returns how many there are.
    #[inline]
    pub fn retain<T: Pod>(self, values: &mut [T], width: usize) -> usize {
        let len = values.len().min(self.len * width);
        self.apply(&mut Move::in_place(&mut values[..len], width));
        self.kept.min(len / width)
    }
}
