//! Filters broad-phase collision pairs in bulk.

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
