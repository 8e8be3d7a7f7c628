//! A tracker that threads share. Its calls return `None` for arguments that need the Python half.

use std::fmt::Display;
use std::sync::Arc;

use bytemuck::Pod;
use numpy::PyUntypedArrayMethods;
use pairsieve::Query;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::arrays::{Array, element_type, items};
use crate::coordinates::Coordinates;
use crate::error::{expect_room, with_capacity};
use crate::lock::Lock;
use crate::shortcut::plain;
use crate::sieve::Sieve;
use crate::table::{COPY_BYTES, Table, Tracked};
use crate::track::{self, Options, Track, Two, pair_array};

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "pairsieve._native")]
pub struct Tracker {
    table: Arc<Lock<Tracked>>,
    options: Options,
    state: Lock<State>,
}

#[derive(Default)]
struct State {
    /// The first step that has a box sets its precision and its axes.
    tracker: Option<Box<dyn Track>>,
    /// Those of the table at the last step.
    edits: Option<u64>,
}

#[pymethods]
impl Tracker {
    #[new]
    fn new(table: &Table, sieve: &Sieve, max_pairs: Option<usize>) -> PyResult<Self> {
        let options = Options {
            runner: sieve.0,
            max_pairs: max_pairs.unwrap_or(Query::MAX_PAIRS),
        };
        // A backend that the CPU lacks is an error now, and not at the first step.
        track::new(options, true, 2)?;
        Ok(Self {
            table: table.tracked()?,
            options,
            state: Lock::new(State::default()),
        })
    }

    fn update<'py>(
        &self,
        py: Python<'py>,
        lower: &Object<'py>,
        upper: &Object<'py>,
        moved: Option<&Object<'py>>,
    ) -> PyResult<Option<Two<'py>>> {
        let Some(boxes) = Coordinates::recognize(lower, upper).filter(|boxes| !boxes.is_single)
        else {
            return Ok(None);
        };
        let mut state = self.state.write(py)?;
        let Tracked { table, edits } = &*self.table.read(py)?;
        let moved = match moved.map(|moved| shapes(moved, table.len())) {
            Some(None) => return Ok(None),
            moved => moved.flatten().transpose()?,
        };
        if state.edits != Some(*edits) {
            expect_room(table.len(), COPY_BYTES, "a copy of the table")?;
        }
        let changes = match &mut state.tracker {
            Some(tracker) => tracker.update(table, &boxes, moved.as_deref())?,
            None => {
                let mut tracker = track::new(self.options, boxes.is_f32, boxes.axes)?;
                let changes = tracker.update(table, &boxes, moved.as_deref())?;
                state.tracker = (boxes.rows > 0).then_some(tracker);
                changes
            }
        };
        state.edits = Some(*edits);
        Ok(Some(changes))
    }

    fn pairs<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        match &mut self.state.write(py)?.tracker {
            Some(tracker) => tracker.pairs(py),
            None => pair_array(py, &[]),
        }
    }

    fn overlaps<'py>(
        &self,
        lower: &Object<'py>,
        upper: &Object<'py>,
        mask: Option<u64>,
    ) -> PyResult<Option<Array<'py>>> {
        self.query(lower, upper, |tracker, boxes| tracker.overlaps(boxes, mask))
    }

    fn raycast<'py>(
        &self,
        origins: &Object<'py>,
        ends: &Object<'py>,
        mask: Option<u64>,
    ) -> PyResult<Option<Two<'py>>> {
        self.query(origins, ends, |tracker, rays| tracker.raycast(rays, mask))
    }
}

impl Tracker {
    fn query<'py, R>(
        &self,
        first: &Object<'py>,
        second: &Object<'py>,
        ask: impl FnOnce(&dyn Track, &Coordinates<'py>) -> PyResult<R>,
    ) -> PyResult<Option<R>> {
        let Some(queries) = Coordinates::recognize(first, second) else {
            return Ok(None);
        };
        let answer = match &self.state.read(first.py())?.tracker {
            Some(tracker) => ask(&**tracker, &queries),
            // An empty one finds nothing, but checks the queries.
            None => ask(
                &*track::new(self.options, queries.is_f32, queries.axes)?,
                &queries,
            ),
        };
        answer.map(Some)
    }
}

/// The indices in `moved`, if it is a contiguous vector of 32- or 64-bit integers.
fn shapes(moved: &Object, len: usize) -> Option<PyResult<Vec<u32>>> {
    let moved = plain(moved).filter(|moved| moved.ndim() == 1)?;
    Some(match element_type(&moved) {
        (b'u', 4) => checked::<u32>(items(&moved).ok()?, len),
        (b'i', 4) => checked::<i32>(items(&moved).ok()?, len),
        (b'u', 8) => checked::<u64>(items(&moved).ok()?, len),
        (b'i', 8) => checked::<i64>(items(&moved).ok()?, len),
        _ => return None,
    })
}

fn checked<I: Pod + TryInto<u32> + Display>(moved: &[I], len: usize) -> PyResult<Vec<u32>> {
    let mut shapes = with_capacity(moved.len(), "moved")?;
    for (position, &index) in moved.iter().enumerate() {
        let shape = index.try_into().ok();
        shapes.push(shape.filter(|&k| (k as usize) < len).ok_or_else(|| {
            PyIndexError::new_err(format!(
                "moved[{position}] is {index}, outside the table of {len} shapes"
            ))
        })?);
    }
    Ok(shapes)
}
