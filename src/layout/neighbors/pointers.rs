//! Rows behind raw pointers, as a C or C++ host holds them.

use std::hint::select_unpredictable;
use std::slice;

use super::output::RowFilter;
use super::sealed::{Form, FormMut};
use super::{Neighbors, Row, RowForm, bad, from};
use crate::index::{Index, NO_FLAGS};
use crate::kernel::Selection;
use crate::{Array, ArrayMut, Error, Result};

/// The form of [`Neighbors::from_pointers`].
#[derive(Debug)]
pub struct Pointers<'a, I, C> {
    ids: &'a [I],
    counts: C,
    rows: &'a [*mut I],
}

// SAFETY: through a shared reference the rows are only read, and their entries are plain integers.
unsafe impl<I: Index, C: Sync> Sync for Pointers<'_, I, C> {}

impl<'a, I: Index, C: Array<Item = I> + Sync> Neighbors<Pointers<'a, I, C>> {
    /// LAMMPS's form: each shape `i` in `ids` (`ilist`) has `counts[i]` (`numneigh`) entries at
    /// `rows[i]` (`firstneigh`). The counts and pointers of other shapes are not read.
    ///
    /// Filtering gives new counts, indexed as `counts` is and 0 for other shapes, and the kept
    /// entries row after row in the order of `ids`. In place, each row stays where it is. For
    /// either, no shape may be listed twice.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve, layout::Neighbors};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let (mut counts, mut row) = ([2], [1i32, 0x4000_0002]);
    /// let rows = [row.as_mut_ptr()];
    /// // SAFETY: `row` has the two entries of shape 0, and nothing else uses it during the call.
    /// let list = unsafe { Neighbors::from_pointers(&[0], &mut counts, &rows) };
    /// Sieve::serial().retain(&table, &mut list.with_index_mask(0x1fff_ffff))?;
    /// assert_eq!((counts[0], row[0]), (1, 0x4000_0002));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    ///
    /// # Safety
    /// While the list lives, the pointer of each listed shape with a positive count must be null,
    /// which is reported as an error, or aligned and readable for that many entries. To filter in
    /// place they must be writable too, and not in use elsewhere.
    ///
    /// [`one_based`](Self::one_based) changes which shapes are listed: id `i` then reads `counts[i - 1]`
    /// and `rows[i - 1]`. The promise must hold for the rows that the list reads as it is finally used.
    pub unsafe fn from_pointers(ids: &'a [I], counts: C, rows: &'a [*mut I]) -> Self {
        Self::of(Pointers { ids, counts, rows })
    }
}

/// The pointer and the count of the shape at `place`, if they can describe an array.
#[inline(always)]
fn entries_of<I: Index>(rows: &[*mut I], counts: &[I], place: usize) -> Option<(*mut I, usize)> {
    let (start, len) = (*rows.get(place)?, counts.get(place)?.place(0));
    (!start.is_null() && len <= max_len::<I>()).then_some((start, len))
}

/// The most entries that an array can have.
const fn max_len<I>() -> usize {
    isize::MAX as usize / size_of::<I>()
}

impl<I: Index, C: Array<Item = I> + Sync> RowForm for Pointers<'_, I, C> {
    type Bound = I;
    type Entry = I;
}

impl<I: Index, C: Array<Item = I> + Sync> Form<I, I> for Pointers<'_, I, C> {
    fn check(&self, base: u32) -> Result<usize> {
        let counts = self.counts.items();
        Error::check_len("the row pointers", self.rows.len(), counts.len())?;
        let mut pairs = 0;
        for (position, &id) in self.ids.iter().enumerate() {
            let place = id.place(base);
            let Some(&count) = counts.get(place) else {
                return Err(bad(
                    "row id",
                    position,
                    id,
                    base,
                    "lies past the end of the counts",
                ));
            };
            let len = count.place(0);
            if len > max_len::<I>() - pairs {
                return Err(bad(
                    "count",
                    place,
                    count,
                    0,
                    "is more than memory can hold",
                ));
            }
            if self.rows[place].is_null() && len > 0 {
                return Err(bad(
                    "count",
                    place,
                    count,
                    0,
                    "belongs to a row whose pointer is null",
                ));
            }
            pairs += len;
        }
        Ok(pairs)
    }

    #[inline(always)]
    fn rows(&self, first: usize, base: u32) -> impl Iterator<Item = Row<'_, I>> {
        let (ids, rows, counts) = (from(self.ids, first), self.rows, self.counts.items());
        ids.iter().map(move |id| {
            let (start, len) = entries_of(rows, counts, id.place(base)).unwrap_or_default();
            // The pointer of an empty row may be anything.
            let start = select_unpredictable(len == 0, ids.as_ptr(), start);
            // SAFETY: the caller of `from_pointers` vouches for each listed row that has entries.
            Row::of(id.shape(base, NO_FLAGS), unsafe {
                slice::from_raw_parts(start, len)
            })
        })
    }

    fn written_shape(&self, row: usize, _: u32) -> i128 {
        self.ids[row].exact()
    }

    fn bounds_len(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    fn count_place(&self, row: usize, base: u32) -> usize {
        self.ids.get(row).map_or(usize::MAX, |id| id.place(base))
    }

    fn row_count(&self) -> usize {
        self.ids.len()
    }
}

impl<I: Index, C: ArrayMut<Item = I>> FormMut for Pointers<'_, I, C> {
    fn retain(&mut self, base: u32, selection: Selection) {
        let mut filter = RowFilter::new(selection);
        for place in self.ids.iter().map(|id| id.place(base)) {
            let Some((start, len @ 1..)) = entries_of(self.rows, self.counts.items(), place) else {
                continue;
            };
            // SAFETY: the caller of `from_pointers` vouches for each listed row, and only one is
            // borrowed at a time.
            let row = unsafe { slice::from_raw_parts_mut(start, len) };
            self.counts.target().into_items()[place] = I::from_smaller(filter.retain(row));
        }
    }
}
