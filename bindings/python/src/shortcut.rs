//! The commonest calls, recognised here because the Python half's checks take longer than filtering a few
//! thousand pairs or searching a small crystal. Anything unusual or wrong is left to them.

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pairsieve::Cell;
use pairsieve::layout::Index;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::arrays::{Array, element_type, items, items_mut, overlap};
use crate::quantity::Quantity;
use crate::query::{Arguments, Cells};
use crate::runner::Call;

type Object<'py> = Bound<'py, PyAny>;

/// Filters one contiguous (N, 2) array into another. `None` if that is not what they are.
pub fn filter<'py>(
    call: impl FnOnce(&Array<'py>) -> Call<'py>,
    pairs: &Object<'py>,
    out: &Object<'py>,
) -> Option<PyResult<usize>> {
    let (pairs, mut out) = (plain_pairs(pairs)?, plain_pairs(out)?);
    if element_type(&pairs) != element_type(&out) || overlap(&pairs, &out).ok()? {
        return None;
    }
    match element_type(&pairs) {
        (b'u' | b'i', 4) => filter_as::<u32>(call(&pairs), &pairs, &mut out),
        (b'u' | b'i', 8) => filter_as::<u64>(call(&pairs), &pairs, &mut out),
        _ => None,
    }
}

fn plain_pairs<'py>(object: &Object<'py>) -> Option<Array<'py>> {
    plain(object).filter(|array| matches!(array.shape(), [_, 2]))
}

pub fn plain<'py>(object: &Object<'py>) -> Option<Array<'py>> {
    // A subclass may be a masked array.
    let array = object.cast_exact::<PyUntypedArray>().ok()?;
    (array.dtype().is_native_byteorder() != Some(false)).then(|| array.clone())
}

fn filter_as<I: Index>(call: Call, pairs: &Array, out: &mut Array) -> Option<PyResult<usize>> {
    let (pairs, out) = (items::<[I; 2]>(pairs).ok()?, items_mut(out).ok()?);
    Some(call.filter(|sieve, table| sieve.filter_into(table, pairs, out)))
}

/// The positions, cutoff, cell, periodic, quantities, full, rows and strict of a call that has nothing else.
#[derive(FromPyObject)]
pub struct Neighbors<'py>(
    Object<'py>,
    Object<'py>,
    Object<'py>,
    Object<'py>,
    Object<'py>,
    Object<'py>,
    Object<'py>,
    Object<'py>,
);

impl<'py> Neighbors<'py> {
    /// The query, its quantities and whether the list is full. `shapes` is the length of the table.
    pub fn recognize(self, shapes: Option<usize>) -> Option<(Arguments<'py>, Vec<Quantity>, bool)> {
        let Self(positions, cutoff, cell, periodic, letters, full, rows, strict) = self;
        let positions = plain(&positions)?;
        let &[count, axes @ (2 | 3)] = positions.shape() else {
            return None;
        };
        let is_borrowed = match element_type(&positions) {
            (b'f', 4) => items::<f32>(&positions).is_ok(),
            (b'f', 8) => items::<f64>(&positions).is_ok(),
            _ => false,
        };
        if !is_borrowed || shapes.is_some_and(|shapes| shapes != count) {
            return None;
        }
        let cells = match (cell.is_none(), periodic.is_none()) {
            (true, true) => None,
            _ => Some(cells(&cell, &periodic, axes)?),
        };
        let query = Arguments::points(positions, length(&cutoff)?, cells, flag(&strict)?);
        let (quantities, is_full) = request(&letters, flag(&full)?, &rows)?;
        Some((query, quantities, is_full))
    }
}

fn request(letters: &Object, is_full: bool, rows: &Object) -> Option<(Vec<Quantity>, bool)> {
    if letters.is_none() {
        return rows.is_none().then(|| (vec![Quantity::Pairs], is_full));
    }
    let letters = text(letters).filter(|letters| !letters.is_empty())?;
    let (mut quantities, mut is_full) = (Vec::with_capacity(8), is_full);
    if !rows.is_none() {
        quantities.push(Quantity::Offsets);
        is_full = match text(rows)? {
            "full" => true,
            "half" if !is_full => false,
            _ => return None,
        };
    }
    for letter in letters.bytes() {
        quantities.push(Quantity::public(letter).filter(|new| !quantities.contains(new))?);
    }
    Some((quantities, is_full))
}

fn cells(cell: &Object, periodic: &Object, axes: usize) -> Option<Cells> {
    let periodic = periodic_axes(periodic, axes)?;
    let shared =
        |numbers: &[f64]| (Cell::from_numbers(numbers, &periodic[..axes]).ok()).map(Cells::Shared);
    if let Some(length) = length(cell) {
        return shared(&[length]);
    }
    let array = match cell.cast::<PyUntypedArray>() {
        Ok(_) => plain(cell)?,
        // Such as ASE's `Cell`.
        Err(_) => plain(&cell.call_method0(intern!(cell.py(), "__array__")).ok()?)?,
    };
    if array.shape() != [axes, axes] && array.shape() != [axes] {
        return None;
    }
    match element_type(&array) {
        (b'f', 8) => shared(items(&array).ok()?),
        (b'f', 4) => {
            let (narrow, mut wide) = (items::<f32>(&array).ok()?, [0.0; 9]);
            (wide.iter_mut().zip(narrow)).for_each(|(wide, &narrow)| *wide = narrow.into());
            shared(&wide[..narrow.len()])
        }
        _ => None,
    }
}

fn periodic_axes(object: &Object, axes: usize) -> Option<[bool; 3]> {
    if let Some(all) = flag(object).or(object.is_none().then_some(true)) {
        return Some([all; 3]);
    }
    let mut flags = [false; 3];
    if object.is_exact_instance_of::<PyList>() || object.is_exact_instance_of::<PyTuple>() {
        for (axis, slot) in flags[..axes].iter_mut().enumerate() {
            *slot = flag(&object.get_item(axis).ok()?)?;
        }
        return (object.len().ok()? == axes).then_some(flags);
    }
    let array = plain(object)
        .filter(|array| element_type(array) == (b'b', 1) && array.shape() == [axes])?;
    for (slot, &byte) in flags.iter_mut().zip(items::<u8>(&array).ok()?) {
        *slot = byte != 0;
    }
    Some(flags)
}

/// A positive number that `f64` holds exactly, and whose square `f32` can hold.
fn length(object: &Object) -> Option<f64> {
    let is_number = object.is_instance_of::<PyFloat>() || object.is_exact_instance_of::<PyInt>();
    let length = is_number.then(|| object.extract().ok())??;
    (1e-15..1e15).contains(&length).then_some(length)
}

fn flag(object: &Object) -> Option<bool> {
    object.cast::<PyBool>().ok().map(|flag| flag.is_true())
}

fn text<'a>(object: &'a Object) -> Option<&'a str> {
    object.cast::<PyString>().ok()?.to_str().ok()
}
