//! One system of a query: the shapes that may meet each other, and their cell.
//!
//! Within a system a shape has a *local index*: its own shapes count from 0, and the others follow them.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::geometry::Kind;
use super::lattice::Vector;
use super::query::{Cell, Cells, Query, Reach, Set};
use super::real::{Real, Reals, with_layout};
use crate::arch::hint::prefetch_item;
use crate::{Error, FilterTable};

/// A query that has been checked, with its table.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub query: &'a Query<'a>,
    pub table: Option<&'a FilterTable>,
    /// For points with types, a sphere for each type that covers its cutoffs.
    pub type_radii: &'a [f64],
}

pub(super) struct System<'a> {
    pub input: Input<'a>,
    pub number: usize,
    /// The shapes that have rows, by their index in the table.
    pub own: Range<usize>,
    /// Ghosts or shapes of the second set, which meet only the own ones.
    pub others: Range<usize>,
    /// The cell, if any axis is periodic.
    pub cell: Option<Cell>,
}

/// One coordinate of each axis for each local index.
#[derive(Clone, Copy)]
pub(super) struct Positions<'a, T, const D: usize> {
    own: &'a [[T; D]],
    others: &'a [[T; D]],
}

impl Query<'_> {
    pub(super) fn system_count(&self) -> usize {
        self.systems.map_or(1, |offsets| offsets.len() - 1)
    }
}

impl<'a> Input<'a> {
    #[inline]
    pub fn system(self, number: usize) -> System<'a> {
        let query = self.query;
        let range =
            |offsets: &[usize], first: usize| first + offsets[number]..first + offsets[number + 1];
        let own = (query.systems).map_or(0..query.rows(), |offsets| range(offsets, 0));
        let others = match (query.systems, query.other_systems) {
            (_, Some(offsets)) => range(offsets, query.shapes.len()),
            (Some(_), None) => own.end..own.end,
            (None, None) => own.end..query.len(),
        };
        let cell = match query.cells {
            Cells::Open => None,
            Cells::Shared(cell) => Some(cell),
            Cells::Each(cells) => Some(cells[number]),
        };
        System {
            input: self,
            number,
            own,
            others,
            cell: cell.filter(|cell| cell.periodic.contains(&true)),
        }
    }
}

impl<'a> System<'a> {
    pub fn len(&self) -> usize {
        self.own.len() + self.others.len()
    }

    pub fn axes(&self) -> usize {
        self.input.query.shapes.axes
    }

    pub fn kind(&self) -> Kind {
        match self.input.query.reach {
            Reach::Overlap => Kind::Box,
            Reach::Cutoff(_) => Kind::Point,
            Reach::Radii(_) | Reach::Types { .. } => Kind::Sphere,
        }
    }

    /// Whether the caller's coordinates are `f32`.
    pub fn is_f32(&self) -> bool {
        self.input.query.shapes.lower.is_f32()
    }

    /// Whether distances are defined in `f32`.
    pub fn is_narrow(&self) -> bool {
        self.is_f32()
            && self.cell.is_none()
            && matches!(self.input.query.reach, Reach::Cutoff(1e-18..=1e18))
    }

    /// Whether two of its own shapes may be a pair.
    pub fn has_own_pairs(&self) -> bool {
        self.input.query.others.is_none()
    }

    /// The index in the table.
    #[inline(always)]
    pub fn shape(&self, local: u32) -> u32 {
        let (start, own) = (
            self.own.start as u32,
            (self.own.end - self.own.start) as u32,
        );
        let is_own = local < own;
        local.wrapping_add(if is_own {
            start
        } else {
            (self.others.start as u32).wrapping_sub(own)
        })
    }

    /// Undoes [`shape`](Self::shape), if the shape is of this system.
    pub fn local(&self, shape: u32) -> Option<u32> {
        match shape as usize {
            shape if self.own.contains(&shape) => Some(shape - self.own.start),
            shape if self.others.contains(&shape) => {
                Some(shape - self.others.start + self.own.len())
            }
            _ => None,
        }
        .map(|local| local as u32)
    }

    /// Whether the table has any removed slot.
    pub fn has_vacancies(&self) -> bool {
        (self.input.table).is_some_and(|table| table.vacancies().next().is_some())
    }

    #[inline(always)]
    pub fn is_live(&self, local: u32) -> bool {
        (self.input.table).is_none_or(|table| !table.is_removed(self.shape(local) as usize))
    }

    /// The local indices of all shapes but the removed ones.
    #[inline(always)]
    pub fn live(&self) -> impl Iterator<Item = u32> {
        let are_all_live = !self.has_vacancies();
        (0..self.len() as u32).filter(move |&local| are_all_live || self.is_live(local))
    }

