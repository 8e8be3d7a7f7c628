//! The tree's memory: lists of shapes, with a column for each coordinate and a last one for the ids.
//!
//! It is not generic, so only the [`loops`](super::loops) are compiled for each type of coordinate.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::u32x16;

use super::geometry::MAX_COLUMNS;
use super::real::Real;
use crate::Result;
use crate::error::grow;

/// Every coordinate column ends in this many NaNs, the lanes of the widest vector. No comparison passes
/// them, so no loop needs a tail.
pub(crate) const PAD: usize = 16;

/// A place in a [`Stack`], in units of its coordinates.
#[derive(Clone, Copy, Default)]
pub(crate) struct List {
    pub start: usize,
    /// The distance between its columns.
    pub stride: usize,
    pub len: usize,
}

/// The lowest and the highest value in each coordinate column of a list.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bounds {
    pub low: [f64; MAX_COLUMNS],
    pub high: [f64; MAX_COLUMNS],
}

#[derive(Default)]
pub(crate) struct Stack {
    /// Cache lines, so that no load from the start of a column straddles two.
    lines: Vec<u32x16>,
    /// The coordinate columns of each list.
    columns: usize,
    /// The 32-bit words of a coordinate.
    words: usize,
    /// Where the next list goes. Lowering it frees the lists above.
    pub top: usize,
}

/// Some places of a list, in each of its columns.
#[derive(Default)]
pub(crate) struct Room<'a> {
    columns: [&'a mut [u32]; MAX_COLUMNS + 1],
}

impl Room<'_> {
    /// Splits off the first `words` of each column.
    pub fn take(&mut self, words: usize) -> Self {
        let columns = (self.columns.each_mut())
            .map(|column| column.split_off_mut(..words).unwrap_or_default());
        Self { columns }
    }

    /// Writes shapes with their ids from place `start` on, and the NaNs after them if it has room for those.
    #[inline(always)]
    pub fn write<T: Real, const N: usize>(
        &mut self,
        start: usize,
        shapes: impl ExactSizeIterator<Item = (u32, [T; N])>,
    ) {
        let (len, mut all) = (shapes.len(), self.columns.iter_mut());
        let mut next = || {
            &mut cast_slice_mut::<_, T>(all.next().expect("`N` is at most `MAX_COLUMNS`"))[start..]
        };
        let mut columns: [_; N] = std::array::from_fn(|_| next().split_at_mut(len));
        let ids = &mut next()[..len];
        for (at, (id, values)) in (0..len).zip(shapes) {
            for ((column, _), value) in columns.iter_mut().zip(values) {
                column[at] = value;
            }
            ids[at] = T::from_id(id);
        }
        for padding in columns
            .into_iter()
            .filter_map(|(_, rest)| rest.first_chunk_mut())
        {
            *padding = [T::of(f64::NAN); PAD];
        }
    }
}

impl Stack {
    /// Empties it, for lists of `columns` coordinates.
    pub fn reset(&mut self, columns: usize, is_f32: bool) {
        (self.columns, self.words, self.top) = (columns, if is_f32 { 1 } else { 2 }, 0);
    }

    /// A new list of `len` shapes, which are yet to be written.
    #[inline]
    pub fn push(&mut self, len: usize) -> Result<List> {
        let (start, stride) = (self.top, (len + PAD).next_multiple_of(PAD));
        self.top += (self.columns + 1) * stride;
        let lines = self.top / PAD * self.words;
        if lines > self.lines.len() {
            let more = lines - self.lines.len();
            grow(&mut self.lines, more, "the search")?;
            self.lines.resize(lines, u32x16::default());
        }
        Ok(List { start, stride, len })
    }

    /// The places of a new list, and of its padding.
    #[inline(always)]
    pub fn room(&mut self, list: List) -> Room<'_> {
        let (mut room, words) = (Room::default(), self.words);
        let mut rest = &mut cast_slice_mut::<_, u32>(&mut self.lines)[list.start * words..];
        for column in &mut room.columns[..self.columns + 1] {
            (*column, rest) = rest.split_at_mut(list.stride * words);
        }
        room
    }

    /// Empties it, and copies lists from another stack.
    pub fn copy_from(&mut self, other: &Self, lists: [List; 2]) -> Result<[List; 2]> {
        self.reset(other.columns, other.words == 1);
        let copies = [self.push(lists[0].len)?, self.push(lists[1].len)?];
        let (from, to) = (
            cast_slice::<_, u32>(&other.lines),
            cast_slice_mut::<_, u32>(&mut self.lines),
        );
        for (list, copy) in lists.into_iter().zip(copies) {
            for column in 0..=self.columns {
                let [source, target] =
                    [list, copy].map(|list| (list.start + column * list.stride) * self.words);
                let len = (list.len + PAD) * self.words;
                to[target..][..len].copy_from_slice(&from[source..][..len]);
            }
        }
        Ok(copies)
    }

    #[inline]
    pub fn value(&self, list: List, column: usize, at: usize) -> f64 {
        let at = list.start + column * list.stride + at;
        match self.words {
            1 => cast_slice::<_, f32>(&self.lines)[at].into(),
            _ => cast_slice(&self.lines)[at],
        }
    }

    #[inline(always)]
    pub fn id(&self, list: List, at: usize) -> u32 {
        cast_slice(&self.lines)[(list.start + self.columns * list.stride + at) * self.words]
    }

    #[inline(always)]
    pub fn ids(&self, list: List) -> impl ExactSizeIterator<Item = u32> {
        let start = (list.start + self.columns * list.stride) * self.words;
        let (words, step) = (&cast_slice::<_, u32>(&self.lines)[start..], self.words);
        (0..list.len).map(move |at| words[at * step])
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
