//! The geometry of a periodic cell.
//!
//! A sheared cell is thin, so a cutoff reaches many of its images. The same lattice also has a basis of
//! short, nearly orthogonal vectors. Fractions and *steps* count those; *shifts* count the caller's vectors.

use std::array::from_fn;

use super::query::Cell;
use super::spread::sort_few;

/// The most images of the cell that a cutoff may reach.
const MAX_IMAGES: f64 = 1e6;
/// A cell is singular if its volume is less than this share of the product of its edges.
const FLAT: f64 = 1e-9;
/// With this share or more, another basis would gain little.
const PLUMP: f64 = 0.5;
/// A margin for the rounding of fractional coordinates.
const MARGIN: f64 = 1e-5;
/// The largest shift that a step across the cutoff may be.
const MAX_SHIFT: f64 = (1 << 29) as f64;

pub(super) type Vector = [f64; 3];

const IDENTITY: [Vector; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// Open space is the default: every vector is zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Lattice {
    /// The caller's.
    pub vectors: [Vector; 3],
    /// The shift of one step along each axis.
    pub basis: [Vector; 3],
    /// A point's product with each is its fractional coordinate.
    duals: [Vector; 3],
    /// The steps that a unit of length spans along each axis.
    density: Vector,
}

impl Lattice {
    /// Fails with what is wrong with the cell.
    pub fn new(cell: &Cell, cutoff: f64) -> Result<Self, &'static str> {
        const SINGULAR: &str = "is singular: its periodic vectors are not independent";
        let Cell {
            vectors, periodic, ..
        } = *cell;
        if !vectors.as_flattened().iter().all(|value| value.is_finite()) {
            return Err("has a number that is not finite");
        }
        let (mut duals, plumpness) = duals_of(vectors, periodic).ok_or(SINGULAR)?;
        let mut basis = IDENTITY;
        if plumpness < PLUMP {
            basis = reduce(cell);
            duals =
                (duals_of(basis.map(|shift| combine(shift, vectors)), periodic).ok_or(SINGULAR)?).0;
        }
        let lattice = Self {
            vectors,
            basis,
            duals,
            density: duals.map(length),
        };
        let steps = lattice.reach(cutoff).map(f64::ceil);
        let images: f64 = steps.iter().map(|steps| 2.0 * steps + 1.0).product();
        if images > MAX_IMAGES || images.is_nan() {
            return Err("is too small: the cutoff reaches more than 1,000,000 of its images");
        }
        match lattice
            .most_cells(steps)
            .iter()
            .all(|&cells| cells < MAX_SHIFT)
        {
            true => Ok(lattice),
            false => Err("is so sheared that its shifts do not fit 32 bits"),
        }
    }

    pub fn is_reduced(&self) -> bool {
        self.basis != IDENTITY
    }

    /// How many steps a distance spans along each axis, or a little more. It is 0 along an open one.
    #[inline(always)]
    pub fn reach(&self, distance: f64) -> Vector {
        let along = |axis: usize| match self.density[axis] {
            0.0 => 0.0,
            density => distance * density * (1.0 + MARGIN) + MARGIN,
        };
        [along(0), along(1), along(2)]
    }

    /// The least distance between two opposite faces.
    pub fn thickness(&self) -> f64 {
        self.density.into_iter().fold(0.0, f64::max).recip()
    }

    /// A bound on the shift of at most so many steps in either direction.
    pub fn most_cells(&self, steps: Vector) -> Vector {
        combine(steps, self.basis.map(|shift| shift.map(f64::abs)))
    }

    #[inline(always)]
    pub fn fractions(&self, point: Vector) -> Vector {
        let [a, b, c] = self.duals;
        [dot(a, point), dot(b, point), dot(c, point)]
    }

    #[inline(always)]
    pub fn shift(&self, steps: Vector) -> Vector {
        combine(steps, self.basis)
    }

    /// By how much a shift moves a point, rounded as the caller is told.
    #[inline(always)]
    pub fn translation(&self, shift: Vector) -> Vector {
        combine(shift, self.vectors)
    }

    /// Whether no image of `offset` has a square below `own`.
    pub fn is_nearest(&self, offset: Vector, own: f64) -> bool {
        let square = |steps| square(add(offset, self.translation(self.shift(steps))));
        let (fractions, reach) = (self.fractions(offset), self.reach(own.sqrt()));
        // Usually the nearest is the one that rounding finds.
        let rounded = fractions.map(|fraction| -fraction.round());
        let [xs, ys, zs] = from_fn(|axis| {
            let rest = fractions[axis] + rounded[axis];
            let steps = (-reach[axis] - rest).ceil() as i32..=(reach[axis] - rest).floor() as i32;
            steps.map(move |step| rounded[axis] + f64::from(step))
        });
        square(rounded) >= own && { xs }.all(|x| {
            ys.clone()
                .all(|y| zs.clone().all(|z| square([x, y, z]) >= own))
        })
    }
}

