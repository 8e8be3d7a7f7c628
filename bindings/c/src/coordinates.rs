//! Points or bounds at any stride, packed for the library.

use std::ffi::c_void;

use bytemuck::{Pod, cast_slice_mut, pod_read_unaligned};

use crate::caller::Caller;
use crate::status::{Result, fail};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Coordinates {
    x: *const c_void,
    y: *const c_void,
    z: *const c_void,
    stride: u64,
}

/// Memory that is aligned for either type of coordinate.
pub(crate) type Scratch = Vec<u64>;

impl Coordinates {
    pub(crate) fn is_given(&self) -> bool {
        !self.x.is_null()
    }

    /// The caller's own array if it is packed, or else a copy in `scratch`.
    pub(crate) fn packed<'a: 's, 's, T: Pod, const D: usize>(
        &self,
        caller: &mut Caller<'a>,
        name: &'static str,
        len: u64,
        scratch: &'s mut Scratch,
    ) -> Result<&'s [[T; D]]> {
        if len == 0 {
            return Ok(&[]);
        }
        let (axes, stride) = self.axes::<T, D>(name)?;
        if stride == size_of::<[T; D]>() as u64 && axes == self.adjacent_axes() {
            return caller.slice(name, self.x.cast(), len);
        }

        let values = len as usize * D;
        let words = values.div_ceil(size_of::<u64>() / size_of::<T>());
        if scratch
            .try_reserve(words.saturating_sub(scratch.len()))
            .is_err()
        {
            fail!(UNAVAILABLE, "there is no memory for a copy of `{name}`");
        }
        scratch.resize(words, 0);
        let packed = cast_slice_mut::<_, T>(scratch)[..values]
            .as_chunks_mut::<D>()
            .0;
        let extent = (len - 1)
            .saturating_mul(stride)
            .saturating_add(size_of::<T>() as u64);
        for (axis, first) in axes.into_iter().enumerate() {
            caller.inspect(name, first.cast::<u8>(), extent, |bytes| {
                let items = bytes.chunks(usize::try_from(stride).unwrap_or(usize::MAX));
                for (shape, item) in packed.iter_mut().zip(items) {
                    shape[axis] = pod_read_unaligned(&item[..size_of::<T>()]);
                }
            })?;
        }
        Ok(packed)
    }

    fn adjacent_axes<T, const D: usize>(&self) -> [*const T; D] {
        std::array::from_fn(|axis| self.x.cast::<T>().wrapping_add(axis))
    }

    /// Where each axis begins, and the bytes from one shape to the next.
    fn axes<T, const D: usize>(&self, name: &str) -> Result<([*const T; D], u64)> {
        let given = [self.x, self.y, self.z];
        let (axes, width) = match given.map(|first| !first.is_null()) {
            [false, ..] => fail!(BAD_POINTER, "`{name}.x` is null"),
            [_, false, false] => (self.adjacent_axes(), size_of::<[T; D]>()),
            [_, _, true] if D == 2 => {
                fail!(BAD_ARGUMENT, "`{name}` has a `z`, but only 2 dimensions")
            }
            [_, false, true] => fail!(BAD_POINTER, "`{name}.y` is null"),
            [_, true, false] if D == 3 => fail!(BAD_POINTER, "`{name}.z` is null"),
            _ => (
                std::array::from_fn(|axis| given[axis].cast()),
                size_of::<T>(),
            ),
        };
        match self.stride {
            0 => Ok((axes, width as u64)),
            stride if stride < width as u64 => fail!(
                BAD_ARGUMENT,
                "`{name}.stride` is {stride}, but an item has {width} bytes"
            ),
            stride => Ok((axes, stride)),
        }
    }
}
