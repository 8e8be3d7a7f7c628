//! Asking for a large table's memory before it is built.
//!
//! Its arrays and hash maps would abort the process where the system refuses them. So a bound on all of
//! them is asked for first, and given back untouched.

use std::hint::black_box;

use crate::Result;
use crate::error::reserve;

/// Fewer shapes than this are not worth a second pass.
pub(super) const MANY: usize = 1 << 19;
/// The bytes of a category, a mask and a group.
pub(super) const FILTER: u64 = 24;
/// The most bytes of a shape's other columns, its key and its record.
pub(super) const SHAPE: u64 = 52;

/// Fails unless the system grants `bytes`.
pub(super) fn expect(bytes: u64) -> Result<()> {
    if bytes < MANY as u64 * FILTER {
        return Ok(());
    }
    let mut probe = Vec::<u8>::new();
    reserve(
        &mut probe,
        bytes.try_into().unwrap_or(usize::MAX),
        "the table",
    )?;
    black_box(probe);
    Ok(())
}

/// The most bytes that it takes to number `values`. No more are distinct than their changes or their range.
pub(super) fn numbered(values: impl Iterator<Item = i64>) -> u64 {
    let (mut lowest, mut highest, mut last, mut changes) = (0, 0, 0, 0);
    for value in values {
        (lowest, highest) = (value.min(lowest), value.max(highest));
        changes += u64::from(value != last);
        last = value;
    }
    80 * changes.min(highest.abs_diff(lowest))
}

/// The most bytes of `pairs` listed pairs among `shapes`.
pub(super) fn listed(shapes: usize, pairs: usize) -> u64 {
    match pairs {
        0 => 0,
        _ => 40 * (shapes as u64 + pairs as u64),
    }
}
