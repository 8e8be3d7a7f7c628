//! Moving the items that a bitmask keeps, over raw pointers so that one loop both copies and works in
//! place.

use crate::arch::hint::prefetch;
use crate::arch::{Scalar, Simd};
use crate::bitmask::{WORD, low_bits, set_bits};

/// With fewer than one item in this many kept, it is faster to visit only those.
const SPARSE: usize = 10;
/// How many bytes ahead the loop asks for memory.
const AHEAD: usize = 2048;

/// Items on their way. In place, `to` never passes `from`, so no store reaches an unread item.
pub struct Move<'a> {
    words: &'a [u64],
    is_sparse: bool,
    size: usize,
    from: *const u8,
    len: usize,
    to: *mut u8,
    room: usize,
}

impl<'a> Move<'a> {
    /// `kept`, the number of bits set in `words`, only chooses the method.
    ///
    /// # Safety
    /// For `'a`, `from` must be readable for `len` items of `size` bytes, and `to` writable for `room`.
    /// They must be equal or not overlap.
    #[inline(always)]
    pub(super) unsafe fn new(
        (words, kept): (&'a [u64], usize),
        size: usize,
        (from, len): (*const u8, usize),
        (to, room): (*mut u8, usize),
    ) -> Self {
        Self {
            words: &words[..len.div_ceil(WORD)],
            is_sparse: kept < len / SPARSE,
            size,
            from,
            len,
            to,
            room,
        }
    }

    pub(super) fn run<S: Simd>(&self, simd: S) -> usize {
        simd.vectorize(
            #[inline(always)]
            move || match self.size {
                4 => self.of_size::<S, 4>(simd),
                8 => self.of_size::<S, 8>(simd),
                12 => self.of_size::<S, 12>(simd),
                16 => self.of_size::<S, 16>(simd),
                24 => self.of_size::<S, 24>(simd),
                _ => self.of_size::<S, 0>(simd),
            },
        )
    }

    /// `SIZE` is `self.size` as a constant, or 0 for one that has no loop of its own.
    #[inline(always)]
    fn of_size<S: Simd, const SIZE: usize>(&self, simd: S) -> usize {
        let size = if SIZE == 0 { self.size } else { SIZE };
        assert_eq!(size, self.size);
        let (mut from, mut to, mut left) = (self.from, self.to, self.len);
        let (end, lanes) = (to.wrapping_add(self.room * size), S::compress_lanes(SIZE));
        let is_dense = SIZE != 0 && !self.is_sparse;
        for &word in self.words {
            let room = end.addr() - to.addr();
            // SAFETY: `left` items are left to read, and each branch stays within `room` bytes.
            unsafe {
                if is_dense && left >= WORD && room >= WORD * SIZE {
                    prefetch(to.addr().wrapping_add(AHEAD), WORD * SIZE);
                    to = compress::<S, SIZE>(simd, word, WORD, from, to);
                    (from, left) = (from.add(WORD * SIZE), left - WORD);
                    continue;
                }
                let len = left.min(WORD);
                let word = word & low_bits(len);
                // A store ends within a vector of the kept items, and never passes as many as were read.
                if is_dense && room >= len.min(word.count_ones() as usize + lanes) * SIZE {
                    let whole = len - len % lanes;
                    to = compress::<S, SIZE>(simd, word, whole, from, to);
                    let (word, from) = (word.unbounded_shr(whole as u32), from.add(whole * SIZE));
                    to = compress::<_, SIZE>(Scalar, word, len - whole, from, to);
                } else {
                    for bit in set_bits(word).take(room / size) {
                        std::ptr::copy(from.add(bit * size), to, size);
                        to = to.add(size);
                    }
                }
                (from, left) = (from.add(len * size), left - len);
            }
        }
        (to.addr() - self.to.addr()) / size
    }
}

/// Moves those of `len` items that `word` keeps, and returns where they end.
///
/// # Safety
/// `len` must be a multiple of the backend's lanes, `from` readable for `len` items, and `to` writable
/// for `len` items or for a vector after the kept ones.
#[inline(always)]
unsafe fn compress<S: Simd, const SIZE: usize>(
    simd: S,
    word: u64,
    len: usize,
    from: *const u8,
    mut to: *mut u8,
) -> *mut u8 {
    let lanes = S::compress_lanes(SIZE);
    for first in (0..len / lanes).map(|vector| vector * lanes) {
        let keep = word >> first & low_bits(lanes);
        // SAFETY: the caller vouches for both sides.
        unsafe {
            simd.compress::<SIZE>(keep, from.add(first * SIZE), to);
            to = to.add(keep.count_ones() as usize * SIZE);
        }
    }
    to
}
