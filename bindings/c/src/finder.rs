//! The handle of a finder, and its searches.

use std::ffi::{c_char, c_void};
use std::mem;

use pairsieve::{FilterTable, Threads};

use crate::caller::{Caller, free, serve};
use crate::names;
use crate::outputs::{Outputs, check_offsets_capacity, listing_from};
use crate::query::{Copies, Query};
use crate::status::{OK, Result, Status, fail};
use crate::table::Table;
use crate::threads::{ParallelFor, of_host};

#[derive(Default)]
pub struct Finder {
    finder: pairsieve::Finder,
    copies: Copies,
}

/// A call whose query has been read.
struct Call<'c> {
    finder: &'c mut pairsieve::Finder,
    table: Option<&'c FilterTable>,
    raw: &'c Query,
    query: &'c pairsieve::Query<'c>,
}

impl Call<'_> {
    fn find(self, caller: &mut Caller, outputs: Outputs) -> Result<usize> {
        let outputs = outputs.to_rust(caller, self.raw)?;
        Ok(self.finder.find(self.table, self.query, outputs)?)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_new(finder: *mut *mut Finder) -> Status {
    serve(|caller| {
        caller
            .out("finder", finder)?
            .write(Box::into_raw(Box::default()));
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
        let Finder { finder, .. } = caller.get_mut("finder", finder)?;
        let backend = names::available_backend(caller, name)?;
        *finder = mem::take(finder).with_backend(backend)?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_backend(
    finder: *const Finder,
    name: *mut *const c_char,
) -> Status {
    serve(|caller| {
        let backend = caller.get("finder", finder)?.finder.backend();
        caller.out("name", name)?.write(names::of_backend(backend));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_set_threads(finder: *mut Finder, threads: u32) -> Status {
    serve(|caller| set_threads(caller, finder, Threads::start(threads as usize)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_set_parallel_for(
    finder: *mut Finder,
    parallel_for: ParallelFor,
    context: *mut c_void,
    threads: u32,
) -> Status {
    serve(|caller| set_threads(caller, finder, of_host(parallel_for, context, threads)?))
}

fn set_threads(caller: &mut Caller, finder: *mut Finder, threads: Threads) -> Result<()> {
    let Finder { finder, .. } = caller.get_mut("finder", finder)?;
    *finder = mem::take(finder).with_threads(threads);
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_release_memory(finder: *mut Finder) -> Status {
    serve(|caller| {
        let finder = caller.get_mut("finder", finder)?;
        finder.copies = Copies::default();
        finder.finder.release_memory();
        Ok(())
    })
}

/// The whole of a call that gives the number of entries found.
unsafe fn serve_search<'a>(
    (finder, table, query): (*mut Finder, *const Table, *const Query),
    found: *mut u64,
    work: &dyn Fn(&mut Caller<'a>, Call) -> Result<usize>,
) -> Status {
    serve(|caller| {
        caller.count_into("found", found, |caller| {
            let Finder { finder, copies } = caller.get_mut("finder", finder)?;
            let table = (!table.is_null()).then(|| caller.get("table", table));
            let table = table.transpose()?.map(|table| &table.shapes);
            let raw = &Query::read(caller, query, table)?;
            let result = raw.run(caller, copies, &mut |caller, query| {
                work(
                    caller,
                    Call {
                        finder,
                        table,
                        raw,
                        query,
                    },
                )
            });
            result.map_err(|failure| failure.rebased(raw.base))
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_find(
    finder: *mut Finder,
    table: *const Table,
    query: *const Query,
    outputs: *mut Outputs,
    found: *mut u64,
) -> Status {
    serve_search((finder, table, query), found, &|caller, call| {
        let asked = caller.sized_struct("outputs", outputs)?;
        let Some(allocate) = asked.allocate else {
            return call.find(caller, asked);
        };
        let listing = asked.listing()?;
        let mut pairs = call.finder.search(call.table, call.query)?;
        let entries = pairs.len(listing);
        if allocate(outputs, entries as u64) != OK {
            fail!(
                UNAVAILABLE,
                "`outputs.allocate` failed for {entries} entries"
            );
        }
        let request = caller
            .sized_struct("outputs", outputs)?
            .to_rust(caller, call.raw)?;
        Ok(pairs.write(request)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_finder_count(
    finder: *mut Finder,
    table: *const Table,
    query: *const Query,
    listing: u32,
    found: *mut u64,
) -> Status {
    serve_search((finder, table, query), found, &|_, call| {
        let listing = listing_from(listing)?;
        Ok(call.finder.count(call.table, call.query, listing)?)
    })
}

/// A short form cannot leave out its array of indices.
fn require(name: &str, array: *mut c_void, capacity: u64) -> Result<()> {
    if array.is_null() && capacity != 0 {
        fail!(BAD_POINTER, "`{name}` is null");
    }
    Ok(())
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
    serve_search((finder, table, query), found, &|caller, call| {
        require("pairs", pairs, capacity)?;
        let outputs = Outputs {
            pairs,
            shifts,
            ..Outputs::of_short_form(call.raw, capacity)?
        };
        call.find(caller, outputs)
    })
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
    serve_search((finder, table, query), found, &|caller, call| {
        listing_from(listing)?;
        check_offsets_capacity(offsets_capacity, call.raw)?;
        require("entries", entries, capacity)?;
        let outputs = Outputs {
            listing,
            offsets_capacity,
            offsets,
            j: entries,
            shifts,
            ..Outputs::of_short_form(call.raw, capacity)?
        };
        call.find(caller, outputs)
    })
}
