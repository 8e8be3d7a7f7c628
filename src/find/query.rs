//! What to search for.

use super::real::{Float, Reals};
use crate::{Error, FilterTable, Result};

/// Boxes or points, one for each slot of a table, and the settings of a search among them.
///
/// Making one checks nothing and costs nothing: the [`Finder`](crate::Finder) that uses it checks it.
///
/// ```
/// use pairsieve::{Filter, FilterTable, Finder, Query};
///
/// let table = FilterTable::from_filters(&[Filter::DEFAULT; 2])?;
/// let points = [[0.5, 1.0], [9.5, 1.0]];
/// let query = Query::points(&points, 1.0).in_cell([[10.0, 0.0], [0.0, 10.0]], [true; 2]);
///
/// let (mut pairs, mut shifts) = (Vec::new(), Vec::new());
/// Finder::serial().pairs_with_shifts_into(&table, &query, &mut pairs, &mut shifts)?;
/// assert_eq!((pairs, shifts), (vec![[0, 1]], vec![[-1, 0, 0]]));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<'a> {
    pub(super) shapes: Shapes<'a>,
    pub(super) axes: usize,
    pub(super) cell: Option<Cell>,
    pub(super) owned: Option<usize>,
    pub(super) max_pairs: usize,
    pub(super) bonds_are_nearest: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Shapes<'a> {
    Boxes { lower: Reals<'a>, upper: Reals<'a> },
    Points { points: Reals<'a>, cutoff: f64 },
}

/// A cell in three dimensions. An axis that is not periodic has a vector of zeros.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    pub vectors: [[f64; 3]; 3],
    pub periodic: [bool; 3],
    axes: usize,
}

impl<'a> Query<'a> {
    /// Boxes in `D` = 2 or 3 dimensions that overlap or touch. Their bounds may be infinite.
    pub fn boxes<T: Float, const D: usize>(lower: &'a [[T; D]], upper: &'a [[T; D]]) -> Self {
        let (lower, upper) = (
            T::erase(lower.as_flattened()),
            T::erase(upper.as_flattened()),
        );
        Self::new::<D>(Shapes::Boxes { lower, upper })
    }

    /// Points in `D` = 2 or 3 dimensions that are at most `cutoff` apart.
    ///
    /// Two points are neighbours if `(dx * dx + dy * dy) + dz * dz <= cutoff * cutoff`, with each operation
    /// rounded to `T`. For a cutoff below 1e-18 or above 1e18, whose square `f32` may not hold, it is `f64`.
    pub fn points<T: Float, const D: usize>(points: &'a [[T; D]], cutoff: T) -> Self {
        let (points, cutoff) = (T::erase(points.as_flattened()), cutoff.into());
        Self::new::<D>(Shapes::Points { points, cutoff })
    }

    fn new<const D: usize>(shapes: Shapes<'a>) -> Self {
        const { assert!(D == 2 || D == 3, "shapes have 2 or 3 dimensions") };
        Self {
            shapes,
            axes: D,
            cell: None,
            owned: None,
            max_pairs: usize::MAX,
            bonds_are_nearest: false,
        }
    }

    /// Repeats the points along those of the cell's `vectors` that are `periodic`. The other vectors are
    /// not read. The cell may be triclinic or smaller than the cutoff, and points may lie outside it.
    ///
    /// Each image of a pair is found once, and so are a point's own images. For a pair `[i, j]` with the
    /// shift `s`, the offset is `(points[j] - points[i]) + ((s[0] * a + s[1] * b) + s[2] * c)`. If any axis
    /// is periodic, it and the distance are computed in `f64`, whatever the type of the points.
    pub fn in_cell<const D: usize>(mut self, vectors: [[f64; D]; D], periodic: [bool; D]) -> Self {
        const { assert!(D == 2 || D == 3, "a cell has 2 or 3 dimensions") };
        let cell = self.cell.insert(Cell {
            axes: D,
            ..Cell::default()
        });
        for axis in (0..D).filter(|&axis| periodic[axis]) {
            cell.vectors[axis][..D].copy_from_slice(&vectors[axis]);
            cell.periodic[axis] = true;
        }
        self
    }

