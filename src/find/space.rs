//! Points whose distances are defined in `f64`, in open space or in a periodic cell.
//!
//! Each point is wrapped into the cell, and its images near the cell are added as further shapes. The
//! search then runs in open space, in `f32` where that is nearly exact. Its cutoff is widened by the largest
//! possible error, and a distance within that error of the cutoff is computed again from the caller's numbers.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use super::lattice::{Lattice, Vector, between, shifts, square};
use super::loops::Cutoff;
use super::query::{Query, check_position};
use super::real::{Real, Reals};
use crate::error::reserve;
use crate::table::columns::flag;
use crate::{Error, FilterTable, Result};

/// `f32` is used if it errs by less than this share of the cutoff, so that few distances are in doubt.
const NEARLY_EXACT: f64 = 1.0 / 1024.0;

/// What the search's ids stand for. Those below the table's length are shapes, and the others images.
#[derive(Clone, Default)]
pub(super) struct Space {
    /// 0 for boxes.
    pub cutoff: f64,
    lattice: Lattice,
    /// For each shape, its point and the shift that wraps it. It is empty if the search is exact.
    points: Vec<[Vector; 2]>,
    /// For each id, its shape and the low 32 bits of its shift from that shape's point.
    ids: Vec<(u32, [i32; 3])>,
    /// Whether a shift may not fit 32 bits.
    is_vast: bool,
    /// The corners of the box around every wrapped point and image.
    extent: [Vector; 2],
    /// By how much rounding in `f64` may change a distance.
    error: f64,
}

impl Space {
    /// Prepares for a search on the caller's own coordinates.
    pub fn clear(&mut self, cutoff: f64) {
        (self.cutoff, self.lattice) = (cutoff, Lattice::default());
        self.points.clear();
        self.ids.clear();
        self.is_vast = false;
    }

    /// Checks and wraps the points, and lists their images.
    #[inline(always)]
    pub fn fill(
        &mut self,
        table: &FilterTable,
        query: &Query,
        points: Reals,
        owned: usize,
    ) -> Result<()> {
        if let Some(cell) = query.periodic_cell() {
            self.lattice = Lattice::new(&cell, self.cutoff)?;
        }
        reserve(&mut self.points, table.len(), "the search")?;
        reserve(&mut self.ids, table.len(), "the search")?;
        let (lattice, flags) = (self.lattice, &table.columns.flags);
        // The boxes around the points, their wraps, the wrapped points, and the owned ones' fractional coordinates.
        let [mut given, mut wraps, mut wrapped, mut held] = [EMPTY; 4];
        for shape in 0..table.len() {
            let (mut point, mut wrap) = ([0.0; 3], [0.0; 3]);
            if flags.get(shape) & flag::REMOVED == 0 {
                for axis in (0..3).filter(|&axis| axis < query.axes) {
                    point[axis] = points.get(shape * query.axes + axis);
                    check_position(shape, axis, point[axis])?;
                }
                let [a, b, c] = lattice.fractions(point);
                wrap = [-a.floor(), -b.floor(), -c.floor()];
                let position = lattice.shifted(point, wrap);
                include(&mut given, point);
                include(&mut wraps, wrap);
                include(&mut wrapped, position);
                if shape < owned {
                    include(&mut held, lattice.fractions(position));
                }
            }
            self.points.push([point, wrap]);
            self.ids.push((
                shape as u32,
                [low_bits(wrap[0]), low_bits(wrap[1]), low_bits(wrap[2])],
            ));
        }
        self.extent = wrapped;
        self.bound_error(magnitudes(given), magnitudes(wraps))?;
        if query.periodic_cell().is_none() {
            return Ok(());
        }

        let reach = lattice.reach(self.cutoff + 2.0 * self.error);
        let [low, high]: [Vector; 2] = [
            from_fn(|axis| held[0][axis] - reach[axis]),
            from_fn(|axis| held[1][axis] + reach[axis]),
        ];
        for shape in (0..table.len()).filter(|&shape| flags.get(shape) & flag::REMOVED == 0) {
            let [point, wrap] = self.points[shape];
            let fractions = lattice.fractions(lattice.shifted(point, wrap));
            let has_image = |axis: usize| {
                (fractions[axis] + 1.0 <= high[axis]) | (fractions[axis] - 1.0 >= low[axis])
            };
            if has_image(0) | has_image(1) | has_image(2) {
                self.add_images(
                    shape,
                    shape < owned,
                    from_fn(|axis| between(fractions[axis], low[axis], high[axis])),
                )?;
            }
        }
        Ok(())
    }

