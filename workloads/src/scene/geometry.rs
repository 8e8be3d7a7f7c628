//! Boxes on an integer lattice.

use pairsieve::Filter;

use super::Rng;

pub(super) type Point = [i32; 3];

impl Rng {
    /// A point no further than `reach` from `centre` on each axis.
    pub(super) fn near(&mut self, centre: Point, reach: Point) -> Point {
        [0, 1, 2]
            .map(|axis| centre[axis] - reach[axis] + self.below(2 * reach[axis] as u32 + 1) as i32)
    }
}

/// An axis-aligned box that includes its faces. Flat scenes leave the third axis at 0.
#[derive(Clone, Copy)]
pub(super) struct Aabb {
    pub min: Point,
    pub max: Point,
}

impl Aabb {
    pub fn around(centre: Point, half: Point) -> Self {
        Self {
            min: [0, 1, 2].map(|axis| centre[axis] - half[axis]),
            max: [0, 1, 2].map(|axis| centre[axis] + half[axis]),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }
}

/// A scene under construction: a box and a filter for each shape, in order of creation.
#[derive(Default)]
pub(super) struct Stage {
    pub boxes: Vec<Aabb>,
    pub filters: Vec<Filter>,
}

impl Stage {
    pub fn add(&mut self, centre: Point, half: Point, filter: Filter) {
        self.boxes.push(Aabb::around(centre, half));
        self.filters.push(filter);
    }

    /// Adds a flat assembly of square parts within `reach` of `centre`.
    pub fn add_parts(
        &mut self,
        rng: &mut Rng,
        centre: Point,
        reach: [i32; 2],
        parts: u32,
        filter: Filter,
    ) {
        for _ in 0..parts {
            let half = 6 + rng.below(7) as i32;
            self.add(
                rng.near(centre, [reach[0], reach[1], 0]),
                [half, half, 0],
                filter,
            );
        }
    }
}
