//! Boxes or points, one row a shape.

mod npy;
mod text;

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};

use super::source::{self, Source};
use crate::message::label;

/// What a row holds. The value is its number of corners.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Points = 1,
    Boxes = 2,
}

pub enum Values {
    F32(Vec<f32>),
    F64(Vec<f64>),
}

pub struct Coordinates {
    /// Every point, or every lower corner and then every upper one.
    pub values: Values,
    pub axes: usize,
    /// The line of each shape. Empty for an array.
    pub lines: Vec<u64>,
    /// The names of the columns that were not read.
    pub ignored: Vec<String>,
}

pub fn read(path: &Path, kind: Kind, shapes: usize) -> Result<Coordinates> {
    let read = || parse(Source::open(path)?, kind, shapes);
    read().with_context(|| label(path))
}

/// Reads exactly `shapes` rows from `.npy` or text, whichever the first bytes show.
pub fn parse(bytes: impl Read, kind: Kind, shapes: usize) -> Result<Coordinates> {
    match source::peek(bytes)? {
        (start, bytes) if start.starts_with(crate::npy::MAGIC) => npy::read(bytes, kind, shapes),
        (_, bytes) => text::read(bytes, kind, shapes),
    }
}

fn miscounted(rows: impl std::fmt::Display, shapes: usize) -> String {
    format!("there are {rows} rows, but the filters give {shapes} shapes; each shape needs one row")
}
