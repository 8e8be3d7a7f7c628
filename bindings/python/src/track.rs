//! The library's tracker of any precision and number of axes, on NumPy arrays. Each call releases the GIL.

use std::array::from_fn;
use std::mem::take;
use std::ops::ControlFlow::Continue;

use bytemuck::Pod;
use numpy::{Element, dtype};
use pairsieve::{FilterTable, Threads, Tracker};
use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::arrays::{Array, items_mut};
use crate::buffers;
use crate::coordinates::{Coordinate, Coordinates};
use crate::error::exception;
use crate::runner::Runner;

pub type Two<'py> = (Array<'py>, Array<'py>);

#[derive(Clone, Copy)]
pub struct Options {
    pub runner: Runner,
    pub max_pairs: usize,
}

pub trait Track: Send + Sync {
    fn update<'py>(
        &mut self,
        table: &FilterTable,
        boxes: &Coordinates<'py>,
        moved: Option<&[u32]>,
    ) -> PyResult<Two<'py>>;
    fn pairs<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py>>;
    fn overlaps<'py>(&self, boxes: &Coordinates<'py>, mask: Option<u64>) -> PyResult<Array<'py>>;
    fn raycast<'py>(&self, rays: &Coordinates<'py>, mask: Option<u64>) -> PyResult<Two<'py>>;
}

struct Typed<T, const D: usize> {
    tracker: Tracker<T, D>,
    options: Options,
}

pub fn new(options: Options, is_f32: bool, axes: usize) -> PyResult<Box<dyn Track>> {
    match (is_f32, axes) {
        (true, 2) => Typed::<f32, 2>::boxed(options),
        (true, _) => Typed::<f32, 3>::boxed(options),
        (false, 2) => Typed::<f64, 2>::boxed(options),
        (false, _) => Typed::<f64, 3>::boxed(options),
    }
}

impl<T: Coordinate, const D: usize> Typed<T, D> {
    fn boxed(options: Options) -> PyResult<Box<dyn Track>> {
        let tracker = Tracker::serial().with_max_pairs(options.max_pairs);
        let tracker = (tracker.with_backend(options.runner.backend)).map_err(exception)?;
        Ok(Box::new(Self { tracker, options }))
    }

    /// Lends the tracker its threads for one call.
    fn on_threads<R>(
        &mut self,
        py: Python,
        work: impl FnOnce(&mut Tracker<T, D>) -> PyResult<R>,
    ) -> PyResult<R> {
        let (runner, tracker) = (self.options.runner, &mut self.tracker);
        if runner.threads == 1 {
            return work(tracker);
        }
        let threads = runner.start(py)?;
        *tracker = take(tracker).with_threads(threads);
        let result = work(tracker);
        *tracker = take(tracker).with_threads(Threads::default());
        result
    }

    /// Adds the shapes that a float64 box overlaps. Rounding its corners inwards changes no comparison with a `T`.
    fn overlap(
        &self,
        [lower, upper]: [[f64; D]; 2],
        mask: Option<u64>,
        shapes: &mut Vec<u32>,
    ) -> PyResult<()> {
        let lower = lower.map(|value| T::around(value)[1]);
        let upper = upper.map(|value| T::around(value)[0]);
        let is_crossed = |axis: usize| Into::<f64>::into(lower[axis]) > upper[axis].into();
        let uncrossed = |a: [T; D], b: [T; D]| from_fn(|k| if is_crossed(k) { b[k] } else { a[k] });
        let find = |lower, upper, shapes: &mut Vec<u32>| {
            let mut result = Ok(());
            let visit = |shape| {
                match shapes.try_reserve(1) {
                    Ok(()) => shapes.push(shape),
                    Err(_) => result = Err(no_memory()),
                }
                Continue(())
            };
            (self.tracker.overlap(lower, upper, mask, visit)).map_err(exception)?;
            result
        };
        find(uncrossed(lower, upper), upper, shapes)?;
        // Where the box lies between two neighbouring values of `T`, a shape must reach both.
        if !shapes.is_empty() && (0..D).any(is_crossed) {
            let mut others = Vec::new();
            find(lower, uncrossed(upper, lower), &mut others)?;
            others.sort_unstable();
            shapes.retain(|shape| others.binary_search(shape).is_ok());
        }
        Ok(())
    }

