//! From the caller's arrays to a list on the stack.

use std::array::from_fn;

use super::frame::Frame;
use super::geometry::Kind;
use super::images::Images;
use super::lattice::{add, sub};
use super::real::{Real, with_layout};
use super::search::Search;
use super::stack::{List, PAD, Room, Stack};
use super::system::System;
use crate::{Result, Threads};

/// The shapes or images that a thread loads or lists at a time.
pub(super) const CHUNK: usize = 1 << 14;

impl Search<'_> {
    /// Copies shapes, and then images, to a new list.
    #[inline(always)]
    pub fn load_list(
        &self,
        threads: &Threads,
        stack: &mut Stack,
        [shapes, images]: [&[u32]; 2],
    ) -> Result<List> {
        let list = stack.push(shapes.len() + images.len())?;
        if list.len > 2 * CHUNK && !threads.is_caller() {
            self.load_chunks(threads, stack.room(list), list.len, [shapes, images])?;
        } else if list.len > 0 {
            let room = &mut stack.room(list);
            self.load_part(Part {
                room,
                start: 0,
                ids: shapes,
            });
            self.load_part(Part {
                room,
                start: shapes.len(),
                ids: images,
            });
        }
        Ok(list)
    }

    fn load_chunks(
        &self,
        threads: &Threads,
        mut rest: Room,
        mut left: usize,
        ids: [&[u32]; 2],
    ) -> Result<()> {
        let words = if self.frame.is_f32 { 1 } else { 2 };
        let chunks = ids
            .into_iter()
            .flat_map(|ids| ids.chunks(CHUNK))
            .map(|ids| {
                left -= ids.len();
                (
                    ids,
                    rest.take(words * (ids.len() + if left == 0 { PAD } else { 0 })),
                )
            });
        threads.try_for_each(chunks, |(ids, mut room)| {
            self.load_part(Part {
                room: &mut room,
                start: 0,
                ids,
            });
            Ok(())
        })
    }

    #[inline(always)]
    fn load_part(&self, part: Part) {
        let Self {
            system,
            images,
            frame,
            ..
        } = *self;
        with_layout!(
            system.is_f32(),
            system.axes(),
            |T, D| match (system.kind(), frame.is_f32) {
                _ if part.ids.is_empty() => {}
                (Kind::Box, _) => part.boxes::<T, D, { 2 * D }>(system),
                (Kind::Point, true) => part.points::<T, D, f32, D>(system, images, frame),
                (Kind::Point, false) => part.points::<T, D, f64, D>(system, images, frame),
                (Kind::Sphere, true) => part.points::<T, D, f32, { D + 1 }>(system, images, frame),
                (Kind::Sphere, false) => part.points::<T, D, f64, { D + 1 }>(system, images, frame),
            }
        );
    }
}

/// Some ids, and where in a room they go.
struct Part<'a, 'r> {
    room: &'a mut Room<'r>,
    start: usize,
    ids: &'a [u32],
}

impl Part<'_, '_> {
    #[inline(always)]
    fn write<T: Real, const N: usize>(self, shapes: impl ExactSizeIterator<Item = [T; N]>) {
        self.room
            .write(self.start, self.ids.iter().copied().zip(shapes));
    }

    #[inline(never)]
    fn boxes<T: Real, const D: usize, const N: usize>(self, system: &System) {
        let (lower, upper, ids) = (system.lower::<T, D>(), system.upper::<T, D>(), self.ids);
        let join = |lower: [T; D], upper: [T; D]| -> [T; N] {
            from_fn(|column| {
                if column < D {
                    lower[column]
                } else {
                    upper[column - D]
                }
            })
        };
        if system.input.query.is_strict {
            // `a < b` is `a <= b.before()`, except that nothing is below negative infinity.
            let shrink = |bound: T| {
                if bound.into() == f64::NEG_INFINITY {
                    T::of(f64::NAN)
                } else {
                    bound.before()
                }
            };
            self.write(
                ids.iter()
                    .map(|&local| join(lower.get(local), upper.get(local).map(shrink))),
            );
        } else if let Some((lower, upper)) = lower.stretch(ids).zip(upper.stretch(ids)) {
            self.write(
                lower
                    .iter()
                    .zip(upper)
                    .map(|(&lower, &upper)| join(lower, upper)),
            );
        } else {
            self.write(
                ids.iter()
                    .map(|&local| join(lower.get(local), upper.get(local))),
            );
        }
    }

    /// Points of type `P` as `N` coordinates of type `T`, the last of which may be a radius.
    #[inline(never)]
    fn points<P: Real, const D: usize, T: Real, const N: usize>(
        self,
        system: &System,
        images: &Images,
        frame: &Frame,
    ) {
        let (points, packing, steps, ids) = (
            system.lower::<P, D>(),
            images.packing,
            &images.steps[..],
            self.ids,
        );
        let (origin, [factor, margin]) = (frame.origin, frame.inflation);
        if N == D
            && images.wraps.is_empty()
            && let Some(points) = points.stretch(ids)
        {
            let narrow = |point: &[P; D]| -> [T; N] {
                from_fn(|axis| T::of(point[axis % D].into() - origin[axis % D]))
            };
            return self.write(points.iter().map(narrow));
        }
        self.write(ids.iter().map(|&id| -> [T; N] {
            let (local, translation) = (
                packing.local(id),
                steps[packing.code(id) as usize].translation,
            );
            let position = sub(
                add(images.wrapped(local, points.vector(local)), translation),
                origin,
            );
            let radius = if N > D {
                system.radius(local) * factor + margin
            } else {
                0.0
            };
            from_fn(|column| T::of(if column < D { position[column] } else { radius }))
        }));
    }
}
