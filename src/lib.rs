//! Filters broad-phase collision pairs in bulk: exactly, in input order, with SIMD and threads.
//!
//! A [`FilterTable`] holds each shape's [`Filter`] and the [`Rule`] between them. A [`Sieve`] takes a
//! list of candidate pairs, in any [`layout`], and keeps those that may collide.
//!
//! ```
//! use pairsieve::{Filter, FilterTable, Sieve};
//!
//! // Two parts of one tank, which ignore each other, and the terrain.
//! let filters = [Filter::new(2, !0, -1), Filter::new(2, !0, -1), Filter::DEFAULT];
//! let table = FilterTable::from_filters(&filters)?;
//!
//! let mut pairs = vec![[0u32, 1], [0, 2], [1, 2]];
//! Sieve::serial().retain(&table, &mut pairs)?;
//! assert_eq!(pairs, [[0, 2], [1, 2]]);
//! # Ok::<(), pairsieve::Error>(())
//! ```
//!
//! The [`oracle`] states the rule as plain code. [`Layers`], [`explain()`] and [`check()`] help to write
//! masks and to find mistakes in them.

mod array;
mod backend;
mod bitmask;
mod breakdown;
mod check;
mod error;
mod explain;
mod filter;
mod kernel;
mod keys;
mod layers;
pub mod layout;
mod names;
mod numbering;
pub mod oracle;
mod rule;
mod shape;
mod sieve;
mod suggest;
mod table;

pub use array::{Array, ArrayMut};
pub use backend::Backend;
pub use bitmask::{Change, changes};
pub use breakdown::{Breakdown, DroppedKinds, Kind};
pub use check::{Finding, Problem, Severity, check};
pub use error::{Error, Result};
pub use explain::{Direction, Explanation, explain};
pub use filter::Filter;
pub use layers::Layers;
pub use names::Names;
pub use rule::{Engine, GroupTest, LayerMatrix, MaskTest, Rule};
pub use shape::{Mode, Shape};
pub use sieve::Sieve;
pub use table::{FilterTable, TableBuilder};

/// Runs the manual's examples as doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
