//! Moving the items that a bitmask keeps, over raw pointers so that one loop both copies and works in
//! place.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use bytemuck::Pod;

use crate::arch::Simd;
use crate::arch::hint::prefetch_ahead;
use crate::bitmask::{WORD, low_bits, set_bits};

/// With fewer than one item in this many kept, it is faster to visit only those.
const SPARSE: usize = 16;

/// Items on their way. It takes their verdicts a word at a time, and moves the kept ones that there is
/// room for. In place, `to` never passes `from`, so no store reaches an unread item.
pub struct Move<'a> {
    size: usize,
    is_sparse: bool,
    /// Readable for `left` items.
    from: *const u8,
    left: usize,
    /// Writable up to `end`, and filled from `start` on.
    to: *mut u8,
    start: *mut u8,
    end: *mut u8,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Move<'a> {
    /// Copies items of `width` values each to the front of `room`, and may scribble items on the rest.
    #[inline(always)]
    pub fn copy<T: Pod>(values: &'a [T], width: usize, room: &'a mut [MaybeUninit<T>]) -> Self {
        let room = room.as_mut_ptr_range();
        Self {
            size: width * size_of::<T>(),
            is_sparse: false,
            from: values.as_ptr().cast(),
            left: values.len() / width,
            to: room.start.cast(),
            start: room.start.cast(),
            end: room.end.cast(),
            borrow: PhantomData,
        }
    }

    /// Moves items of `width` values each to the front of their own slice.
    #[inline(always)]
    pub fn in_place<T: Pod>(values: &'a mut [T], width: usize) -> Self {
        let left = values.len() / width;
        // SAFETY: the layouts are the same, and only what was read from `values` is written.
        let items = Self::copy(&[], width, unsafe {
            &mut *(&raw mut *values as *mut [MaybeUninit<T>])
        });
        Self {
            from: items.to,
            left,
            ..items
        }
    }

    /// Says that about `kept` of every `len` items will be kept, which only chooses the method.
    #[inline(always)]
    pub fn expect(&mut self, kept: usize, len: usize) {
        self.is_sparse = kept < len / SPARSE;
    }

    /// The memory that it has filled.
    #[inline(always)]
    pub fn filled(&self) -> *const [u8] {
        std::ptr::slice_from_raw_parts(self.start, self.to.addr() - self.start.addr())
    }

    /// Takes one word, for items of the sizes that pairs and indices have.
    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, word: u64) {
        match self.size {
            4 => self.take::<S, 4>(simd, word),
            8 => self.take::<S, 8>(simd, word),
            16 => self.take::<S, 16>(simd, word),
            _ => self.apply(simd, &[word]),
        }
    }

    /// Takes many words, for items of any size.
    #[inline(never)]
    pub(super) fn apply<S: Simd>(&mut self, simd: S, words: &[u64]) {
        simd.vectorize(
            #[inline(always)]
            move || match self.size {
                0 => {}
                4 => self.take_all::<S, 4>(simd, words),
                8 => self.take_all::<S, 8>(simd, words),
                12 => self.take_all::<S, 12>(simd, words),
                16 => self.take_all::<S, 16>(simd, words),
                24 => self.take_all::<S, 24>(simd, words),
                size => words.iter().for_each(|&word| self.take_each(size, word)),
            },
        );
    }

    #[inline(always)]
    fn take_all<S: Simd, const SIZE: usize>(&mut self, simd: S, words: &[u64]) {
        for &word in words {
            if !self.is_sparse {
                prefetch_ahead(self.from, WORD * SIZE);
            }
            self.take::<S, SIZE>(simd, word);
        }
    }

    /// Takes one word, for items of `SIZE` bytes.
    #[inline(always)]
    pub(super) fn take<S: Simd, const SIZE: usize>(&mut self, simd: S, mut word: u64) {
        let (from, mut to, lanes) = (self.from, self.to, S::compress_lanes(SIZE));
        let is_whole = self.left >= WORD && self.end.addr() - to.addr() >= WORD * SIZE;
        if self.is_sparse || !is_whole || self.size != SIZE {
            return self.take_each(SIZE, word);
        }
        prefetch_ahead(to, WORD * SIZE);
        // SAFETY: there is a word of items to read and room for as many, and no store passes as many as
        // have been read.
        unsafe {
            // A loop over single items is too long for the compiler to unroll, unless it comes in parts.
            let part = if lanes == 1 { 16 } else { WORD };
            for start in (0..WORD / part).map(|number| number * part) {
                let mut kept = 0;
                for first in (0..part / lanes).map(|vector| vector * lanes) {
                    let keep = word & low_bits(lanes);
                    word >>= lanes;
                    simd.compress::<SIZE>(
                        keep,
                        from.add((start + first) * SIZE),
                        to.add(kept * SIZE),
                    );
                    kept += count(keep, lanes);
                }
                to = to.add(kept * SIZE);
            }
            (self.from, self.left, self.to) = (from.add(WORD * SIZE), self.left - WORD, to);
        }
    }

    /// Visits only the kept items, and stores nothing else. `size` is `self.size`, perhaps as a constant.
    #[inline(always)]
    fn take_each(&mut self, size: usize, word: u64) {
        assert!(size == self.size);
        let (len, mut to) = (self.left.min(WORD), self.to);
        // SAFETY: each item is one of those that are left, and has room.
        unsafe {
            for bit in set_bits(word) {
                if bit >= len || self.end.addr() - to.addr() < size {
                    break;
                }
                std::ptr::copy(self.from.add(bit * size), to, size);
                to = to.add(size);
            }
            (self.from, self.left, self.to) = (self.from.add(len * size), self.left - len, to);
        }
    }
}

/// How many of the `lanes` bits of `keep` are set. ARM would take them through a vector register to count.
#[inline(always)]
fn count(keep: u64, lanes: usize) -> usize {
    match (cfg!(target_arch = "aarch64"), lanes) {
        (true, 2) => (keep - keep / 2) as usize,
        (true, 4) => (0x4332_3221_3221_2110_u64 >> (4 * keep) & 7) as usize,
        _ => keep.count_ones() as usize,
    }
}
