//! The filter's hot loop, written once over [`arch`](crate::arch).
//!
//! [`pipeline`] is the loop. It loads a [`Batch`] 64 pairs at a time, decides them by their [`keys`]
//! and, for some tables, by [`refine`] and [`ids`], and has each [`Move`] copy the items that are kept.

mod batch;
mod classes;
#[expect(unsafe_code, reason = "one loop both copies and works in place")]
mod compress;
mod gather;
mod ids;
mod keys;
mod pipeline;
mod refine;
mod selection;

use std::panic::RefUnwindSafe;

pub use batch::{Batch, Column, Columns};
pub use compress::Move;
use pipeline::Job;
pub use selection::Selection;

use crate::View;
use crate::arch::{Arch, Bytes, Scalar, dispatch};

/// The loops of one backend. A call picks its kernel once, and they are compiled once for all layouts.
pub trait Kernel: Sync + RefUnwindSafe {
    /// Writes the verdicts on `batch` to `words`, which has one for every 64 pairs, and applies them to
    /// each of `moves`. Returns how many pairs are kept, or `None` if an index lies past the table.
    fn filter(
        &self,
        view: &View,
        batch: &Batch,
        words: &mut [u64],
        moves: &mut [Move],
    ) -> Option<usize>;

    /// Applies `words`.
    fn compress(&self, words: &[u64], items: &mut Move);
}

impl Arch {
    /// Inlined, it would make each dependent crate compile the kernels again.
    #[inline(never)]
    pub(crate) fn kernel(&self) -> &dyn Kernel {
        dispatch!(self, simd => simd)
    }
}

impl<S: Bytes> Kernel for S {
    fn filter(
        &self,
        view: &View,
        batch: &Batch,
        words: &mut [u64],
        moves: &mut [Move],
    ) -> Option<usize> {
        let job = Job {
            batch,
            words,
            moves,
        };
        match view.keys.format().shift {
            0 => job.by_vectors::<S, 1>(*self, view),
            1 => job.by_vectors::<S, 2>(*self, view),
            _ => job.by_vectors::<S, 4>(*self, view),
        }
    }

    fn compress(&self, words: &[u64], items: &mut Move) {
        items.apply(*self, words);
    }
}

impl Kernel for Scalar {
    fn filter(
        &self,
        view: &View,
        batch: &Batch,
        words: &mut [u64],
        moves: &mut [Move],
    ) -> Option<usize> {
        Job {
            batch,
            words,
            moves,
        }
        .by_view(*view)
    }

    fn compress(&self, words: &[u64], items: &mut Move) {
        items.apply(*self, words);
    }
}
