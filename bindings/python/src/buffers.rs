//! The arrays of results.
//!
//! Fresh pages cost more than the search that fills them. `malloc` reuses small blocks, and NumPy asks for
//! huge pages for large ones. An array in between is a view of a buffer that is kept here, and is used
//! again once nothing else refers to it.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::npyffi::{self, NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods, dtype};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::arrays::{Array, items_mut};

const MIN_BYTES: usize = 16 << 10;
const MAX_BYTES: usize = 16 << 20;
const MAX_KEPT_BYTES: usize = 64 << 20;
const MAX_KEPT: usize = 32;

/// The one used longest ago comes first.
static KEPT: Mutex<Vec<Py<PyUntypedArray>>> = Mutex::new(Vec::new());

/// An array whose contents are arbitrary.
pub fn empty<'py>(dtype: Bound<'py, PyArrayDescr>, shape: &[usize]) -> PyResult<Array<'py>> {
    let py = dtype.py();
    let bytes = (shape.iter()).fold(dtype.itemsize(), |bytes, &len| bytes.saturating_mul(len));
    if !(MIN_BYTES..=MAX_BYTES).contains(&bytes) {
        return allocate(dtype, shape);
    }
    let mut buffer = buffer(py, bytes)?;
    let data = items_mut::<u64>(&mut buffer)?.as_mut_ptr();
    // SAFETY: the buffer has room for `bytes` and is aligned for any number. As the array's base, it lives
    // as long as the array. NumPy takes over the reference, even if it fails.
    unsafe {
        let array = new_array(dtype, shape, data.cast())?;
        match PY_ARRAY_API.PyArray_SetBaseObject(py, array.as_array_ptr(), buffer.into_ptr()) {
            0 => Ok(array),
            _ => Err(PyErr::fetch(py)),
        }
    }
}

pub fn release(py: Python) {
    let all = std::mem::take(&mut *kept(py));
    drop(all);
}

/// One of at least `bytes`, and at most half as much again, that nobody uses.
fn buffer(py: Python<'_>, bytes: usize) -> PyResult<Array<'_>> {
    let size = |buffer: &Py<PyUntypedArray>| buffer.bind(py).len();
    // Freeing an array may run Python code, so the list is not locked meanwhile.
    let mut all = std::mem::take(&mut *kept(py));
    let best = (0..all.len())
        .filter(|&at| (bytes..=bytes + bytes / 2).contains(&size(&all[at])))
        // SAFETY: the object is alive, and the GIL is held.
        .filter(|&at| unsafe { pyo3::ffi::Py_REFCNT(all[at].as_ptr()) } == 1)
        .min_by_key(|&at| size(&all[at]));
    let buffer = match best {
        Some(at) => all.remove(at).into_bound(py),
        // The next step of a simulation may find a few more.
        None => allocate(dtype::<u8>(py), &[bytes + bytes / 8])?,
    };
    all.push(buffer.clone().unbind());
    while all.len() > MAX_KEPT || all.iter().map(size).sum::<usize>() > MAX_KEPT_BYTES {
        all.remove(0);
    }
    std::mem::swap(&mut *kept(py), &mut all);
    Ok(buffer)
}

fn allocate<'py>(dtype: Bound<'py, PyArrayDescr>, shape: &[usize]) -> PyResult<Array<'py>> {
    let py = dtype.py();
    // SAFETY: without data, NumPy allocates it.
    unsafe { new_array(dtype, shape, null_mut()) }.map_err(|cause| {
        let error = PyMemoryError::new_err("there is not enough memory for the result");
        error.set_cause(py, Some(cause));
        error
    })
}

/// # Safety
/// `data` is null, or is aligned, has room for the array and outlives it.
unsafe fn new_array<'py>(
    dtype: Bound<'py, PyArrayDescr>,
    shape: &[usize],
    data: *mut c_void,
) -> PyResult<Array<'py>> {
    let py = dtype.py();
    let flags = if data.is_null() {
        0
    } else {
        NPY_ARRAY_WRITEABLE
    };
    // SAFETY: NumPy only reads the shape, and takes over the reference to the dtype. It returns a new
    // reference to an array, or null with an exception.
    unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            npyffi::get_type_object(py, NpyTypes::PyArray_Type),
            dtype.into_dtype_ptr(),
            shape.len() as _,
            shape.as_ptr().cast_mut().cast(),
            null_mut(),
            data,
            flags,
            null_mut(),
        );
        Ok(Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked())
    }
}

fn kept(_gil: Python) -> MutexGuard<'static, Vec<Py<PyUntypedArray>>> {
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}