    /// Only coordinates that a cell vector changes are rounded otherwise than the caller's.
    fn bound_error(&mut self, farthest: Vector, most_cells: Vector) -> Result<()> {
        let (reach, vectors) = (self.lattice.reach(self.cutoff), self.lattice.vectors);
        self.error = 0.0;
        for axis in 0..3 {
            let moved: f64 = (0..3)
                .map(|edge| (most_cells[edge] + reach[edge] + 2.0) * vectors[edge][axis].abs())
                .sum();
            if moved > 0.0 {
                self.error += 16.0 * f64::EPSILON * (farthest[axis] + moved + self.cutoff);
            }
        }
        self.is_vast = most_cells.iter().any(|&cells| cells > f64::from(1 << 29));
        if self.error <= self.cutoff {
            return Ok(());
        }
        let cells = |&(shape, axis): &(usize, usize)| self.points[shape][1][axis].abs();
        let places = (0..self.points.len()).flat_map(|shape| [0, 1, 2].map(|axis| (shape, axis)));
        Err(
            match places
                .max_by(|a, b| cells(a).total_cmp(&cells(b)))
                .filter(|place| cells(place) > 1.0)
            {
                Some((shape, axis)) => Error::BadCoordinate {
                    shape,
                    axis,
                    problem: "the point is too far from the cell to be wrapped to within the cutoff",
                },
                None => Error::BadArgument {
                    name: "cutoff",
                    problem: "is smaller than the rounding error of the cell's coordinates",
                },
            },
        )
    }

    /// Lists a shape's images. Of two opposite images of an owned point only one is needed, since either
    /// gives the same pairs.
    fn add_images(
        &mut self,
        shape: usize,
        is_owned: bool,
        ranges: [RangeInclusive<i32>; 3],
    ) -> Result<()> {
        let room = self.ids.len()
            + ranges
                .iter()
                .map(|range| range.clone().count())
                .product::<usize>();
        Error::check_count("shapes and periodic images", room, FilterTable::MAX_SHAPES)?;
        reserve(&mut self.ids, room, "the periodic images")?;
        let (position, (_, wrap)) = (self.position(shape as u32), self.ids[shape]);
        for step in shifts(ranges).filter(|&step| {
            if is_owned {
                step > [0; 3]
            } else {
                step != [0; 3]
            }
        }) {
            include(
                &mut self.extent,
                self.lattice.shifted(position, step.map(f64::from)),
            );
            self.ids.push((
                shape as u32,
                from_fn(|axis| wrap[axis].wrapping_add(step[axis])),
            ));
        }
        Ok(())
    }

    /// How many images there are.
    pub fn images(&self) -> usize {
        self.ids.len() - self.points.len()
    }

    /// The origin and the cutoff for a search in `f32`, if that is nearly exact.
    pub fn narrowed(&self) -> Option<(Vector, Cutoff<f32>)> {
        let [low, high] = self.extent;
        let span: f64 = (0..3).map(|axis| high[axis] - low[axis]).sum();
        let error =
            self.error + f64::from(f32::EPSILON) * (span.max(0.0) / 2.0 + 4.0 * self.cutoff);
        let is_usable = error < self.cutoff * NEARLY_EXACT && (1e-15..1e15).contains(&self.cutoff);
        is_usable.then(|| {
            (
                from_fn(|axis| low[axis].midpoint(high[axis])),
                self.widened(error),
            )
        })
    }

    /// The cutoff for a search in `f64`.
    pub fn wide(&self) -> Cutoff<f64> {
        self.widened(self.error)
    }

    fn widened<T: Real>(&self, error: f64) -> Cutoff<T> {
        let square = |distance: f64| T::of(distance * distance);
        Cutoff {
            outer: square(self.cutoff + error),
            inner: square(self.cutoff - error),
        }
    }

    /// Where the search sees an id.
    #[inline(always)]
    pub fn position(&self, id: u32) -> Vector {
        let (shape, shift) = self.resolve(id);
        self.lattice.shifted(self.points[shape as usize][0], shift)
    }

