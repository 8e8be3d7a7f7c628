//! Finds and filters collision pairs: exactly, in a fixed order, with SIMD and threads.
//!
//! A [`FilterTable`] holds each shape's [`Filter`] and the [`Rule`] between them. Which pairs may collide
//! can then be asked in four ways:
//!
//! | The caller has | It uses |
//! | --- | --- |
//! | Boxes, points or spheres | A [`Finder`] |
//! | Boxes that move from step to step | A [`Tracker`] |
//! | A list of candidate pairs, in any [`layout`] | A [`Sieve`] |
//! | Its own tree walk, and one pair at a time | A [`View`] |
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

// The modules that may hold `unsafe` say so where they are declared.
#![deny(unsafe_code)]

mod advice;
#[expect(unsafe_code, reason = "intrinsics")]
mod arch;
#[expect(unsafe_code, reason = "outputs grow without being cleared first")]
mod array;
mod bitmask;
mod error;
mod find;
mod index;
mod kernel;
pub mod layout;
mod named;
mod rule;
mod sieve;
mod table;
mod threads;
mod track;

#[doc(hidden)]
pub use advice::suggest::closest;
pub use advice::{
    Breakdown, Direction, DroppedKinds, Explanation, Finding, Kind, Layers, Names, Problem,
    Severity, check, explain,
};
pub use arch::Backend;
pub use array::{Array, ArrayMut};
pub use bitmask::{Change, changes};
pub use error::{Error, Result};
pub use find::{Cell, Finder, Float, Found, Listing, Neighbor, Outputs, Query};
pub use rule::{Engine, Filter, GroupTest, LayerMatrix, MaskTest, Mode, Rule, Shape, oracle};
pub use sieve::Sieve;
pub use table::{FilterTable, TableBuilder, View};
pub use threads::{ParallelFor, Threads};
pub use track::{Changes, Tracker};

/// Runs the manual's examples as doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
