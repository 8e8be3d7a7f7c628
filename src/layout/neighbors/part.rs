//! Filtering a list in ranges of rows, for threads.

use std::ops::Range;

use bytemuck::Zeroable;

use super::output::{Entries, PaddedOutput, RowWriter};
use super::{Neighbors, RowCursor, RowForm};
use crate::array::Appender;
use crate::index::Integer;
use crate::layout::Cursor;

/// A range of rows, and its share of a padded output.
type Task<'a, E> = (Range<usize>, Option<PaddedOutput<'a, E>>);

/// The filtered copy of a range of rows, whose place in the output is not yet known.
pub(crate) struct Part<F: RowForm> {
    rows: Range<usize>,
    /// The count of each row, or its offset in `entries`.
    bounds: Vec<F::Bound>,
    /// None of a padded list, whose rows go straight to their places.
    entries: Vec<F::Entry>,
}

impl<F: RowForm> Part<F> {
    pub fn new(rows: Range<usize>, capacity: usize) -> Self {
        Self {
            bounds: vec![Zeroable::zeroed(); rows.len()],
            entries: Vec::with_capacity(capacity),
            rows,
        }
    }

    /// It takes the batches from `position` on.
    pub fn writer<'a>(
        &'a mut self,
        list: &'a Neighbors<F>,
        position: usize,
        padded: Option<PaddedOutput<'a, F::Entry>>,
    ) -> RowWriter<'a, F> {
        let own = Entries::EndToEnd(Appender::after(&mut self.entries));
        RowWriter {
            list,
            position,
            first_row: Some(self.rows.start),
            kept: 0,
            offsets: 0,
            bounds: Ok(&mut self.bounds),
            entries: padded.map_or(own, Entries::Padded),
        }
    }
}

impl<F: RowForm> Neighbors<F> {
    pub(crate) fn row_count(&self) -> usize {
        self.form.row_count()
    }

    /// Where `rows` begin and end, in a list of `len` entries. Only offsets know how many come before a row, and only
    /// they need to, so in other forms positions count from the first of `rows`.
    pub(crate) fn locate(&self, rows: Range<usize>, len: usize) -> (Cursor, usize) {
        let (start, end) = match self.form.offsets() {
            Some(offsets) => {
                let at = |row: usize| offsets[row].place(0).wrapping_sub(offsets[0].place(0));
                (at(rows.start), at(rows.end))
            }
            None => {
                let own = self.form.rows(rows.start, self.base).take(rows.len());
                (0, own.fold(0, |sum, row| row.len.wrapping_add(sum)))
            }
        };
        // Another thread may have changed the list.
        let end = end.min(len);
        let cursor = Cursor {
            position: start.min(end),
            in_rows: RowCursor {
                row: rows.start,
                ..RowCursor::default()
            },
        };
        (cursor, end)
    }
}

impl<'a, F: RowForm> RowWriter<'a, F> {
    /// Deals out the rows in up to `parts` ranges, whose [`Part`]s it then takes in place of batches.
    pub fn split(&mut self, parts: usize) -> Vec<Task<'a, F::Entry>> {
        let (form, base) = (&self.list.form, self.list.base);
        let rows = form.row_count();
        let step = rows.div_ceil(parts).max(1);
        let task = |first: usize| {
            let next = rows.min(first + step);
            let Entries::Padded(rest) = &mut self.entries else {
                return (first..next, None);
            };
            let end = (form.starts().get(next)).map_or(usize::MAX, |start| start.place(base));
            let (start, len) = (rest.start, end.saturating_sub(rest.start));
            let len = len.min(rest.entries.len());
            let entries = rest.entries.split_off_mut(..len).unwrap_or_default();
            rest.start += len;
            (first..next, Some(PaddedOutput { start, entries }))
        };
        (0..rows).step_by(step).map(task).collect()
    }

    /// Takes the next part.
    pub fn append(&mut self, part: Part<F>) {
        let (form, base, kept) = (&self.list.form, self.list.base, self.kept);
        let bounds = self.bounds.as_deref_mut().unwrap_or_default();
        if form.offsets().is_some() {
            let slots = bounds.get_mut(part.rows.clone()).unwrap_or_default();
            for (slot, offset) in slots.iter_mut().zip(&part.bounds) {
                *slot = Integer::from_smaller(offset.place(0).wrapping_add(kept));
            }
            self.offsets = part.rows.end;
        } else {
            for (row, count) in part.rows.zip(&part.bounds) {
                if let Some(slot) = bounds.get_mut(form.count_place(row, base)) {
                    *slot = Integer::from_smaller(slot.place(0).wrapping_add(count.place(0)));
                }
            }
        }
        if let Entries::EndToEnd(out) = &mut self.entries {
            out.extend_from_slice(&part.entries);
        }
        self.kept += part.entries.len();
    }
}
