//! The demo's scene: tanks, bricks and terrain.

use oorandom::Rand32;
use pairsieve::{Filter, Finder, Outputs, Query, Result, Rule, Shape};

use crate::{Boxes, Geometry, Search};

pub const TANKS: u32 = 5_800;

const TERRAIN: u64 = 1 << 0;
const BRICK: u64 = 1 << 1;
const RUBBLE: u64 = 1 << 2;
const TANK: u64 = 1 << 3;
const SHELL: u64 = 1 << 4;

/// How far a broad phase grows each box, so that it need not update it at every step.
const MARGIN: f32 = 0.1;

#[derive(Default)]
pub struct Battlefield {
    pub filters: Vec<Filter>,
    lower: Vec<[f32; 2]>,
    upper: Vec<[f32; 2]>,
    /// Where the lane that is being filled begins.
    origin: [f32; 2],
}

impl Battlefield {
    /// One lane for each tank, with its ground, a wall to shoot at and the rubble that has fallen.
    pub fn new() -> Self {
        let (mut field, mut random) = (Self::default(), Rand32::new(0));
        for lane in 0..TANKS {
            field.origin = [(lane % 40) as f32 * 30.0, (lane / 40) as f32 * 10.0];
            let mut between = |low: f32, high: f32| low + (high - low) * random.rand_float();
            let (tank, wall) = (between(1.0, 7.0), between(10.0, 13.0));
            // A negative group: the tank's parts and its shells ignore each other.
            let group = -i64::from(lane) - 1;
            for tile in 0..5 {
                field.add(
                    [tile as f32 * 4.0, -0.5],
                    [2.0, 0.5],
                    Filter::new(TERRAIN, !TERRAIN, 0),
                );
            }
            field.add_tank(tank, Filter::new(TANK, !0, group));
            field.add_wall(wall, between(4.0, 8.0) as u32);
            for _ in 0..between(8.0, 20.0) as u32 {
                field.add(
                    [between(tank, wall), between(0.1, 0.5)],
                    [0.2, 0.2],
                    Filter::new(RUBBLE, TERRAIN | BRICK, 0),
                );
            }
            for _ in 0..3 {
                field.add(
                    [between(tank + 1.0, wall), 1.7],
                    [0.2, 0.1],
                    Filter::new(SHELL, !SHELL, group),
                );
            }
        }
        field
    }

    /// Every two shapes whose boxes overlap, as a broad phase without filters gives them.
    pub fn candidates(&self) -> Result<Vec<[u32; 2]>> {
        let (query, mut pairs) = (Query::boxes(&self.lower, &self.upper), Vec::new());
        Finder::serial().find(None, &query, Outputs::new().pairs(&mut pairs))?;
        Ok(pairs)
    }

    /// The same shapes and boxes, for the finder.
    pub fn search(&self) -> Search {
        let (lower, upper) = (self.lower.clone(), self.upper.clone());
        let shapes = self.filters.iter().copied().map(Shape::new).collect();
        Search::new(
            Rule::default(),
            shapes,
            Geometry::Flat(Boxes { lower, upper }),
        )
    }

    fn add_tank(&mut self, x: f32, filter: Filter) {
        self.add([x, 1.0], [2.0, 0.4], filter);
        self.add([x, 1.7], [0.8, 0.3], filter);
        self.add([x + 1.6, 1.7], [1.0, 0.1], filter);
        for wheel in 0..5 {
            self.add([x - 1.6 + wheel as f32 * 0.8, 0.45], [0.35, 0.35], filter);
        }
        for link in 0..8 {
            for y in [0.05, 0.85] {
                self.add([x - 1.75 + link as f32 * 0.5, y], [0.25, 0.05], filter);
            }
        }
    }

    fn add_wall(&mut self, x: f32, courses: u32) {
        for course in 0..courses {
            for brick in 0..3 {
                let centre = [
                    x + brick as f32 + (course % 2) as f32 * 0.5,
                    0.25 + course as f32 * 0.5,
                ];
                self.add(centre, [0.5, 0.25], Filter::new(BRICK, !0, 0));
            }
        }
    }

    fn add(&mut self, centre: [f32; 2], half: [f32; 2], filter: Filter) {
        for (corners, sign) in [(&mut self.lower, -1.0), (&mut self.upper, 1.0)] {
            corners.push(
                [0, 1].map(|axis| self.origin[axis] + centre[axis] + sign * (half[axis] + MARGIN)),
            );
        }
        self.filters.push(filter);
    }
}
