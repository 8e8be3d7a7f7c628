//! Rows with room to spare, each with a start and a count.

use super::output::RowFilter;
use super::sealed::{Form, FormMut};
use super::{Neighbors, Row, RowForm, bad, from, shape_of_row};
use crate::index::{Index, Integer};
use crate::kernel::Selection;
use crate::{Array, ArrayMut, Error, Result};

/// The form of [`Neighbors::from_padded`].
#[derive(Clone, Copy, Debug)]
pub struct Padded<S, C, E> {
    starts: S,
    counts: C,
    entries: E,
}

impl<S, C, E> Neighbors<Padded<S, C, E>>
where
    Padded<S, C, E>: RowForm,
{
    /// Padded rows, as in HOOMD and Cabana: shape `i` has `counts[i]` entries from `starts[i]` on.
    /// Each row must start at or after the end of the one before. The padding may hold anything.
    ///
    /// Filtering gives new counts, and entries of the same length in which each row starts where it
    /// did.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve, layout::Neighbors};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let (mut counts, mut entries) = ([2u32, 1], [1u32, 2, 0, 2, 0, 0]);
    /// Sieve::serial().retain(&table, &mut Neighbors::from_padded([0u32, 3], &mut counts, &mut entries))?;
    /// assert_eq!((counts, entries[0], entries[3]), ([1, 1], 2, 2));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn from_padded(starts: S, counts: C, entries: E) -> Self {
        Self::of(Padded {
            starts,
            counts,
            entries,
        })
    }
}

impl<S, C, E> RowForm for Padded<S, C, E>
where
    S: Array<Item: Index> + Sync,
    C: Array<Item: Index> + Sync,
    E: Array<Item: Index> + Sync,
{
    type Bound = C::Item;
    type Entry = E::Item;
}

impl<S, C, E> Form<C::Item, E::Item> for Padded<S, C, E>
where
    S: Array<Item: Index> + Sync,
    C: Array<Item: Index> + Sync,
    E: Array<Item: Index> + Sync,
{
    fn check(&self, base: u32) -> Result<usize> {
        let (starts, counts, entries) = (
            self.starts.items(),
            self.counts.items(),
            self.entries.items().len(),
        );
        Error::check_len("counts", counts.len(), starts.len())?;
        let (mut previous_end, mut pairs) = (0, 0);
        for (row, (&start, &count)) in starts.iter().zip(counts).enumerate() {
            let (place, len) = (start.place(base), count.place(0));
            if place > entries {
                return Err(bad(
                    "start",
                    row,
                    start,
                    base,
                    "lies past the end of the entries",
                ));
            }
            if place < previous_end {
                return Err(bad(
                    "start",
                    row,
                    start,
                    base,
                    "lies before the end of the row before it",
                ));
            }
            if len > entries - place {
                return Err(bad(
                    "count",
                    row,
                    count,
                    0,
                    "runs past the end of the entries",
                ));
            }
            (previous_end, pairs) = (place + len, pairs + len);
        }
        Ok(pairs)
    }

    #[inline(always)]
    fn rows(&self, first: usize, base: u32) -> impl Iterator<Item = Row<'_, E::Item>> {
        let (starts, counts) = (
            from(self.starts.items(), first),
            from(self.counts.items(), first),
        );
        let entries = self.entries.items();
        starts
            .iter()
            .zip(counts)
            .zip(first..)
            .map(move |((start, count), row)| {
                Row::within(
                    entries,
                    shape_of_row(row),
                    start.place(base),
                    count.place(0),
                )
            })
    }

    fn bounds_len(&self) -> usize {
        self.counts.items().len()
    }

    fn padded_len(&self) -> Option<usize> {
        Some(self.entries.items().len())
    }

    #[inline(always)]
    fn starts(&self) -> &[impl Index] {
        self.starts.items()
    }
}

impl<S: Array<Item: Index>, C: ArrayMut<Item: Index>, E: ArrayMut<Item: Index>> FormMut
    for Padded<S, C, E>
{
    fn retain(&mut self, base: u32, selection: Selection) {
        let mut filter = RowFilter::new(selection);
        let entries = self.entries.target().into_items();
        for (start, count) in self
            .starts
            .items()
            .iter()
            .zip(self.counts.target().into_items())
        {
            let row = entries
                .get_mut(start.place(base)..)
                .and_then(|rest| rest.get_mut(..count.place(0)));
            let row = row.unwrap_or_default();
            *count = Integer::from_smaller(filter.retain(row));
        }
    }
}
