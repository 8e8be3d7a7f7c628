//! Every backend against the oracle. `docs/testing.md` is the guide.
//!
//! It is one binary because each would compile every layout again.

mod allocator;
mod bitmasks;
mod boundaries;
mod breakdown;
mod cases;
mod churn;
mod conformance;
mod effort;
mod errors;
mod find;
mod formats;
#[cfg(unix)]
mod guard_pages;
mod properties;
mod resources;
mod rules;
mod support;
mod tables;
#[cfg(feature = "rayon")]
mod threads;
mod track;
