//! The filter's hot loops, each written once over [`arch`](crate::arch).
//!
//! [`decide`] turns a [`Batch`] of pairs into a bitmask, and [`compress`] moves the items that a
//! bitmask keeps.

mod classes;
#[expect(unsafe_code, reason = "one loop both copies and works in place")]
mod compress;
mod decide;
mod gather;
mod refine;
#[expect(unsafe_code, reason = "it lends slices to `compress`")]
mod selection;

use std::panic::RefUnwindSafe;

use compress::Move;
pub use selection::Selection;

use crate::View;
use crate::arch::hint::read_pair;
use crate::arch::{Arch, Bytes, Scalar, dispatch};
use crate::bitmask::{WORD, word_of};

/// The pairs that are decided before any is moved: few enough to be moved from the first-level cache.
pub const BATCH: usize = 256;

/// Pairs of shape indices that count from 0. None has been checked.
#[derive(Clone, Copy)]
pub enum Batch<'a> {
    Pairs(&'a [[u32; 2]]),
    /// Neighbour rows, whose own keys need no look-up. Only for a table whose keys decide a pair alone.
    Rows {
        /// The key of each pair's row, and a word's worth of any values after them.
        keys: &'a [u32],
        entries: &'a [u32],
    },
}

impl Batch<'_> {
    /// Stands for a batch that its layout has found to be bad.
    pub const INVALID: Self = Self::Pairs(&[[u32::MAX; 2]]);
}

/// Where the next batch lies: in two arrays, or in the two halves of one. Hardware prefetchers do not
/// run far enough ahead to overlap that stream with the look-ups, so the kernel asks for it.
#[derive(Clone, Copy, Default)]
pub struct Ahead {
    addresses: [usize; 2],
    /// How many bytes each pair takes of each.
    stride: usize,
}

impl Ahead {
    #[inline(always)]
    pub fn of<I>(first: &[I], second: &[I]) -> Self {
        Self {
            addresses: [first.as_ptr().addr(), second.as_ptr().addr()],
            stride: size_of::<I>(),
        }
    }
}

/// The loops of one backend. A call picks its kernel once, and they are compiled once for all layouts.
pub trait Kernel: Sync + RefUnwindSafe {
    /// Writes the verdicts on `batch` to `words`, which has one for every 64 pairs. Returns how many
    /// pairs are kept, or `None` if an index lies past the table.
    fn decide(&self, view: &View, batch: Batch, ahead: Ahead, words: &mut [u64]) -> Option<usize>;

    /// Moves the kept items that there is room for, and returns their number.
    fn compress(&self, items: Move) -> usize;
}

impl Arch {
    pub(crate) fn kernel(&self) -> &dyn Kernel {
        dispatch!(self, simd => simd)
    }
}

impl<S: Bytes> Kernel for S {
    fn decide(&self, view: &View, batch: Batch, ahead: Ahead, words: &mut [u64]) -> Option<usize> {
        decide::decide(*self, view, batch, ahead, words)
    }

    fn compress(&self, items: Move) -> usize {
        items.run(*self)
    }
}

impl Kernel for Scalar {
    fn decide(&self, view: &View, batch: Batch, _: Ahead, words: &mut [u64]) -> Option<usize> {
        let view = *view;
        let mut kept = 0;
        for (number, word) in words.iter_mut().enumerate() {
            let first = number * WORD;
            *word = match batch {
                Batch::Pairs(pairs) => word_of(pairs[first..].iter().take(WORD), |pair| {
                    let [a, b] = read_pair(pair);
                    view.test(a, b)
                }),
                Batch::Rows { keys, entries } => {
                    let pairs = keys[first..].iter().zip(&entries[first..]).take(WORD);
                    word_of(pairs, |(&key, &b)| {
                        view.by_keys(key, view.keys.get(b as usize)?)
                    })
                }
            }?;
            kept += word.count_ones() as usize;
        }
        Some(kept)
    }

    fn compress(&self, items: Move) -> usize {
        items.run(*self)
    }
}
