//! The fields of shapes, as one NumPy array each. The column `mode` is true for Or.

use bytemuck::Pod;
use numpy::{Element, PyArray1, PyUntypedArray};
use pairsieve::{FilterTable, Mode, Rule, Shape};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBool, PyDict};

use crate::arrays::{Array, items};
use crate::error::{exception, expect_room};

/// The columns that a caller gave, in the types of [`Fields`].
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Columns<'py> {
    category: Option<Array<'py>>,
    mask: Option<Array<'py>>,
    group: Option<Array<'py>>,
    world: Option<Array<'py>>,
    body: Option<Array<'py>>,
    #[pyo3(item("static"))]
    is_static: Option<Array<'py>>,
    mode: Option<Array<'py>>,
    layer: Option<Array<'py>>,
}

pub struct Fields<'a> {
    categories: Option<&'a [u64]>,
    masks: Option<&'a [u64]>,
    groups: Option<&'a [i64]>,
    worlds: Option<&'a [i64]>,
    bodies: Option<&'a [i64]>,
    statics: Option<Vec<bool>>,
    modes: Option<Vec<Mode>>,
    layers: Option<&'a [u32]>,
}

impl Columns<'_> {
    pub fn fields(&self) -> PyResult<Fields<'_>> {
        Ok(Fields {
            categories: column(&self.category)?,
            masks: column(&self.mask)?,
            groups: column(&self.group)?,
            worlds: column(&self.world)?,
            bodies: column(&self.body)?,
            statics: choices(&self.is_static, [false, true])?,
            modes: choices(&self.mode, [Mode::And, Mode::Or])?,
            layers: column(&self.layer)?,
        })
    }
}

impl Fields<'_> {
    pub fn build(&self, py: Python, rule: Rule) -> PyResult<FilterTable> {
        let mut builder = FilterTable::builder().rule(rule);
        macro_rules! give {
            ($($column:ident),*) => {$(
                if let Some(values) = &self.$column {
                    builder = builder.$column(values);
                }
            )*};
        }
        give!(
            categories, masks, groups, worlds, bodies, statics, modes, layers
        );
        py.detach(|| builder.build()).map_err(exception)
    }

    /// `shape` with the values that the given columns have in `row`.
    pub fn over(&self, mut shape: Shape, row: usize) -> Shape {
        fn put<T: Copy>(field: &mut T, column: Option<&[T]>, row: usize) {
            *field = *column.and_then(|column| column.get(row)).unwrap_or(field);
        }
        put(&mut shape.filter.category, self.categories, row);
        put(&mut shape.filter.mask, self.masks, row);
        put(&mut shape.filter.group, self.groups, row);
        put(&mut shape.world, self.worlds, row);
        put(&mut shape.body, self.bodies, row);
        put(&mut shape.is_static, self.statics.as_deref(), row);
        put(&mut shape.mode, self.modes.as_deref(), row);
        put(&mut shape.layer, self.layers, row);
        shape
    }
}

/// New values for one shape.
#[derive(Default)]
pub struct Plain {
    category: Option<u64>,
    mask: Option<u64>,
    group: Option<i64>,
    world: Option<i64>,
    body: Option<i64>,
    is_static: Option<bool>,
}

impl Plain {
    /// `None` unless each of `fields` is a plain integer or bool that needs no further check.
    pub fn of(fields: &Bound<PyDict>) -> Option<Self> {
        let bits = |value| integer(value).or_else(|| integer(value).map(i64::cast_unsigned));
        let (mut plain, fields) = (Self::default(), Vec::from_iter(fields));
        for (name, value) in &fields {
            match name.extract().ok()? {
                "category" => plain.category = Some(bits(value)?),
                "mask" => plain.mask = Some(bits(value)?),
                "group" => plain.group = Some(integer(value)?),
                "world" => plain.world = Some(integer(value)?),
                "body" => plain.body = Some(integer(value)?),
                "static" => plain.is_static = Some(value.extract().ok()?),
                _ => return None,
            }
        }
        Some(plain)
    }

    /// `shape` with these values, unless `rule` would not read one of them.
    pub fn over(&self, mut shape: Shape, rule: &Rule) -> Option<Shape> {
        shape.filter.category = self.category.unwrap_or(shape.filter.category);
        shape.filter.mask = self.mask.unwrap_or(shape.filter.mask);
        shape.filter.group = self.group.unwrap_or(shape.filter.group);
        shape.world = self.world.unwrap_or(shape.world);
        shape.body = self.body.unwrap_or(shape.body);
        shape.is_static = self.is_static.unwrap_or(shape.is_static);
        (rule.layer_matrix().is_none() || self.category.or(self.mask).is_none()).then_some(shape)
    }
}

/// An integer of Python or NumPy. A bool or an array is none.
pub fn integer<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> Option<T> {
    let is_other = value.is_instance_of::<PyBool>() || value.is_instance_of::<PyUntypedArray>();
    (!is_other).then(|| value.extract().ok())?
}

/// A dict of columns, with a row for each of `shapes`.
pub fn columns_of<'py>(py: Python<'py>, shapes: &[Shape]) -> PyResult<Bound<'py, PyDict>> {
    fn array<'py, T: Element>(
        py: Python<'py>,
        shapes: &[Shape],
        field: impl Fn(&Shape) -> T,
    ) -> Bound<'py, PyAny> {
        PyArray1::from_iter(py, shapes.iter().map(field)).into_any()
    }
    [
        ("category", array(py, shapes, |shape| shape.filter.category)),
        ("mask", array(py, shapes, |shape| shape.filter.mask)),
        ("group", array(py, shapes, |shape| shape.filter.group)),
        ("world", array(py, shapes, |shape| shape.world)),
        ("body", array(py, shapes, |shape| shape.body)),
        ("static", array(py, shapes, |shape| shape.is_static)),
        ("mode", array(py, shapes, |shape| shape.mode == Mode::Or)),
        ("layer", array(py, shapes, |shape| shape.layer)),
    ]
    .into_py_dict(py)
}

fn column<'a, T: Pod>(array: &'a Option<Array>) -> PyResult<Option<&'a [T]>> {
    array.as_ref().map(items).transpose()
}

/// NumPy's bools may hold any byte, so they cannot be borrowed as Rust's.
fn choices<T: Copy>(bools: &Option<Array>, values: [T; 2]) -> PyResult<Option<Vec<T>>> {
    let choose = |&byte: &u8| values[usize::from(byte != 0)];
    let bools = column::<u8>(bools)?;
    expect_room(bools.map_or(0, <[_]>::len), size_of::<T>(), "the table")?;
    Ok(bools.map(|bools| bools.iter().map(choose).collect()))
}
