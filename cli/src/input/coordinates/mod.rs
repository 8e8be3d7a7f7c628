//! Boxes or points, one row per shape.

mod npy;
mod text;

use anyhow::Result;

use super::Source;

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

/// Reads exactly `shapes` rows from `.npy` or text, whichever the first bytes show.
pub fn parse(mut source: Source, kind: Kind, shapes: usize) -> Result<Coordinates> {
    match source.starts_with(crate::npy::MAGIC)? {
        true => npy::read(source, kind, shapes),
        false => text::read(source, kind, shapes),
    }
}

fn miscounted(rows: impl std::fmt::Display, shapes: usize) -> String {
    format!("there are {rows} rows, but the filters give {shapes} shapes; each shape needs one row")
}
