//! The arguments of a search as the library's query.

use bytemuck::Pod;
use numpy::PyUntypedArrayMethods;
use pairsieve::{Cell, Float, Query};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Array, element_type, items};
use crate::error::expect_room;

/// `Query` of the Python half, which has given all coordinates, radii and cutoffs one type.
#[derive(FromPyObject)]
pub struct Arguments<'py> {
    pub shapes: Set<'py>,
    pub others: Option<Set<'py>>,
    pub cutoff: f64,
    pub radii: Option<Array<'py>>,
    /// The type of each point, and the matrix of cutoffs.
    pub types: Option<(Array<'py>, Array<'py>)>,
    pub cells: Option<Cells>,
    pub systems: Option<Offsets>,
    pub other_systems: Option<Offsets>,
    pub owned: Option<usize>,
    pub max_pairs: Option<usize>,
    pub strict: bool,
    pub exclude_nearest_only: bool,
}

/// Points, or the lower corners of boxes with their upper ones.
#[derive(FromPyObject)]
pub struct Set<'py>(pub Array<'py>, pub Option<Array<'py>>);

/// A copy, as the library indexes by them after checking them.
pub struct Offsets(Vec<usize>);

pub enum Cells {
    Shared(Cell),
    Each(Vec<Cell>),
    /// It is raised later, as PyO3 would turn it into a `TypeError` here.
    Refused(String),
}

impl<'py> Arguments<'py> {
    pub fn points(positions: Array<'py>, cutoff: f64, cells: Option<Cells>, strict: bool) -> Self {
        Self {
            shapes: Set(positions, None),
            others: None,
            cutoff,
            radii: None,
            types: None,
            cells,
            systems: None,
            other_systems: None,
            owned: None,
            max_pairs: None,
            strict,
            exclude_nearest_only: false,
        }
    }

    pub fn query(&self) -> PyResult<Query<'_>> {
        let mut query = match (element_type(&self.shapes.0), self.axes()) {
            ((b'f', 4), 2) => self.geometry::<_, 2>(self.cutoff as f32),
            ((b'f', 4), 3) => self.geometry::<_, 3>(self.cutoff as f32),
            ((b'f', 8), 2) => self.geometry::<_, 2>(self.cutoff),
            ((b'f', 8), 3) => self.geometry::<_, 3>(self.cutoff),
            _ => Err(PyValueError::new_err("unsupported coordinates")),
        }?;
        query = match &self.cells {
            Some(Cells::Shared(cell)) => query.with_cell(*cell),
            Some(Cells::Each(cells)) => query.in_cells(cells),
            Some(Cells::Refused(why)) => return Err(PyValueError::new_err(why.clone())),
            None => query,
        };
        if let Some(Offsets(offsets)) = &self.systems {
            query = query.in_systems(offsets);
        }
        if let Some(Offsets(offsets)) = &self.other_systems {
            query = query.others_in_systems(offsets);
        }
        if let Some(count) = self.owned {
            query = query.owned(count);
        }
        if let Some(limit) = self.max_pairs {
            query = query.max_pairs(limit);
        }
        if self.strict {
            query = query.strict();
        }
        if self.exclude_nearest_only {
            query = query.excluding_nearest_image_only();
        }
        Ok(query)
    }

    pub fn axes(&self) -> usize {
        self.shapes.0.shape().last().map_or(0, |&len| len)
    }

    pub fn is_f32(&self) -> bool {
        element_type(&self.shapes.0) == (b'f', 4)
    }

    /// The shapes that have a row.
    pub fn rows(&self) -> usize {
        let shapes = self.shapes.0.shape().first().map_or(0, |&len| len);
        self.owned.unwrap_or(shapes)
    }

    fn geometry<T: Float + Pod, const D: usize>(&self, cutoff: T) -> PyResult<Query<'_>> {
        let rows = |array| items::<T>(array).map(|values| values.as_chunks::<D>().0);
        let points = rows(&self.shapes.0)?;
        let query = match (&self.shapes.1, &self.radii, &self.types) {
            (Some(upper), ..) => Query::boxes(points, rows(upper)?),
            (_, Some(radii), _) => Query::spheres(points, items(radii)?),
            (.., Some((types, cutoffs))) => {
                Query::typed_points(points, items(types)?, items(cutoffs)?)
            }
            _ => Query::points(points, cutoff),
        };
        Ok(match &self.others {
            Some(Set(lower, Some(upper))) => query.against_boxes(rows(lower)?, rows(upper)?),
            Some(Set(points, None)) => query.against_points(rows(points)?),
            None => query,
        })
    }
}

impl<'py> FromPyObject<'_, 'py> for Cells {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (cell, periodic): (Array, Array) = object.extract()?;
        let (&[.., count @ 1..=9], &[.., axes @ (2 | 3)]) = (cell.shape(), periodic.shape()) else {
            return Err(PyValueError::new_err("unsupported cells"));
        };
        let (numbers, flags) = (items::<f64>(&cell)?, items::<u8>(&periodic)?);
        expect_room(flags.len() / axes, size_of::<Cell>(), "the cells")?;
        let mut cells = Vec::with_capacity(flags.len() / axes);
        for (numbers, flags) in numbers.chunks(count).cycle().zip(flags.chunks(axes)) {
            let flags = [0, 1, 2].map(|axis| flags[axis % axes] != 0);
            match Cell::from_numbers(numbers, &flags[..axes]) {
                Ok(made) => cells.push(made),
                Err(error) if cell.ndim() == 1 => {
                    return Ok(Self::Refused(format!("cell: {error}")));
                }
                Err(error) => return Ok(Self::Refused(format!("cell[{}]: {error}", cells.len()))),
            }
        }
        Ok(match periodic.ndim() {
            1 => Self::Shared(cells[0]),
            _ => Self::Each(cells),
        })
    }
}

impl<'py> FromPyObject<'_, 'py> for Offsets {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array: Array = object.extract()?;
        expect_room(array.len(), size_of::<usize>(), "the systems")?;
        Ok(Self(items(&array)?.to_vec()))
    }
}
