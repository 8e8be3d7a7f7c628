//! The kinds of shape: their columns, and their tests on a vector of shapes.

use super::real::Real;
use crate::arch::Floats;

/// The coordinates of a box in three dimensions.
pub(crate) const MAX_COLUMNS: usize = 6;

/// A [`Geometry`], for code that is not compiled for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Box,
    Point,
    Sphere,
}

impl Kind {
    pub fn columns(self, axes: usize) -> usize {
        match self {
            Self::Box => 2 * axes,
            Self::Point => axes,
            Self::Sphere => axes + 1,
        }
    }
}

/// What the tests of points and spheres compare a squared distance with.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits<V = f64> {
    /// Points beyond it are surely too far apart.
    pub outer: V,
    /// Points within it are surely near enough. For spheres it is a share of their reach's square.
    pub inner: V,
    /// That square counts as less by this much times their reach.
    pub margin: V,
}

impl Limits {
    #[inline(always)]
    pub fn splat<S: Floats<T>, T: Real>(self, simd: S) -> Limits<S::Reals> {
        Limits {
            outer: simd.splat(T::of(self.outer)),
            inner: simd.splat(T::of(self.inner)),
            margin: simd.splat(T::of(self.margin)),
        }
    }
}

/// A kind of shape that has `N` coordinates. Each test gives one bit for each lane of `others`, and a NaN
/// passes none.
pub(crate) trait Geometry<const N: usize>: Copy + Sync + 'static {
    const KIND: Kind;

    /// Which may meet `shape`, and which surely do.
    fn meet<S: Floats<T>, T>(
        simd: S,
        shape: [S::Reals; N],
        others: [S::Reals; N],
        limits: Limits<S::Reals>,
    ) -> [u64; 2];

    /// Which may meet any shape whose coordinates lie between `low` and `high`.
    fn may_meet<S: Floats<T>, T>(
        simd: S,
        bounds: [[S::Reals; N]; 2],
        others: [S::Reals; N],
        limits: Limits<S::Reals>,
    ) -> u64;
}

/// The lower bounds, and then the upper ones.
#[derive(Clone, Copy)]
pub(crate) struct Boxes;

#[derive(Clone, Copy)]
pub(crate) struct Points;

/// The centre, and then the radius.
#[derive(Clone, Copy)]
pub(crate) struct Spheres;

impl Boxes {
    /// Which of `others` overlap the box from the lower bounds of `low` to the upper ones of `high`.
    #[inline(always)]
    pub fn overlap<S: Floats<T>, T, const N: usize>(
        simd: S,
        [low, high]: [[S::Reals; N]; 2],
        others: [S::Reals; N],
    ) -> u64 {
        let mut pairs = [[low[0]; 2]; N];
        for lower in 0..N / 2 {
            let upper = N / 2 + lower;
            (pairs[lower], pairs[upper]) =
                ([others[lower], high[upper]], [low[lower], others[upper]]);
        }
        simd.all_le(pairs)
    }
}

impl<const N: usize> Geometry<N> for Boxes {
    const KIND: Kind = Kind::Box;

    #[inline(always)]
    fn meet<S: Floats<T>, T>(
        simd: S,
        shape: [S::Reals; N],
        others: [S::Reals; N],
        _: Limits<S::Reals>,
    ) -> [u64; 2] {
        [Self::overlap(simd, [shape; 2], others), u64::MAX]
    }

    #[inline(always)]
    fn may_meet<S: Floats<T>, T>(
        simd: S,
        bounds: [[S::Reals; N]; 2],
        others: [S::Reals; N],
        _: Limits<S::Reals>,
    ) -> u64 {
        Self::overlap(simd, bounds, others)
    }
}

impl<const N: usize> Geometry<N> for Points {
    const KIND: Kind = Kind::Point;

    #[inline(always)]
    fn meet<S: Floats<T>, T>(
        simd: S,
        shape: [S::Reals; N],
        others: [S::Reals; N],
        limits: Limits<S::Reals>,
    ) -> [u64; 2] {
        let squares = squared_distances(simd, N, shape, others);
        [
            simd.all_le([[squares, limits.outer]]),
            simd.all_le([[squares, limits.inner]]),
        ]
    }

    #[inline(always)]
    fn may_meet<S: Floats<T>, T>(
        simd: S,
        bounds: [[S::Reals; N]; 2],
        others: [S::Reals; N],
        limits: Limits<S::Reals>,
    ) -> u64 {
        simd.all_le([[squared_gaps(simd, N, bounds, others), limits.outer]])
    }
}

impl<const N: usize> Geometry<N> for Spheres {
    const KIND: Kind = Kind::Sphere;

    #[inline(always)]
    fn meet<S: Floats<T>, T>(
        simd: S,
        shape: [S::Reals; N],
        others: [S::Reals; N],
        limits: Limits<S::Reals>,
    ) -> [u64; 2] {
        let squares = squared_distances(simd, N - 1, shape, others);
        let reach = simd.add(shape[N - 1], others[N - 1]);
        let inner = simd.mul(
            reach,
            simd.sub(simd.mul(reach, limits.inner), limits.margin),
        );
        [
            simd.all_le([[squares, simd.mul(reach, reach)]]),
            simd.all_le([[squares, inner]]),
        ]
    }

    #[inline(always)]
    fn may_meet<S: Floats<T>, T>(
        simd: S,
        bounds: [[S::Reals; N]; 2],
        others: [S::Reals; N],
        _: Limits<S::Reals>,
    ) -> u64 {
        let reach = simd.add(bounds[1][N - 1], others[N - 1]);
        simd.all_le([[
            squared_gaps(simd, N - 1, bounds, others),
            simd.mul(reach, reach),
        ]])
    }
}

#[inline(always)]
fn squared_distances<S: Floats<T>, T, const N: usize>(
    simd: S,
    axes: usize,
    a: [S::Reals; N],
    b: [S::Reals; N],
) -> S::Reals {
    let offset = simd.sub(a[0], b[0]);
    let mut sum = simd.mul(offset, offset);
    for axis in 1..axes {
        let offset = simd.sub(a[axis], b[axis]);
        sum = simd.add(sum, simd.mul(offset, offset));
    }
    sum
}

/// The squared distance of each point from a box. Rounding is monotonic, so it is at most the computed
/// distance from any point in the box.
#[inline(always)]
fn squared_gaps<S: Floats<T>, T, const N: usize>(
    simd: S,
    axes: usize,
    [low, high]: [[S::Reals; N]; 2],
    points: [S::Reals; N],
) -> S::Reals {
    let mut nearest = points;
    for axis in 0..axes {
        nearest[axis] = simd.min(simd.max(points[axis], low[axis]), high[axis]);
    }
    squared_distances(simd, axes, nearest, points)
}
