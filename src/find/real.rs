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
    /// The nearest to `value`.
    fn of(value: f64) -> Self;
    /// The highest that is lower.
    fn before(self) -> Self;
    /// An index in the bits of a coordinate, so that one loop moves both. It is never computed with.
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
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn before(self) -> Self {
                self.next_down()
            }

            #[inline(always)]
            fn from_id(id: u32) -> Self {
                Self::from_bits(id.into())
            }

            #[inline(always)]
            fn id(self) -> u32 {
                self.to_bits() as u32
            }
        }
    )+};
}

real!(f32: F32, f64: F64);
