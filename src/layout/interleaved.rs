//! Pairs side by side in one array.

use super::index::{Index, NO_FLAGS};
use super::{Cursor, FlatPairs, Retain, Source, retain_items};
use crate::kernel::{Block, Selection, Upcoming};
use crate::{Array, ArrayMut, Result};

/// An array of `[a, b]` pairs that may count from 1. One that counts from 0 needs no wrapper.
///
/// ```
/// use pairsieve::{FilterTable, Sieve, layout::Interleaved};
///
/// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
/// let mut kept = Vec::new();
/// Sieve::serial().filter_into(&table, &Interleaved::new(&[[1, 2], [1, 3]]).one_based(), &mut kept)?;
/// assert_eq!(kept, [[1, 3]]);
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Interleaved<A> {
    pairs: A,
    base: u32,
}

impl<I: Index, A: Array<Item = [I; 2]>> Interleaved<A> {
    /// Pairs that count from 0.
    pub fn new(pairs: A) -> Self {
        Self { pairs, base: 0 }
    }

    /// The same pairs counting from 1, as in Fortran.
    #[must_use]
    pub fn one_based(self) -> Self {
        Self { base: 1, ..self }
    }
}

impl<I: Index, A: Array<Item = [I; 2]> + Sync> Source for Interleaved<A> {
    fn checked_len(&self) -> Result<usize> {
        Ok(self.pairs.items().len())
    }

    #[inline]
    fn load(&self, cursor: &mut Cursor, len: usize, block: &mut Block) {
        let (pairs, later) = self.pairs.items()[cursor.position..].split_at(len);
        if size_of::<I>() == size_of::<u32>() && self.base == 0 {
            block.copy(bytemuck::cast_slice(pairs));
        } else {
            block.write(
                len,
                #[inline(always)]
                |slots| {
                    for (slot, index) in slots
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(pairs.as_flattened())
                    {
                        *slot = index.shape(self.base, NO_FLAGS);
                    }
                },
            );
        }
        let later = later.as_flattened();
        block.upcoming = Upcoming::of(later, later.get(len..).unwrap_or(later));
        cursor.position += len;
    }

    fn written(&self, position: usize) -> [i128; 2] {
        self.pairs.items()[position].map(I::exact)
    }
}

impl<I: Index, A: Array<Item = [I; 2]> + Sync> FlatPairs for Interleaved<A> {
    type Item = [I; 2];

    fn flat_items(&self) -> &[[I; 2]] {
        self.pairs.items()
    }
}

impl<I: Index, A: ArrayMut<Item = [I; 2]>> Retain for Interleaved<A> {
    fn retain_selected(&mut self, selection: Selection) {
        retain_items(&mut self.pairs, selection);
    }
}

impl<I: Index, A: Array<Item = [I; 2]> + Sync + ?Sized> Source for A {
    fn checked_len(&self) -> Result<usize> {
        Interleaved::new(self).checked_len()
    }

    #[inline]
    fn load(&self, cursor: &mut Cursor, len: usize, block: &mut Block) {
        Interleaved::new(self).load(cursor, len, block);
    }

    fn written(&self, position: usize) -> [i128; 2] {
        Interleaved::new(self).written(position)
    }
}

impl<I: Index, A: Array<Item = [I; 2]> + Sync + ?Sized> FlatPairs for A {
    type Item = [I; 2];

    fn flat_items(&self) -> &[[I; 2]] {
        self.items()
    }
}

impl<I: Index, A: ArrayMut<Item = [I; 2]> + ?Sized> Retain for A {
    fn retain_selected(&mut self, selection: Selection) {
        retain_items(self, selection);
    }
}
