//! Every backend against the oracle, through the public API. `docs/testing.md` is the guide.
//!
//! It is one binary because each would compile every layout again.

mod boundaries;
mod effort;
mod properties;
mod support;
#[cfg(feature = "rayon")]
mod threads;
