//! One shape against many.

use super::index::{Index, Integer, NO_FLAGS};
use super::{Cursor, FlatPairs, Retain, Source, retain_items};
use crate::kernel::{Block, Row, RowCursor, Selection};
use crate::{Array, ArrayMut, Result};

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
}

impl<A: Array<Item: Index> + Sync> Source for OneToMany<A> {
    fn checked_len(&self) -> Result<usize> {
        Ok(self.candidates.items().len())
    }

    #[inline]
    fn load(&self, cursor: &mut Cursor, len: usize, block: &mut Block) {
        let shape = self.shape.shape(self.base, NO_FLAGS);
        let (candidates, base) = (&self.candidates.items()[cursor.position..], self.base);
        block.write_rows(
            std::iter::once(Row::of(shape, candidates)),
            &mut RowCursor::default(),
            len,
            move |candidate| candidate.shape(base, NO_FLAGS),
        );
        cursor.position += len;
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
}

impl<A: ArrayMut<Item: Index>> Retain for OneToMany<A> {
    fn retain_selected(&mut self, selection: Selection) {
        retain_items(&mut self.candidates, selection);
    }
}