/// The dual of each periodic vector, and the least sine between a vector and the span of the others.
fn duals_of(vectors: [Vector; 3], periodic: [bool; 3]) -> Option<([Vector; 3], f64)> {
    // Unit vectors, so that no product overflows.
    let lengths = vectors.map(length);
    let units: [Vector; 3] = from_fn(|axis| scale(vectors[axis], lengths[axis].recip()));
    let (mut duals, mut plumpness) = ([[0.0; 3]; 3], 1.0);
    for axis in (0..3).filter(|&axis| periodic[axis]) {
        let other = |step| Some((axis + step) % 3).filter(|&other| periodic[other]);
        let normal = match (other(1), other(2)) {
            (Some(b), Some(c)) => cross(units[b], units[c]),
            (Some(b), None) | (None, Some(b)) => cross(cross(units[b], units[axis]), units[b]),
            (None, None) => units[axis],
        };
        let volume = dot(units[axis], normal);
        if volume.is_nan() || volume.abs() <= FLAT {
            return None;
        }
        duals[axis] = scale(normal, volume.recip() / lengths[axis]);
        plumpness = volume.abs().min(plumpness);
    }
    Some((duals, plumpness))
}

/// A basis of short vectors, by the algorithm of Lenstra, Lenstra and Lovász. Any basis gives the right
/// pairs, so it may stop early.
fn reduce(cell: &Cell) -> [Vector; 3] {
    let mut axes = [0, 1, 2];
    sort_few(&mut axes, |&a, &b| cell.periodic[b].cmp(&cell.periodic[a]));
    let rank = cell
        .periodic
        .iter()
        .filter(|&&is_periodic| is_periodic)
        .count();
    let longest = cell.vectors.map(length).into_iter().fold(0.0, f64::max);
    let vectors = cell.vectors.map(|vector| scale(vector, longest.recip()));
    let along = |vector, other| dot(vector, other) / square(other);
    let reject = |vector, other| add(vector, scale(other, -along(vector, other)));

    let (mut basis, mut next) = (IDENTITY, 1);
    for _ in 0..200 {
        if next >= rank {
            break;
        }
        let first = combine(basis[axes[0]], vectors);
        let heights = [first, reject(combine(basis[axes[1]], vectors), first)];
        let mut shift = basis[axes[next]];
        for earlier in (0..next).rev() {
            let times = along(combine(shift, vectors), heights[earlier]).round();
            shift = add(shift, scale(basis[axes[earlier]], -times));
        }
        if !shift.iter().all(|cells| cells.abs() < MAX_SHIFT / 8.0) {
            break;
        }
        basis[axes[next]] = shift;
        let rest = (heights[..next - 1].iter()).fold(combine(shift, vectors), |rest, &height| {
            reject(rest, height)
        });
        if square(rest) < 0.75 * square(heights[next - 1]) {
            basis.swap(axes[next], axes[next - 1]);
            next = (next - 1).max(1);
        } else {
            next += 1;
        }
    }
    basis
}

/// The sum of each of `vectors` times its weight.
#[inline(always)]
fn combine([x, y, z]: Vector, [a, b, c]: [Vector; 3]) -> Vector {
    add(add(scale(a, x), scale(b, y)), scale(c, z))
}

#[inline(always)]
pub(super) fn add(a: Vector, b: Vector) -> Vector {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
pub(super) fn sub(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn scale([x, y, z]: Vector, factor: f64) -> Vector {
    [x * factor, y * factor, z * factor]
}

#[inline(always)]
pub(super) fn square(vector: Vector) -> f64 {
    dot(vector, vector)
}

fn length(vector @ [x, y, z]: Vector) -> f64 {
    match square(vector) {
        square @ 1e-290..1e290 => square.sqrt(),
        _ => x.hypot(y).hypot(z),
    }
}

#[inline(always)]
fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    from_fn(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}
