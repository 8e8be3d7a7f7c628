//! Moving the items that a bitmask keeps.

mod bits;
mod movement;
mod rows;

use std::mem::MaybeUninit;

use bits::{rank, word_at};
use bytemuck::Pod;

use super::Kernel;
use crate::bitmask::{WORD, low_bits};

/// With fewer than one item in this many kept, it is faster to visit only those.
const SPARSE: usize = 10;

/// A stretch of a bitmask, ready to be applied to as many items.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    kernel: Kernel,
    words: &'a [u64],
    start: usize,
    len: usize,
    is_sparse: bool,
}

impl<'a> Selection<'a> {
    /// The first `len` bits of `words`. `kept`, the number set, only chooses the method.
    #[inline]
    pub fn new(kernel: Kernel, words: &'a [u64], len: usize, kept: usize) -> Self {
        Self {
            kernel,
            words,
            start: 0,
            len,
            is_sparse: kept < len / SPARSE,
        }
    }

    #[inline(always)]
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Splits off the first `len` bits, or as many as are left.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Self {
        let first = Self {
            len: len.min(self.len),
            ..*self
        };
        self.start += first.len;
        self.len -= first.len;
        first
    }

    /// How many bits are set. Call it under [`Kernel::compile`], for the instruction that counts.
    #[inline(always)]
    pub fn count(mut self) -> usize {
        let mut kept = 0;
        while self.len > 0 {
            kept += self.take(WORD).word().count_ones() as usize;
        }
        kept
    }

    /// Its 1 to 64 bits.
    #[inline(always)]
    fn word(&self) -> u64 {
        word_at(self.words, self.start) & low_bits(self.len)
    }

    /// Turns each of `items`, whose `place`s rise, into `counted` of the bits set before its place.
    #[inline(always)]
    pub fn rank<T: Copy>(
        self,
        items: &mut [T],
        place: impl Fn(T) -> usize,
        counted: impl Fn(usize) -> T,
    ) {
        assert_eq!(self.start, 0);
        self.kernel.compile(
            #[inline(always)]
            move || rank(self.words, items, place, counted),
        );
    }

    /// Copies the kept items, of `width` values each, to the front of `room`, and may scribble on
    /// the rest of it. Returns how many it copied, which is all of them if they fit.
    #[inline]
    pub fn copy<T: Pod>(self, values: &[T], width: usize, room: &mut [MaybeUninit<T>]) -> usize {
        let (items, size) = (values.len() / width, width * size_of::<T>());
        // SAFETY: the two slices hold that many items, and `Pod` values may be copied as bytes.
        unsafe {
            self.move_items(
                size,
                values.as_ptr().cast(),
                items,
                room.as_mut_ptr().cast(),
                room.len() / width,
            )
        }
    }

    /// [`copy`](Self::copy) over values that are already there.
    #[inline]
    pub fn overwrite<T: Pod>(self, values: &[T], room: &mut [T]) -> usize {
        // SAFETY: as in `copy`, and whatever is written was read from `values`, so it is a valid `T`.
        unsafe {
            self.move_items(
                size_of::<T>(),
                values.as_ptr().cast(),
                values.len(),
                room.as_mut_ptr().cast(),
                room.len(),
            )
        }
    }

    /// Moves the kept items, of `width` values each, to the front. Returns how many there are.
    #[inline]
    pub fn retain<T: Pod>(self, values: &mut [T], width: usize) -> usize {
        let (items, size) = (values.len() / width, width * size_of::<T>());
        let start = values.as_mut_ptr().cast();
        // SAFETY: as in `overwrite`, with one slice on both sides.
        unsafe { self.move_items(size, start, items, start, items) }
    }
}
