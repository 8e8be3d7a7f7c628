//! Each row in an array of its own.

use super::output::RowFilter;
use super::sealed::{Form, FormMut};
use super::{Neighbors, Row, RowForm, from};
use crate::index::{Index, Integer, NO_FLAGS};
use crate::kernel::Selection;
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
        ids.iter()
            .zip(rows)
            .map(move |(id, row)| Row::of(id.shape(base, NO_FLAGS), row.items()))
    }

    fn written_shape(&self, row: usize, _: u32) -> i128 {
        Integer::exact(self.ids.items()[row])
    }

    fn bounds_len(&self) -> usize {
        self.ids.items().len()
    }
}

impl<I: Index, S, R: ArrayMut<Item = Vec<I>>> FormMut for Rows<S, R> {
    fn retain(&mut self, _: u32, selection: Selection) {
        let mut filter = RowFilter::new(selection);
        for row in self.rows.target().into_items() {
            let kept = filter.retain(row);
            row.truncate(kept);
        }
    }
}
