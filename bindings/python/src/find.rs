//! The calls that search among boxes or points, each with the GIL released.

use std::cell::Cell;

use numpy::{Element, PyArray1};
use pairsieve::{ArrayMut, FilterTable, Listing, Query};
use pyo3::prelude::*;

use crate::arrays::{Array, items_mut};
use crate::query::Arguments;
use crate::runner::Call;

pub type Flat<'py, T> = Bound<'py, PyArray1<T>>;
/// The offsets of rows, the pairs or the rows' entries, and the shifts. What was not asked for is empty.
pub type Found<'py> = (Flat<'py, usize>, Flat<'py, u32>, Flat<'py, i32>);

thread_local! {
    /// The length of a thread's last result. The next step of a simulation finds about as many pairs.
    static LAST_LEN: Cell<usize> = const { Cell::new(0) };
}

/// Searches into new vectors, and hands their memory to NumPy.
pub fn find<'py>(
    py: Python<'py>,
    call: Call,
    arguments: &Arguments,
    has_shifts: bool,
) -> PyResult<Found<'py>> {
    let (query, mut offsets) = (arguments.query()?, Vec::new());
    let mut shifts = has_shifts.then(with_likely_room);
    let (len, indices) = if let Some(listing) = arguments.listing() {
        let mut entries = with_likely_room();
        let outs = (&mut offsets, &mut entries, shifts.as_mut());
        (rows(call, &query, listing, outs)?, entries)
    } else {
        let mut found = with_likely_room();
        let len = pairs(call, &query, &mut found, shifts.as_mut())?;
        (len, found.into_flattened())
    };
    LAST_LEN.set(len);
    let mut shifts = shifts.unwrap_or_default().into_flattened();
    if has_shifts && arguments.axes() == 2 {
        py.detach(|| drop_third_axis(&mut shifts));
    }
    Ok((adopt(py, offsets), adopt(py, indices), adopt(py, shifts)))
}

/// Searches into the caller's arrays, and returns the offsets and the result's length. The library
/// indexes by the offsets, so they must lie where no other thread can change them.
pub fn find_into<'py>(
    py: Python<'py>,
    call: Call,
    arguments: &Arguments,
    mut indices: Array,
    mut shifts: Option<Array>,
) -> PyResult<(Flat<'py, usize>, usize)> {
    let (query, mut offsets) = (arguments.query()?, Vec::new());
    let shifts = shifts.as_mut().map(items_mut::<[i32; 3]>).transpose()?;
    let len = if let Some(listing) = arguments.listing() {
        let outs = (&mut offsets, items_mut::<u32>(&mut indices)?, shifts);
        rows(call, &query, listing, outs)?
    } else {
        pairs(call, &query, items_mut::<[u32; 2]>(&mut indices)?, shifts)?
    };
    Ok((adopt(py, offsets), len))
}

fn pairs<P, S>(call: Call, query: &Query, out: &mut P, shifts: Option<&mut S>) -> PyResult<usize>
where
    P: ArrayMut<Item = [u32; 2]> + Send + ?Sized,
    S: ArrayMut<Item = [i32; 3]> + Send + ?Sized,
{
    let table: &FilterTable = &call.table;
    call.runner.find(call.py, |finder| match shifts {
        Some(shifts) => finder.pairs_with_shifts_into(table, query, out, shifts),
        None => finder.pairs_into(table, query, out),
    })
}

fn rows<E, S>(
    call: Call,
    query: &Query,
    listing: Listing,
    (offsets, entries, shifts): (&mut Vec<usize>, &mut E, Option<&mut S>),
) -> PyResult<usize>
where
    E: ArrayMut<Item = u32> + Send + ?Sized,
    S: ArrayMut<Item = [i32; 3]> + Send + ?Sized,
{
    let table: &FilterTable = &call.table;
    call.runner.find(call.py, |finder| match shifts {
        Some(shifts) => {
            finder.rows_with_shifts_into(table, query, listing, offsets, entries, shifts)
        }
        None => finder.rows_into(table, query, listing, offsets, entries),
    })
}

/// A vector that is unlikely to grow, which might move it.
fn with_likely_room<T>() -> Vec<T> {
    let (mut items, len) = (Vec::new(), LAST_LEN.get());
    // If this is refused, the search asks for what it really needs.
    _ = items.try_reserve_exact(len + len / 8);
    items
}

fn drop_third_axis(shifts: &mut Vec<i32>) {
    let len = shifts.len() / 3;
    (0..len).for_each(|pair| shifts.copy_within(3 * pair..3 * pair + 2, 2 * pair));
    shifts.truncate(2 * len);
}

fn adopt<T: Element>(py: Python<'_>, mut items: Vec<T>) -> Flat<'_, T> {
    items.shrink_to_fit();
    PyArray1::from_vec(py, items)
}
