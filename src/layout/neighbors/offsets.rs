//! Rows end to end, between offsets.

use std::ops::Range;

use super::sealed::{Form, FormMut};
use super::{Neighbors, Row, RowForm, bad, from, shape_of_row};
use crate::bitmask::WORD;
use crate::index::{Index, Integer};
use crate::kernel::Selection;
use crate::{Array, ArrayMut, Result};

/// The form of [`Neighbors::from_offsets`].
#[derive(Clone, Copy, Debug)]
pub struct Offsets<O, E> {
    offsets: O,
    entries: E,
}

impl<O: Array<Item: Index> + Sync, E: Array<Item: Index> + Sync> Neighbors<Offsets<O, E>> {
    /// Compressed sparse rows, as in ArborX and SciPy: shape `i` has the entries from `offsets[i]`
    /// up to `offsets[i + 1]`.
    ///
    /// Filtering gives new offsets and the kept entries. In place, the first offset stays as it is, so
    /// the kept entries begin there; a copy begins at the front of its output.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve, layout::Neighbors};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let list = Neighbors::from_offsets([1i32, 3, 4, 4], [2i32, 3, 3]).one_based();
    /// let (mut offsets, mut entries) = (Vec::new(), Vec::new());
    /// Sieve::serial().filter_neighbors_into(&table, &list, &mut offsets, &mut entries)?;
    /// assert_eq!((offsets, entries), (vec![1, 2, 3, 3], vec![3, 3]));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn from_offsets(offsets: O, entries: E) -> Self {
        Self::of(Offsets { offsets, entries })
    }
}

impl<O: Array<Item: Index>, E: Array> Offsets<O, E> {
    /// The entries that belong to a row.
    fn span(&self, base: u32) -> Range<usize> {
        let place = |offset: Option<&O::Item>| offset.map_or(0, |offset| offset.place(base));
        let end = place(self.offsets.items().last()).min(self.entries.items().len());
        place(self.offsets.items().first()).min(end)..end
    }
}

impl<O: Array<Item: Index> + Sync, E: Array<Item: Index> + Sync> RowForm for Offsets<O, E> {
    type Bound = O::Item;
    type Entry = E::Item;
}

impl<O: Array<Item: Index> + Sync, E: Array<Item: Index> + Sync> Form<O::Item, E::Item>
    for Offsets<O, E>
{
    fn check(&self, base: u32) -> Result<usize> {
        let (offsets, entries) = (self.offsets.items(), self.entries.items().len());
        // Without a branch, the usual case is vectorised. The loop below only finds the fault.
        let steps = offsets.iter().zip(from(offsets, 1));
        let falls = steps.fold(false, |falls, (a, b)| falls | (a.exact() > b.exact()));
        let mut ends = offsets.first().into_iter().chain(offsets.last());
        if !falls && ends.all(|offset| offset.place(base) <= entries) {
            return Ok(self.span(base).len());
        }
        let mut previous = 0;
        for (position, &offset) in offsets.iter().enumerate() {
            let place = offset.place(base);
            if place > entries {
                return Err(bad(
                    "offset",
                    position,
                    offset,
                    base,
                    "lies past the end of the entries",
                ));
            }
            if place < previous {
                return Err(bad(
                    "offset",
                    position,
                    offset,
                    base,
                    "is less than the offset before it",
                ));
            }
            previous = place;
        }
        Ok(self.span(base).len())
    }

    #[inline(always)]
    fn rows(&self, first: usize, base: u32) -> impl Iterator<Item = Row<'_, E::Item>> {
        let (offsets, entries) = (from(self.offsets.items(), first), self.entries.items());
        let mut end = offsets.first().map_or(0, |offset| offset.place(base));
        from(offsets, 1)
            .iter()
            .zip(first..)
            .map(move |(offset, row)| {
                let start = std::mem::replace(&mut end, offset.place(base));
                Row::within(entries, shape_of_row(row), start, end.wrapping_sub(start))
            })
    }

    #[inline(always)]
    fn end_to_end(&self, base: u32) -> Option<&[E::Item]> {
        Some(&self.entries.items()[self.span(base)])
    }

    fn bounds_len(&self) -> usize {
        self.offsets.items().len()
    }

    fn row_count(&self) -> usize {
        self.bounds_len().saturating_sub(1)
    }

    #[inline(always)]
    fn offsets(&self) -> Option<&[O::Item]> {
        Some(self.offsets.items())
    }
}

impl<O: ArrayMut<Item: Index>, E: ArrayMut<Item: Index>> FormMut for Offsets<O, E> {
    fn retain(&mut self, base: u32, selection: Selection) {
        let span = self.span(base);
        let (first, mut words) = (span.start + base as usize, selection.words.iter());
        let (mut word, mut word_end, mut before) = (0, 0, 0);
        for offset in self.offsets.target().into_items() {
            let position = offset.place(0).wrapping_sub(first).min(selection.len);
            while position >= word_end {
                before += u64::count_ones(word) as usize;
                (word, word_end) = (words.next().copied().unwrap_or(0), word_end + WORD);
            }
            let kept = before + (word & !(!0 << (position % WORD))).count_ones() as usize;
            *offset = Integer::from_smaller(first + kept);
        }
        let kept = selection.retain(&mut self.entries.target().into_items()[span.clone()], 1);
        // Entries after the last row are not the list's to drop.
        if span.end == self.entries.items().len() {
            self.entries.shorten(span.start + kept);
        }
    }
}
