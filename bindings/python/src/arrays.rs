//! NumPy arrays as slices.
//!
//! A slice is sound only while nothing else writes to its memory, or reads that of an output. Within a
//! call, the Python half sees to that by copying what overlaps. Other threads are the caller's duty, as
//! the manual says: no lock or borrow tracking can see Python's own writes, and copying every array
//! would cost more than filtering it.

use bytemuck::Pod;
use numpy::npyffi::NPY_ARRAY_WRITEABLE;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// The memory of `array`, read as `T`.
pub fn items<'a, T: Pod>(array: &'a Array) -> PyResult<&'a [T]> {
    // SAFETY: the extent is aligned, our reference keeps the array's memory alive, and the manual
    // forbids writing to an array while a call uses it.
    Ok(unsafe { &*extent(array)? })
}

/// The memory of an output. It must not overlap another array of the call.
pub fn items_mut<'a, T: Pod>(array: &'a mut Array) -> PyResult<&'a mut [T]> {
    // SAFETY: the pointer is that of a live array.
    if unsafe { (*array.as_array_ptr()).fields.flags } & NPY_ARRAY_WRITEABLE == 0 {
        return Err(PyValueError::new_err("the output is read-only"));
    }
    // SAFETY: as in `items`. The array may be written, and the manual forbids any other use of an output.
    Ok(unsafe { &mut *extent(array)? })
}

/// The kind and the size in bytes, as in `(b'u', 4)`.
pub fn element_type(array: &Array) -> (u8, usize) {
    let dtype = array.dtype();
    (dtype.kind(), dtype.itemsize())
}

pub fn overlap(a: &Array, b: &Array) -> PyResult<bool> {
    let (a, b) = (extent::<u8>(a)?, extent::<u8>(b)?);
    Ok(a.addr() < b.addr() + b.len() && b.addr() < a.addr() + a.len())
}

fn extent<T: Pod>(array: &Array) -> PyResult<*mut [T]> {
    let dtype = array.dtype();
    let bytes = array.len() * dtype.itemsize();
    let start: *mut T = match bytes {
        0 => std::ptr::dangling_mut(),
        // SAFETY: the pointer is that of a live array.
        _ => unsafe { (*array.as_array_ptr()).fields.data.cast() },
    };
    if !array.is_c_contiguous() || !start.is_aligned() || dtype.has_object() {
        return Err(PyValueError::new_err(
            "the array must be contiguous and aligned, and hold no objects",
        ));
    }
    Ok(std::ptr::slice_from_raw_parts_mut(
        start,
        bytes / size_of::<T>(),
    ))
}
