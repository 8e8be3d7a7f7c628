//! The handle of a finder, and its searches.

use std::ffi::{c_char, c_void};

use pairsieve::{Backend, FilterTable, Listing};

use crate::caller::{Caller, free, serve};
use crate::coordinates::Scratch;
use crate::indices::Indices;
use crate::query::Query;
use crate::status::{Result, Status, fail};
use crate::table::Table;
use crate::worker::{Threaded, Worker};

pub const HALF: u32 = 1;
pub const FULL: u32 = 2;

pub struct Finder {
    worker: Threaded<pairsieve::Finder>,
    /// Packed copies of strided points, or of lower and upper bounds.
    coordinates: [Scratch; 2],
    /// The library's offsets, which may be wider than the caller's.
    offsets: Vec<usize>,
}

impl Worker for pairsieve::Finder {
    const MIN_SHARED_ITEMS: u64 = 1 << 12;

    fn serial_and_parallel(backend: Backend) -> pairsieve::Result<(Self, Self)> {
        let [serial, parallel] = [Self::serial(), Self::parallel()];
        Ok((
            serial.with_backend(backend)?,
            parallel.with_backend(backend)?,
        ))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_new(finder: *mut *mut Finder) -> Status {
    serve(|caller| {
        caller
            .out("finder", finder)?
            .write(Box::into_raw(Box::new(Finder {
                worker: Threaded::new()?,
                coordinates: Default::default(),
                offsets: Vec::new(),
            })));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_free(finder: *mut Finder) {
    free(finder);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_set_backend(
    finder: *mut Finder,
    name: *const c_char,
) -> Status {
    serve(|caller| {
        caller
            .get_mut("finder", finder)?
            .worker
            .set_backend(caller, name)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_backend(
    finder: *const Finder,
    name: *mut *const c_char,
) -> Status {
    serve(|caller| {
        caller
            .get("finder", finder)?
            .worker
            .name_backend(caller, name)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_set_threads(finder: *mut Finder, threads: u32) -> Status {
    serve(|caller| {
        caller
            .get_mut("finder", finder)?
            .worker
            .set_threads(threads)
    })
}

/// The whole of a call that gives the number of pairs or entries found.
unsafe fn serve_search<'a>(
    (finder, table, query): (*mut Finder, *const Table, *const Query),
    found: *mut u64,
    work: impl FnOnce(&mut Caller<'a>, &mut Finder, &FilterTable, &Query) -> Result<usize>,
) -> Status {
    serve(|caller| {
        caller.count_into("found", found, |caller| {
            let finder = caller.get_mut("finder", finder)?;
            let table = &caller.get("table", table)?.shapes;
            let query = Query::read(caller, query, table)?;
            work(caller, finder, table, &query).map_err(|failure| failure.rebased(query.base))
        })
    })
}

fn optional_shifts<'a>(
    caller: &mut Caller<'a>,
    shifts: *mut i32,
    capacity: u64,
) -> Result<Option<&'a mut [[i32; 3]]>> {
    (!shifts.is_null())
        .then(|| caller.slice_mut("shifts", shifts.cast(), capacity))
        .transpose()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_pairs_into(
    finder: *mut Finder,
    table: *const Table,
    query: *const Query,
    pairs: *mut c_void,
    shifts: *mut i32,
    capacity: u64,
    found: *mut u64,
) -> Status {
    serve_search(
        (finder, table, query),
        found,
        |caller, finder, table, query| {
            let search = &query.to_rust(caller, &mut finder.coordinates)?;
            let mut pairs =
                Indices::<2>::borrow(caller, "pairs", pairs, query.index_type, capacity)?;
            let shifts = optional_shifts(caller, shifts, capacity)?;
            let found = finder.worker.run(query.len, |finder| match shifts {
                Some(shifts) => {
                    finder.pairs_with_shifts_into(table, search, pairs.narrow(), shifts)
                }
                None => finder.pairs_into(table, search, pairs.narrow()),
            })?;
            pairs.finish(found, query.base);
            Ok(found)
        },
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_rows_into(
    finder: *mut Finder,
    table: *const Table,
    query: *const Query,
    listing: u32,
    offsets: *mut c_void,
    offsets_capacity: u64,
    entries: *mut c_void,
    shifts: *mut i32,
    capacity: u64,
    found: *mut u64,
) -> Status {
    serve_search(
        (finder, table, query),
        found,
        |caller, finder, table, query| {
            let listing = match listing {
                HALF => Listing::Half,
                FULL => Listing::Full,
                other => fail!(
                    BAD_ARGUMENT,
                    "`listing` is {other}, not PAIRSIEVE_HALF or PAIRSIEVE_FULL"
                ),
            };
            // As `OUTPUT_TOO_SMALL`, its length would be taken for that of `entries`.
            let needed = query.owned() + 1;
            if offsets_capacity < needed {
                fail!(
                    BAD_ARGUMENT,
                    "`offsets` has room for {offsets_capacity} items, but {needed} are needed"
                );
            }
            let search = &query.to_rust(caller, &mut finder.coordinates)?;
            let offsets =
                Indices::<1>::borrow(caller, "offsets", offsets, query.offset_type, needed)?;
            let mut entries =
                Indices::<1>::borrow(caller, "entries", entries, query.index_type, capacity)?;
            let shifts = optional_shifts(caller, shifts, capacity)?;
            let (starts, narrow) = (&mut finder.offsets, entries.narrow().as_flattened_mut());
            let found = finder.worker.run(query.len, |finder| match shifts {
                Some(shifts) => {
                    finder.rows_with_shifts_into(table, search, listing, starts, narrow, shifts)
                }
                None => finder.rows_into(table, search, listing, starts, narrow),
            })?;
            offsets.fill_with_offsets(&finder.offsets, query.base)?;
            entries.finish(found, query.base);
            Ok(found)
        },
    )
}
