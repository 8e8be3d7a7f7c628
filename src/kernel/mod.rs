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
use crate::arch::{Arch, Bytes, Scalar, dispatch};
use crate::bitmask::{WORD, count_ones, word_of};

/// The pairs that are decided before any is moved: few enough to be moved from the first-level cache.
pub const BATCH: usize = 512;

/// Pairs as two columns of shape indices that count from 0, filled up with zeros to whole words.
///
/// The columns are copies. A C or Python thread may change a list during a call, but not these, so an
/// index that has been checked stays so.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub firsts: &'a [[u32; WORD]],
    pub seconds: &'a [[u32; WORD]],
    pub len: usize,
    /// Whether `firsts` holds keys in place of shapes. Only for a table whose keys decide a pair alone.
    pub firsts_are_keys: bool,
    pub ahead: Ahead,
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
    fn decide(&self, view: &View, batch: &Batch, words: &mut [u64]) -> Option<usize>;

    /// Moves the kept items that there is room for, and returns their number.
    fn compress(&self, items: &Move) -> usize;
}

impl Arch {
    pub(crate) fn kernel(&self) -> &dyn Kernel {
        dispatch!(self, simd => simd)
    }
}

impl<S: Bytes> Kernel for S {
    fn decide(&self, view: &View, batch: &Batch, words: &mut [u64]) -> Option<usize> {
        decide::decide(*self, view, batch, words)
    }

    fn compress(&self, items: &Move) -> usize {
        items.run(*self)
    }
}

impl Kernel for Scalar {
    fn decide(&self, view: &View, batch: &Batch, words: &mut [u64]) -> Option<usize> {
        let view = *view;
        let firsts = batch.firsts.as_flattened()[..batch.len].chunks(WORD);
        for ((firsts, seconds), word) in firsts.zip(batch.seconds).zip(&mut *words) {
            let pairs = firsts.iter().zip(seconds);
            *word = match batch.firsts_are_keys {
                true => word_of(pairs, |(&a, &b)| view.by_keys(a, view.keys.get(b as usize)?)),
                false => word_of(pairs, |(&a, &b)| view.test(a as usize, b as usize)),
            }?;
        }
        Some(count_ones(words))
    }

    fn compress(&self, items: &Move) -> usize {
        items.run(*self)
    }
}
