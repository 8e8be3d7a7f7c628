//! What the caller wants of a file.

use anyhow::{Result, ensure};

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

    pub(super) fn advice(self) -> String {
        let need = match self {
            Self::Points => "points need the columns `x,y` or `x,y,z`",
            Self::Boxes => "boxes need `xmin,ymin,xmax,ymax`, with `zmin` and `zmax` in 3D",
        };
        format!("{need}; choose others with --columns")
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
        let chosen = row::chosen(names, self.radii.map_or(&[], std::slice::from_ref));
        let reword = |error: anyhow::Error| error.to_string().replace("--columns", "the radii");
        Ok(chosen.map_err(reword).map_err(anyhow::Error::msg)?.pop())
    }

    pub(super) fn expect_rows(&self, rows: u64) -> Result<()> {
        let shapes = self.shapes.map_or(rows, |shapes| shapes as u64);
        ensure!(
            rows == shapes,
            "there are {rows} rows, but the filters give {shapes} shapes"
        );
        ensure!(
            rows <= MAX_SHAPES as u64,
            "past the limit of {MAX_SHAPES} shapes"
        );
        Ok(())
    }

    /// Fails if no row may follow `rows` others.
    pub(super) fn expect_room(&self, rows: usize) -> Result<()> {
        let most = self.shapes.unwrap_or(MAX_SHAPES);
        let whose = self.shapes.map_or("the limit of", |_| "the filters'");
        ensure!(
            rows < most,
            "there are more rows than {whose} {most} shapes"
        );
        Ok(())
    }
}
