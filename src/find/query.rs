//! What to search for.

use std::fmt;
use std::panic::RefUnwindSafe;

use super::real::{Float, Reals};
use crate::{Error, Result};

/// Boxes, points or spheres, and the settings of a search among them.
///
/// Making one checks nothing and costs nothing: the [`Finder`](crate::Finder) that uses it checks it.
///
/// ```
/// use pairsieve::{Finder, Outputs, Query};
///
/// let points = [[0.5, 1.0], [9.5, 1.0]];
/// let query = Query::points(&points, 1.0).in_cell([[10.0, 0.0], [0.0, 10.0]], [true; 2]);
///
/// let (mut pairs, mut shifts) = (Vec::<[u32; 2]>::new(), Vec::new());
/// Finder::serial().find(None, &query, Outputs::new().pairs(&mut pairs).shifts(&mut shifts))?;
/// assert_eq!((pairs, shifts), (vec![[0, 1]], vec![[-1, 0]]));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<'a> {
    pub(super) shapes: Set<'a>,
    pub(super) others: Option<Set<'a>>,
    pub(super) reach: Reach<'a>,
    pub(super) cells: Cells<'a>,
    pub(super) systems: Option<&'a [usize]>,
    pub(super) other_systems: Option<&'a [usize]>,
    pub(super) owned: Option<usize>,
    pub(super) max_pairs: Option<usize>,
    pub(super) is_strict: bool,
    pub(super) exclude_nearest_only: bool,
    pub(super) interrupt: Option<Interrupt<'a>>,
}

/// The coordinates of points, or the bounds of boxes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Set<'a> {
    pub lower: Reals<'a>,
    pub upper: Option<Reals<'a>>,
    pub axes: usize,
}

/// How near two shapes must be.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reach<'a> {
    Overlap,
    Cutoff(f64),
    Radii(Reals<'a>),
    Types {
        types: &'a [u32],
        cutoffs: Cutoffs<'a>,
    },
}

/// A square matrix, row by row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cutoffs<'a> {
    pub values: Reals<'a>,
    pub types: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Cells<'a> {
    Open,
    Shared(Cell),
    Each(&'a [Cell]),
}

/// The cell of one system: a vector for each axis, and whether the points repeat along it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// An axis that is not periodic has a vector of zeros.
    pub(super) vectors: [[f64; 3]; 3],
    pub(super) periodic: [bool; 3],
    pub(super) axes: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Interrupt<'a>(pub &'a (dyn Fn() -> bool + Sync + RefUnwindSafe));

impl<'a> Query<'a> {
    /// The most pairs that a search may keep, unless [`max_pairs`](Self::max_pairs) says otherwise.
    pub const MAX_PAIRS: usize = 1_000_000_000;

    /// Boxes in `D` = 2 or 3 dimensions that overlap or touch. Their bounds may be infinite.
    pub fn boxes<T: Float, const D: usize>(lower: &'a [[T; D]], upper: &'a [[T; D]]) -> Self {
        Self::of_boxes(Set::new(lower, Some(upper)))
    }

    /// Points in `D` = 2 or 3 dimensions that are at most `cutoff` apart.
    ///
    /// Two points are neighbours if `(dx * dx + dy * dy) + dz * dz <= cutoff * cutoff`, with each operation
    /// rounded to `T`. For a cutoff below 1e-18 or above 1e18, whose square `f32` may not hold, it is `f64`.
    pub fn points<T: Float, const D: usize>(points: &'a [[T; D]], cutoff: T) -> Self {
        Self::new(Set::new(points, None), Reach::Cutoff(cutoff.into()))
    }

    /// Spheres or circles whose centres are at most `radii[i] + radii[j]` apart. The test is that of
    /// [`points`](Self::points), in `f64`.
    pub fn spheres<T: Float, const D: usize>(centres: &'a [[T; D]], radii: &'a [T]) -> Self {
        Self::new(Set::new(centres, None), Reach::Radii(T::erase(radii)))
    }

    /// Points that are at most the cutoff of their two `types` apart. `cutoffs` is a symmetric matrix, row
    /// by row, and types count from 0. The test is that of [`points`](Self::points), in `f64`.
    pub fn typed_points<T: Float, const D: usize>(
        points: &'a [[T; D]],
        types: &'a [u32],
        cutoffs: &'a [T],
    ) -> Self {
        let cutoffs = Cutoffs {
            values: T::erase(cutoffs),
            types: cutoffs.len().isqrt(),
        };
        Self::new(Set::new(points, None), Reach::Types { types, cutoffs })
    }

