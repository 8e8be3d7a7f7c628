//! The search as plain code: every shape against every other. It shares only the checks of the input, and the
//! cutting into systems, with the finder.

use std::array::from_fn;

use super::images::Images;
use super::query::{Query, Reach};
use super::real::Reals;
use super::system::{Input, System};
use super::types::TypeRadii;
use crate::error::reserve;
use crate::oracle::judge_in;
use crate::{Error, FilterTable, Result};

type Vector = [f64; 3];

/// All that a search can say of one pair. Boxes have zeros for all but their indices.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[non_exhaustive]
pub struct Neighbor {
    /// The indices, as in a half list.
    pub pair: [u32; 2],
    /// The cells by which the second point is shifted.
    pub shift: [i32; 3],
    /// From the first point to the second, rounded to the points' type.
    pub vector: [f64; 3],
    /// Its length, rounded likewise.
    pub distance: f64,
}

/// One image of a pair.
struct Image {
    shift: [i64; 3],
    vector: Vector,
    square: f64,
}

impl Query<'_> {
    /// Every pair that a [`Finder`](crate::Finder) must find, with its shift, in ascending order. It takes
    /// time in the square of the shapes, and is meant for checking.
    ///
    /// # Errors
    /// Those of a finder, for bad input.
    pub fn brute_force(&self, table: &FilterTable) -> Result<Vec<([u32; 2], [i32; 3])>> {
        let found = self.brute_force_neighbors(Some(table))?;
        Ok(found
            .iter()
            .map(|found| (found.pair, found.shift))
            .collect())
    }

    /// [`brute_force`](Self::brute_force) with every quantity, and with or without a table.
    pub fn brute_force_neighbors(&self, table: Option<&FilterTable>) -> Result<Vec<Neighbor>> {
        self.check(table)?;
        let (mut found, mut radii) = (Vec::new(), TypeRadii::default());
        radii.cover(self)?;
        let input = Input {
            query: self,
            table,
            type_radii: radii.get(),
        };
        for system in (0..self.system_count()).map(|number| input.system(number)) {
            Images::default().prepare(&system)?;
            let is_live = |&shape: &usize| table.is_none_or(|table| table.shape(shape).is_some());
            for a in system.own.clone().filter(is_live) {
                let later = if self.others.is_some() {
                    0..0
                } else {
                    a..system.own.end
                };
                for b in later.chain(system.others.clone()).filter(is_live) {
                    self.add_pair(&system, [a, b], &mut found)?;
                }
            }
        }
        Ok(found)
    }

    fn add_pair(
        &self,
        system: &System,
        [a, b]: [usize; 2],
        found: &mut Vec<Neighbor>,
    ) -> Result<()> {
        let images = self.near_images(system, a, b);
        let nearest = images
            .iter()
            .map(|image| image.square)
            .fold(f64::INFINITY, f64::min);
        for image in images.iter().filter(|image| a != b || image.shift > [0; 3]) {
            let is_bonded = !self.exclude_nearest_only || image.square == nearest;
            let is_dropped = |table: &FilterTable| {
                let shapes = [a, b].map(|shape| table.shape(shape).unwrap_or_default());
                !judge_in(table, [a, b], shapes, is_bonded).keep
            };
            let distance = self.round(image.square.sqrt());
            let is_at_cutoff = self
                .cutoff(a, b)
                .is_some_and(|cutoff| distance >= self.round(cutoff));
            if system.input.table.is_some_and(is_dropped) || self.is_strict && is_at_cutoff {
                continue;
            }
            let [Ok(x), Ok(y), Ok(z)] = image.shift.map(i32::try_from) else {
                return Err(Error::bad_coordinate(
                    b,
                    0,
                    "its shift does not fit 32 bits",
                ));
            };
            let (len, limit) = (found.len() + 1, self.max_pairs.unwrap_or(Self::MAX_PAIRS));
            if len > limit {
                return Err(Error::TooManyPairs { limit });
            }
            reserve(found, len, "the output")?;
            found.push(Neighbor {
                pair: [a as u32, self.locate(b).1 as u32],
                shift: [x, y, z],
                vector: image.vector.map(|value| self.round(value)),
                distance,
            });
        }
        Ok(())
    }

    /// Each image of `b` that is near `a`.
    fn near_images(&self, system: &System, a: usize, b: usize) -> Vec<Image> {
        let here = |vector, square| Image {
            shift: [0; 3],
            vector,
            square,
        };
        let ([from, a_upper], [to, b_upper]) = (self.corners(a), self.corners(b));
        let Some(cutoff) = self.cutoff(a, b) else {
            let reaches = |low: f64, high: f64| {
                if self.is_strict {
                    low < high
                } else {
                    low <= high
                }
            };
            let overlap = |axis: usize| {
                reaches(from[axis], b_upper[axis]) && reaches(to[axis], a_upper[axis])
            };
            return Vec::from_iter(
                (0..self.shapes.axes)
                    .all(overlap)
                    .then(|| here([0.0; 3], 0.0)),
            );
        };
        if system.is_narrow() {
            let vector @ [x, y, z] = from_fn(|axis| to[axis] as f32 - from[axis] as f32);
            let square = x * x + y * y + z * z;
            let is_near = square <= cutoff as f32 * cutoff as f32;
            return Vec::from_iter(is_near.then(|| here(vector.map(f64::from), square.into())));
        }
        let offset: Vector = from_fn(|axis| to[axis] - from[axis]);
        let [u, v, w] = system.cell.unwrap_or_default().vectors;
        let [xs, ys, zs] = duals(system).map(|dual| {
            let (middle, reach) = (-dot(dual, offset), cutoff * dot(dual, dual).sqrt());
            // The conversions saturate and turn a NaN into 0, as for an open axis and an infinite offset.
            let slack = if dual == [0.0; 3] { 0.0 } else { 0.01 };
            (middle - reach - slack).ceil() as i64..=(middle + reach + slack).floor() as i64
        });
        let mut images = Vec::new();
        for x in xs {
            for (y, z) in ys.clone().flat_map(|y| zs.clone().map(move |z| (y, z))) {
                let vector = from_fn(|axis| {
                    offset[axis] + (x as f64 * u[axis] + y as f64 * v[axis] + z as f64 * w[axis])
                });
                let square = dot(vector, vector);
                if square <= cutoff * cutoff {
                    images.push(Image {
                        shift: [x, y, z],
                        vector,
                        square,
                    });
                }
            }
        }
        images
    }

    /// `None` for boxes.
    fn cutoff(&self, a: usize, b: usize) -> Option<f64> {
        match self.reach {
            Reach::Overlap => None,
            Reach::Cutoff(cutoff) => Some(cutoff),
            Reach::Radii(radii) => Some(radii.get(a) + radii.get(b)),
            Reach::Types { types, cutoffs } => {
                Some(cutoffs.get(types[a] as usize, types[b] as usize))
            }
        }
    }

    /// The bounds of a box, or a point twice.
    fn corners(&self, shape: usize) -> [Vector; 2] {
        let (set, index) = self.locate(shape);
        let read = |values: Reals| {
            from_fn(|axis| {
                if axis < set.axes {
                    values.get(index * set.axes + axis)
                } else {
                    0.0
                }
            })
        };
        [read(set.lower), read(set.upper.unwrap_or(set.lower))]
    }

    fn round(&self, value: f64) -> f64 {
        if self.shapes.lower.is_f32() {
            (value as f32).into()
        } else {
            value
        }
    }
}

/// For each periodic vector, one whose product with it is 1, and with the others 0.
fn duals(system: &System) -> [Vector; 3] {
    let Some(cell) = system.cell else {
        return [[0.0; 3]; 3];
    };
    // Takes from `vector` its part along `other`.
    let reject = |vector: Vector, other: Vector| match dot(other, other) {
        0.0 => vector,
        square => from_fn(|axis| vector[axis] - other[axis] * dot(vector, other) / square),
    };
    from_fn(|axis| {
        let [own, next, last] = from_fn(|step| cell.vectors[(axis + step) % 3]);
        let height = reject(reject(own, next), reject(last, next));
        height.map(|value| {
            if cell.periodic[axis] {
                value / dot(height, height)
            } else {
                0.0
            }
        })
    })
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
