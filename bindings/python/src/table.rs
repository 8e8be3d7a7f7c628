//! A table that threads may filter and edit at once.
//!
//! A call takes a snapshot, and an edit copies the table only if a snapshot is in use. So nobody
//! waits, and a child of `fork` inherits no lock from a thread that it lacks.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::PyArray1;
use pairsieve::{FilterTable, Names, Shape};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, items};
use crate::exception;
use crate::fields::{Columns, columns_of};
use crate::layers::{Layers, rule};
use crate::reports::{Explanation, Finding};

#[pyclass(frozen, module = "pairsieve._native")]
pub struct Table(Mutex<Arc<FilterTable>>);

#[pymethods]
impl Table {
    #[new]
    fn new(
        py: Python,
        engine: Option<&str>,
        layers: Option<&Layers>,
        columns: Columns,
        exclusions: Array,
    ) -> PyResult<Self> {
        let rule = rule(engine, layers).map_err(exception)?;
        let table = columns.fields()?.build(py, rule, items(&exclusions)?)?;
        Ok(Self(Mutex::new(Arc::new(table))))
    }

    fn copy(&self) -> Self {
        Self(Mutex::new(self.snapshot()))
    }

    fn __len__(&self) -> usize {
        self.lock().len()
    }

    fn engine(&self) -> Option<&'static str> {
        self.lock().rule().engine().map(|engine| engine.name())
    }

    fn rule(&self) -> String {
        self.lock().rule().to_string()
    }

    /// Columns of one row, unless the shape is absent or removed.
    fn shape<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Option<Bound<'py, PyDict>>> {
        let shape = self.lock().shape(index);
        shape.map(|shape| columns_of(py, &[shape])).transpose()
    }

    /// A removed shape has the defaults.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let table = self.snapshot();
        let shape = |index| table.shape(index).unwrap_or_else(|| default_shape(&table));
        columns_of(py, &(0..table.len()).map(shape).collect::<Vec<_>>())
    }

    fn vacancies<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<isize>> {
        PyArray1::from_iter(py, self.snapshot().vacancies().map(usize::cast_signed))
    }

    fn exclusions<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        PyArray1::from_iter(py, self.snapshot().exclusions().flatten())
    }

    fn is_excluded(&self, a: usize, b: usize) -> bool {
        self.lock().is_excluded(a, b)
    }

    /// Gives each of `indices` its row of `columns`, or after an error none of them.
    fn set(&self, indices: Array, columns: Columns) -> PyResult<()> {
        let (indices, fields) = (items::<usize>(&indices)?.to_vec(), columns.fields()?);
        self.edit(|table| {
            let mut replaced = Vec::with_capacity(indices.len());
            for (row, &index) in indices.iter().enumerate() {
                // Where there is no shape, `set_shape` says why.
                let old = table.shape(index).unwrap_or_default();
                if let Err(error) = table.set_shape(index, fields.over(old, row)) {
                    for (index, old) in replaced.into_iter().rev() {
                        table.set_shape(index, old)?;
                    }
                    return Err(error);
                }
                replaced.push((index, old));
            }
            Ok(())
        })
    }

    fn insert(&self, columns: Columns) -> PyResult<usize> {
        let fields = columns.fields()?;
        self.edit(|table| table.insert(fields.over(default_shape(table), 0)))
    }

    fn remove<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyDict>> {
        columns_of(py, &[self.edit(|table| table.remove(index))?])
    }

    fn exclude(&self, a: usize, b: usize) -> PyResult<bool> {
        self.edit(|table| table.exclude(a, b))
    }

    fn unexclude(&self, a: usize, b: usize) -> PyResult<bool> {
        self.edit(|table| table.unexclude(a, b))
    }

    fn explain(
        &self,
        a: usize,
        b: usize,
        shapes: Vec<String>,
        layers: Option<&Layers>,
    ) -> PyResult<Explanation> {
        let found = pairsieve::explain(&self.snapshot(), a, b, names(&shapes, layers));
        found.map(Into::into).map_err(exception)
    }

    fn check(&self, py: Python, shapes: Vec<String>, layers: Option<&Layers>) -> Vec<Finding> {
        let table = self.snapshot();
        let findings = py.detach(|| pairsieve::check(&table, names(&shapes, layers)));
        findings.into_iter().map(Into::into).collect()
    }
}

impl Table {
    pub fn snapshot(&self) -> Arc<FilterTable> {
        self.lock().clone()
    }

    fn edit<T>(&self, edit: impl FnOnce(&mut FilterTable) -> pairsieve::Result<T>) -> PyResult<T> {
        let result = edit(Arc::make_mut(&mut self.lock()));
        result.map_err(exception)
    }

    /// No Python code may run while this is held, or another thread could take the GIL and wait.
    fn lock(&self) -> MutexGuard<'_, Arc<FilterTable>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn default_shape(table: &FilterTable) -> Shape {
    Shape::new(table.rule().default_filter())
}

fn names<'a>(shapes: &'a [String], layers: Option<&'a Layers>) -> Names<'a> {
    let names = Names::default().with_shapes(shapes);
    layers.map_or(names, |layers| names.with_layers(&layers.0))
}
