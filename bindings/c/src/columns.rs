//! Building a table from the caller's arrays.

use std::ffi::c_char;
use std::ptr;

use pairsieve::{Engine, FilterTable, LayerMatrix, Rule};

use crate::caller::{Caller, serve};
use crate::column::Column;
use crate::shape::{layer_from, mode_from};
use crate::status::{Failure, Result, Status, fail};
use crate::table::{Table, checked_base, slot};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Columns {
    size: u32,
    base: u32,
    engine: *const c_char,
    len: u64,
    category: Column,
    mask: Column,
    group: Column,
    world: Column,
    body: Column,
    is_static: Column,
    mode: Column,
    layer: Column,
    layer_matrix: Column,
    layers_len: u64,
    exclusions: Column,
    exclusions_len: u64,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_new(
    columns: *const Columns,
    table: *mut *mut Table,
) -> Status {
    serve(|caller| {
        let table = caller.out("table", table)?.write(ptr::null_mut());
        let columns = caller.sized_struct("columns", columns)?;
        let base = checked_base("columns", columns.base)?;
        let shapes = columns
            .build(caller)
            .map_err(|failure| failure.rebased(base))?;
        *table = Box::into_raw(Box::new(Table { shapes, base }));
        Ok(())
    })
}

impl Columns {
    fn build(&self, caller: &Caller) -> Result<FilterTable> {
        if self.len > FilterTable::MAX_SHAPES as u64 {
            fail!(
                OUT_OF_RANGE,
                "{} shapes are more than the limit of {}",
                self.len,
                FilterTable::MAX_SHAPES
            );
        }
        let rule = self.rule(caller)?;
        // A negative bit field is two's complement.
        let bits = |value| Ok(value as u64);
        let categories = self
            .field(caller, "category", self.category, bits)?
            .unwrap_or_else(|| vec![rule.default_filter().category; self.len as usize]);
        let masks = self.field(caller, "mask", self.mask, bits)?;
        let groups = self.field(caller, "group", self.group, |value| signed("group", value))?;
        let worlds = self.field(caller, "world", self.world, |value| signed("world", value))?;
        let bodies = self.field(caller, "body", self.body, |value| signed("body", value))?;
        let statics = self.field(caller, "is_static", self.is_static, |value| Ok(value != 0))?;
        let modes = self.field(caller, "mode", self.mode, mode_from)?;
        let layers = self.field(caller, "layer", self.layer, |value| {
            layer_from(value, self.base, &rule)
        })?;
        let exclusions = self.exclusions(caller)?;

        let mut builder = FilterTable::builder()
            .rule(rule)
            .categories(&categories)
            .exclusions(exclusions.as_chunks().0);
        macro_rules! add_if_given {
            ($($column:ident),*) => {$(
                if let Some(values) = &$column {
                    builder = builder.$column(values);
                }
            )*};
        }
        add_if_given!(masks, groups, worlds, bodies, statics, modes, layers);
        Ok(builder.build()?)
    }

    /// A column of one value a shape, if it is given.
    fn field<T>(
        &self,
        caller: &Caller,
        name: &'static str,
        column: Column,
        convert: impl Fn(i128) -> Result<T>,
    ) -> Result<Option<Vec<T>>> {
        let convert =
            |shape, value| convert(value).map_err(|failure| self.locate(failure, "shape", shape));
        column
            .is_given()
            .then(|| column.read(caller, name, self.len, convert))
            .transpose()
    }

    /// The two shapes of each exclusion in turn.
    fn exclusions(&self, caller: &Caller) -> Result<Vec<u32>> {
        let len = self.exclusions_len.saturating_mul(2);
        self.exclusions
            .read(caller, "exclusions", len, |position, index| {
                let shape = slot(index, self.base, self.len as usize);
                shape
                    .map(|shape| shape as u32)
                    .map_err(|failure| self.locate(failure, "exclusion", position / 2))
            })
    }

    fn rule(&self, caller: &Caller) -> Result<Rule> {
        let rule = if self.engine.is_null() {
            Rule::default()
        } else {
            caller
                .text("engine", self.engine)?
                .parse::<Engine>()?
                .into()
        };
        if self.layers_len == 0 && !self.layer_matrix.is_given() {
            return Ok(rule);
        }
        Ok(rule.with_layer_matrix(self.layer_matrix(caller)?)?)
    }

    fn layer_matrix(&self, caller: &Caller) -> Result<LayerMatrix> {
        if self.layers_len == 0 {
            fail!(
                BAD_ARGUMENT,
                "there is a `layer_matrix`, but `layers_len` is 0"
            );
        }
        let layers = usize::try_from(self.layers_len).unwrap_or(usize::MAX);
        let mut matrix = LayerMatrix::new(layers)?;
        let flags =
            self.layer_matrix
                .read(caller, "layer_matrix", self.layers_len.pow(2), |_, flag| {
                    Ok(flag != 0)
                })?;
        for a in 0..layers {
            for b in a..layers {
                let collides = flags[a * layers + b];
                if collides != flags[b * layers + a] {
                    let [a, b] = [a, b].map(|layer| layer + self.base as usize);
                    fail!(
                        BAD_ARGUMENT,
                        "`layer_matrix` is not symmetric between layers {a} and {b}"
                    );
                }
                matrix.set(a as u32, b as u32, collides)?;
            }
        }
        Ok(matrix)
    }

    /// Says which shape or exclusion holds a bad value.
    #[cold]
    fn locate(&self, mut failure: Failure, what: &str, position: usize) -> Failure {
        if let Failure::Binding(_, message) = &mut failure {
            *message = format!("{what} {}: {message}", position + self.base as usize);
        }
        failure
    }
}

fn signed(field: &str, value: i128) -> Result<i64> {
    let Ok(value) = i64::try_from(value) else {
        fail!(
            OUT_OF_RANGE,
            "{field} {value} does not fit a signed 64-bit integer"
        );
    };
    Ok(value)
}
