//! Filters broad-phase collision pairs in bulk.

#![allow(dead_code)]

mod backend;
mod error;
mod filter;
mod keys;
mod numbering;
pub mod oracle;
mod rule;
mod shape;
mod table;

pub use backend::Backend;
pub use error::{Error, Result};
pub use filter::Filter;
pub use rule::{Engine, GroupTest, LayerMatrix, MaskTest, Rule};
pub use shape::{Mode, Shape};
pub use table::{FilterTable, TableBuilder};
