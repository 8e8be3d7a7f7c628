//! Periodic images. They are added to a search as further shapes, so the tree knows only open space.
//!
//! The search calls a shape or an image by an *id*: the shape's local index in the low bits, and above them
//! the *code* of the image's step. So a pair needs no look-up to find its shapes, and only a small table to
//! find its shift. Code 0 is no step, and the codes of opposite steps differ in their lowest bit.

use std::array::from_fn;

use super::lattice::{Lattice, Vector, add, sub};
use super::system::System;
use crate::error::{reserve, resize};
use crate::{Error, Result};

/// Points that span more steps than this are wrapped into the cell.
const MAX_SPAN: f64 = 1.1;
/// The images that a system may have in any case, and the further ones for each point.
const MAX_IMAGES: (usize, usize) = (1 << 25, 128);

#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub translation: Vector,
    /// The fourth number is 0.
    pub shift: [i32; 4],
}

/// How ids are packed.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    /// The bits of the local index.
    bits: u32,
    /// The lowest bit of the code, or 0 in open space.
    flip: u32,
}

/// The corners of the box around some points.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub low: Vector,
    pub high: Vector,
}

/// How the points of one system repeat.
#[derive(Default)]
pub(super) struct Images {
    pub lattice: Lattice,
    pub packing: Packing,
    /// By code.
    pub steps: Vec<Step>,
    /// The most steps in either direction.
    most_steps: [i32; 3],
    /// The shift that brings each point into the cell. It is empty if they span only about one.
    pub wraps: Vec<Vector>,
    /// The wrapped points.
    pub extent: Extent,
    /// Their fractional coordinates.
    fractions: Extent,
    /// The longest cutoff.
    cutoff: f64,
    /// By how much rounding in `f64` may change a distance.
    pub error: f64,
}

impl Images {
    /// Surveys the points of a system.
    pub fn prepare(&mut self, system: &System) -> Result<()> {
        self.wraps.clear();
        self.steps.clear();
        (self.packing, self.error, self.extent) = Default::default();
        let Some(cell) = &system.cell else {
            self.steps.push(Step::default());
            return Ok(());
        };
        self.cutoff = 2.0 * system.max_radius(system.live());
        self.lattice =
            Lattice::new(cell, self.cutoff).map_err(|problem| system.bad_cell(problem))?;
        self.survey(system);
        self.bound_error(system)?;
        let reach = self.lattice.reach(self.cutoff + 2.0 * self.error);
        let is_wide = |(span, reach): (f64, f64)| {
            span > MAX_SPAN || (span + reach) as i32 > (1.0 + reach) as i32
        };
        if self.fractions.sides().into_iter().zip(reach).any(is_wide) {
            self.wrap(system)?;
            self.survey(system);
        }
        self.most_steps = add(self.fractions.sides(), reach).map(|steps| steps as i32);
        self.number_steps(system)
    }

    fn survey(&mut self, system: &System) {
        let [mut extent, mut fractions] = [Extent::default(); 2];
        system.for_each_point(
            system.live(),
            #[inline(always)]
            |local, point| {
                let position = self.wrapped(local, point);
                extent.include(position);
                fractions.include(self.lattice.fractions(position));
            },
        );
        (self.extent, self.fractions) = (extent, fractions);
    }

