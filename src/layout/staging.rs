//! Buffers in which a batch of any layout becomes two columns of 32-bit indices that count from 0.
//!
//! So the kernel is compiled once, and not for each layout and index type.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use wide::u32x16;

use crate::bitmask::WORD;

/// The items past a batch's end that may be scribbled on, or read.
const SLACK: usize = WORD;

/// Its vectors are made of cache lines, so that the kernel's loads never straddle two.
#[derive(Clone, Default)]
pub struct Staging {
    columns: [Vec<u32x16>; 2],
    /// A neighbour list's entries as the caller wrote them, end to end.
    pub(super) entries: Vec<u32x16>,
}

impl Staging {
    /// Both columns and the entries, each with room for `len` items and some slack.
    #[inline(always)]
    pub(super) fn rooms<E: Pod>(&mut self, len: usize) -> ([&mut [u32]; 2], &mut [E]) {
        let [firsts, seconds] = &mut self.columns;
        let columns = [room(firsts, len), room(seconds, len)];
        (columns, room(&mut self.entries, len))
    }

    /// Stages `pairs`.
    #[inline(always)]
    pub(crate) fn fill(&mut self, pairs: impl ExactSizeIterator<Item = [u32; 2]>) {
        #[inline(always)]
        fn unzip(pairs: impl Iterator<Item = [u32; 2]>, firsts: &mut [u32], seconds: &mut [u32]) {
            for ((first, second), pair) in firsts.iter_mut().zip(seconds).zip(pairs) {
                [*first, *second] = pair;
            }
        }
        let ([firsts, seconds], len) = (&mut self.columns, pairs.len());
        unzip(pairs, room(firsts, len), room(seconds, len));
    }

    /// The `len` staged pairs, filled up with zeros to whole words.
    #[inline(always)]
    pub(crate) fn columns(&mut self, len: usize) -> [&[[u32; WORD]]; 2] {
        if !len.is_multiple_of(WORD) {
            for column in &mut self.columns {
                cast_slice_mut::<_, u32>(column)[len..][..SLACK].fill(0);
            }
        }
        let words = |column| &cast_slice::<_, u32>(column).as_chunks().0[..len.div_ceil(WORD)];
        [words(&self.columns[0]), words(&self.columns[1])]
    }
}

#[inline(always)]
fn room<T: Pod>(buffer: &mut Vec<u32x16>, len: usize) -> &mut [T] {
    let lines = ((len + SLACK) * size_of::<T>()).div_ceil(size_of::<u32x16>());
    if buffer.len() < lines {
        buffer.resize(lines, u32x16::default());
    }
    cast_slice_mut(buffer)
}