    /// The shape that an id is, or is an image of.
    #[inline(always)]
    pub fn shape(&self, id: u32) -> u32 {
        self.ids.get(id as usize).map_or(id, |&(shape, _)| shape)
    }

    /// An id's shape, and its shift from the caller's point.
    #[inline(always)]
    fn resolve(&self, id: u32) -> (u32, Vector) {
        let (shape, own) = self.ids[id as usize];
        let ([_, wrap], (_, wrapped)) = (self.points[shape as usize], self.ids[shape as usize]);
        let along = |axis: usize| wrap[axis] + f64::from(own[axis].wrapping_sub(wrapped[axis]));
        (shape, [along(0), along(1), along(2)])
    }

    /// The shapes of a candidate with the lower first, and the shift of the second.
    #[inline(always)]
    fn pair(&self, a: u32, b: u32) -> ([usize; 2], Vector) {
        let ((a, from), (b, to)) = (self.resolve(a), self.resolve(b));
        let sign = if a <= b { 1.0 } else { -1.0 };
        (
            [a.min(b) as usize, a.max(b) as usize],
            from_fn(|axis| sign * (to[axis] - from[axis])),
        )
    }

    /// The shift of a candidate's higher shape, if [it fits](Self::check_shifts).
    #[inline(always)]
    pub fn shift(&self, a: u32, b: u32) -> [i32; 3] {
        let (Some((a, from)), Some((b, to))) = (self.ids.get(a as usize), self.ids.get(b as usize))
        else {
            return [0; 3];
        };
        let (from, to) = select_unpredictable(a <= b, (from, to), (to, from));
        [
            to[0].wrapping_sub(from[0]),
            to[1].wrapping_sub(from[1]),
            to[2].wrapping_sub(from[2]),
        ]
    }

    /// An error unless the shifts of these candidates fit 32 bits.
    pub fn check_shifts(&self, candidates: impl Iterator<Item = (u32, u32)>) -> Result<()> {
        for (a, b) in candidates.take_while(|_| self.is_vast) {
            let ([_, shape], shift) = self.pair(a, b);
            if let Some(axis) = (0..3).find(|&axis| shift[axis].abs() > i32::MAX.into()) {
                let problem =
                    "the point is more than 2^31 cells from a neighbour, which no shift can say";
                return Err(Error::BadCoordinate {
                    shape,
                    axis,
                    problem,
                });
            }
        }
        Ok(())
    }

    /// The distance test as it is defined.
    pub fn are_near(&self, a: u32, b: u32) -> bool {
        let (offset, shift) = self.offset(a, b);
        square(self.lattice.shifted(offset, shift)) <= self.cutoff * self.cutoff
    }

    /// Whether a candidate is the nearest image of its pair.
    pub fn is_nearest(&self, a: u32, b: u32) -> bool {
        let (offset, shift) = self.offset(a, b);
        self.lattice.is_nearest(offset, shift)
    }

    /// Whether two images of one pair can be within the cutoff.
    pub fn has_repeats(&self) -> bool {
        self.lattice
            .reach(self.cutoff)
            .iter()
            .any(|&cells| cells >= 0.5)
    }

    fn offset(&self, a: u32, b: u32) -> (Vector, Vector) {
        let ([a, b], shift) = self.pair(a, b);
        (
            from_fn(|axis| self.points[b][0][axis] - self.points[a][0][axis]),
            shift,
        )
    }
}

/// The corners of a box that holds nothing.
const EMPTY: [Vector; 2] = [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]];

/// The largest magnitude along each axis of a box.
fn magnitudes([low, high]: [Vector; 2]) -> Vector {
    from_fn(|axis| (-low[axis]).max(high[axis]).max(0.0))
}

#[inline(always)]
fn low_bits(whole: f64) -> i32 {
    whole as i64 as i32
}

#[inline(always)]
fn include([low, high]: &mut [Vector; 2], point: Vector) {
    for axis in 0..3 {
        low[axis] = if point[axis] < low[axis] {
            point[axis]
        } else {
            low[axis]
        };
        high[axis] = if point[axis] > high[axis] {
            point[axis]
        } else {
            high[axis]
        };
    }
}
