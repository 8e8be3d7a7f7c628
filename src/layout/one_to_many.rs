//! One shape against many.

use std::ops::Range;

use super::{Cursor, FlatPairs, Retain, Source, Staging, retain_items};
use crate::arch::hint::read_once;
use crate::array::{Appender, Target};
use crate::bitmask::word_of;
use crate::index::{Index, Integer, NO_FLAGS};
use crate::kernel::{Batch, Column, Selection};
use crate::table::keys::packed::KeySlice;
use crate::{Array, ArrayMut, Result, View};

/// One shape paired with each of its candidates, as a tree query finds them. Filtering yields the
/// kept candidates.
///
/// ```
/// use pairsieve::{FilterTable, Sieve, layout::OneToMany};
///
/// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
/// let mut hits = vec![1u32, 2];
/// Sieve::serial().retain(&table, &mut OneToMany::new(0, &mut hits))?;
/// assert_eq!(hits, [2]);
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct OneToMany<A: Array> {
    shape: A::Item,
    candidates: A,
    base: u32,
}

impl<A: Array<Item: Index>> OneToMany<A> {
    /// A shape and candidates that count from 0.
    pub fn new(shape: A::Item, candidates: A) -> Self {
        Self {
            shape,
            candidates,
            base: 0,
        }
    }

    /// The same shape and candidates counting from 1, as in Fortran.
    #[must_use]
    pub fn one_based(self) -> Self {
        Self { base: 1, ..self }
    }

    /// The test of each candidate, with the shape's own key in a register.
    #[inline(always)]
    fn test(&self, view: View) -> Option<impl Fn(&A::Item) -> Option<bool>> {
        let base = self.base;
        let test = view.against(self.shape.shape(base, NO_FLAGS) as usize)?;
        Some(
            #[inline(always)]
            move |index: &A::Item| test(read_once(index).shape(base, NO_FLAGS) as usize),
        )
    }
}

impl<A: Array<Item: Index> + Sync> Source for OneToMany<A> {
    const HAS_ROWS: bool = true;

    fn checked_len(&self) -> Result<usize> {
        Ok(self.candidates.items().len())
    }

    #[inline(always)]
    fn batch<'a>(
        &'a self,
        keys: Option<KeySlice>,
        cursor: &mut Cursor,
        len: usize,
        staging: &'a mut Staging,
    ) -> Option<Batch<'a>> {
        let (shape, firsts) = (
            self.shape.shape(self.base, NO_FLAGS),
            staging.buffers::<u32>().firsts,
        );
        firsts[..len].fill(keys.map_or(Some(shape), |keys| keys.get(shape as usize))?);
        let seconds = Column::new(
            &self.candidates.items()[cursor.position..][..len],
            self.base,
        );
        Some(Batch::of_rows(keys.is_some(), &firsts[..len], seconds))
    }

    #[inline(always)]
    fn decide_short(&self, view: View, pairs: Range<usize>) -> Option<u64> {
        word_of(self.candidates.items()[pairs].iter(), self.test(view)?)
    }

    fn written(&self, position: usize) -> [i128; 2] {
        [
            self.shape.exact(),
            self.candidates.items()[position].exact(),
        ]
    }
}

impl<A: Array<Item: Index> + Sync> FlatPairs for OneToMany<A> {
    type Item = A::Item;

    fn flat_items(&self) -> &[A::Item] {
        self.candidates.items()
    }

    #[inline(always)]
    fn filter_short(&self, view: View, out: Target<A::Item>) -> Option<usize> {
        let test = self.test(view)?;
        Appender::extend_filtered(
            [out.appender()],
            [self.candidates.items()],
            #[inline(always)]
            |[index]| test(index),
        )
    }
}

impl<A: ArrayMut<Item: Index>> Retain for OneToMany<A> {
    fn retain_selected(&mut self, selection: Selection) {
        retain_items(&mut self.candidates, selection);
    }
}
