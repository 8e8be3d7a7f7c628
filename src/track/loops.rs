//! The tracker's hot loops behind one dynamic call each, so that nothing else is compiled for every backend.

use std::ops::ControlFlow;

use bytemuck::{cast_slice, pod_read_unaligned};

use super::Pair;
use super::index::{Index, Seeker};
use super::motion::Motion;
use super::node::Aabb;
use super::query::Sweep;
use crate::arch::Floats;
use crate::find::real::Real;
use crate::{FilterTable, Result};

/// So many values are compared between two branches.
pub(super) const WORD: usize = 64;

pub(super) trait Loops<T, const N: usize>:
    Send + Sync + std::panic::RefUnwindSafe + std::panic::UnwindSafe
{
    /// The first word from `start` on in which two sets of boxes differ, with a bit for each of its values. A NaN
    /// differs from itself.
    fn next_difference(&self, old: [&[T]; 2], new: [&[T]; 2], start: usize)
    -> Option<(usize, u64)>;

    /// [`Motion::refit`], and then [`Motion::changes`].
    fn step(
        &self,
        index: &mut Index<T, N>,
        motion: &mut Motion<T, N>,
        table: &FilterTable,
        budget: usize,
        changes: &mut [Vec<Pair>; 2],
    ) -> Result<Option<usize>>;

    fn overlap(
        &self,
        index: &Index<T, N>,
        aabb: Aabb<T, N>,
        seeker: Seeker,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> usize;

    fn cast(
        &self,
        index: &Index<T, N>,
        sweep: &Sweep,
        visit: &mut dyn FnMut(u32, f64) -> ControlFlow<(), f64>,
    );
}

impl<S: Floats<T> + std::panic::UnwindSafe, T: Real, const N: usize> Loops<T, N> for S {
    fn next_difference(
        &self,
        old: [&[T]; 2],
        new: [&[T]; 2],
        start: usize,
    ) -> Option<(usize, u64)> {
        let simd = *self;
        let [a, b, c, d] =
            [old[0], new[0], old[1], new[1]].map(|values| &values.as_chunks::<WORD>().0[start..]);
        simd.vectorize(
            #[inline(always)]
            move || {
                for (word, ((a, b), (c, d))) in a.iter().zip(b).zip(c.iter().zip(d)).enumerate() {
                    let mut same = 0;
                    for lane in (0..WORD / S::LANES).map(|vector| vector * S::LANES) {
                        let [a, b, c, d] = [
                            load::<S, T>(a, lane),
                            load::<S, T>(b, lane),
                            load::<S, T>(c, lane),
                            load::<S, T>(d, lane),
                        ];
                        same |= simd.all_le([[a, b], [b, a], [c, d], [d, c]]) << lane;
                    }
                    if same != u64::MAX {
                        return Some((start + word, !same));
                    }
                }
                None
            },
        )
    }

    fn step(
        &self,
        index: &mut Index<T, N>,
        motion: &mut Motion<T, N>,
        table: &FilterTable,
        budget: usize,
        changes: &mut [Vec<Pair>; 2],
    ) -> Result<Option<usize>> {
        let simd = *self;
        simd.vectorize(
            #[inline(always)]
            move || {
                motion.refit(simd, index)?;
                motion.changes(simd, index, table, budget, changes)
            },
        )
    }

    fn overlap(
        &self,
        index: &Index<T, N>,
        aabb: Aabb<T, N>,
        seeker: Seeker,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> usize {
        let simd = *self;
        simd.vectorize(
            #[inline(always)]
            move || index.overlap(simd, aabb, seeker, visit),
        )
    }

    fn cast(
        &self,
        index: &Index<T, N>,
        sweep: &Sweep,
        visit: &mut dyn FnMut(u32, f64) -> ControlFlow<(), f64>,
    ) {
        let simd = *self;
        simd.vectorize(
            #[inline(always)]
            move || index.cast(simd, sweep, visit),
        );
    }
}

#[inline(always)]
fn load<S: Floats<T>, T: Real>(word: &[T; WORD], lane: usize) -> S::Reals {
    pod_read_unaligned(cast_slice(&word[lane..lane + S::LANES]))
}
