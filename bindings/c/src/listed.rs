//! A table's excluded and forced pairs, of shapes and of bodies.

use pairsieve::FilterTable;

use crate::caller::serve;
use crate::status::{Result, Status};
use crate::table::Table;

type ShapeEdit = fn(&mut FilterTable, usize, usize) -> pairsieve::Result<bool>;

unsafe fn edit_shapes(table: *mut Table, a: i64, b: i64, edit: ShapeEdit) -> Status {
    serve(|caller| {
        let table = caller.get_mut("table", table)?;
        let (a, b) = (table.slot(a)?, table.slot(b)?);
        table.edit(|shapes| edit(shapes, a, b).map(drop))
    })
}

unsafe fn edit_bodies(
    table: *mut Table,
    edit: impl FnOnce(&mut FilterTable) -> pairsieve::Result<bool>,
) -> Status {
    serve(|caller| caller.get_mut("table", table)?.edit(edit).map(drop))
}

/// Writes the answer to the argument called `name`.
pub(crate) unsafe fn ask(
    table: *const Table,
    (name, answer): (&'static str, *mut u8),
    question: impl FnOnce(&Table) -> Result<bool>,
) -> Status {
    serve(|caller| {
        let (table, answer) = (caller.get("table", table)?, caller.out(name, answer)?);
        answer.write(question(table)?.into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_exclude(table: *mut Table, a: i64, b: i64) -> Status {
    edit_shapes(table, a, b, FilterTable::exclude)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_unexclude(table: *mut Table, a: i64, b: i64) -> Status {
    edit_shapes(table, a, b, FilterTable::unexclude)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_force(table: *mut Table, a: i64, b: i64) -> Status {
    edit_shapes(table, a, b, FilterTable::force)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_unforce(table: *mut Table, a: i64, b: i64) -> Status {
    edit_shapes(table, a, b, FilterTable::unforce)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_exclude_bodies(
    table: *mut Table,
    a: i64,
    b: i64,
) -> Status {
    edit_bodies(table, |table| table.exclude_bodies(a, b))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_unexclude_bodies(
    table: *mut Table,
    a: i64,
    b: i64,
) -> Status {
    edit_bodies(table, |table| Ok(table.unexclude_bodies(a, b)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_force_bodies(table: *mut Table, a: i64, b: i64) -> Status {
    edit_bodies(table, |table| table.force_bodies(a, b))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_unforce_bodies(
    table: *mut Table,
    a: i64,
    b: i64,
) -> Status {
    edit_bodies(table, |table| Ok(table.unforce_bodies(a, b)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_is_excluded(
    table: *const Table,
    a: i64,
    b: i64,
    excluded: *mut u8,
) -> Status {
    ask(table, ("excluded", excluded), |table| {
        Ok(table.shapes.is_excluded(table.slot(a)?, table.slot(b)?))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_is_forced(
    table: *const Table,
    a: i64,
    b: i64,
    forced: *mut u8,
) -> Status {
    ask(table, ("forced", forced), |table| {
        Ok(table.shapes.is_forced(table.slot(a)?, table.slot(b)?))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_are_bodies_excluded(
    table: *const Table,
    a: i64,
    b: i64,
    excluded: *mut u8,
) -> Status {
    ask(table, ("excluded", excluded), |table| {
        Ok(table.shapes.are_bodies_excluded(a, b))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_are_bodies_forced(
    table: *const Table,
    a: i64,
    b: i64,
    forced: *mut u8,
) -> Status {
    ask(table, ("forced", forced), |table| {
        Ok(table.shapes.are_bodies_forced(a, b))
    })
}
