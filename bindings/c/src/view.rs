//! The test of one pair, and the arrays from which the header's inline copy of it works.

use std::ptr;

use crate::caller::serve;
use crate::listed::ask;
use crate::status::Status;
use crate::table::Table;

/// Programs have compiled in what these fields mean. Keys of another form need another struct, and
/// this one must then say that it has no shapes.
#[repr(C)]
pub struct ViewV1 {
    table: *const Table,
    keys: *const u8,
    words: *const u64,
    ids: *const u32,
    len: u64,
    base: u32,
    key_bytes: u32,
    group_mask: u32,
    join_mask: u32,
    asks_if_kept: u64,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_view_v1(table: *const Table, view: *mut ViewV1) -> Status {
    serve(|caller| {
        let (table, view) = (caller.get("table", table)?, caller.out("view", view)?);
        let empty = ViewV1 {
            table,
            keys: ptr::null(),
            words: ptr::null(),
            ids: ptr::null(),
            len: 0,
            base: table.base,
            key_bytes: 0,
            group_mask: 0,
            join_mask: 0,
            asks_if_kept: 0,
        };
        view.write(match table.shapes.view().raw() {
            Some(raw) => ViewV1 {
                keys: raw.keys.as_ptr(),
                words: raw.words.as_ptr(),
                ids: raw.ids.map_or(ptr::null(), |ids| ids.as_ptr().cast()),
                len: table.shapes.len() as u64,
                key_bytes: raw.key_bytes,
                group_mask: raw.group_mask,
                join_mask: raw.join_mask,
                asks_if_kept: raw.has_exclusions.into(),
                ..empty
            },
            None => empty,
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_table_collides(
    table: *const Table,
    a: i64,
    b: i64,
    keep: *mut u8,
) -> Status {
    ask(table, ("keep", keep), |table| {
        Ok(table
            .shapes
            .view()
            .collides(table.slot(a)?, table.slot(b)?)?)
    })
}
