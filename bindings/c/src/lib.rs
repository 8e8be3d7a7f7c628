//! The functions of `include/pairsieve.h`, which documents them.
//!
//! Each hands its work to [`caller::serve`]. The caller's memory is reached only through the
//! [`Caller`](caller::Caller) that this provides, and every failure or panic leaves as a status.

#![expect(
    unsafe_op_in_unsafe_fn,
    reason = "each function passes the same promise, the header's, on to `serve`"
)]

#[deny(unsafe_op_in_unsafe_fn)]
mod caller;
mod cells;
mod column;
mod columns;
mod coordinates;
mod filter;
mod finder;
mod hits;
mod listed;
mod names;
mod outputs;
mod pairs;
mod payload;
mod query;
mod report;
mod shape;
mod sieve;
mod status;
mod table;
mod threads;
mod tracker;
mod view;
