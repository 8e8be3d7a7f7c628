//! The calls that filter a list.

use std::ffi::c_void;

use bytemuck::{cast_slice, cast_slice_mut};
use pairsieve::{FilterTable, Sieve};

use crate::caller::{Caller, InPlace, ReadOnly, serve};
use crate::pairs::{Pairs, with_list};
use crate::status::{Result, Status, fail};
use crate::table::Table;

/// The three arguments with which each of these calls begins.
pub(crate) struct Batch(pub *mut Sieve, pub *const Table, pub *const Pairs);

impl Batch {
    pub fn run<'a, T>(
        self,
        caller: &mut Caller<'a>,
        work: impl FnOnce(&mut Caller<'a>, &mut Sieve, &FilterTable, &Pairs) -> Result<T>,
    ) -> Result<T> {
        let (sieve, table) = (
            caller.get_mut("sieve", self.0)?,
            caller.get("table", self.1)?,
        );
        let pairs = Pairs::read(caller, self.2)?;
        let result = work(caller, sieve, &table.shapes, &pairs);
        result.map_err(|failure| pairs.as_written(failure))
    }

    /// The whole of a call that gives the number of pairs kept.
    unsafe fn serve<'a>(
        self,
        kept: *mut u64,
        work: impl FnOnce(&mut Caller<'a>, &mut Sieve, &FilterTable, &Pairs) -> Result<usize>,
    ) -> Status {
        serve(|caller| caller.count_into("kept", kept, |caller| self.run(caller, work)))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_filter_into(
    sieve: *mut Sieve,
    table: *const Table,
    pairs: *const Pairs,
    out: *mut c_void,
    capacity: u64,
    kept: *mut u64,
) -> Status {
    Batch(sieve, table, pairs).serve(kept, |caller, sieve, table, pairs| {
        with_list!(pairs, caller, ReadOnly, INTERLEAVED | ONE_TO_MANY, |list| {
            let out = caller.slice_mut("out", out.cast(), capacity)?;
            Ok(sieve.filter_into(table, list, out)?)
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_filter_split_into(
    sieve: *mut Sieve,
    table: *const Table,
    pairs: *const Pairs,
    first: *mut c_void,
    second: *mut c_void,
    capacity: u64,
    kept: *mut u64,
) -> Status {
    Batch(sieve, table, pairs).serve(kept, |caller, sieve, table, pairs| {
        with_list!(pairs, caller, ReadOnly, SPLIT, |list| {
            let first = caller.slice_mut("first", first.cast(), capacity)?;
            let second = caller.slice_mut("second", second.cast(), capacity)?;
            Ok(sieve.filter_split_into(table, list, first, second)?)
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_filter_neighbors_into(
    sieve: *mut Sieve,
    table: *const Table,
    pairs: *const Pairs,
    bounds: *mut c_void,
    bounds_capacity: u64,
    entries: *mut c_void,
    capacity: u64,
    kept: *mut u64,
) -> Status {
    Batch(sieve, table, pairs).serve(kept, |caller, sieve, table, pairs| {
        with_list!(
            pairs,
            caller,
            ReadOnly,
            OFFSETS | PADDED | POINTERS,
            |list| {
                let bounds = caller.slice_mut("bounds", bounds.cast(), bounds_capacity)?;
                let entries = caller.slice_mut("entries", entries.cast(), capacity)?;
                // As `OUTPUT_TOO_SMALL`, its length would be taken for that of `entries`.
                let needed = pairs.bounds_len();
                if bounds_capacity < needed {
                    fail!(
                        BAD_ARGUMENT,
                        "`bounds` has room for {bounds_capacity} items, but {needed} are needed"
                    );
                }
                Ok(sieve.filter_neighbors_into(table, list, bounds, entries)?)
            }
        )
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_retain(
    sieve: *mut Sieve,
    table: *const Table,
    pairs: *const Pairs,
    kept: *mut u64,
) -> Status {
    Batch(sieve, table, pairs).serve(kept, |caller, sieve, table, pairs| {
        with_list!(
            pairs,
            caller,
            InPlace,
            |list| Ok(sieve.retain(table, list)?)
        )
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_mask_into(
    sieve: *mut Sieve,
    table: *const Table,
    pairs: *const Pairs,
    words: *mut u64,
    capacity: u64,
    kept: *mut u64,
) -> Status {
    Batch(sieve, table, pairs).serve(kept, |caller, sieve, table, pairs| {
        let words = caller.slice_mut("words", words, capacity)?;
        with_list!(pairs, caller, ReadOnly, |list| Ok(
            sieve.mask_into(table, list, words)?
        ))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_positions_into(
    sieve: *mut Sieve,
    table: *const Table,
    pairs: *const Pairs,
    positions: *mut u64,
    capacity: u64,
    kept: *mut u64,
) -> Status {
    Batch(sieve, table, pairs).serve(kept, |caller, sieve, table, pairs| {
        let positions = caller.slice_mut("positions", positions, capacity)?;
        let native = &mut cast_slice_mut(positions)[..capacity as usize];
        let kept = with_list!(pairs, caller, ReadOnly, |list| sieve
            .positions_into(table, list, native)?);
        if pairs.base != 0 || usize::BITS != u64::BITS {
            // Backwards, as a position that grows to 64 bits covers later ones.
            for index in (0..kept).rev() {
                positions[index] =
                    cast_slice::<_, usize>(positions)[index] as u64 + u64::from(pairs.base);
            }
        }
        Ok(kept)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_count(
    sieve: *mut Sieve,
    table: *const Table,
    pairs: *const Pairs,
    kept: *mut u64,
) -> Status {
    Batch(sieve, table, pairs).serve(kept, |caller, sieve, table, pairs| {
        with_list!(
            pairs,
            caller,
            ReadOnly,
            |list| Ok(sieve.count(table, list)?)
        )
    })
}
