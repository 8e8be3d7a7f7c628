//! The search's memory: lists of shapes, one column for each coordinate and a last one for the ids.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::u32x16;

use super::real::Real;
use crate::Result;
use crate::error::reserve;

/// Every coordinate column ends in this many NaNs, the lanes of the widest vector. No comparison passes
/// them, so no loop needs a tail.
pub(super) const PAD: usize = 16;
/// The coordinates of a box in three dimensions.
pub(super) const MAX_COLUMNS: usize = 6;

/// A place in a [`Stack`], in units of its coordinates.
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    pub start: usize,
    /// The distance between its columns.
    pub stride: usize,
    pub len: usize,
}

/// The lowest and the highest value in each coordinate column of a list.
#[derive(Clone, Copy)]
pub(super) struct Bounds<T> {
    pub low: [T; MAX_COLUMNS],
    pub high: [T; MAX_COLUMNS],
}

#[derive(Clone, Default)]
pub(super) struct Stack {
    /// Cache lines, so that no load from the start of a column straddles two.
    lines: Vec<u32x16>,
    /// The coordinate columns of each list.
    columns: usize,
    /// Where the next list goes. Lowering it frees the lists above.
    pub top: usize,
    /// A choice among the shapes of one list: an entry for each vector, and a bit for each lane.
    pub marks: Vec<u16>,
}

impl Stack {
    /// Empties it, for lists of `columns` coordinates and at most `shapes` marks.
    pub fn reset(&mut self, columns: usize, shapes: usize) -> Result<()> {
        (self.columns, self.top) = (columns, 0);
        self.marks.clear();
        reserve(&mut self.marks, shapes, "the search")
    }

    /// A new list of `len` shapes, which are yet to be written.
    #[inline]
    pub fn push<T: Real>(&mut self, len: usize) -> Result<List> {
        let (start, stride) = (self.top, (len + PAD).next_multiple_of(PAD));
        self.top += (self.columns + 1) * stride;
        let lines = self.top * size_of::<T>() / size_of::<u32x16>();
        if lines > self.lines.len() {
            reserve(&mut self.lines, lines, "the search")?;
            self.lines.resize(lines, u32x16::default());
        }
        Ok(List { start, stride, len })
    }

    /// A copy of a list, which needs no padding of its own.
    pub fn duplicate<T: Real>(&mut self, list: List) -> Result<List> {
        let copy = self.push::<T>(list.len)?;
        let all = cast_slice_mut::<_, T>(&mut self.lines);
        for column in 0..=self.columns {
            let from = list.start + column * list.stride;
            all.copy_within(from..from + list.len, copy.start + column * copy.stride);
        }
        self.seal::<T>(copy);
        Ok(copy)
    }

    /// A copy of a list of another stack.
    #[cfg(feature = "rayon")]
    pub fn push_copy<T: Real>(&mut self, from: &Self, list: List) -> Result<List> {
        let copy = self.push::<T>(list.len)?;
        for (column, room) in self.memory::<T>(copy).chunks_mut(copy.stride).enumerate() {
            room[..list.len].copy_from_slice(from.column(list, column));
        }
        self.seal::<T>(copy);
        Ok(copy)
    }

    #[inline(always)]
    pub fn column<T: Real>(&self, list: List, column: usize) -> &[T] {
        &cast_slice(&self.lines)[list.start + column * list.stride..][..list.len]
    }

    #[inline(always)]
    pub fn ids<T: Real>(&self, list: List) -> &[T] {
        self.column(list, self.columns)
    }

    /// All columns of a list, with their padding.
    #[inline(always)]
    pub fn memory<T: Real>(&mut self, list: List) -> &mut [T] {
        &mut cast_slice_mut(&mut self.lines)[list.start..][..(self.columns + 1) * list.stride]
    }

    /// Writes the NaNs after a list's shapes.
    pub fn seal<T: Real>(&mut self, list: List) {
        let columns = self.columns;
        for column in self.memory(list).chunks_mut(list.stride).take(columns) {
            column[list.len..][..PAD].fill(T::of(f64::NAN));
        }
    }

    /// Where each of `lists` begins. Each has room for `columns` coordinates, its ids and their padding.
    #[inline(always)]
    pub fn pointers<T: Real, const N: usize>(
        &mut self,
        columns: usize,
        lists: [List; N],
    ) -> [*mut T; N] {
        let all = cast_slice_mut::<_, T>(&mut self.lines);
        for list in lists {
            assert!(
                list.len + PAD <= list.stride
                    && list.start + (columns + 1) * list.stride <= all.len()
            );
        }
        let base = all.as_mut_ptr();
        lists.map(|list| base.wrapping_add(list.start))
    }
}