    pub(crate) fn of_boxes(boxes: Set<'a>) -> Self {
        Self::new(boxes, Reach::Overlap)
    }

    fn new(shapes: Set<'a>, reach: Reach<'a>) -> Self {
        Self {
            shapes,
            others: None,
            reach,
            cells: Cells::Open,
            systems: None,
            other_systems: None,
            owned: None,
            max_pairs: None,
            is_strict: false,
            exclude_nearest_only: false,
            interrupt: None,
        }
    }

    /// Finds only pairs `[i, j]` of box `i` of the query and box `j` of these. A table lists the query's
    /// shapes, and then these.
    pub fn against_boxes<T: Float, const D: usize>(
        mut self,
        lower: &'a [[T; D]],
        upper: &'a [[T; D]],
    ) -> Self {
        self.others = Some(Set::new(lower, Some(upper)));
        self
    }

    /// Finds only pairs `[i, j]` of point `i` of the query and point `j` of these. A table, the radii and the
    /// types list the query's points, and then these.
    pub fn against_points<T: Float, const D: usize>(mut self, points: &'a [[T; D]]) -> Self {
        self.others = Some(Set::new(points, None));
        self
    }

    /// Repeats the points along those of the cell's `vectors` that are `periodic`. The other vectors are
    /// not read. The cell may be triclinic or smaller than the cutoff, and points may lie outside it.
    ///
    /// Each image of a pair is found once, and so are a point's own images. For a pair `[i, j]` with the
    /// shift `s`, the vector is `(points[j] - points[i]) + ((s[0] * a + s[1] * b) + s[2] * c)`. If any axis
    /// is periodic, it and the distance are computed in `f64`, whatever the type of the points.
    pub fn in_cell<const D: usize>(self, vectors: [[f64; D]; D], periodic: [bool; D]) -> Self {
        self.with_cell(Cell::new(vectors, periodic))
    }

    /// Is [`in_cell`](Self::in_cell) for a [`Cell`] that is already made.
    pub fn with_cell(mut self, cell: Cell) -> Self {
        self.cells = Cells::Shared(cell);
        self
    }

    /// Searches many systems, which do not meet each other. System `s` has the shapes from `offsets[s]` up
    /// to `offsets[s + 1]`. Indices count through all, and results come system by system.
    pub fn in_systems(mut self, offsets: &'a [usize]) -> Self {
        self.systems = Some(offsets);
        self
    }

    /// The offsets of the same systems in the second set.
    pub fn others_in_systems(mut self, offsets: &'a [usize]) -> Self {
        self.other_systems = Some(offsets);
        self
    }

    /// Gives each system a cell of its own, in place of one for all.
    pub fn in_cells(mut self, cells: &'a [Cell]) -> Self {
        self.cells = Cells::Each(cells);
        self
    }

    /// Treats all but the first `count` shapes as ghosts. No pair of two ghosts is found.
    pub fn owned(mut self, count: usize) -> Self {
        self.owned = Some(count);
        self
    }

    /// Leaves out boxes that only touch, and points whose distance, as it is reported, equals the cutoff.
    pub fn strict(mut self) -> Self {
        self.is_strict = true;
        self
    }

    /// Stops the search with [`TooManyPairs`](crate::Error::TooManyPairs) once it has kept more than `limit`
    /// pairs, in place of [`MAX_PAIRS`](Self::MAX_PAIRS). A pair of a full list counts once.
    pub fn max_pairs(mut self, limit: usize) -> Self {
        self.max_pairs = Some(limit);
        self
    }

    /// Lets bodies and exclusions drop only the nearest image of a pair, as the bonded exclusions of
    /// molecular dynamics do. Images that tie for the nearest are all dropped.
    #[doc(alias = "exclude_nearest_only")]
    pub fn excluding_nearest_image_only(mut self) -> Self {
        self.exclude_nearest_only = true;
        self
    }

    /// Asks `should_stop` every few milliseconds, on each of the call's threads, and ends the call with
    /// [`Interrupted`](crate::Error::Interrupted) once it says so.
    pub fn interrupted_by(
        mut self,
        should_stop: &'a (dyn Fn() -> bool + Sync + RefUnwindSafe),
    ) -> Self {
        self.interrupt = Some(Interrupt(should_stop));
        self
    }

