//! The integer types of indices and offsets.

use bytemuck::Pod;

/// An integer that can index a table: `u32`, `i32`, `u64`, `i64` or `usize`. This trait is sealed.
pub trait Index: Pod + Send + Sync + Integer {}

/// Conversions that never turn a bad value into a good one.
pub trait Integer: Copy {
    /// The shape that it names after `mask`, counting from `base`. A value that is negative or too
    /// wide gives one that lies past any table.
    fn shape(self, base: u32, mask: u64) -> u32;

    /// The place that it names in an array, counting from `base`. A negative value gives one that
    /// lies past any array.
    fn place(self, base: u32) -> usize;

    /// The value itself, for an error.
    fn exact(self) -> i128;

    /// A count or offset that is no larger than one which the type already held.
    fn from_smaller(value: usize) -> Self;
}

macro_rules! index {
    ($($type:ty as $unsigned:ty),*) => {$(
        impl Index for $type {}

        #[allow(clippy::unnecessary_cast, reason = "needed for the other types")]
        impl Integer for $type {
            #[inline(always)]
            fn shape(self, base: u32, mask: u64) -> u32 {
                let shape = (self as $unsigned & mask as $unsigned).wrapping_sub(base as $unsigned) as u64;
                shape as u32 | if shape >> 32 == 0 { 0 } else { u32::MAX }
            }

            #[inline(always)]
            fn place(self, base: u32) -> usize {
                usize::try_from(self).map_or(usize::MAX, |place| place.wrapping_sub(base as usize))
            }

            fn exact(self) -> i128 {
                self as i128
            }

            #[inline(always)]
            fn from_smaller(value: usize) -> Self {
                value as Self
            }
        }
    )*};
}

index!(
    u32 as u32,
    i32 as u32,
    u64 as u64,
    i64 as u64,
    usize as usize
);

/// The mask of an index that has no flag bits.
pub const NO_FLAGS: u64 = u64::MAX;
