//! From the caller's arrays to a list on the stack.

use std::array::from_fn;

use super::frame::Frame;
use super::geometry::Kind;
use super::images::Images;
use super::lattice::{Vector, add, sub};
use super::real::{Real, with_layout};
use super::stack::{List, Stack};
use super::system::System;
use crate::Result;

/// Copies shapes, and then images, to a new list.
pub(super) fn load(
    stack: &mut Stack,
    system: &System,
    images: &Images,
    frame: &Frame,
    ids: [&[u32]; 2],
) -> Result<List> {
    with_layout!(system.is_f32(), system.axes(), |T, D| {
        let position = position::<T, D>(system, images, frame);
        match (system.kind(), frame.is_f32) {
            (Kind::Box, _) => boxes::<T, D, { 2 * D }>(stack, system, ids),
            (Kind::Point, _) if system.is_narrow() => {
                let points = system.lower::<T, D>();
                stack.push_with(ids, |local| points.get(local))
            }
            (Kind::Point, true) => {
                stack.push_with(ids, |id| rounded::<f32, D>(position(id), 0.0, D))
            }
            (Kind::Point, false) => {
                stack.push_with(ids, |id| rounded::<f64, D>(position(id), 0.0, D))
            }
            (Kind::Sphere, is_f32) => {
                let [factor, margin] = frame.inflation;
                let radius = |id| system.radius(images.packing.local(id)) * factor + margin;
                match is_f32 {
                    true => stack.push_with(ids, |id| {
                        rounded::<f32, { D + 1 }>(position(id), radius(id), D)
                    }),
                    false => stack.push_with(ids, |id| {
                        rounded::<f64, { D + 1 }>(position(id), radius(id), D)
                    }),
                }
            }
        }
    })
}

fn boxes<T: Real, const D: usize, const N: usize>(
    stack: &mut Stack,
    system: &System,
    ids: [&[u32]; 2],
) -> Result<List> {
    let (lower, upper) = (system.lower::<T, D>(), system.upper::<T, D>());
    let join = |lower: [T; D], upper: [T; D]| -> [T; N] {
        from_fn(|column| {
            if column < D {
                lower[column]
            } else {
                upper[column - D]
            }
        })
    };
    if !system.input.query.is_strict {
        return stack.push_with(ids, |local| join(lower.get(local), upper.get(local)));
    }
    // `a < b` is `a <= b.before()`, except that nothing is below negative infinity.
    let shrink = |bound: T| {
        if bound.into() == f64::NEG_INFINITY {
            T::of(f64::NAN)
        } else {
            bound.before()
        }
    };
    stack.push_with(ids, |local| {
        join(lower.get(local), upper.get(local).map(shrink))
    })
}

/// Where the search sees each id.
#[inline(always)]
fn position<T: Real, const D: usize>(
    system: &System,
    images: &Images,
    frame: &Frame,
) -> impl Fn(u32) -> Vector {
    let (points, packing, steps, origin) = (
        system.lower::<T, D>(),
        images.packing,
        &images.steps[..],
        frame.origin,
    );
    #[inline(always)]
    move |id| {
        let local = packing.local(id);
        let translation = steps[packing.code(id) as usize].translation;
        sub(
            add(images.wrapped(local, points.vector(local)), translation),
            origin,
        )
    }
}

/// So many `axes` of a position, and then the radius.
#[inline(always)]
fn rounded<T: Real, const N: usize>(position: Vector, radius: f64, axes: usize) -> [T; N] {
    from_fn(|column| {
        T::of(if column < axes {
            position[column]
        } else {
            radius
        })
    })
}
