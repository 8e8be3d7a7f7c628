//! One row, and a place among rows.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::Pod;

use crate::layout::staging::STRIDE;

/// From this mean length on, a row's key is looked up once, as it is staged. The kernel is faster for shorter rows.
const LONG_ROW: usize = 12;

/// One shape and its candidates.
#[derive(Clone, Copy)]
pub struct Row<'a, E> {
    pub shape: u32,
    /// It exceeds `readable` only if another thread has changed the list since it was checked.
    pub len: usize,
    /// The row's entries, and whatever follows them in the same array.
    pub readable: &'a [E],
}

impl<'a, E> Row<'a, E> {
    /// The row that is all of `entries`.
    #[inline(always)]
    pub fn of(shape: u32, entries: &'a [E]) -> Self {
        Self::within(entries, shape, 0, entries.len())
    }

    /// The row of `len` entries at `start`.
    #[inline(always)]
    pub fn within(entries: &'a [E], shape: u32, start: usize, len: usize) -> Self {
        Self {
            shape,
            len,
            readable: &entries[start.min(entries.len())..],
        }
    }
}

/// Copies up to a stride of `from`, and may scribble on the rest of `to`. It reads nothing past `from`.
#[inline(always)]
#[expect(unsafe_code, reason = "checks would double the work on a short row")]
pub(super) fn copy_stride<E: Pod>(from: &[E], to: &mut [E; STRIDE]) {
    if let Some(stride) = from.first_chunk() {
        *to = *stride;
        return;
    }
    // Overlapping copies cover any length without a branch on it: by fours, and then by ones.
    const { assert!(STRIDE == 16) };
    let spare = [E::zeroed(); 4];
    let fours = select_unpredictable(from.len() >= 4, from, &spare);
    let (last, step) = (fours.len() - 4, (fours.len() & 8) / 2);
    let ones = select_unpredictable(from.is_empty(), &spare[..], from);
    let to = to.as_mut_ptr();
    // SAFETY: `fours` has 4 to 15 items, and at least 8 if `step` is 4. `ones` has 1 to 15.
    unsafe {
        for first in [0, step, last - step, last] {
            to.add(first)
                .copy_from_nonoverlapping(fours.as_ptr().add(first), 4);
        }
        for place in [0, ones.len() / 2, ones.len() - 1] {
            to.add(place).write(*ones.get_unchecked(place));
        }
    }
}

/// A place among rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowCursor {
    pub row: usize,
    /// The entries of `row` that come before the place.
    pub skipped: usize,
    /// Whether the rows that it last moved past were not [long](LONG_ROW).
    pub rows_are_short: bool,
}

impl RowCursor {
    /// Moves past `len` entries of `rows`, which begin with its own row, and shows `visit` each
    /// piece of a row: the row's number, the row from there on, and which of the `len` entries these are.
    /// It stays in the row of the last entry.
    ///
    /// It gives up if `visit` does, or if rows are missing because another thread has changed the list.
    #[inline(always)]
    pub fn advance<'a, E: Pod>(
        &mut self,
        mut rows: impl Iterator<Item = Row<'a, E>>,
        len: usize,
        mut visit: impl FnMut(usize, Row<E>, Range<usize>) -> Option<()>,
    ) -> Option<()> {
        let first = rows.next()?;
        let rest_of_first = first.len.saturating_sub(self.skipped);
        let mut row = Row::within(first.readable, first.shape, self.skipped, rest_of_first);
        let (mut number, mut start) = (self.row, 0);
        while row.len < len - start {
            visit(number, row, start..start + row.len)?;
            (number, start, row) = (number + 1, start + row.len, rows.next()?);
        }
        let before = if number == self.row { self.skipped } else { 0 };
        self.rows_are_short = len / LONG_ROW < number - self.row;
        (self.row, self.skipped) = (number, before + len - start);
        visit(number, row, start..len)
    }
}
