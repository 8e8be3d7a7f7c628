//! The calls that read a list or search a scene, each with the GIL released.

use pairsieve::Backend;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::{Array, element_type, items, items_mut};
use crate::error::exception;
use crate::find::{Search, take_finder};
use crate::jobs::{BreakDown, Decide, Filter, Verdicts};
use crate::list::List;
use crate::quantity::Quantity;
use crate::query::Arguments;
use crate::reports::Breakdown;
use crate::runner::{Call, Runner};
use crate::shortcut::{self, Neighbors};
use crate::table::Table;

/// A backend and a number of threads. It holds no scratch space, so threads can share it.
#[pyclass(frozen, module = "pairsieve._native")]
pub struct Sieve(pub Runner);

#[pymethods]
impl Sieve {
    #[new]
    fn new(backend: Option<&str>, threads: usize) -> PyResult<Self> {
        let backend = backend.map(str::parse).transpose().map_err(exception)?;
        let backend = backend.unwrap_or_else(Backend::selected);
        Ok(Self(Runner { backend, threads }))
    }

    /// The backend that its calls really run on.
    fn backend(&self, py: Python) -> PyResult<&'static str> {
        self.0.filter(py, &mut |sieve| Ok(sieve.backend().name()))
    }

    /// The backend that its searches really run on.
    fn finder_backend(&self) -> PyResult<&'static str> {
        Ok(take_finder(self.0)?.backend().name())
    }

    /// A new array for each of `letters`.
    fn find<'py>(
        &self,
        table: Option<&Table>,
        query: Arguments<'py>,
        letters: &str,
        is_full: bool,
    ) -> PyResult<Vec<Array<'py>>> {
        self.search(table, &query, &Quantity::all_of(letters)?, is_full)
            .find()
    }

    /// Writes to an array for each of `letters`, and returns the number of entries.
    fn find_into(
        &self,
        table: Option<&Table>,
        query: Arguments,
        letters: &str,
        is_full: bool,
        mut out: Vec<Array>,
    ) -> PyResult<usize> {
        self.search(table, &query, &Quantity::all_of(letters)?, is_full)
            .find_into(&mut out)
    }

    /// The result of `neighbors` for arguments that nobody has checked, or `None` if they need the Python half.
    fn try_neighbors<'py>(
        &self,
        py: Python<'py>,
        table: Option<&Table>,
        call: Neighbors<'py>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let shapes = table.map(|table| table.snapshot().len());
        let Some((query, quantities, is_full)) = call.recognize(shapes) else {
            return Ok(None);
        };
        let arrays = self.search(table, &query, &quantities, is_full).find()?;
        Ok(Some(match &arrays[..] {
            [array] => array.clone().into_any(),
            _ => PyTuple::new(py, arrays)?.into_any(),
        }))
    }

    /// Writes the kept items to `out`, and a neighbour list's new offsets or counts to `bounds`.
    fn filter<'py>(
        &self,
        table: &Table,
        pairs: List,
        out: Array<'py>,
        bounds: Option<Array<'py>>,
    ) -> PyResult<usize> {
        let call = self.call(table, pairs.indices());
        pairs.run(Filter { call, out, bounds })
    }

    /// `filter` for arrays that nobody has checked, or `None` if they need the Python half.
    fn try_filter<'py>(
        &self,
        table: &Table,
        pairs: &Bound<'py, PyAny>,
        out: &Bound<'py, PyAny>,
    ) -> PyResult<Option<usize>> {
        shortcut::filter(|pairs| self.call(table, pairs), pairs, out).transpose()
    }

    fn bitmask(&self, table: &Table, pairs: List, mut out: Array) -> PyResult<usize> {
        let out = Verdicts::Bitmask(items_mut(&mut out)?);
        pairs.run(Decide(self.call(table, pairs.indices()), out))
    }

    fn positions(&self, table: &Table, pairs: List, mut out: Array) -> PyResult<usize> {
        let out = Verdicts::Positions(items_mut(&mut out)?);
        pairs.run(Decide(self.call(table, pairs.indices()), out))
    }

    fn count(&self, table: &Table, pairs: List) -> PyResult<usize> {
        pairs.run(Decide(self.call(table, pairs.indices()), Verdicts::Count))
    }

    fn breakdown(&self, table: &Table, pairs: List) -> PyResult<Breakdown> {
        pairs
            .run(BreakDown(self.call(table, pairs.indices())))
            .map(Into::into)
    }

    /// Moves the kept rows of `values`, of `width` bytes each, to `out` or else to its own front.
    fn compact(
        &self,
        py: Python,
        words: Array,
        mut values: Array,
        width: usize,
        out: Option<Array>,
    ) -> PyResult<usize> {
        // The library counts the bits before it uses them, so they must not change in between.
        let words = items::<u64>(&words)?.to_vec();
        let Some(mut out) = out else {
            let values = items_mut::<u8>(&mut values)?;
            return self
                .0
                .filter(py, &mut |sieve| sieve.compact_wide(&words, values, width));
        };
        let (values, out) = (items::<u8>(&values)?, items_mut::<u8>(&mut out)?);
        self.0.filter(py, &mut |sieve| {
            let result = sieve.compact_wide_into(&words, values, width, out);
            // The caller counts rows, not bytes.
            result.map_err(|mut error| {
                if let pairsieve::Error::OutputTooSmall {
                    needed, capacity, ..
                } = &mut error
                {
                    (*needed, *capacity) = (*needed / width, *capacity / width);
                }
                error
            })
        })
    }
}

impl Sieve {
    fn search<'a, 'py>(
        &self,
        table: Option<&Table>,
        arguments: &'a Arguments<'py>,
        quantities: &'a [Quantity],
        is_full: bool,
    ) -> Search<'a, 'py> {
        Search {
            runner: self.0,
            table: table.map(Table::snapshot),
            arguments,
            quantities,
            is_full,
        }
    }

    fn call<'py>(&self, table: &Table, indices: &Array<'py>) -> Call<'py> {
        let (kind, bytes) = element_type(indices);
        Call {
            py: indices.py(),
            signed_bits: (kind == b'i').then_some(8 * bytes),
            runner: self.0,
            table: table.snapshot(),
        }
    }
}
