//! What a caller asks for, and the plain data that it gets.

use anyhow::{Result, bail};

use crate::input::row;

const MAX_SHAPES: usize = 30_000_000;

/// What a row holds. The value is its number of corners.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Points = 1,
    Boxes = 2,
}

impl Kind {
    /// Whether `width` numbers make one of these in 2D or 3D.
    pub(super) fn fits(self, width: usize) -> bool {
        [2, 3].map(|axes| axes * self as usize).contains(&width)
    }
}

pub struct Request<'a> {
    pub kind: Kind,
    /// How a shell command would name the file.
    pub file_name: &'a str,
    /// The number of shapes, if a file of filters fixes it.
    pub shapes: Option<usize>,
    /// The user's columns of coordinates and of radii, by name or by number from 1.
    pub columns: &'a [String],
    pub radii: Option<&'a String>,
    /// Whether a column with this name is to be kept as text.
    pub wants: &'a dyn Fn(&str) -> bool,
}

impl Request<'_> {
    pub(super) fn radii_among(&self, names: &[String]) -> Result<Option<usize>> {
        match row::chosen(names, self.radii.map_or(&[], std::slice::from_ref)) {
            Ok(mut chosen) => Ok(chosen.pop()),
            Err(error) => bail!(error.to_string().replacen("--columns", "the radii", 1)),
        }
    }

    /// `rows`, if a frame may have that many.
    pub(super) fn rows(&self, rows: u64) -> Result<u64> {
        match self.shapes.map(|shapes| shapes as u64) {
            Some(all) if rows != all => bail!("{rows} rows, but the filters give {all} shapes"),
            _ if rows > MAX_SHAPES as u64 => bail!("past the limit of {MAX_SHAPES} shapes"),
            _ => Ok(rows),
        }
    }
}

pub type Take<'a> = &'a mut dyn FnMut(Frame) -> bool;

/// Every point and then any radii, or every lower corner and then every upper one.
pub enum Values {
    F32(Vec<f32>),
    F64(Vec<f64>),
}

impl Default for Values {
    fn default() -> Self {
        Self::F64(Vec::new())
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub vectors: [[f64; 3]; 3],
    /// `None` if the file does not say.
    pub periodic: Option<[bool; 3]>,
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub(super) text: String,
    pub(super) cells: Vec<std::ops::Range<usize>>,
}

impl Column {
    pub fn cell(&self, shape: usize) -> &str {
        &self.text[self.cells[shape].clone()]
    }
}

#[derive(Default)]
pub struct Frame {
    pub values: Values,
    pub axes: usize,
    pub shapes: usize,
    /// The line of each shape. Empty for an array.
    pub lines: Vec<u64>,
    /// The columns that were wanted as text, and the names of those that were not read.
    pub columns: Vec<Column>,
    pub ignored: Vec<String>,
    pub cell: Option<Cell>,
    pub timestep: Option<i64>,
    pub has_next: bool,
    /// Whether nothing shows the last number of the file to be whole.
    pub may_be_cut: bool,
}
