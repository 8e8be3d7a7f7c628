//! Moving the items that a bitmask keeps.

use std::mem::MaybeUninit;

use bytemuck::Pod;

use super::bits::{Bits, rank, word_at};
use super::lanes::{Compress, Lanes};
use super::prefetch::{AHEAD, prefetch};
use super::{BLOCK, Job, Kernel, WORD, low_bits};
use crate::bitmask::set_bits;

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

    /// A reader that begins at its first bit.
    #[inline(always)]
    pub(super) fn bits(&self) -> Bits<'a> {
        Bits::new(self.words, self.start)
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

    /// # Safety
    /// `from` must be readable for `items` items of `size` bytes, and `to` writable for `room`. They
    /// must be equal or not overlap.
    #[inline(always)]
    unsafe fn move_items(
        mut self,
        size: usize,
        from: *const u8,
        items: usize,
        to: *mut u8,
        room: usize,
    ) -> usize {
        let movement = Movement {
            selection: self.take(items),
            from,
            to,
            room,
        };
        match size {
            4 => movement.of_size::<4>(),
            8 => movement.of_size::<8>(),
            12 => movement.of_size::<12>(),
            16 => movement.of_size::<16>(),
            24 => movement.of_size::<24>(),
            _ => movement.one_by_one(size),
        }
    }
}

/// What is left to move. It upholds the contract of [`Selection::move_items`], with one item at
/// `from` for each bit. In place, `to` never passes `from`, so no store reaches an unread item.
struct Movement<'a> {
    selection: Selection<'a>,
    from: *const u8,
    to: *mut u8,
    room: usize,
}

impl Movement<'_> {
    #[inline]
    fn of_size<const SIZE: usize>(self) -> usize {
        self.selection.kernel.run(Sized::<SIZE>(self))
    }

    /// Writes nothing but the kept items.
    #[inline(always)]
    fn one_by_one(mut self, size: usize) -> usize {
        let room = self.room;
        while self.selection.len > 0 {
            let part = self.selection.take(WORD);
            self.pick(part.word(), part.len, size);
        }
        room - self.room
    }

    /// Moves those of the next `len` items that `word` keeps, while there is room.
    #[inline(always)]
    fn pick(&mut self, word: u64, len: usize, size: usize) {
        for bit in set_bits(word).take(self.room) {
            // SAFETY: `bit` is below `len`, and there is room for one more item.
            unsafe {
                std::ptr::copy(self.from.add(bit * size), self.to, size);
                self.to = self.to.add(size);
            }
            self.room -= 1;
        }
        self.from = self.from.wrapping_add(len * size);
    }

    /// Moves those of the next `steps` steps of items that `word` keeps.
    ///
    /// # Safety
    /// That many items must be left, with room for a whole step after each step's predecessors.
    #[inline(always)]
    unsafe fn compress<C: Compress, const SIZE: usize>(&mut self, word: u64, steps: usize) {
        let step = C::step(SIZE);
        let mut kept = 0;
        for first in (0..steps).map(|index| index * step) {
            let chosen = word >> first & low_bits(step);
            // SAFETY: the caller vouches for both sides.
            unsafe {
                C::compress::<SIZE>(
                    chosen as usize,
                    self.from.add(first * SIZE),
                    self.to.add(kept * SIZE),
                )
            };
            kept += chosen.count_ones() as usize;
        }
        self.from = self.from.wrapping_add(steps * step * SIZE);
        self.to = self.to.wrapping_add(kept * SIZE);
        self.room -= kept;
    }
}

struct OneAtATime;

impl Compress for OneAtATime {}

/// A [`Movement`] of items whose size is known to the compiler.
struct Sized<'a, const SIZE: usize>(Movement<'a>);

impl<const SIZE: usize> Job for Sized<'_, SIZE> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self) -> usize {
        let mut movement = self.0;
        if movement.selection.is_sparse {
            return movement.one_by_one(SIZE);
        }
        let (room, step) = (movement.room, L::step(SIZE));
        while movement.selection.len > 0 {
            let part = movement.selection.take(WORD);
            let (word, len) = (part.word(), part.len);
            // Stores end within a step of the kept items, and never pass as many as were read.
            if movement.room < len && movement.room < word.count_ones() as usize + step {
                movement.pick(word, len, SIZE);
            } else if len == WORD {
                prefetch(movement.to.addr().wrapping_add(AHEAD), WORD * SIZE * 3 / 4);
                // The items of a single block have just been read.
                if movement.selection.len > BLOCK {
                    prefetch(movement.from.addr().wrapping_add(AHEAD), WORD * SIZE);
                }
                // SAFETY: a word of items is left, and the room was just checked.
                unsafe { movement.compress::<L, SIZE>(word, WORD / step) };
            } else {
                // SAFETY: the two calls take `len` items between them, and the room was just checked.
                unsafe {
                    movement.compress::<L, SIZE>(word, len / step);
                    movement.compress::<OneAtATime, SIZE>(word >> (len - len % step), len % step);
                }
            }
        }
        room - movement.room
    }
}
