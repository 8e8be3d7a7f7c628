//! The arguments of a search, which the Python half has checked, as the library's query.

use bytemuck::Pod;
use numpy::PyUntypedArrayMethods;
use pairsieve::{Float, Listing, Query};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Array, element_type, items};

#[derive(FromPyObject)]
pub struct Arguments<'py> {
    shapes: Shapes<'py>,
    owned: Option<usize>,
    max_pairs: usize,
    /// `None` for pairs, or else whether the rows are full.
    full_rows: Option<bool>,
}

#[derive(FromPyObject)]
struct Shapes<'py> {
    /// Points, or the lower corners of boxes.
    coordinates: Array<'py>,
    upper: Option<Array<'py>>,
    cutoff: f64,
    /// The vectors and the periodic axes, as lists.
    cell: Option<Bound<'py, PyAny>>,
    exclude_nearest_only: bool,
}

impl Arguments<'_> {
    pub fn query(&self) -> PyResult<Query<'_>> {
        let shapes = &self.shapes;
        let query = match (element_type(&shapes.coordinates), self.axes()) {
            ((b'f', 4), 2) => shapes.query::<_, 2>(shapes.cutoff as f32),
            ((b'f', 4), 3) => shapes.query::<_, 3>(shapes.cutoff as f32),
            ((b'f', 8), 2) => shapes.query::<_, 2>(shapes.cutoff),
            ((b'f', 8), 3) => shapes.query::<_, 3>(shapes.cutoff),
            _ => Err(PyValueError::new_err("unsupported coordinates")),
        }?;
        let query = query.max_pairs(self.max_pairs);
        Ok(self.owned.map_or(query, |count| query.owned(count)))
    }

    pub fn axes(&self) -> usize {
        self.shapes.coordinates.shape().last().map_or(0, |&len| len)
    }

    pub fn listing(&self) -> Option<Listing> {
        self.full_rows
            .map(|full| if full { Listing::Full } else { Listing::Half })
    }
}

impl Shapes<'_> {
    fn query<T: Float + Pod, const D: usize>(&self, cutoff: T) -> PyResult<Query<'_>> {
        let rows = |array| items::<T>(array).map(|values| values.as_chunks::<D>().0);
        let mut query = match &self.upper {
            Some(upper) => Query::boxes(rows(&self.coordinates)?, rows(upper)?),
            None => Query::points(rows(&self.coordinates)?, cutoff),
        };
        if let Some(cell) = &self.cell {
            let (vectors, periodic) = cell.extract()?;
            query = query.in_cell::<D>(vectors, periodic);
        }
        if self.exclude_nearest_only {
            query = query.excluding_nearest_image_only();
        }
        Ok(query)
    }
}
