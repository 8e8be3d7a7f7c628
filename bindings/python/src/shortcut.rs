//! The commonest call, recognised here because the Python half's checks take longer than filtering
//! a few thousand pairs. Anything unusual or wrong is left to them.

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pairsieve::layout::Index;
use pyo3::prelude::*;

use crate::arrays::{Array, element_type, items, items_mut, overlap};
use crate::runner::Call;

/// Filters one contiguous (N, 2) array into another. `None` if that is not what they are.
pub fn filter(call: Call, pairs: &Bound<PyAny>, out: &Bound<PyAny>) -> Option<PyResult<usize>> {
    let (pairs, mut out) = (plain_pairs(pairs)?, plain_pairs(out)?);
    if element_type(&pairs) != element_type(&out) || overlap(&pairs, &out).ok()? {
        return None;
    }
    match element_type(&pairs) {
        (b'u', 4) => filter_as::<u32>(call, &pairs, &mut out),
        (b'i', 4) => filter_as::<i32>(call, &pairs, &mut out),
        (b'u', 8) => filter_as::<u64>(call, &pairs, &mut out),
        (b'i', 8) => filter_as::<i64>(call, &pairs, &mut out),
        _ => None,
    }
}

fn plain_pairs<'py>(object: &Bound<'py, PyAny>) -> Option<Array<'py>> {
    // A subclass may be a masked array.
    let array = object.cast_exact::<PyUntypedArray>().ok()?;
    let is_native = array.dtype().is_native_byteorder() == Some(true);
    (is_native && matches!(array.shape(), [_, 2])).then(|| array.clone())
}

fn filter_as<I: Index>(call: Call, pairs: &Array, out: &mut Array) -> Option<PyResult<usize>> {
    let (pairs, out) = (items::<[I; 2]>(pairs).ok()?, items_mut(out).ok()?);
    let Call { py, runner, table } = call;
    Some(runner.filter(py, &mut |sieve| sieve.filter_into(&table, pairs, out)))
}
