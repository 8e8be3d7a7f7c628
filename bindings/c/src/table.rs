//! The handle of a table: its queries and edits.

use std::ptr;

use pairsieve::{Filter, FilterTable, oracle};

use crate::caller::{free, serve};
use crate::shape::Shape;
use crate::status::{Failure, Result, Status, fail};

#[derive(Clone)]
pub struct Table {
    pub(crate) shapes: FilterTable,
    /// The number of the first shape and of the first layer.
    pub(crate) base: u32,
}

impl Table {
    pub(crate) fn slot(&self, index: i64) -> Result<usize> {
        slot(index.into(), self.base, self.shapes.len())
    }

    fn admit(&self, shape: &Shape) -> Result<pairsieve::Shape> {
        shape.to_rust(self.base, self.shapes.rule())
    }

    pub(crate) fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut FilterTable) -> pairsieve::Result<T>,
    ) -> Result<T> {
        edit(&mut self.shapes).map_err(|error| Failure::from(error).rebased(self.base))
    }
}

pub(crate) fn checked_base(owner: &str, base: u32) -> Result<u32> {
    if base > 1 {
        fail!(BAD_ARGUMENT, "`{owner}.base` is {base}, not 0 or 1");
    }
    Ok(base)
}

/// An index that counts from `base` among `len` shapes, counted from 0.
pub(crate) fn slot(index: i128, base: u32, len: usize) -> Result<usize> {
    match usize::try_from(index - i128::from(base)) {
        Ok(slot) if slot < len => Ok(slot),
        _ => fail!(
            INDEX_OUT_OF_RANGE,
            "index {index} is outside the table of {len} shapes"
        ),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_clone(
    table: *const Table,
    copy: *mut *mut Table,
) -> Status {
    serve(|caller| {
        let copy = caller.out("copy", copy)?.write(ptr::null_mut());
        *copy = Box::into_raw(Box::new(caller.get("table", table)?.clone()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_free(table: *mut Table) {
    free(table);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_len(table: *const Table, len: *mut u64) -> Status {
    serve(|caller| {
        caller.count_into("len", len, |caller| {
            Ok(caller.get("table", table)?.shapes.len())
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_default_shape(
    table: *const Table,
    shape: *mut Shape,
) -> Status {
    serve(|caller| {
        let table = caller.get("table", table)?;
        let default = table.shapes.rule().default_filter().into();
        caller
            .out("shape", shape)?
            .write(Shape::from_rust(default, table.base));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_shape(
    table: *const Table,
    index: i64,
    shape: *mut Shape,
) -> Status {
    serve(|caller| {
        let table = caller.get("table", table)?;
        let Some(found) = table.shapes.shape(table.slot(index)?) else {
            fail!(REMOVED_SHAPE, "shape {index} was removed");
        };
        caller
            .out("shape", shape)?
            .write(Shape::from_rust(found, table.base));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_set(
    table: *mut Table,
    index: i64,
    category: u64,
    mask: u64,
    group: i64,
) -> Status {
    serve(|caller| {
        let table = caller.get_mut("table", table)?;
        let slot = table.slot(index)?;
        table.edit(|shapes| shapes.set(slot, Filter::new(category, mask, group)))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_set_shape(
    table: *mut Table,
    index: i64,
    shape: *const Shape,
) -> Status {
    serve(|caller| {
        let table = caller.get_mut("table", table)?;
        let (slot, shape) = (
            table.slot(index)?,
            table.admit(caller.get("shape", shape)?)?,
        );
        table.edit(|shapes| shapes.set_shape(slot, shape))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_insert(
    table: *mut Table,
    shape: *const Shape,
    index: *mut i64,
) -> Status {
    serve(|caller| {
        let (table, index) = (caller.get_mut("table", table)?, caller.out("index", index)?);
        let shape = table.admit(caller.get("shape", shape)?)?;
        index.write(table.edit(|shapes| shapes.insert(shape))? as i64 + i64::from(table.base));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_remove(table: *mut Table, index: i64) -> Status {
    serve(|caller| {
        let table = caller.get_mut("table", table)?;
        let slot = table.slot(index)?;
        table.edit(|shapes| shapes.remove(slot).map(drop))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_judge_pair(
    table: *const Table,
    a: i64,
    b: i64,
    keep: *mut u8,
    line: *mut u32,
) -> Status {
    serve(|caller| {
        let table = caller.get("table", table)?;
        let verdict = oracle::judge_pair(&table.shapes, table.slot(a)?, table.slot(b)?)?;
        caller.out("keep", keep)?.write(verdict.keep.into());
        caller.out("line", line)?.write(verdict.line as u32);
        Ok(())
    })
}
