//! The numbers in which a system is searched.
//!
//! Distances that are defined in `f64` are searched in `f32` where that is nearly exact, for twice the
//! lanes. The cutoff is then widened by the largest possible error, and a distance within that error of it
//! is a *close call*, which is measured again from the caller's numbers.

use std::array::from_fn;

use super::geometry::Limits;
use super::images::{Extent, Images};
use super::lattice::Vector;
use super::query::Reach;
use super::spread::median;
use super::system::System;

/// `f32` is used if it errs by less than this share of the cutoff, so that close calls are few.
const NEARLY_EXACT: f64 = 1.0 / 1024.0;
const F32_EPSILON: f64 = f32::EPSILON as f64;

#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub is_f32: bool,
    /// What is subtracted from each point.
    pub origin: Vector,
    pub limits: Limits,
    /// A radius is multiplied by the first, and the second is added.
    pub inflation: [f64; 2],
}

impl Frame {
    pub fn new(system: &System, images: &Images) -> Self {
        let query = system.input.query;
        let exact = Self {
            is_f32: system.is_f32(),
            ..Self::default()
        };
        // A strict test is of the distance as it is reported, which is rounded once more.
        let slack = if query.is_strict {
            4.0 * query.shapes.lower.epsilon()
        } else {
            0.0
        };
        match query.reach {
            Reach::Overlap => exact,
            Reach::Cutoff(cutoff) if system.is_narrow() => {
                let square = f64::from(cutoff as f32 * cutoff as f32);
                exact.with_limits(square, square * (1.0 - slack), 0.0)
            }
            Reach::Cutoff(cutoff) => {
                let (frame, error) = Self::fitting(system, images, [cutoff; 2]);
                let error = error
                    + if frame.is_f32 {
                        4.0 * F32_EPSILON * cutoff
                    } else {
                        0.0
                    };
                let [outer, inner] = [cutoff + error, (cutoff * (1.0 - slack) - error).max(0.0)];
                frame.with_limits(outer * outer, inner * inner, 0.0)
            }
            Reach::Radii(_) | Reach::Types { .. } => Self::for_spheres(system, images, slack),
        }
    }

    fn for_spheres(system: &System, images: &Images, slack: f64) -> Self {
        let radius = |local: usize| match system.is_live(local as u32) {
            true => system.radius(local as u32),
            false => 0.0,
        };
        let sizes = [
            median(system.len(), radius),
            system.max_radius(system.live()),
        ];
        let (frame, error) = Self::fitting(system, images, sizes.map(|radius| 2.0 * radius));
        // The least size keeps squares from underflowing.
        let (rounding, error) = match frame.is_f32 {
            true => (8.0 * F32_EPSILON, error + 1e-17),
            false => (8.0 * f64::EPSILON, error + 1e-150),
        };
        // The spheres of types only bound their cutoffs, so each of their pairs is a close call.
        let inner = match system.input.query.reach {
            Reach::Types { .. } => -1.0,
            _ => 1.0 - 5.0 * rounding - 2.0 * slack,
        };
        Self {
            inflation: [1.0 + rounding, error / 2.0],
            ..frame.with_limits(0.0, inner, 4.0 * error)
        }
    }

    /// The frame for a usual and a longest cutoff, and by how much its coordinates may change a distance.
    fn fitting(system: &System, images: &Images, [usual, longest]: [f64; 2]) -> (Self, f64) {
        let mut extent = images.extent;
        if system.cell.is_none() {
            system.for_each_point(
                system.live(),
                #[inline(always)]
                |_, point| extent.include(point),
            );
        }
        let error = images.error + F32_EPSILON * extent.sides().iter().sum::<f64>() / 2.0;
        if !(error < usual * NEARLY_EXACT && usual > 1e-12 && longest < 1e15) {
            return (Self::default(), images.error);
        }
        let Extent { low, high } = extent;
        let frame = Self {
            is_f32: true,
            origin: from_fn(|axis| low[axis].midpoint(high[axis])),
            ..Self::default()
        };
        (frame, error)
    }

    fn with_limits(self, outer: f64, inner: f64, margin: f64) -> Self {
        let limits = Limits {
            outer,
            inner,
            margin,
        };
        Self { limits, ..self }
    }
}
