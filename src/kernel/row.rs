//! The rows of a neighbour list.
//!
//! Rows are short and of uneven length, so a loop over a row's entries ends in a mispredicted
//! branch. They are instead moved in fixed strides, which the next row partly overwrites.

use bytemuck::Pod;

use super::lanes::Compress;
use super::prefetch::{AHEAD, prefetch};

/// The entries that are moved at once.
pub(super) const STRIDE: usize = 16;

/// One shape and its candidates, which are integers of 4 or 8 bytes.
#[derive(Clone, Copy)]
pub struct Row<'a, E> {
    pub shape: u32,
    /// It exceeds `readable` only if another thread has changed the list since it was checked.
    pub len: usize,
    /// The row's entries, and whatever follows them in the same array.
    pub readable: &'a [E],
}

impl<'a, E: Pod> Row<'a, E> {
    /// The row that is all of `entries`.
    #[inline(always)]
    pub fn of(shape: u32, entries: &'a [E]) -> Self {
        Self::within(entries, shape, 0, entries.len())
    }

    /// The row of `len` entries at `start`.
    #[inline(always)]
    pub fn within(entries: &'a [E], shape: u32, start: usize, len: usize) -> Self {
        let readable = &entries[start.min(entries.len())..];
        Self {
            shape,
            len,
            readable,
        }
    }

    /// Shows `visit` each stride and how many of its entries are the row's. There is at least one.
    #[inline(always)]
    pub(super) fn each_stride<C: Compress>(self, mut visit: impl FnMut([E; STRIDE], usize)) {
        let (mut readable, mut left) = (self.readable, self.len);
        while left > STRIDE
            && let Some((stride, rest)) = readable.split_first_chunk()
        {
            prefetch_after(stride);
            visit(*stride, STRIDE);
            (readable, left) = (rest, left - STRIDE);
        }
        prefetch_after(readable);
        match readable.first_chunk() {
            Some(stride) => visit(*stride, left.min(STRIDE)),
            None => visit(C::padded(readable), left.min(readable.len())),
        }
    }
}

/// Asks for a stride well past the start of `entries`. Even separate rows tend to lie in order.
#[inline(always)]
pub(super) fn prefetch_after<E>(entries: &[E]) {
    prefetch(
        entries.as_ptr().addr().wrapping_add(AHEAD),
        size_of::<[E; STRIDE]>(),
    );
}

/// A place among rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowCursor {
    pub row: usize,
    /// The entries of `row` that come before the place.
    pub skipped: usize,
}

impl RowCursor {
    /// Moves past `len` entries of `rows`, which begin with its own row, and shows `visit` each
    /// stretch of a row. It stays in the row of the last entry.
    #[inline(always)]
    pub fn advance<'a, E: Pod>(
        &mut self,
        mut rows: impl Iterator<Item = Row<'a, E>>,
        len: usize,
        mut visit: impl FnMut(Row<E>),
    ) {
        let Some(first) = rows.next() else { return };
        let rest_of_first = first.len.saturating_sub(self.skipped);
        let mut row = Row::within(first.readable, first.shape, self.skipped, rest_of_first);
        let (mut number, mut left) = (self.row, len);
        while row.len < left {
            visit(row);
            let Some(next) = rows.next() else { return };
            (number, left, row) = (number + 1, left - row.len, next);
        }
        visit(Row { len: left, ..row });
        let before = if number == self.row { self.skipped } else { 0 };
        (self.row, self.skipped) = (number, before + left);
    }
}
