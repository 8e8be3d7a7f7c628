//! The boxes and rays of a tracker's calls, in the tracker's precision. No value is rounded.

use std::borrow::Cow;

use bytemuck::Pod;
use numpy::{Element, PyUntypedArrayMethods};
use pairsieve::Float;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Array, element_type, items};
use crate::error::with_capacity;
use crate::shortcut::plain;

pub trait Coordinate: Float + Pod + Element + Into<f64> + Send + Sync {
    /// The nearest values that are at most and at least `value`.
    fn around(value: f64) -> [Self; 2];
}

impl Coordinate for f64 {
    fn around(value: f64) -> [Self; 2] {
        [value; 2]
    }
}

impl Coordinate for f32 {
    fn around(value: f64) -> [Self; 2] {
        match value as f32 {
            near if f64::from(near) < value => [near, near.next_up()],
            near if f64::from(near) > value => [near.next_down(), near],
            near => [near; 2],
        }
    }
}

/// Two contiguous arrays of floats, of one shape and dtype: the corners of boxes, or the ends of segments.
pub struct Coordinates<'py> {
    arrays: [Array<'py>; 2],
    pub rows: usize,
    pub axes: usize,
    pub is_f32: bool,
    pub is_single: bool,
}

impl<'py> Coordinates<'py> {
    /// `None` if they need the Python half.
    pub fn recognize(first: &Bound<'py, PyAny>, second: &Bound<'py, PyAny>) -> Option<Self> {
        let arrays = [plain(first)?, plain(second)?];
        let (shape, element) = (arrays[0].shape(), element_type(&arrays[0]));
        let (rows, axes) = match *shape {
            [rows, axes @ (2 | 3)] => (rows, axes),
            [axes @ (2 | 3)] => (1, axes),
            _ => return None,
        };
        let is_borrowed = |array: &Array| match element {
            (b'f', 4) => items::<f32>(array).is_ok(),
            (b'f', 8) => items::<f64>(array).is_ok(),
            _ => false,
        };
        let are_alike = arrays[1].shape() == shape && element_type(&arrays[1]) == element;
        let is_single = shape.len() == 1;
        (are_alike && arrays.iter().all(is_borrowed)).then_some(Self {
            arrays,
            rows,
            axes,
            is_f32: element.1 == 4,
            is_single,
        })
    }

    pub fn py(&self) -> Python<'py> {
        self.arrays[0].py()
    }

    pub fn are_of<T>(&self) -> bool {
        self.is_f32 == (size_of::<T>() == 4)
    }

    /// Borrowed if they are of `T`, and otherwise converted exactly or refused.
    pub fn exactly<T: Coordinate, const D: usize>(
        &self,
        names: [&str; 2],
    ) -> PyResult<[Cow<'_, [[T; D]]>; 2]> {
        if self.axes != D && self.rows > 0 {
            return Err(PyValueError::new_err(format!(
                "{} has {} axes, but the tracker's boxes have {D}",
                names[0], self.axes
            )));
        }
        let read = |side: usize| -> PyResult<_> {
            let (array, name) = (&self.arrays[side], names[side]);
            Ok(match (self.are_of::<T>(), self.is_f32) {
                (true, _) => Cow::Borrowed(items::<T>(array)?.as_chunks().0),
                (false, true) => Cow::Owned(convert(items::<f32>(array)?.as_chunks().0, name)?),
                (false, false) => Cow::Owned(convert(items::<f64>(array)?.as_chunks().0, name)?),
            })
        };
        Ok([read(0)?, read(1)?])
    }
}

fn convert<S: Coordinate, T: Coordinate, const D: usize>(
    rows: &[[S; D]],
    name: &str,
) -> PyResult<Vec<[T; D]>> {
    let mut converted = with_capacity(rows.len(), name)?;
    for (index, row) in rows.iter().enumerate() {
        let wide: [f64; D] = row.map(Into::into);
        let below = wide.map(|value| T::around(value)[0]);
        if let Some(axis) = (0..D).find(|&axis| wide[axis] > below[axis].into()) {
            return Err(PyValueError::new_err(format!(
                "{name}[{index}, {axis}] is {:?}, which the tracker's float32 cannot hold; \
                 round it to float32 first, or track float64 boxes",
                wide[axis]
            )));
        }
        converted.push(below);
    }
    Ok(converted)
}