    /// Treats all but the first `count` shapes as ghosts. No pair of two ghosts is found.
    pub fn owned(self, count: usize) -> Self {
        Self {
            owned: Some(count),
            ..self
        }
    }

    /// Stops the search with [`Error::TooManyPairs`] once it has kept more than `limit` pairs.
    pub fn max_pairs(self, limit: usize) -> Self {
        Self {
            max_pairs: limit,
            ..self
        }
    }

    /// Lets bodies and exclusions drop only the nearest image of a pair, as the bonded exclusions of
    /// molecular dynamics do. Images that tie for the nearest are all dropped.
    pub fn excluding_nearest_image_only(self) -> Self {
        Self {
            bonds_are_nearest: true,
            ..self
        }
    }

    /// The cell, if any axis is periodic.
    pub(super) fn periodic_cell(&self) -> Option<Cell> {
        self.cell.filter(|cell| cell.periodic.contains(&true))
    }

    /// Whether distances are computed in `f32`.
    pub(super) fn is_narrow(&self) -> bool {
        matches!(
            self.shapes,
            Shapes::Points {
                points: Reals::F32(_),
                cutoff: 1e-18..=1e18
            }
        ) && self.periodic_cell().is_none()
    }

    /// Checks all but the coordinates and the cell's shape. Returns how many shapes are owned.
    pub(super) fn check(&self, table: &FilterTable) -> Result<usize> {
        let bad = |name, problem| Err(Error::BadArgument { name, problem });
        let check_len =
            |name, values: Reals| Error::check_len(name, values.len() / self.axes, table.len());
        match self.shapes {
            Shapes::Boxes { .. } if self.cell.is_some() => {
                return bad("cell", "is only for points");
            }
            Shapes::Boxes { lower, upper } => {
                check_len("lower", lower).and(check_len("upper", upper))?
            }
            Shapes::Points { cutoff, .. } if !(cutoff > 0.0 && cutoff.is_finite()) => {
                return bad("cutoff", "must be positive and finite");
            }
            Shapes::Points { points, cutoff } => {
                check_len("points", points)?;
                self.check_scale(table, points, cutoff)?;
            }
        }
        match (self.cell, self.owned) {
            (Some(cell), _) if cell.axes != self.axes => {
                bad("cell", "must have as many dimensions as the points")
            }
            (_, Some(owned)) if owned > table.len() => {
                bad("owned", "is more than the table's length")
            }
            (_, owned) => Ok(owned.unwrap_or(table.len())),
        }
    }

    /// Where the cutoff's square overflows or underflows, no distance's may, or far points would be neighbours.
    fn check_scale(&self, table: &FilterTable, points: Reals, cutoff: f64) -> Result<()> {
        let extremes = match cutoff {
            ..1e-150 => f64::from_bits(1)..1e-130,
            1e150.. => 1e149..f64::INFINITY,
            _ => return Ok(()),
        };
        let is_extreme = |at: usize| {
            extremes.contains(&points.get(at).abs()) && table.get(at / self.axes).is_some()
        };
        match (0..points.len()).any(is_extreme) {
            true => Err(Error::BadArgument {
                name: "cutoff",
                problem: "and the points are too large or too small to be squared; change their unit",
            }),
            false => Ok(()),
        }
    }
}

/// An error unless one axis of a box can be searched.
#[inline(always)]
pub(super) fn check_interval(shape: usize, axis: usize, lower: f64, upper: f64) -> Result<()> {
    let problem = match () {
        () if lower <= upper => return Ok(()),
        () if lower.is_nan() => "the lower bound is NaN",
        () if upper.is_nan() => "the upper bound is NaN",
        () => "the lower bound is above the upper",
    };
    Err(Error::BadCoordinate {
        shape,
        axis,
        problem,
    })
}

/// An error unless one axis of a point can be searched.
#[inline(always)]
pub(super) fn check_position(shape: usize, axis: usize, position: f64) -> Result<()> {
    let problem = match () {
        () if position.is_finite() => return Ok(()),
        () if position.is_nan() => "the coordinate is NaN",
        () => "the coordinate is infinite",
    };
    Err(Error::BadCoordinate {
        shape,
        axis,
        problem,
    })
}
