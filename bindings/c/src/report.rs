//! What changed between two bitmasks, and why pairs are dropped.

use pairsieve::Sieve;
use pairsieve::oracle::Line;

use crate::caller::{ReadOnly, serve};
use crate::filter::Batch;
use crate::pairs::{Pairs, with_list};
use crate::status::{Status, fail};
use crate::table::Table;

#[repr(C)]
pub struct Change {
    position: u64,
    began: u64,
}

#[repr(C)]
pub struct DroppedKinds {
    category: [u64; 2],
    mask: [u64; 2],
    layer: [u32; 2],
    dropped: u64,
}

#[repr(C)]
pub struct Totals {
    pairs: u64,
    kept: u64,
    dropped_by: [u64; 16],
    kinds: u64,
    is_exact: u64,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_changes(
    before: *const u64,
    after: *const u64,
    words_len: u64,
    changes: *mut Change,
    capacity: u64,
    count: *mut u64,
) -> Status {
    serve(|caller| {
        let before = caller.slice("before", before, words_len)?;
        let after = caller.slice("after", after, words_len)?;
        let mut slots = caller.slice_mut("changes", changes, capacity)?.iter_mut();
        let count = caller.out("count", count)?.write(0);
        for change in pairsieve::changes(before, after)? {
            let (position, began) = match change {
                pairsieve::Change::Began(position) => (position as u64, 1),
                pairsieve::Change::Ended(position) => (position as u64, 0),
            };
            if let Some(slot) = slots.next() {
                *slot = Change { position, began };
            }
            *count += 1;
        }
        if *count > capacity {
            fail!(
                OUTPUT_TOO_SMALL,
                "`changes` has room for {capacity} items, but {count} are needed"
            );
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_breakdown(
    sieve: *mut Sieve,
    table: *const Table,
    pairs: *const Pairs,
    kinds: *mut DroppedKinds,
    capacity: u64,
    totals: *mut Totals,
) -> Status {
    serve(|caller| {
        let (slots, totals) = (
            caller.slice_mut("kinds", kinds, capacity)?,
            caller.out("totals", totals)?,
        );
        let breakdown = Batch(sieve, table, pairs).run(caller, |caller, sieve, table, pairs| {
            with_list!(pairs, caller, ReadOnly, |list| Ok(
                sieve.breakdown(table, list)?
            ))
        })?;

        let (kinds, base) = (
            breakdown.kinds(),
            caller.inspect("table", table, 1, |table| table[0].base)?,
        );
        for (slot, kinds) in slots.iter_mut().zip(&kinds) {
            let both = [kinds.first, kinds.second];
            *slot = DroppedKinds {
                category: both.map(|kind| kind.category),
                mask: both.map(|kind| kind.mask),
                layer: both.map(|kind| kind.layer + base),
                dropped: kinds.dropped,
            };
        }
        let mut dropped_by = [0; _];
        for &line in Line::ALL {
            dropped_by[line as usize] = breakdown.dropped_by(line);
        }
        totals.write(Totals {
            pairs: breakdown.pairs(),
            kept: breakdown.kept(),
            dropped_by,
            kinds: kinds.len().min(slots.len()) as u64,
            is_exact: breakdown.is_exact().into(),
        });
        Ok(())
    })
}
