//! Failures, as the exceptions that a NumPy user expects.

use std::hint::black_box;

use pairsieve::Error;
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::IndexOutOfRange { .. } | Error::NoSuchShape { .. } | Error::RemovedShape { .. } => {
            PyIndexError::new_err(error.to_string())
        }
        Error::OutOfMemory { .. } | Error::TooManyPairs { .. } => {
            PyMemoryError::new_err(error.to_string())
        }
        Error::ThreadsUnavailable { .. } => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Raises `MemoryError` unless the system grants `count` times `bytes`. A refusal in the work that
/// follows would abort the interpreter.
pub fn expect_room(count: usize, bytes: usize, what: &str) -> PyResult<()> {
    with_capacity::<u8>(count.saturating_mul(bytes), what).map(|probe| _ = black_box(probe))
}

pub fn with_capacity<T>(len: usize, what: &str) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    (items.try_reserve_exact(len))
        .map_err(|_| PyMemoryError::new_err(format!("there is not enough memory for {what}")))?;
    Ok(items)
}
