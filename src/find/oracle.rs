//! The search as plain code: every shape against every other. It shares only the checks of the input with
//! the finder.

use std::array::from_fn;

use super::lattice::Lattice;
use super::query::{Query, Shapes, check_interval, check_position};
use super::real::Reals;
use crate::error::reserve;
use crate::oracle::judge_in;
use crate::{Error, FilterTable, Result};

type Vector = [f64; 3];

impl Query<'_> {
    /// Every pair that a [`Finder`](crate::Finder) must find, with its shift, in ascending order. It takes
    /// time in the square of the shapes, and is meant for checking.
    ///
    /// # Errors
    /// Those of a finder, for bad input.
    pub fn brute_force(&self, table: &FilterTable) -> Result<Vec<([u32; 2], [i32; 3])>> {
        let owned = self.check(table)?;
        if let (Some(cell), Shapes::Points { cutoff, .. }) = (self.periodic_cell(), self.shapes) {
            Lattice::new(&cell, cutoff)?;
        }
        let shapes: Vec<_> = (0..table.len())
            .filter_map(|index| Some((index, table.shape(index)?)))
            .collect();
        for (&(shape, _), axis) in shapes
            .iter()
            .flat_map(|shape| (0..self.axes).map(move |axis| (shape, axis)))
        {
            match self.shapes {
                Shapes::Boxes { lower, upper } => check_interval(
                    shape,
                    axis,
                    self.of(lower, shape)[axis],
                    self.of(upper, shape)[axis],
                ),
                Shapes::Points { points, .. } => {
                    check_position(shape, axis, self.of(points, shape)[axis])
                }
            }?;
        }

        let (duals, mut found, mut images) = (self.duals(), Vec::new(), Vec::new());
        for (place, &(a, first)) in shapes.iter().enumerate().filter(|(_, (a, _))| *a < owned) {
            for &(b, second) in &shapes[place..] {
                images.clear();
                self.near_images(a, b, duals, &mut images);
                let nearest = images
                    .iter()
                    .map(|&(_, square)| square)
                    .fold(f64::INFINITY, f64::min);
                for &(shift, square) in images.iter().filter(|(shift, _)| a != b || *shift > [0; 3])
                {
                    let is_bonded = !self.bonds_are_nearest || square == nearest;
                    if judge_in(table, [a, b], [first, second], is_bonded).keep {
                        let too_far = Error::BadCoordinate {
                            shape: b,
                            axis: 0,
                            problem: "its shift does not fit 32 bits",
                        };
                        let [Ok(x), Ok(y), Ok(z)] = shift.map(i32::try_from) else {
                            return Err(too_far);
                        };
                        let len = found.len() + 1;
                        if len > self.max_pairs {
                            return Err(Error::TooManyPairs {
                                limit: self.max_pairs,
                            });
                        }
                        reserve(&mut found, len, "the output")?;
                        found.push(([a as u32, b as u32], [x, y, z]));
                    }
                }
            }
        }
        Ok(found)
    }

    /// Adds each shift at which `b` is near `a`, with the squared distance.
    fn near_images(
        &self,
        a: usize,
        b: usize,
        duals: [Vector; 3],
        images: &mut Vec<([i64; 3], f64)>,
    ) {
        let (points, cutoff) = match self.shapes {
            Shapes::Points { points, cutoff } => (points, cutoff),
            Shapes::Boxes { lower, upper } => {
                let reaches =
                    |a, b| (0..3).all(|axis| self.of(lower, a)[axis] <= self.of(upper, b)[axis]);
                return images.extend((reaches(a, b) && reaches(b, a)).then_some(([0; 3], 0.0)));
            }
        };
        let (from, to) = (self.of(points, a), self.of(points, b));
        if self.is_narrow() {
            let [x, y, z] = from_fn(|axis| to[axis] as f32 - from[axis] as f32);
            let is_near = x * x + y * y + z * z <= cutoff as f32 * cutoff as f32;
            return images.extend(is_near.then_some(([0; 3], 0.0)));
        }
        let (offset, [u, v, w]): (Vector, _) = (
            from_fn(|axis| to[axis] - from[axis]),
            self.periodic_cell().unwrap_or_default().vectors,
        );
        let [xs, ys, zs] = duals.map(|dual| {
            let (middle, reach) = (-dot(dual, offset), cutoff * dot(dual, dual).sqrt());
            // The conversions saturate and turn a NaN into 0, as for an open axis and an infinite offset.
            let slack = if reach > 0.0 { 0.01 } else { 0.0 };
            (middle - reach - slack).ceil() as i64..=(middle + reach + slack).floor() as i64
        });
        for x in xs {
            for (y, z) in ys.clone().flat_map(|y| zs.clone().map(move |z| (y, z))) {
                let moved = from_fn(|axis| {
                    offset[axis] + (x as f64 * u[axis] + y as f64 * v[axis] + z as f64 * w[axis])
                });
                if dot(moved, moved) <= cutoff * cutoff {
                    images.push(([x, y, z], dot(moved, moved)));
                }
            }
        }
    }

    /// For each periodic vector, one whose product with it is 1, and with the others 0.
    fn duals(&self) -> [Vector; 3] {
        let cell = self.periodic_cell().unwrap_or_default();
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

    fn of(&self, values: Reals, shape: usize) -> Vector {
        from_fn(|axis| {
            if axis < self.axes {
                values.get(shape * self.axes + axis)
            } else {
                0.0
            }
        })
    }
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