    /// The shapes of both sets.
    pub(super) fn len(&self) -> usize {
        self.shapes.len() + self.others.map_or(0, Set::len)
    }

    /// The shapes that have a row.
    pub(super) fn rows(&self) -> usize {
        self.owned.unwrap_or(self.shapes.len())
    }

    /// The set that has a shape, and its index there.
    #[inline]
    pub(super) fn locate(&self, shape: usize) -> (Set<'a>, usize) {
        match (self.others, shape.checked_sub(self.shapes.len())) {
            (Some(others), Some(index)) => (others, index),
            _ => (self.shapes, shape),
        }
    }
}

impl<'a> Set<'a> {
    pub fn new<T: Float, const D: usize>(lower: &'a [[T; D]], upper: Option<&'a [[T; D]]>) -> Self {
        const { assert!(D == 2 || D == 3, "shapes have 2 or 3 dimensions") };
        Self {
            lower: T::erase(lower.as_flattened()),
            upper: upper.map(|upper| T::erase(upper.as_flattened())),
            axes: D,
        }
    }

    #[inline]
    pub fn len(self) -> usize {
        match self.axes {
            2 => self.lower.len() / 2,
            _ => self.lower.len() / 3,
        }
    }
}

impl Cutoffs<'_> {
    #[inline]
    pub fn get(self, a: usize, b: usize) -> f64 {
        self.values.get(a * self.types + b)
    }
}

impl Cell {
    /// A cell as [`Query::in_cell`] takes it.
    #[must_use]
    pub fn new<const D: usize>(vectors: [[f64; D]; D], periodic: [bool; D]) -> Self {
        const { assert!(D == 2 || D == 3, "a cell has 2 or 3 dimensions") };
        let mut cell = Self {
            axes: D,
            ..Self::default()
        };
        for axis in (0..D).filter(|&axis| periodic[axis]) {
            cell.vectors[axis][..D].copy_from_slice(&vectors[axis]);
            cell.periodic[axis] = true;
        }
        cell
    }

    /// A cell from one length, a length for each axis, or its vectors one after the other. `periodic` has a
    /// flag for each of the 2 or 3 axes.
    ///
    /// ```
    /// use pairsieve::{Cell, Error};
    ///
    /// let strip = Cell::new([[8.0, 0.0], [0.0, 0.0]], [true, false]);
    /// for numbers in [&[8.0][..], &[8.0, -1.0], &[8.0, 0.0, 3.0, 5.0]] {
    ///     assert_eq!(Cell::from_numbers(numbers, &[true, false])?, strip);
    /// }
    /// let flat = Cell::from_numbers(&[8.0, -1.0], &[true, true]);
    /// assert!(matches!(flat, Err(Error::BadCellLength { axis: 1, .. })));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::BadCellLength`] if a periodic axis has a length of 0 or less, which is how some programs mark
    /// an open one. [`Error::BadArgument`] for any other count of numbers or flags.
    pub fn from_numbers(numbers: &[f64], periodic: &[bool]) -> Result<Self> {
        let (count, axes) = (numbers.len(), periodic.len());
        let bad = |name, problem| Err(Error::BadArgument { name, problem });
        let are_lengths = match (axes, count) {
            (2, 1 | 2) | (3, 1 | 3) => true,
            (2, 4) | (3, 9) => false,
            (2, _) => return bad("cell", "needs 1 or 2 lengths in 2D, or 2 vectors of 2"),
            (3, _) => return bad("cell", "needs 1 or 3 lengths in 3D, or 3 vectors of 3"),
            _ => return bad("periodic", "needs a flag for each of 2 or 3 axes"),
        };
        let mut cell = Self {
            axes,
            ..Self::default()
        };
        for axis in (0..axes).filter(|&axis| periodic[axis]) {
            let vector = &mut cell.vectors[axis];
            if are_lengths {
                vector[axis] = numbers[axis % count];
            } else {
                vector[..axes].copy_from_slice(&numbers[axis * axes..][..axes]);
            }
            if *vector == [0.0; 3] || are_lengths && vector[axis] < 0.0 {
                let length = vector[axis].to_string();
                return Err(Error::BadCellLength { axis, length });
            }
            cell.periodic[axis] = true;
        }
        Ok(cell)
    }
}

impl fmt::Debug for Interrupt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Interrupt")
    }
}