    /// The points, or the lower bounds.
    #[inline(always)]
    pub fn lower<T: Real, const D: usize>(&self) -> Positions<'a, T, D> {
        self.positions(|set| set.lower)
    }

    #[inline(always)]
    pub fn upper<T: Real, const D: usize>(&self) -> Positions<'a, T, D> {
        self.positions(|set| set.upper.unwrap_or(set.lower))
    }

    #[inline(always)]
    fn positions<T: Real, const D: usize>(
        &self,
        bound: impl Fn(Set<'a>) -> Reals<'a>,
    ) -> Positions<'a, T, D> {
        let query = self.input.query;
        let rows = |set| T::restore(bound(set)).as_chunks::<D>().0;
        let (others, start) = query.locate(self.others.start);
        Positions {
            own: &rows(query.shapes)[self.own.clone()],
            others: &rows(others)[start..][..self.others.len()],
        }
    }

    /// Asks for the points of a system too large for the cache. They lie in the caller's order, which may be any.
    #[inline(always)]
    pub fn prefetch_points(&self, locals: impl Iterator<Item = u32>) {
        if self.len() > 1 << 14 {
            with_layout!(self.is_f32(), self.axes(), |T, D| {
                let points = self.lower::<T, D>();
                locals.for_each(|local| prefetch_item(points.row(local)));
            });
        }
    }

    /// Shows `visit` each of `locals` with its point.
    #[inline(always)]
    pub fn for_each_point(
        &self,
        locals: impl Iterator<Item = u32>,
        mut visit: impl FnMut(u32, Vector),
    ) {
        with_layout!(self.is_f32(), self.axes(), |T, D| {
            let points = self.lower::<T, D>();
            for local in locals {
                visit(local, points.vector(local));
            }
        });
    }

    /// The radius of a sphere around a point, such that the spheres of each pair of neighbours touch.
    #[inline(always)]
    pub fn radius(&self, local: u32) -> f64 {
        match self.input.query.reach {
            Reach::Overlap => 0.0,
            Reach::Cutoff(cutoff) => cutoff / 2.0,
            Reach::Radii(radii) => radii.get(self.shape(local) as usize),
            Reach::Types { types, .. } => {
                self.input.type_radii[types[self.shape(local) as usize] as usize]
            }
        }
    }

    /// The largest of those radii.
    pub fn max_radius(&self, locals: impl Iterator<Item = u32>) -> f64 {
        match self.kind() {
            Kind::Sphere => locals.fold(0.0, |largest, local| {
                let radius = self.radius(local);
                if radius > largest { radius } else { largest }
            }),
            _ => self.radius(0),
        }
    }

    /// The largest distance at which two points are a pair.
    #[inline(always)]
    pub fn cutoff(&self, a: u32, b: u32) -> f64 {
        let [a, b] = [self.shape(a) as usize, self.shape(b) as usize];
        match self.input.query.reach {
            Reach::Overlap => 0.0,
            Reach::Cutoff(cutoff) => cutoff,
            Reach::Radii(radii) => radii.get(a) + radii.get(b),
            Reach::Types { types, cutoffs } => cutoffs.get(types[a] as usize, types[b] as usize),
        }
    }

    pub fn bad_cell(&self, problem: &'static str) -> Error {
        match self.input.query.cells {
            Cells::Each(_) => Error::bad_item("cell", self.number, None, problem),
            _ => Error::BadArgument {
                name: "cell",
                problem,
            },
        }
    }

    pub fn bad_coordinate(&self, local: u32, axis: usize, problem: &'static str) -> Error {
        let shape = self.shape(local) as usize;
        match shape.checked_sub(self.input.query.shapes.len()) {
            Some(index) => Error::bad_coordinate(index, axis, problem).in_second_set(),
            None => Error::bad_coordinate(shape, axis, problem),
        }
    }
}

impl<'a, T: Real, const D: usize> Positions<'a, T, D> {
    /// Those of `locals`, if they follow each other in one array.
    #[inline(always)]
    pub fn stretch(self, locals: &[u32]) -> Option<&'a [[T; D]]> {
        let first = *locals.first()?;
        let rows = match (first as usize).checked_sub(self.own.len()) {
            Some(index) => self.others.get(index..)?.get(..locals.len())?,
            None => self.own[first as usize..].get(..locals.len())?,
        };
        let gaps = locals
            .iter()
            .zip(0..locals.len() as u32)
            .fold(0, |gaps, (&local, at)| gaps | local ^ (first + at));
        (gaps == 0).then_some(rows)
    }

    #[inline(always)]
    pub fn get(self, local: u32) -> [T; D] {
        *self.row(local)
    }

    #[inline(always)]
    fn row(self, local: u32) -> &'a [T; D] {
        let (local, own) = (local as usize, self.own.len());
        if self.others.is_empty() {
            return &self.own[local];
        }
        let (rows, index) = select_unpredictable(
            local < own,
            (self.own, local),
            (self.others, local.wrapping_sub(own)),
        );
        &rows[index]
    }

    #[inline(always)]
    pub fn vector(self, local: u32) -> Vector {
        let (point, mut vector) = (self.get(local), [0.0; 3]);
        for axis in 0..D {
            vector[axis] = point[axis].into();
        }
        vector
    }
}