    fn overlaps_of<Q: Coordinate>(
        &self,
        boxes: &Coordinates,
        mask: Option<u64>,
    ) -> PyResult<Vec<[u32; 2]>> {
        let [lower, upper] = boxes.exactly::<Q, D>(["query_lower", "query_upper"])?;
        let limit = self.options.max_pairs;
        boxes.py().detach(|| {
            let (mut hits, mut shapes) = (Vec::new(), Vec::new());
            for (query, (lower, upper)) in lower.iter().zip(upper.iter()).enumerate() {
                let corners = [lower.map(Into::into), upper.map(Into::into)];
                check_query(query, corners)?;
                self.overlap(corners, mask, &mut shapes)?;
                if hits.len() + shapes.len() > limit {
                    return Err(PyMemoryError::new_err(format!(
                        "more than the limit of {limit} hits were found; `max_pairs` sets that limit"
                    )));
                }
                hits.try_reserve(shapes.len()).map_err(|_| no_memory())?;
                let query = u32::try_from(query)?;
                hits.extend(shapes.drain(..).map(|shape| [query, shape]));
            }
            Ok(hits)
        })
    }
}

impl<T: Coordinate, const D: usize> Track for Typed<T, D> {
    fn update<'py>(
        &mut self,
        table: &FilterTable,
        boxes: &Coordinates<'py>,
        moved: Option<&[u32]>,
    ) -> PyResult<Two<'py>> {
        if !boxes.are_of::<T>() && (!boxes.is_f32 || moved.is_some()) {
            return Err(PyTypeError::new_err(if boxes.is_f32 {
                "with `moved`, lower and upper must be float64, as they were at the first step"
            } else {
                "lower and upper must be float32, as they were at the first step; \
                 round them first, or start a new tracker in float64"
            }));
        }
        let py = boxes.py();
        let [lower, upper] = boxes.exactly::<T, D>(["lower", "upper"])?;
        let events = |pairs: &[[u32; 2]]| {
            pair_array(py, pairs).map_err(|_| {
                PyMemoryError::new_err(
                    "the step was taken, but there is not enough memory for its events; \
                     `pairs()` gives its pairs",
                )
            })
        };
        self.on_threads(py, |tracker| {
            let changes = py.detach(|| match moved {
                Some(moved) => tracker.update_moved(table, &lower, &upper, moved),
                None => tracker.update(table, &lower, &upper),
            });
            let changes = changes.map_err(exception)?;
            Ok((events(changes.began())?, events(changes.ended())?))
        })
    }

    fn pairs<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py>> {
        let mut array = buffers::empty(dtype::<u32>(py), &[self.tracker.pair_count(), 2])?;
        let pairs = items_mut::<[u32; 2]>(&mut array)?;
        self.on_threads(py, |tracker| {
            py.detach(|| tracker.pairs_into(pairs)).map_err(exception)
        })?;
        Ok(array)
    }

    fn overlaps<'py>(&self, boxes: &Coordinates<'py>, mask: Option<u64>) -> PyResult<Array<'py>> {
        let hits = match boxes.is_f32 {
            true => self.overlaps_of::<f32>(boxes, mask)?,
            false => self.overlaps_of::<f64>(boxes, mask)?,
        };
        pair_array(boxes.py(), &hits)
    }

    fn raycast<'py>(&self, rays: &Coordinates<'py>, mask: Option<u64>) -> PyResult<Two<'py>> {
        let [origins, ends] = rays.exactly::<T, D>(["origins", "ends"])?;
        let (py, mut hits, mut entries) = (rays.py(), Vec::new(), Vec::new());
        py.detach(|| (self.tracker).raycast_into(&origins, &ends, mask, &mut hits, &mut entries))
            .map_err(exception)?;
        Ok((pair_array(py, &hits)?, array(py, &entries, &[hits.len()])?))
    }
}

/// Rounding could hide a lower bound above its upper one from the library.
fn check_query<const D: usize>(query: usize, [lower, upper]: [[f64; D]; 2]) -> PyResult<()> {
    for axis in 0..D {
        let (name, problem) = match (lower[axis], upper[axis]) {
            (lower, upper) if lower <= upper => continue,
            (lower, _) if lower.is_nan() => ("query_lower", "is NaN"),
            (_, upper) if upper.is_nan() => ("query_upper", "is NaN"),
            _ => ("query_lower", "is above the upper bound"),
        };
        let message = format!("`{name}[{query}, {axis}]` {problem}");
        return Err(PyValueError::new_err(message));
    }
    Ok(())
}

fn no_memory() -> PyErr {
    PyMemoryError::new_err("there is not enough memory for the result")
}

pub fn pair_array<'py>(py: Python<'py>, pairs: &[[u32; 2]]) -> PyResult<Array<'py>> {
    array(py, pairs.as_flattened(), &[pairs.len(), 2])
}

fn array<'py, V: Element + Pod>(
    py: Python<'py>,
    values: &[V],
    shape: &[usize],
) -> PyResult<Array<'py>> {
    let mut array = buffers::empty(dtype::<V>(py), shape)?;
    items_mut(&mut array)?.copy_from_slice(values);
    Ok(array)
}
