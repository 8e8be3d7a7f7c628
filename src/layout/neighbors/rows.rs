//! Each row in an array of its own.

use std::hint::select_unpredictable;

use super::sealed::{Form, FormMut};
use super::{Neighbors, RowForm, from, sized_bounds};
use crate::array::Target;
use crate::kernel::{Row, Selection};
use crate::layout::index::{Index, Integer, NO_FLAGS};
use crate::layout::retain_items;
use crate::{Array, ArrayMut, Error, Result};

/// The form of [`Neighbors::from_rows`].
#[derive(Clone, Copy, Debug)]
pub struct Rows<S, R> {
    ids: S,
    rows: R,
}

impl<S, R> Neighbors<Rows<S, R>>
where
    Rows<S, R>: RowForm,
{
    /// Separate rows: shape `ids[k]` has the entries `rows[k]`.
    ///
    /// Rows that are `Vec`s can be filtered in place. Otherwise filtering gives each row's count, as
    /// a `usize`, and the kept entries row after row.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve, layout::Neighbors};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let mut rows = vec![vec![0u32, 1], vec![1, 2]];
    /// Sieve::serial().retain(&table, &mut Neighbors::from_rows([2u32, 0], &mut rows))?;
    /// assert_eq!(rows, [vec![0, 1], vec![2]]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn from_rows(ids: S, rows: R) -> Self {
        Self::of(Rows { ids, rows })
    }
}

impl<I: Index, S: Array<Item = I> + Sync, R: Array<Item: Array<Item = I>> + Sync> RowForm
    for Rows<S, R>
{
    type Bound = usize;
    type Entry = I;
}

impl<I: Index, S: Array<Item = I> + Sync, R: Array<Item: Array<Item = I>> + Sync> Form<usize, I>
    for Rows<S, R>
{
    fn check(&self, _: u32) -> Result<usize> {
        Error::check_len("rows", self.rows.items().len(), self.ids.items().len())?;
        Ok(self.rows.items().iter().map(|row| row.items().len()).sum())
    }

    #[inline(always)]
    fn rows(&self, first: usize, base: u32) -> impl Iterator<Item = Row<'_, I>> {
        let (ids, rows) = (
            from(self.ids.items(), first),
            from(self.rows.items(), first),
        );
        ids.iter().zip(rows).map(move |(id, row)| {
            // An empty `Vec` points nowhere, and even a load of nothing from there is slow.
            let entries = select_unpredictable(row.items().is_empty(), &ids[..0], row.items());
            Row::of(id.shape(base, NO_FLAGS), entries)
        })
    }

    fn written_shape(&self, row: usize, _: u32) -> i128 {
        Integer::exact(self.ids.items()[row])
    }

    fn copy(
        &self,
        base: u32,
        selection: Selection,
        kept: usize,
        bounds: Target<usize>,
        entries: Target<I>,
    ) -> Result<()> {
        entries.check_room(kept)?;
        let counts = sized_bounds(bounds, self.ids.items().len())?;
        selection.overwrite_rows(
            self.rows(0, base),
            entries.sized(kept)?,
            |_, end| end,
            move |row, _, kept| counts[row] = kept,
        );
        Ok(())
    }
}

impl<I: Index, S, R: ArrayMut<Item = Vec<I>>> FormMut for Rows<S, R> {
    fn retain(&mut self, _: u32, mut selection: Selection) {
        for row in self.rows.target().into_items() {
            retain_items(row, selection.take(row.len()));
        }
    }
}
