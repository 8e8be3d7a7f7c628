//! An array of any type of number and any stride.

use std::ffi::c_void;

use bytemuck::{Pod, pod_read_unaligned};

use crate::caller::Caller;
use crate::status::{Result, fail};

pub const U32: u32 = 1;
pub const I32: u32 = 2;
pub const U64: u32 = 3;
pub const I64: u32 = 4;
pub const U8: u32 = 5;
pub const I8: u32 = 6;
pub const U16: u32 = 7;
pub const I16: u32 = 8;
pub const F32: u32 = 9;
pub const F64: u32 = 10;

/// A type of coordinate.
pub(crate) trait Real: pairsieve::Float {
    fn rounded(value: f64) -> Self;
}

impl Real for f32 {
    fn rounded(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    fn rounded(value: f64) -> Self {
        value
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Column {
    data: *const c_void,
    r#type: u32,
    stride: u32,
}

/// Turns a value into its field's type, given its position.
pub(crate) trait Convert<T>: Fn(usize, i128) -> Result<T> {}

impl<T, F: Fn(usize, i128) -> Result<T>> Convert<T> for F {}

impl Column {
    pub(crate) fn of_doubles(data: *const f64) -> Self {
        Self {
            data: data.cast(),
            r#type: F64,
            stride: 0,
        }
    }

    pub(crate) fn is_given(&self) -> bool {
        !self.data.is_null()
    }

    /// Converts its `len` values.
    pub(crate) fn read<T>(
        &self,
        caller: &Caller,
        name: &'static str,
        len: u64,
        convert: impl Convert<T>,
    ) -> Result<Vec<T>> {
        let read = match self.r#type {
            _ if len == 0 => return Ok(Vec::new()),
            _ if !self.is_given() => fail!(BAD_POINTER, "`{name}` is null"),
            U8 => Self::read_as::<u8, T>,
            I8 => Self::read_as::<i8, T>,
            U16 => Self::read_as::<u16, T>,
            I16 => Self::read_as::<i16, T>,
            U32 => Self::read_as::<u32, T>,
            I32 => Self::read_as::<i32, T>,
            U64 => Self::read_as::<u64, T>,
            I64 => Self::read_as::<i64, T>,
            other => fail!(
                BAD_ARGUMENT,
                "`{name}.type` is {other}, which is no integer type"
            ),
        };
        read(self, caller, name, len, convert)
    }

    /// Rounds its `len` values to `T`.
    pub(crate) fn read_reals<T: Real>(
        &self,
        caller: &Caller,
        name: &'static str,
        len: u64,
    ) -> Result<Vec<T>> {
        match self.r#type {
            _ if len == 0 => Ok(Vec::new()),
            _ if !self.is_given() => fail!(BAD_POINTER, "`{name}` is null"),
            F32 => self.gather(caller, name, len, |_, value: f32| {
                Ok(T::rounded(value.into()))
            }),
            F64 => self.gather(caller, name, len, |_, value| Ok(T::rounded(value))),
            other => fail!(
                BAD_ARGUMENT,
                "`{name}.type` is {other}, not PAIRSIEVE_F32 or PAIRSIEVE_F64"
            ),
        }
    }

    fn read_as<S: Pod + Into<i128>, T>(
        &self,
        caller: &Caller,
        name: &'static str,
        len: u64,
        convert: impl Convert<T>,
    ) -> Result<Vec<T>> {
        self.gather(caller, name, len, |position, value: S| {
            convert(position, value.into())
        })
    }

    fn gather<S: Pod, T>(
        &self,
        caller: &Caller,
        name: &'static str,
        len: u64,
        convert: impl Fn(usize, S) -> Result<T>,
    ) -> Result<Vec<T>> {
        let width = size_of::<S>();
        let stride = match self.stride as usize {
            0 => width,
            stride if stride < width => fail!(
                BAD_ARGUMENT,
                "`{name}.stride` is {stride}, but a value has {width} bytes"
            ),
            stride => stride,
        };
        let extent = (len - 1)
            .saturating_mul(stride as u64)
            .saturating_add(width as u64);
        caller.inspect(name, self.data.cast::<u8>(), extent, |bytes| {
            let mut values = Vec::new();
            if values.try_reserve_exact(len as usize).is_err() {
                fail!(
                    UNAVAILABLE,
                    "there is no memory for the {len} values of `{name}`"
                );
            }
            for (position, item) in bytes.chunks(stride).enumerate() {
                values.push(convert(position, pod_read_unaligned(&item[..width]))?);
            }
            Ok(values)
        })?
    }
}
