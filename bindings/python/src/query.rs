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
    Shared([[f64; 3]; 3], [bool; 3]),
    Each(Vec<Cell>),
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
        let query = match &self.others {
            Some(Set(lower, Some(upper))) => query.against_boxes(rows(lower)?, rows(upper)?),
            Some(Set(points, None)) => query.against_points(rows(points)?),
            None => query,
        };
        Ok(match &self.cells {
            Some(Cells::Shared(vectors, periodic)) => {
                query.in_cell::<D>(front(vectors).map(|row| front(&row)), front(periodic))
            }
            Some(Cells::Each(cells)) => query.in_cells(cells),
            None => query,
        })
    }
}

impl Cells {
    /// `vectors` has a row of 2 or 3 numbers for each flag.
    pub fn shared(vectors: &[f64], periodic: &[bool]) -> Self {
        let (mut rows, mut flags, axes) = ([[0.0; 3]; 3], [false; 3], periodic.len());
        flags[..axes].copy_from_slice(periodic);
        for (row, vector) in rows.iter_mut().zip(vectors.chunks_exact(axes)) {
            row[..axes].copy_from_slice(vector);
        }
        Self::Shared(rows, flags)
    }

    fn each<const D: usize>(vectors: &[f64], periodic: &[u8]) -> PyResult<Self> {
        expect_room(periodic.len() / D, size_of::<Cell>(), "the cells")?;
        let vectors = vectors.as_chunks::<D>().0.as_chunks::<D>().0;
        let cells = (vectors.iter().zip(periodic.as_chunks::<D>().0))
            .map(|(&vectors, flags)| Cell::new(vectors, flags.map(|flag| flag != 0)));
        Ok(Self::Each(cells.collect()))
    }
}

impl<'py> FromPyObject<'_, 'py> for Cells {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (vectors, periodic): (Array, Array) = object.extract()?;
        let (vectors, flags) = (items(&vectors)?, items::<u8>(&periodic)?);
        match periodic.shape() {
            [2 | 3] => {
                let flags = Vec::from_iter(flags.iter().map(|&flag| flag != 0));
                Ok(Self::shared(vectors, &flags))
            }
            [_, 2] => Self::each::<2>(vectors, flags),
            [_, 3] => Self::each::<3>(vectors, flags),
            _ => Err(PyValueError::new_err("unsupported cells")),
        }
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

fn front<T: Copy, const D: usize>(items: &[T; 3]) -> [T; D] {
    std::array::from_fn(|axis| items[axis])
}
