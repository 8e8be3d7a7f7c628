//! From a layout's arrays to the library's type for it.

use pairsieve::layout::{
    FlatPairs, Index, Interleaved, Neighbors, OneToMany, Pairs, RowForm, Split,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::arrays::{Array, element_type, items};

/// Work on a list of any layout.
pub trait Job: Sized {
    type Output;

    fn any<P: Pairs>(self, pairs: &P) -> PyResult<Self::Output>;

    fn flat<P: FlatPairs>(self, pairs: &P) -> PyResult<Self::Output> {
        self.any(pairs)
    }

    fn neighbors<F: RowForm>(self, list: &Neighbors<F>) -> PyResult<Self::Output> {
        self.any(list)
    }
}

/// A layout's name, its indices, the arrays that go with them, whether it counts from 1, and its
/// index mask. Every array is in native byte order.
#[derive(FromPyObject)]
pub struct List<'py>(PyBackedStr, Array<'py>, Vec<Array<'py>>, bool, u64);

/// The layout, counting from 1 if asked. The layouts share no trait for it.
macro_rules! based {
    ($list:expr, $layout:expr) => {{
        let (List(.., one_based, _), layout) = ($list, $layout);
        if *one_based {
            layout.one_based()
        } else {
            layout
        }
    }};
}

impl<'py> List<'py> {
    pub fn indices(&self) -> &Array<'py> {
        &self.1
    }

    pub fn run<J: Job>(&self, job: J) -> PyResult<J::Output> {
        let Self(_, indices, ..) = self;
        match element_type(indices) {
            (b'u' | b'i', 4) => self.with_indices::<u32, J>(items(indices)?, job),
            (b'u' | b'i', 8) => self.with_indices::<u64, J>(items(indices)?, job),
            _ => Err(unsupported()),
        }
    }

    fn with_indices<I: Index, J: Job>(&self, indices: &[I], job: J) -> PyResult<J::Output> {
        let Self(name, _, others, ..) = self;
        match (&**name, &others[..]) {
            ("interleaved", []) => job.flat(&based!(self, Interleaved::new(indices.as_chunks().0))),
            ("split", [second]) => job.any(&based!(self, Split::new(indices, items(second)?))),
            ("one to many", [shape]) => {
                let shape = *items(shape)?.first().ok_or_else(unsupported)?;
                job.flat(&based!(self, OneToMany::new(shape, indices)))
            }
            ("rows", [ids, counts]) => {
                let mut rest = indices;
                let rows = items(counts)?
                    .iter()
                    .map(|&count: &usize| rest.split_off(..count));
                let rows = rows.collect::<Option<Vec<_>>>().ok_or_else(unsupported)?;
                self.with_form(Neighbors::from_rows(items::<I>(ids)?, rows), job)
            }
            // Bounds are few, so converting the unsigned ones is cheaper than compiling for them.
            (_, [bounds, ..]) => match element_type(bounds) {
                (b'i', 4) => self.with_bounds::<I, i32, J>(indices, job),
                (b'i', 8) => self.with_bounds::<I, i64, J>(indices, job),
                _ => Err(unsupported()),
            },
            _ => Err(unsupported()),
        }
    }

    fn with_bounds<I: Index, B: Index, J: Job>(
        &self,
        entries: &[I],
        job: J,
    ) -> PyResult<J::Output> {
        let Self(name, _, bounds, ..) = self;
        match (&**name, &bounds[..]) {
            ("offsets", [offsets]) => {
                self.with_form(Neighbors::from_offsets(items::<B>(offsets)?, entries), job)
            }
            ("padded", [starts, counts]) => {
                let (starts, counts) = (items::<B>(starts)?, items::<B>(counts)?);
                self.with_form(Neighbors::from_padded(starts, counts, entries), job)
            }
            _ => Err(unsupported()),
        }
    }

    fn with_form<F: RowForm, J: Job>(&self, list: Neighbors<F>, job: J) -> PyResult<J::Output> {
        let Self(.., index_mask) = self;
        job.neighbors(&based!(self, list.with_index_mask(*index_mask)))
    }
}

pub fn unsupported() -> PyErr {
    PyTypeError::new_err("these arrays do not form a layout that the call takes")
}
