//! Buffers in which rows become the two columns of a batch.

use bytemuck::{Pod, cast_slice_mut};

/// The items past a batch's end that may be scribbled on, or read.
const SLACK: usize = 16;

#[derive(Clone, Default)]
pub struct Staging {
    /// For each entry, the shape or the key of its row.
    firsts: Vec<u64>,
    /// Entries as the caller wrote them, end to end.
    pub(super) entries: Vec<u64>,
}

impl Staging {
    /// Both buffers, each with room for `len` items and some slack.
    #[inline(always)]
    pub(super) fn rooms<E: Pod>(&mut self, len: usize) -> (&mut [u32], &mut [E]) {
        (room(&mut self.firsts, len), room(&mut self.entries, len))
    }
}

#[inline(always)]
fn room<T: Pod>(buffer: &mut Vec<u64>, len: usize) -> &mut [T] {
    let words = ((len + SLACK) * size_of::<T>()).div_ceil(size_of::<u64>());
    if buffer.len() < words {
        buffer.resize(words, 0);
    }
    cast_slice_mut(buffer)
}
