//! Pairs in two arrays.

use std::ops::Range;

use super::{Cursor, Retain, Source, Staging, retain_items};
use crate::arch::hint::read_once;
use crate::array::{Appender, Target};
use crate::bitmask::word_of;
use crate::index::{Index, Integer, NO_FLAGS};
use crate::kernel::{Batch, Column, Selection};
use crate::table::keys::packed::KeySlice;
use crate::{Array, ArrayMut, Error, Result, View};

/// The first shapes of the pairs in one array, and the second shapes in another.
///
/// ```
/// use pairsieve::{FilterTable, Sieve, layout::Split};
///
/// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
/// let (mut first, mut second) = (vec![0i64, 0], vec![1, 2]);
/// Sieve::serial().retain(&table, &mut Split::new(&mut first, &mut second))?;
/// assert_eq!((first, second), (vec![0], vec![2]));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Split<A> {
    first: A,
    second: A,
    base: u32,
}

impl<A: Array<Item: Index>> Split<A> {
    /// Two arrays of equal length that count from 0.
    pub fn new(first: A, second: A) -> Self {
        Self {
            first,
            second,
            base: 0,
        }
    }

    /// The same arrays counting from 1, as in Fortran.
    #[must_use]
    pub fn one_based(self) -> Self {
        Self { base: 1, ..self }
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> [&[A::Item]; 2] {
        [self.first.items(), self.second.items()]
    }

    /// [`FlatPairs::filter_short`](super::FlatPairs::filter_short) for two arrays of equal length.
    #[inline(always)]
    pub(crate) fn filter_short(
        &self,
        view: View,
        [first, second]: [Target<A::Item>; 2],
    ) -> Option<usize> {
        let outs = [first.appender(), second.appender()];
        Appender::extend_filtered(
            outs,
            self.columns(),
            #[inline(always)]
            |pair| self.test(view, pair),
        )
    }

    #[inline(always)]
    fn test(&self, view: View, [a, b]: [&A::Item; 2]) -> Option<bool> {
        let shape = |index| read_once::<A::Item>(index).shape(self.base, NO_FLAGS) as usize;
        view.test(shape(a), shape(b))
    }
}

impl<A: Array<Item: Index> + Sync> Source for Split<A> {
    fn checked_len(&self) -> Result<usize> {
        let [first, second] = self.columns();
        Error::check_len("the second array of the pairs", second.len(), first.len())?;
        Ok(first.len())
    }

    #[inline(always)]
    fn batch<'a>(
        &'a self,
        _: Option<KeySlice>,
        cursor: &mut Cursor,
        len: usize,
        _: &'a mut Staging,
    ) -> Option<Batch<'a>> {
        let column = |indices: &'a [_]| Column::new(&indices[cursor.position..][..len], self.base);
        Some(Batch::Split(
            column(self.first.items()),
            column(self.second.items()),
        ))
    }

    #[inline(always)]
    fn decide_short(&self, view: View, pairs: Range<usize>) -> Option<u64> {
        let [first, second] = self.columns();
        let pairs = first[pairs.clone()].iter().zip(&second[pairs]);
        word_of(
            pairs,
            #[inline(always)]
            |(a, b)| self.test(view, [a, b]),
        )
    }

    fn written(&self, position: usize) -> [i128; 2] {
        self.columns().map(|column| column[position].exact())
    }
}

impl<A: ArrayMut<Item: Index>> Retain for Split<A> {
    fn retain_selected(&mut self, selection: Selection) {
        retain_items(&mut self.first, selection);
        retain_items(&mut self.second, selection);
    }
}