    /// Only coordinates that a cell vector changes are rounded otherwise than the caller's.
    fn bound_error(&mut self, system: &System) -> Result<()> {
        let (lattice, farthest) = (&self.lattice, self.extent.magnitudes());
        let steps = add(self.fractions.magnitudes(), lattice.reach(self.cutoff));
        let cells = lattice.most_cells(add(steps, [3.0; 3]));
        for (axis, farthest) in farthest.into_iter().enumerate() {
            let moved: f64 = (0..3)
                .map(|edge| cells[edge] * lattice.vectors[edge][axis].abs())
                .sum();
            if moved != 0.0 {
                self.error += 16.0 * f64::EPSILON * (farthest + moved + self.cutoff);
            }
        }
        // Spheres may all have no size.
        let tolerance = if self.cutoff > 0.0 {
            self.cutoff
        } else {
            lattice.thickness()
        };
        if self.error <= tolerance {
            return Ok(());
        }
        let mut farthest = (1.0, None);
        system.for_each_point(system.live(), |local, point| {
            for (axis, steps) in lattice.fractions(point).into_iter().enumerate() {
                if steps.abs() > farthest.0 || steps.is_nan() {
                    farthest = (steps.abs(), Some((local, axis)));
                }
            }
        });
        Err(match farthest.1 {
            Some((local, axis)) => system.bad_coordinate(
                local,
                axis,
                "the point is too far from the cell to be wrapped to within the cutoff",
            ),
            None => Error::BadArgument {
                name: "cutoff",
                problem: "is smaller than the rounding error of the cell's coordinates",
            },
        })
    }

    fn wrap(&mut self, system: &System) -> Result<()> {
        resize(&mut self.wraps, system.len(), "the search")?;
        system.for_each_point(
            system.live(),
            #[inline(always)]
            |local, point| {
                let [a, b, c] = sub([0.5; 3], self.lattice.fractions(point));
                self.wraps[local as usize] = self.lattice.shift([round(a), round(b), round(c)]);
            },
        );
        Ok(())
    }

