//! Named layers, and the rule of an engine.

use numpy::PyArray1;
use pairsieve::{Engine, Rule};
use pyo3::prelude::*;

use crate::arrays::{Array, items};
use crate::error::exception;

#[pyclass(frozen, module = "pairsieve._native")]
pub struct Layers(pub pairsieve::Layers);

#[pymethods]
impl Layers {
    #[new]
    fn new(lists: Vec<(String, Vec<String>)>) -> PyResult<Self> {
        pairsieve::Layers::new(lists).map(Self).map_err(exception)
    }

    /// `matrix` has a byte for each cell, row after row.
    #[staticmethod]
    fn from_matrix(names: Vec<String>, matrix: Array) -> PyResult<Self> {
        let rows = items::<u8>(&matrix)?.chunks(names.len().max(1));
        let lists = rows.map(|row| {
            let cells = names.iter().zip(row);
            cells.filter_map(|(name, &collides)| (collides != 0).then_some(name))
        });
        let layers = pairsieve::Layers::new(names.iter().zip(lists));
        layers.map(Self).map_err(exception)
    }

    fn names(&self) -> Vec<String> {
        self.0.names().to_vec()
    }

    fn index_of(&self, name: &str) -> PyResult<u32> {
        self.0.index_of(name).map_err(exception)
    }

    /// The matrix, row after row.
    fn matrix<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        let (matrix, layers) = (self.0.matrix(), self.0.len() as u32);
        let row = |a| (0..layers).map(move |b| matrix.collides(a, b));
        PyArray1::from_iter(py, (0..layers).flat_map(row))
    }

    /// The categories and the masks.
    fn filters(&self, py: Python, engine: Option<&str>) -> PyResult<(Vec<u64>, Vec<u64>)> {
        let filters = py
            .detach(|| self.0.filters(&rule(engine, None)?))
            .map_err(exception)?;
        Ok(filters
            .iter()
            .map(|filter| (filter.category, filter.mask))
            .unzip())
    }
}

/// The rule of `engine`, with `layers` in place of its masks if there are any.
pub fn rule(engine: Option<&str>, layers: Option<&Layers>) -> pairsieve::Result<Rule> {
    let engine = engine.map(str::parse::<Engine>).transpose()?;
    let rule = engine.map(Rule::from).unwrap_or_default();
    match layers {
        Some(Layers(layers)) => rule.with_layer_matrix(layers.matrix().clone()),
        None => Ok(rule),
    }
}
