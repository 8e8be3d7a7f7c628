//! One item at a time.

use std::ops::{Add, Mul, Sub};

use bytemuck::Pod;

use super::{Floats, Simd};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

impl Simd for Scalar {}

impl<T: Pod + PartialOrd + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Floats<T>
    for Scalar
{
    type Reals = T;

    #[inline(always)]
    fn splat(self, value: T) -> T {
        value
    }

    #[inline(always)]
    fn add(self, a: T, b: T) -> T {
        a + b
    }

    #[inline(always)]
    fn sub(self, a: T, b: T) -> T {
        a - b
    }

    #[inline(always)]
    fn mul(self, a: T, b: T) -> T {
        a * b
    }

    #[inline(always)]
    fn min(self, a: T, b: T) -> T {
        if a < b { a } else { b }
    }

    #[inline(always)]
    fn max(self, a: T, b: T) -> T {
        if a > b { a } else { b }
    }

    #[inline(always)]
    fn all_le<const N: usize>(self, pairs: [[T; 2]; N]) -> u64 {
        pairs.iter().fold(true, |all, [a, b]| all & (a <= b)).into()
    }
}