    fn number_steps(&mut self, system: &System) -> Result<()> {
        let [x, y, z] = self.most_steps;
        let codes = self
            .most_steps
            .map(|steps| 2 * steps as usize + 1)
            .iter()
            .product::<usize>()
            + 1;
        let bits = system.len().next_power_of_two().ilog2();
        Error::check_count(
            "points in this periodic cell",
            system.len(),
            1 << (u32::BITS - codes.next_power_of_two().ilog2()),
        )?;
        self.packing = Packing {
            bits,
            flip: 1 << bits,
        };
        resize(&mut self.steps, codes, "the periodic images")?;
        for a in 0..=x {
            for (b, c) in (-y..=y).flat_map(|b| (-z..=z).map(move |c| (b, c))) {
                let shift = self.lattice.shift([a, b, c].map(f64::from));
                let (translation, code) = (self.lattice.translation(shift), self.code([a, b, c]));
                let shift = [shift[0] as i32, shift[1] as i32, shift[2] as i32, 0];
                self.steps[code] = Step { translation, shift };
                self.steps[code ^ 1] = Step {
                    translation: sub([0.0; 3], translation),
                    shift: shift.map(|cells| -cells),
                };
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn code(&self, [a, b, c]: [i32; 3]) -> usize {
        let [_, y, z] = self.most_steps;
        let place = (a * (2 * y + 1) + b) * (2 * z + 1) + c;
        2 * place.unsigned_abs() as usize + usize::from(place < 0)
    }

    /// Where the search sees a shape.
    #[inline(always)]
    pub fn wrapped(&self, local: u32, point: Vector) -> Vector {
        match self.wraps.get(local as usize) {
            Some(&shift) => add(point, self.lattice.translation(shift)),
            None => point,
        }
    }

    /// Adds the ids of those images of `locals` that may touch a sphere of `radius` in the cell. Among shapes
    /// that meet each other, opposite images give the same pairs, so `is_half` leaves out one of each two.
    pub fn list(
        &self,
        system: &System,
        locals: &[u32],
        radius: f64,
        is_half: bool,
        ids: &mut Vec<u32>,
    ) -> Result<()> {
        let (lattice, Extent { low, high }) = (&self.lattice, self.fractions);
        let limit = MAX_IMAGES
            .0
            .saturating_add(MAX_IMAGES.1.saturating_mul(system.len()));
        // In the caller's own basis, the half that is kept has no step back along the first axis.
        let least = if is_half && !lattice.is_reduced() {
            0
        } else {
            i32::MIN
        };
        let mut result = Ok(());
        system.for_each_point(
            locals.iter().copied(),
            #[inline(always)]
            |local, point| {
                let reach = lattice.reach(system.radius(local) + radius + 2.0 * self.error);
                let fractions = lattice.fractions(self.wrapped(local, point));
                let (back, forth) = (
                    add(sub(fractions, low), reach),
                    add(sub(high, fractions), reach),
                );
                let has_image = |axis: usize| (back[axis] >= 1.0) | (forth[axis] >= 1.0);
                if (has_image(0) | has_image(1) | has_image(2)) && result.is_ok() {
                    let steps = |span: Vector| {
                        from_fn(|axis| (span[axis] as i32).min(self.most_steps[axis]))
                    };
                    let [a, b, c] = steps(back);
                    result = match ids.len() > limit {
                        true => Err(system.bad_cell(
                            "is too small: the cutoff reaches too many images of its points",
                        )),
                        false => self.list_one(
                            local,
                            [least.max(-a), -b, -c],
                            steps(forth),
                            is_half,
                            ids,
                        ),
                    };
                }
            },
        );
        result
    }

    fn list_one(
        &self,
        local: u32,
        from: [i32; 3],
        to: [i32; 3],
        is_half: bool,
        ids: &mut Vec<u32>,
    ) -> Result<()> {
        reserve(ids, ids.len() + self.steps.len(), "the periodic images")?;
        for a in from[0]..to[0] + 1 {
            for b in from[1]..to[1] + 1 {
                for c in from[2]..to[2] + 1 {
                    let code = self.code([a, b, c]);
                    let [x, y, z, _] = self.steps[code].shift;
                    let is_positive = (x > 0) | (x == 0) & ((y > 0) | (y == 0) & (z > 0));
                    ids.push(local | (code as u32) << self.packing.bits);
                    ids.truncate(ids.len() - usize::from(!(is_positive | !is_half & (code != 0))));
                }
            }
        }
        Ok(())
    }

    pub fn may_be_too_many(&self) -> bool {
        self.steps.len() > MAX_IMAGES.1
    }

    /// Whether two images of one pair can be within the cutoff.
    pub fn has_repeats(&self) -> bool {
        self.packing.flip != 0
            && (self.lattice.reach(self.cutoff).iter()).any(|&steps| steps >= 0.5)
    }
}

impl Packing {
    #[inline(always)]
    pub fn local(self, id: u32) -> u32 {
        id & ((1 << self.bits) - 1)
    }

    #[inline(always)]
    pub fn code(self, id: u32) -> u32 {
        id >> self.bits
    }

    /// The id by which the shape of `id` sees `first`.
    #[inline(always)]
    pub fn mirror(self, first: u32, id: u32) -> u32 {
        first | id ^ self.local(id) ^ self.flip
    }
}

impl Default for Packing {
    fn default() -> Self {
        Self { bits: 31, flip: 0 }
    }
}

impl Extent {
    #[inline(always)]
    pub fn include(&mut self, point: Vector) {
        for (axis, value) in point.into_iter().enumerate() {
            self.low[axis] = if value < self.low[axis] {
                value
            } else {
                self.low[axis]
            };
            self.high[axis] = if value > self.high[axis] {
                value
            } else {
                self.high[axis]
            };
        }
    }

    pub fn sides(&self) -> Vector {
        sub(self.high, self.low).map(|side| side.max(0.0))
    }

    fn magnitudes(&self) -> Vector {
        from_fn(|axis| (-self.low[axis]).max(self.high[axis]).max(0.0))
    }
}

impl Default for Extent {
    fn default() -> Self {
        Self {
            low: [f64::INFINITY; 3],
            high: [f64::NEG_INFINITY; 3],
        }
    }
}

/// The nearest whole number to one below 2^51. Before SSE4.1, `round` is a call.
#[inline(always)]
fn round(value: f64) -> f64 {
    const WHOLE: f64 = (3_u64 << 51) as f64;
    value + WHOLE - WHOLE
}
