//! Boxes or points, one row per shape.

mod header;
mod names;
mod npy;
mod text;

use anyhow::{Result, ensure};

use super::Source;
use super::keys::Key;

/// What a row holds. The value is its number of corners.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Points = 1,
    Boxes = 2,
}

impl Kind {
    /// Whether `width` numbers make one of these in 2D or 3D.
    fn fits(self, width: usize) -> bool {
        [2, 3].map(|axes| axes * self as usize).contains(&width)
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Points => {
                "points need the columns `x,y` or `x,y,z`; choose others with --columns"
            }
            Self::Boxes => {
                "boxes need the columns `xmin,ymin,xmax,ymax`, with `zmin` and `zmax` in 3D; choose others with --columns"
            }
        }
    }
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
    /// The columns of ids and names.
    pub keys: Vec<Key>,
    /// The names of the columns that were not read.
    pub ignored: Vec<String>,
}

impl Coordinates {
    /// Where `shape` stands, for a message.
    pub fn place(&self, shape: usize) -> String {
        match self.lines.get(shape) {
            Some(line) => format!("line {line} (shape {shape})"),
            None => format!("row {shape}"),
        }
    }
}

/// Reads exactly `shapes` rows from `.npy` or text, whichever the first bytes show.
///
/// `wanted` are the names or numbers of the columns, if the user chose them.
pub fn parse(
    mut source: Source,
    kind: Kind,
    shapes: usize,
    wanted: &[String],
) -> Result<Coordinates> {
    ensure!(
        wanted.is_empty() || kind.fits(wanted.len()),
        "--columns needs 2 or 3 columns for points, and 4 or 6 for boxes, the lower corner first"
    );
    match source.starts_with(crate::npy::MAGIC)? {
        true => npy::read(source, kind, shapes, wanted),
        false => text::read(source, kind, shapes, wanted),
    }
}

fn miscounted(rows: impl std::fmt::Display, shapes: usize) -> String {
    format!("there are {rows} rows, but the filters give {shapes} shapes; each shape needs one row")
}
