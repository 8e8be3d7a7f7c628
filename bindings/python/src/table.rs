//! A table that threads may filter and edit at once.
//!
//! A call takes a snapshot, and an edit copies the table only if a snapshot is in use. So nobody
//! waits, and a child of `fork` inherits no lock from a thread that it lacks.
//!
//! To a tracker, such a copy would be another table. So trackers share a [`Tracked`] twin, which is never
//! copied and gets every edit in place.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use numpy::PyArray1;
use pairsieve::{FilterTable, Names, Shape};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, items, items_mut};
use crate::error::{exception, expect_room};
use crate::fields::{Columns, Plain, columns_of, integer};
use crate::layers::{Layers, rule};
use crate::listed::Listed;
use crate::lock::Lock;
use crate::reports::{Explanation, Finding};

/// The most memory that each shape takes in a copy of a table, in a list of pairs, in its columns, and in a check.
pub const COPY_BYTES: usize = 100;
const LISTED_BYTES: usize = 40;
const COLUMN_BYTES: usize = 100;
const CHECK_BYTES: usize = 250;

#[pyclass(frozen, module = "pairsieve._native")]
pub struct Table {
    current: Mutex<Arc<FilterTable>>,
    tracked: Mutex<Weak<Lock<Tracked>>>,
}

pub struct Tracked {
    pub table: FilterTable,
    /// How many calls have edited it.
    pub edits: u64,
}

#[pymethods]
impl Table {
    #[new]
    fn new(
        py: Python,
        engine: Option<&str>,
        layers: Option<&Layers>,
        columns: Columns,
    ) -> PyResult<Self> {
        let rule = rule(engine, layers).map_err(exception)?;
        let table = columns.fields()?.build(py, rule)?;
        Ok(Self::of(Arc::new(table)))
    }

    fn copy(&self) -> Self {
        Self::of(self.snapshot())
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
        expect_room(table.len(), COLUMN_BYTES, "the columns")?;
        let shape = |index| table.shape(index).unwrap_or_else(|| default_shape(&table));
        columns_of(py, &(0..table.len()).map(shape).collect::<Vec<_>>())
    }

    fn vacancies<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<isize>> {
        PyArray1::from_iter(py, self.snapshot().vacancies().map(usize::cast_signed))
    }

    fn listed<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_vec(
            py,
            Listed::named(name)?.all(&self.snapshot()),
        ))
    }

    fn is_listed(&self, name: &str, a: i64, b: i64) -> PyResult<bool> {
        Ok(Listed::named(name)?.contains(&self.lock(), [a, b]))
    }

    /// Adds one pair or takes it out, and returns whether that changed anything.
    fn list_one(&self, name: &str, listed: bool, a: i64, b: i64) -> PyResult<bool> {
        let list = Listed::named(name)?;
        self.edit(|table| list.set(table, [a, b], listed))
    }

    /// The same for each of `pairs`, with the answers in `changed`.
    fn list_all(&self, name: &str, listed: bool, pairs: Array, mut changed: Array) -> PyResult<()> {
        let (list, pairs) = (Listed::named(name)?, items::<[i64; 2]>(&pairs)?);
        let changed = items_mut::<u8>(&mut changed)?;
        expect_room(self.__len__() + 8 * pairs.len(), LISTED_BYTES, name)?;
        self.edit(|table| {
            for (&pair, changed) in pairs.iter().zip(&mut *changed) {
                *changed = list.set(table, pair, listed)?.into();
            }
            Ok(())
        })
    }

    /// `set` for values that nobody has checked. After `false`, they need the Python half.
    fn try_set(&self, index: &Bound<PyAny>, fields: &Bound<PyDict>) -> PyResult<bool> {
        let Some((index, fields)) = integer(index).zip(Plain::of(fields)) else {
            return Ok(false);
        };
        self.edit(|table| {
            let shape = (table.shape(index)).and_then(|old| fields.over(old, table.rule()));
            Ok(shape.is_some_and(|shape| table.set_shape(index, shape).is_ok()))
        })
    }

    /// Gives each of `indices` its row of `columns`, or after an error none of them.
    fn set(&self, indices: Array, columns: Columns) -> PyResult<()> {
        let (indices, fields) = (items::<usize>(&indices)?.to_vec(), columns.fields()?);
        expect_room(indices.len(), size_of::<(usize, Shape)>(), "the edit")?;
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

    fn check(
        &self,
        py: Python,
        shapes: Vec<String>,
        layers: Option<&Layers>,
    ) -> PyResult<Vec<Finding>> {
        let table = self.snapshot();
        expect_room(table.len(), CHECK_BYTES, "the check")?;
        let findings = py.detach(|| pairsieve::check(&table, names(&shapes, layers)));
        Ok(findings.into_iter().map(Into::into).collect())
    }
}

impl Table {
    fn of(table: Arc<FilterTable>) -> Self {
        Self {
            current: Mutex::new(table),
            tracked: Mutex::default(),
        }
    }

    /// The twin, which lives as long as a tracker has it.
    pub fn tracked(&self) -> PyResult<Arc<Lock<Tracked>>> {
        if let Some(tracked) = locked(&self.tracked).upgrade() {
            return Ok(tracked);
        }
        expect_room(self.__len__(), COPY_BYTES, "a copy of the table")?;
        let table = FilterTable::clone(&self.lock());
        let tracked = Arc::new(Lock::new(Tracked { table, edits: 0 }));
        *locked(&self.tracked) = Arc::downgrade(&tracked);
        Ok(tracked)
    }

    pub fn snapshot(&self) -> Arc<FilterTable> {
        self.lock().clone()
    }

    /// It waits for the steps of trackers.
    fn edit<T>(
        &self,
        mut edit: impl FnMut(&mut FilterTable) -> pairsieve::Result<T>,
    ) -> PyResult<T> {
        let tracked = locked(&self.tracked).upgrade();
        let twin = (tracked.as_deref()).map(|tracked| Python::attach(|py| tracked.write(py)));
        let twin = twin.transpose()?;
        let mut table = self.lock();
        if Arc::strong_count(&table) > 1 {
            expect_room(table.len(), COPY_BYTES, "a copy of the table")?;
        }
        if let Some(mut twin) = twin {
            // It equals the table, so it ends the same way, even in a failure.
            _ = edit(&mut twin.table);
            twin.edits += 1;
        }
        let result = edit(Arc::make_mut(&mut table));
        drop(table);
        result.map_err(exception)
    }

    /// No Python code may run while this is held, or another thread could take the GIL and wait.
    fn lock(&self) -> MutexGuard<'_, Arc<FilterTable>> {
        locked(&self.current)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn default_shape(table: &FilterTable) -> Shape {
    Shape::new(table.rule().default_filter())
}

fn names<'a>(shapes: &'a [String], layers: Option<&'a Layers>) -> Names<'a> {
    let names = Names::default().with_shapes(shapes);
    layers.map_or(names, |layers| names.with_layers(&layers.0))
}
