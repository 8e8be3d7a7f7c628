//! A bitmask, and the safe ways to apply it.

use std::mem::MaybeUninit;

use bytemuck::Pod;

use super::{Kernel, Move};

/// The verdicts on `len` items, of which `kept` are kept.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub kernel: &'a dyn Kernel,
    pub words: &'a [u64],
    pub len: usize,
    pub kept: usize,
}

impl Selection<'_> {
    /// Copies the kept items, of `width` values each, to the front of `room`, and may scribble items on
    /// the rest of it. Returns how many it copied, which is all of them if they fit.
    #[inline]
    pub fn copy<T: Pod>(self, values: &[T], width: usize, room: &mut [MaybeUninit<T>]) -> usize {
        let from = (values.as_ptr().cast(), self.len.min(values.len() / width));
        let to = (room.as_mut_ptr().cast(), room.len() / width);
        // SAFETY: the two slices hold that many items, and `Pod` values may be copied as bytes.
        let items = unsafe { Move::new((self.words, self.kept), width * size_of::<T>(), from, to) };
        self.kernel.compress(&items)
    }

    /// [`copy`](Self::copy) over values that are already there.
    #[inline]
    pub fn overwrite<T: Pod>(self, values: &[T], width: usize, room: &mut [T]) -> usize {
        // SAFETY: the layouts are the same, and `copy` writes only what it read from `values`.
        let room = unsafe { &mut *(std::ptr::from_mut(room) as *mut [MaybeUninit<T>]) };
        self.copy(values, width, room)
    }

    /// Moves the kept items, of `width` values each, to the front. Returns how many there are.
    #[inline]
    pub fn retain<T: Pod>(self, values: &mut [T], width: usize) -> usize {
        let (len, size) = (self.len.min(values.len() / width), width * size_of::<T>());
        let start = values.as_mut_ptr().cast::<u8>();
        // SAFETY: as in `copy`, with one slice on both sides.
        let items = unsafe { Move::new((self.words, self.kept), size, (start, len), (start, len)) };
        self.kernel.compress(&items)
    }
}
