//! The two types of coordinate.

use std::ops::{Add, Mul, Sub};

use bytemuck::Pod;

/// A type of coordinate: `f32` or `f64`. This trait is sealed.
pub trait Float: Real {}

/// Coordinates of either type, so that the search is compiled in this crate and not in each caller.
#[derive(Clone, Copy, Debug)]
pub enum Reals<'a> {
    F32(&'a [f32]),
    F64(&'a [f64]),
}

impl Reals<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::F32(values) => values.len(),
            Self::F64(values) => values.len(),
        }
    }

    /// The gap between 1 and the next number of their type.
    pub fn epsilon(self) -> f64 {
        match self {
            Self::F32(_) => f32::EPSILON.into(),
            Self::F64(_) => f64::EPSILON,
        }
    }

    pub fn is_f32(self) -> bool {
        matches!(self, Self::F32(_))
    }

    #[inline]
    pub fn get(self, index: usize) -> f64 {
        match self {
            Self::F32(values) => values[index].into(),
            Self::F64(values) => values[index],
        }
    }
}

pub trait Real:
    Pod
    + Send
    + Sync
    + PartialOrd
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
{
    fn erase(values: &[Self]) -> Reals<'_>;
    /// Undoes [`erase`](Self::erase). Values of the other type give none.
    fn restore(values: Reals<'_>) -> &[Self];
    /// The nearest to `value`.
    fn of(value: f64) -> Self;
    /// The highest that is lower.
    fn before(self) -> Self;
    /// An id in the bits of a coordinate, so that one loop moves both. Each 32 bits of it hold the id.
    fn from_id(id: u32) -> Self;
    fn id(self) -> u32;
}

macro_rules! real {
    ($($type:ty: $variant:ident),+) => {$(
        impl Float for $type {}

        #[allow(clippy::unnecessary_cast, clippy::useless_conversion, reason = "needed for the other type")]
        impl Real for $type {
            #[inline(always)]
            fn erase(values: &[Self]) -> Reals<'_> {
                Reals::$variant(values)
            }

            #[inline(always)]
            fn restore(values: Reals<'_>) -> &[Self] {
                match values {
                    Reals::$variant(values) => values,
                    _ => &[],
                }
            }

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn before(self) -> Self {
                self.next_down()
            }

            #[inline(always)]
            fn from_id(id: u32) -> Self {
                Self::from_bits((u64::from(id) << 32 | u64::from(id)) as _)
            }

            #[inline(always)]
            fn id(self) -> u32 {
                self.to_bits() as u32
            }
        }
    )+};
}

real!(f32: F32, f64: F64);

/// Evaluates `$body` with `$type` as `f32` if `$is_f32`, or else `f64`, and `$dims` as the constant `$axes`.
macro_rules! with_layout {
    ($is_f32:expr, $axes:expr, |$type:ident, $dims:ident| $body:expr) => {{
        macro_rules! arm {
            ($real:ty, $count:expr) => {{
                type $type = $real;
                const $dims: usize = $count;
                $body
            }};
        }
        match ($is_f32, $axes) {
            (true, 2) => arm!(f32, 2),
            (true, _) => arm!(f32, 3),
            (false, 2) => arm!(f64, 2),
            (false, _) => arm!(f64, 3),
        }
    }};
}
pub(crate) use with_layout;
