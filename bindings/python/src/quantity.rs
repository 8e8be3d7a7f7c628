//! What a search can write. A request is a string, with a letter for each array of the result.

use numpy::{PyArrayDescr, dtype};
use pairsieve::Outputs;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Array, items_mut};
use crate::buffers;
use crate::query::Arguments;

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Pairs,
    Offsets,
    /// `J` in 32 bits, for `Neighbors`.
    Entries,
    I,
    J,
    Shifts,
    Vectors,
    Distances,
}

impl Quantity {
    /// One that `quantities=` may name.
    pub fn public(letter: u8) -> Option<Self> {
        Some(match letter {
            b'i' => Self::I,
            b'j' => Self::J,
            b'S' => Self::Shifts,
            b'D' => Self::Vectors,
            b'd' => Self::Distances,
            _ => return None,
        })
    }

    pub fn all_of(letters: &str) -> PyResult<Vec<Self>> {
        let quantity = |letter| match letter {
            b'P' => Ok(Self::Pairs),
            b'O' => Ok(Self::Offsets),
            b'E' => Ok(Self::Entries),
            _ => Self::public(letter).ok_or_else(|| PyValueError::new_err("unknown quantity")),
        };
        letters.bytes().map(quantity).collect()
    }

    /// An array for it, in a list of so many entries.
    pub fn new_array<'py>(self, query: &Arguments<'py>, entries: usize) -> PyResult<Array<'py>> {
        let py = query.shapes.0.py();
        let real = || -> Bound<PyArrayDescr> {
            if query.is_f32() {
                dtype::<f32>(py)
            } else {
                dtype::<f64>(py)
            }
        };
        match self {
            Self::Pairs => buffers::empty(dtype::<u32>(py), &[entries, 2]),
            Self::Offsets => buffers::empty(dtype::<isize>(py), &[query.rows() + 1]),
            Self::Entries => buffers::empty(dtype::<u32>(py), &[entries]),
            Self::I | Self::J => buffers::empty(dtype::<i64>(py), &[entries]),
            Self::Shifts => buffers::empty(dtype::<i32>(py), &[entries, query.axes()]),
            Self::Vectors => buffers::empty(real(), &[entries, query.axes()]),
            Self::Distances => buffers::empty(real(), &[entries]),
        }
    }

    /// Asks for it to be written to `array`.
    pub fn add_to<'a>(
        self,
        outputs: Outputs<'a>,
        query: &Arguments,
        array: &'a mut Array,
    ) -> PyResult<Outputs<'a>> {
        Ok(match (self, query.is_f32(), query.axes()) {
            (Self::Pairs, ..) => outputs.pairs(items_mut::<[u32; 2]>(array)?),
            (Self::Offsets, ..) => outputs.offsets(items_mut::<usize>(array)?),
            (Self::Entries, ..) => outputs.j(items_mut::<u32>(array)?),
            (Self::I, ..) => outputs.i(items_mut::<i64>(array)?),
            (Self::J, ..) => outputs.j(items_mut::<i64>(array)?),
            (Self::Shifts, _, 2) => outputs.shifts(items_mut::<[i32; 2]>(array)?),
            (Self::Shifts, ..) => outputs.shifts(items_mut::<[i32; 3]>(array)?),
            (Self::Vectors, true, 2) => outputs.vectors(items_mut::<[f32; 2]>(array)?),
            (Self::Vectors, true, _) => outputs.vectors(items_mut::<[f32; 3]>(array)?),
            (Self::Vectors, false, 2) => outputs.vectors(items_mut::<[f64; 2]>(array)?),
            (Self::Vectors, false, _) => outputs.vectors(items_mut::<[f64; 3]>(array)?),
            (Self::Distances, true, _) => outputs.distances(items_mut::<f32>(array)?),
            (Self::Distances, false, _) => outputs.distances(items_mut::<f64>(array)?),
        })
    }
}
