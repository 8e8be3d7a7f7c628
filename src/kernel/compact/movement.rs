//! The loops that move items, over raw pointers so that one serves both copying and work in place.

use super::Selection;
use crate::bitmask::{WORD, low_bits, set_bits};
use crate::kernel::lanes::{Compress, Lanes};
use crate::kernel::prefetch::{AHEAD, prefetch};
use crate::kernel::{BLOCK, Job};

impl Selection<'_> {
    /// Moves as many of the kept items as there is room for, and returns their number.
    ///
    /// # Safety
    /// `from` must be readable for `items` items of `size` bytes, and `to` writable for `room`. They
    /// must be equal or not overlap.
    #[inline(always)]
    pub(super) unsafe fn move_items(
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
        self.selection.kernel.run(Fixed::<SIZE>(self))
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
struct Fixed<'a, const SIZE: usize>(Movement<'a>);

impl<const SIZE: usize> Job for Fixed<'_, SIZE> {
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
