//! The finder against brute force.

mod cases;
mod errors;
mod properties;
mod runaways;
mod scale;
mod threads;

use pairsieve::{Filter, FilterTable};

/// A table that keeps every pair.
fn open_table(shapes: usize) -> FilterTable {
    FilterTable::from_filters(&vec![Filter::DEFAULT; shapes]).unwrap()
}
