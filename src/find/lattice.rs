//! The geometry of a periodic cell.

use std::array::from_fn;
use std::ops::RangeInclusive;

use super::query::Cell;
use crate::{Error, Result};

/// The most images of the cell that a cutoff may reach.
const MAX_IMAGES: f64 = 1e6;
/// A cell is singular if its volume is less than this share of the product of its edges.
const FLAT: f64 = 1e-9;
/// A margin for the rounding of fractional coordinates.
const MARGIN: f64 = 1e-5;

pub(super) type Vector = [f64; 3];

/// Open space is the default: every vector is zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Lattice {
    pub vectors: [Vector; 3],
    /// A point's product with each is its fractional coordinate.
    duals: [Vector; 3],
}

impl Lattice {
    pub fn new(cell: &Cell, cutoff: f64) -> Result<Self> {
        let bad = |problem| {
            Err(Error::BadArgument {
                name: "cell",
                problem,
            })
        };
        if !cell
            .vectors
            .as_flattened()
            .iter()
            .all(|value| value.is_finite())
        {
            return bad("has a number that is not finite");
        }
        // Unit vectors, so that no product overflows.
        let lengths = cell.vectors.map(|[x, y, z]| x.hypot(y).hypot(z));
        let units: [Vector; 3] =
            from_fn(|axis| cell.vectors[axis].map(|value| value / lengths[axis]));
        let mut duals = [[0.0; 3]; 3];
        for axis in (0..3).filter(|&axis| cell.periodic[axis]) {
            let other = |step| {
                Some((axis + step) % 3)
                    .filter(|&other| cell.periodic[other])
                    .map(|other| units[other])
            };
            let normal = match (other(1), other(2)) {
                (Some(b), Some(c)) => cross(b, c),
                (Some(b), None) | (None, Some(b)) => cross(cross(b, units[axis]), b),
                (None, None) => units[axis],
            };
            let volume = dot(units[axis], normal);
            if volume.is_nan() || volume.abs() <= FLAT {
                return bad("is singular: its periodic vectors are not independent");
            }
            duals[axis] = normal.map(|value| value / volume / lengths[axis]);
        }
        let lattice = Self {
            vectors: cell.vectors,
            duals,
        };
        let images: f64 = lattice
            .reach(cutoff)
            .map(|reach| 2.0 * reach.ceil() + 1.0)
            .iter()
            .product();
        match images <= MAX_IMAGES {
            true => Ok(lattice),
            false => bad("is too small: the cutoff reaches more than 1,000,000 of its images"),
        }
    }

    /// How many cells a distance spans along each axis, or a little more. It is 0 along an open one.
    pub fn reach(&self, distance: f64) -> Vector {
        let margin = |cells: f64| {
            if cells > 0.0 {
                cells * (1.0 + MARGIN) + MARGIN
            } else {
                cells
            }
        };
        self.duals
            .map(|[x, y, z]| margin(distance * x.hypot(y).hypot(z)))
    }

    #[inline(always)]
    pub fn fractions(&self, point: Vector) -> Vector {
        let [a, b, c] = self.duals;
        [dot(a, point), dot(b, point), dot(c, point)]
    }

    /// `point`, moved by so many cells.
    #[inline(always)]
    pub fn shifted(&self, point: Vector, shift: Vector) -> Vector {
        let [a, b, c] = self.vectors;
        let along = |axis: usize| {
            point[axis] + (shift[0] * a[axis] + shift[1] * b[axis] + shift[2] * c[axis])
        };
        [along(0), along(1), along(2)]
    }

    /// Whether no image of `offset` is shorter than the one with `shift`.
    pub fn is_nearest(&self, offset: Vector, shift: Vector) -> bool {
        let square = |shift| square(self.shifted(offset, shift));
        let (own, fractions) = (square(shift), self.fractions(offset));
        // Usually the nearest is the one that rounding finds.
        let rounded = fractions.map(|fraction| -fraction.round());
        let reach = self.reach(own.sqrt());
        let ranges =
            from_fn(|axis| between(fractions[axis] + rounded[axis], -reach[axis], reach[axis]));
        let mut others =
            shifts(ranges).map(|step| from_fn(|axis| rounded[axis] + f64::from(step[axis])));
        square(rounded) >= own && others.all(|other| square(other) >= own)
    }
}

/// The shifts that bring a fractional coordinate between `low` and `high`.
#[inline(always)]
pub(super) fn between(fraction: f64, low: f64, high: f64) -> RangeInclusive<i32> {
    (low - fraction).ceil() as i32..=(high - fraction).floor() as i32
}

/// Every shift within three ranges.
#[inline(always)]
pub(super) fn shifts([a, b, c]: [RangeInclusive<i32>; 3]) -> impl Iterator<Item = [i32; 3]> {
    let plane = move |a| b.clone().map(move |b| [a, b]);
    a.flat_map(plane)
        .flat_map(move |[a, b]| c.clone().map(move |c| [a, b, c]))
}

#[inline(always)]
pub(super) fn square(vector: Vector) -> f64 {
    dot(vector, vector)
}

#[inline(always)]
fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    from_fn(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}
