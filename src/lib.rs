//! Filters broad-phase collision pairs in bulk.

#![allow(dead_code)]

mod backend;
mod check;
mod error;
mod explain;
mod filter;
mod keys;
mod layers;
mod names;
mod numbering;
pub mod oracle;
mod rule;
mod shape;
mod suggest;
mod table;

pub use backend::Backend;
pub use check::{Finding, Problem, Severity, check};
pub use error::{Error, Result};
pub use explain::{Direction, Explanation, explain};
pub use filter::Filter;
pub use layers::Layers;
pub use names::Names;
pub use rule::{Engine, GroupTest, LayerMatrix, MaskTest, Rule};
pub use shape::{Mode, Shape};
pub use table::{FilterTable, TableBuilder};
