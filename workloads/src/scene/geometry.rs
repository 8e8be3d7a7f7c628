//! Boxes on an integer lattice, and the seeded dice that place them.

use pairsieve::Filter;

pub(super) type Point = [i32; 3];

/// Seeded random choices that do not depend on the platform's word size.
pub(crate) struct Dice(oorandom::Rand32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(oorandom::Rand32::new(seed))
    }

    pub fn below(&mut self, end: u32) -> u32 {
        self.0.rand_range(0..end)
    }

    pub fn bits(&mut self) -> u64 {
        u64::from(self.0.rand_u32()) << 32 | u64::from(self.0.rand_u32())
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }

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
        dice: &mut Dice,
        centre: Point,
        reach: [i32; 2],
        parts: u32,
        filter: Filter,
    ) {
        for _ in 0..parts {
            let half = 6 + dice.below(7) as i32;
            self.add(
                dice.near(centre, [reach[0], reach[1], 0]),
                [half, half, 0],
                filter,
            );
        }
    }
}
