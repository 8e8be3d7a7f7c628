//! A few hundred pairs of one system, and their vectors as the caller is told that they are computed.
//!
//! Close calls and outputs both come from here, so a distance agrees with the test that found its pair.

use super::images::{Images, Step};
use super::lattice::{Vector, add, square, sub};
use super::real::with_layout;
use super::system::System;
use crate::Result;

/// The most pairs in a block. All of its columns fit the first-level cache.
pub(super) const BLOCK: usize = 256;

pub(super) struct Block {
    pub len: usize,
    /// Local indices.
    pub firsts: [u32; BLOCK],
    pub seconds: [u32; BLOCK],
    /// Each pair's place in its [`steps`](Self::steps).
    pub codes: [u32; BLOCK],
    /// Among wrapped points, each pair has a step of its own.
    own_steps: [Step; BLOCK],
    pub vectors: [Vector; BLOCK],
}

impl Block {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            len: 0,
            firsts: [0; BLOCK],
            seconds: [0; BLOCK],
            codes: [0; BLOCK],
            own_steps: [Step::default(); BLOCK],
            vectors: [[0.0; 3]; BLOCK],
        }
    }

    /// Takes pairs of a local index and an id.
    #[inline(always)]
    pub fn fill(&mut self, images: &Images, pairs: impl ExactSizeIterator<Item = [u32; 2]>) {
        let packing = images.packing;
        self.len = pairs.len();
        let columns = self
            .firsts
            .iter_mut()
            .zip(&mut self.seconds)
            .zip(&mut self.codes);
        for (((first, second), code), [local, id]) in columns.zip(pairs) {
            (*first, *second, *code) = (local, packing.local(id), packing.code(id));
        }
    }

    /// Makes each step count from where the caller's points are. A shift past 32 bits is an error if
    /// `needs_shifts`.
    pub fn unwrap(&mut self, system: &System, images: &Images, needs_shifts: bool) -> Result<()> {
        const WHOLE: f64 = (3_u64 << 51) as f64;
        let len = if images.wraps.is_empty() {
            0
        } else {
            self.len.min(BLOCK)
        };
        for at in 0..len {
            let wrap = |local: u32| images.wraps[local as usize];
            let [x, y, z, _] = images.steps[self.codes[at] as usize].shift;
            let shift = add(
                sub(wrap(self.seconds[at]), wrap(self.firsts[at])),
                [x.into(), y.into(), z.into()],
            );
            let fits = |axis: usize| shift[axis].abs() <= i32::MAX.into();
            if !(fits(0) & fits(1) & fits(2)) && needs_shifts {
                let problem =
                    "the point is more than 2^31 cells from a neighbour, which no shift can say";
                let axis = (0..3).take_while(|&axis| fits(axis)).count();
                return Err(system.bad_coordinate(
                    self.firsts[at].max(self.seconds[at]),
                    axis,
                    problem,
                ));
            }
            // `as` would saturate, which takes several instructions.
            let narrow = |axis: usize| (shift[axis] + WHOLE).to_bits() as i32;
            self.codes[at] = at as u32;
            self.own_steps[at] = Step {
                translation: images.lattice.translation(shift),
                shift: [narrow(0), narrow(1), narrow(2), 0],
            };
        }
        Ok(())
    }

    /// What the codes stand for, once it is [unwrapped](Self::unwrap).
    #[inline(always)]
    pub fn steps<'a>(&'a self, images: &'a Images) -> &'a [Step] {
        if images.wraps.is_empty() {
            &images.steps
        } else {
            &self.own_steps
        }
    }

    /// Computes the vectors, once it is [unwrapped](Self::unwrap). The difference of two `f32` is exact enough in
    /// `f64` to be rounded again as if it had been computed in `f32`.
    pub fn measure(&mut self, system: &System, images: &Images) {
        let steps = if images.wraps.is_empty() {
            &images.steps[..]
        } else {
            &self.own_steps
        };
        let pairs = self.firsts.iter().zip(&self.seconds).zip(&self.codes);
        with_layout!(system.is_f32(), system.axes(), |T, D| {
            let points = system.lower::<T, D>();
            for (vector, ((&first, &second), &code)) in
                self.vectors[..self.len].iter_mut().zip(pairs)
            {
                *vector = add(
                    sub(points.vector(second), points.vector(first)),
                    steps[code as usize].translation,
                );
            }
        });
    }

    /// Whether each pair is within its cutoff, once it is [measured](Self::measure).
    pub fn verdicts(&self, system: &System) -> impl Iterator<Item = bool> {
        let (is_narrow, is_f32, is_strict) = (
            system.is_narrow(),
            system.is_f32(),
            system.input.query.is_strict,
        );
        let pairs = self.firsts.iter().zip(&self.seconds);
        self.vectors[..self.len]
            .iter()
            .zip(pairs)
            .map(move |(&vector, (&first, &second))| {
                let cutoff = system.cutoff(first, second);
                let (square, limit) = match is_narrow {
                    true => (
                        narrow_square(vector).into(),
                        (cutoff as f32 * cutoff as f32).into(),
                    ),
                    false => (square(vector), cutoff * cutoff),
                };
                (square <= limit)
                    & match (is_strict, is_f32) {
                        (false, _) => true,
                        (true, true) => (square.sqrt() as f32) < cutoff as f32,
                        (true, false) => square.sqrt() < cutoff,
                    }
            })
    }
}

/// The square of a vector where distances are defined in `f32`.
#[inline(always)]
pub(super) fn narrow_square([x, y, z]: Vector) -> f32 {
    let (x, y, z) = (x as f32, y as f32, z as f32);
    x * x + y * y + z * z
}
