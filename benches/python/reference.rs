//! What a Rust caller gets, timed in Rust. `traces.py` loads this, so that both use the same memory.

use std::slice;
use std::time::Instant;

use pairsieve::{FilterTable, Sieve};

/// Filters `pairs` into `out` a number of times, stores the last run's time, and returns its count.
///
/// # Safety
/// The three columns must have `shapes` items, and `pairs` and `out`, which are distinct, `len`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn time_filter(
    columns: &[*const u64; 3],
    shapes: usize,
    pairs: *const [u32; 2],
    out: *mut [u32; 2],
    len: usize,
    runs: usize,
    nanoseconds: &mut u64,
) -> usize {
    // SAFETY: the caller vouches for each array.
    let ([categories, masks, groups], pairs, out) = unsafe {
        (
            columns.map(|column| slice::from_raw_parts(column, shapes)),
            slice::from_raw_parts(pairs, len),
            slice::from_raw_parts_mut(out, len),
        )
    };
    let table = FilterTable::from_columns(categories, masks, bytemuck::cast_slice(groups))
        .expect("the columns are of one length");
    let (mut sieve, mut kept) = (Sieve::serial(), 0);
    for _ in 0..runs {
        let start = Instant::now();
        kept = sieve
            .filter_into(&table, pairs, out)
            .expect("the trace's indices were checked");
        *nanoseconds = start.elapsed().as_nanos() as u64;
    }
    kept
}
