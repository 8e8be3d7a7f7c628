//! A node of the tracker's index: sixteen boxes in columns, and the tests of all of them at once.

use std::array::from_fn;

use bytemuck::{cast_slice, pod_read_unaligned};

use crate::arch::Floats;
use crate::find::geometry::Boxes;
use crate::find::loops::reduce;
use crate::find::real::Real;

/// The children of a node: the lanes of the widest vector.
pub(super) const WIDTH: usize = 16;

/// The lower bounds, and then the upper ones.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Aabb<T, const N: usize>(pub [T; N]);

/// A column for each bound. An unused lane holds NaNs, which overlap nothing.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block<T, const N: usize>(pub [[T; WIDTH]; N]);

impl<T: Real, const N: usize> Aabb<T, N> {
    const AXES: usize = N / 2;

    /// Its union with any box is that box.
    #[inline(always)]
    pub fn empty() -> Self {
        Self(from_fn(|bound| {
            T::of(if bound < Self::AXES {
                f64::INFINITY
            } else {
                f64::NEG_INFINITY
            })
        }))
    }

    /// Box `shape` of two flat arrays.
    #[inline(always)]
    pub fn read([lower, upper]: [&[T]; 2], shape: u32) -> Self {
        let start = shape as usize * Self::AXES;
        let (lower, upper) = (
            &lower[start..start + Self::AXES],
            &upper[start..start + Self::AXES],
        );
        let mut bounds = [lower[0]; N];
        bounds[..Self::AXES].copy_from_slice(lower);
        bounds[Self::AXES..].copy_from_slice(upper);
        Self(bounds)
    }

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for (bound, (own, other)) in self.0.iter_mut().zip(other.0).enumerate() {
            let is_wider = if bound < Self::AXES {
                other < *own
            } else {
                other > *own
            };
            *own = if is_wider { other } else { *own };
        }
        self
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        let mut all = true;
        for axis in 0..Self::AXES {
            all &= (self.0[axis] <= other.0[Self::AXES + axis])
                & (other.0[axis] <= self.0[Self::AXES + axis]);
        }
        all
    }

    /// The sum of its sides. Unlike a volume, it also tells flat boxes apart.
    #[inline(always)]
    pub fn size(self) -> T {
        let mut sum = self.0[Self::AXES] - self.0[0];
        for axis in 1..Self::AXES {
            sum = sum + (self.0[Self::AXES + axis] - self.0[axis]);
        }
        sum
    }

    /// Twice its centre.
    #[inline(always)]
    pub fn middle(self, axis: usize) -> f64 {
        self.0[axis].into() + self.0[Self::AXES + axis].into()
    }

    #[inline(always)]
    pub fn splat<S: Floats<T>>(self, simd: S) -> [S::Reals; N] {
        let mut vectors = [simd.splat(self.0[0]); N];
        for (vector, bound) in vectors.iter_mut().zip(self.0) {
            *vector = simd.splat(bound);
        }
        vectors
    }
}

impl<T: Real, const N: usize> Block<T, N> {
    #[inline(always)]
    pub fn unused() -> Self {
        Self([[T::of(f64::NAN); WIDTH]; N])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb<T, N> {
        let mut bounds = [self.0[0][0]; N];
        for (bound, column) in bounds.iter_mut().zip(&self.0) {
            *bound = column[lane % WIDTH];
        }
        Aabb(bounds)
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, aabb: Aabb<T, N>) {
        for (column, bound) in self.0.iter_mut().zip(aabb.0) {
            column[lane % WIDTH] = bound;
        }
    }

    /// The vector of a column that begins at `lane`.
    #[inline(always)]
    pub fn load<S: Floats<T>>(&self, column: usize, lane: usize) -> S::Reals {
        pod_read_unaligned(cast_slice(&self.0[column][lane..lane + S::LANES]))
    }

    /// A bit for each lane that overlaps a box.
    #[inline(always)]
    pub fn overlapping<S: Floats<T>>(&self, simd: S, aabb: [S::Reals; N]) -> u64 {
        let mut bits = 0;
        for lane in lanes::<S, T>() {
            let mut boxes = aabb;
            for (column, vector) in boxes.iter_mut().enumerate() {
                *vector = self.load::<S>(column, lane);
            }
            bits |= Boxes::overlap(simd, [aabb; 2], boxes) << lane;
        }
        bits
    }

    /// The box around all lanes.
    #[inline(always)]
    pub fn bounds<S: Floats<T>>(&self, simd: S) -> Aabb<T, N> {
        let mut bounds = Aabb::empty();
        for (column, bound) in bounds.0.iter_mut().enumerate() {
            let (mut widest, is_lower) = (simd.splat(*bound), column < N / 2);
            for lane in lanes::<S, T>() {
                let values = self.load::<S>(column, lane);
                widest = if is_lower {
                    simd.min(values, widest)
                } else {
                    simd.max(values, widest)
                };
            }
            *bound = match is_lower {
                true => reduce(widest, |a: T, b| if a < b { a } else { b }),
                false => reduce(widest, |a: T, b| if a > b { a } else { b }),
            };
        }
        bounds
    }
}

/// Where each vector of a column begins.
#[inline(always)]
pub(super) fn lanes<S: Floats<T>, T>() -> impl Iterator<Item = usize> {
    (0..WIDTH / S::LANES).map(|vector| vector * S::LANES)
}
