//! Scenes of boxes or points, in which the pairs are still to be found.

mod entry;
pub(crate) mod scenes;

use pairsieve::{Query, Rule, Shape};

use crate::Scene;
use crate::scene::{Shapes, checksum};

pub use entry::SearchEntry;
pub(crate) use entry::sorted;

/// The indices of two shapes, the lower one first.
pub type Pair = [u32; 2];

/// A box for each shape.
#[derive(Clone, Default)]
pub struct Boxes<const D: usize> {
    /// The least corners.
    pub lower: Vec<[f32; D]>,
    /// The greatest corners.
    pub upper: Vec<[f32; D]>,
}

/// A point for each shape, in a cube that has one corner at the origin.
#[derive(Clone)]
pub struct Points<T> {
    pub(crate) positions: Vec<[T; 3]>,
    pub(crate) side: T,
    pub(crate) cutoff: T,
}

/// Where a scene's shapes are.
#[derive(Clone)]
pub enum Geometry {
    /// Boxes in two dimensions.
    Flat(Boxes<2>),
    /// Boxes in three dimensions.
    Solid(Boxes<3>),
    /// Points in open space.
    Open(Points<f32>),
    /// Points in a cube that repeats along every axis.
    Periodic(Points<f64>),
}

/// A table's contents and the boxes or points to search with it.
#[derive(Clone)]
pub struct Search {
    /// It has no candidate pairs.
    pub(crate) scene: Scene,
    /// Where the shapes are.
    pub geometry: Geometry,
}

impl Search {
    /// `geometry` must have a box or a point for each of `shapes`.
    pub fn new(rule: Rule, shapes: Vec<Shape>, geometry: Geometry) -> Self {
        let scene = Scene {
            rule,
            shapes: Shapes::Whole(shapes),
            ..Scene::default()
        };
        Self { scene, geometry }
    }

    /// The generated scene of the workload `name`, such as `find/pile/5000`.
    pub fn named(name: &str) -> Option<Self> {
        let (_, make) = scenes::ALL.iter().find(|(known, _)| *known == name)?;
        Some(make())
    }

    /// The names of the generated scenes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        scenes::ALL.iter().map(|&(name, _)| name)
    }

    /// The shapes of each world, with the one that they share if there is one.
    /// A plain search takes the worlds one by one, as a simulator would.
    pub fn worlds(&self) -> Vec<Vec<u32>> {
        let world = |&index: &u32| self.scene.shape(index as usize).world;
        let (shared, mut rest): (Vec<_>, Vec<_>) = (0..self.scene.shape_count() as u32)
            .partition(|index| world(index) == Shape::EVERY_WORLD);
        if rest.is_empty() {
            return vec![shared];
        }
        assert!(shared.len() <= 1, "shared shapes would meet in every world");
        rest.sort_by_key(world);
        rest.chunk_by(|a, b| world(a) == world(b))
            .map(|own| [&shared, own].concat())
            .collect()
    }

    fn query(&self) -> Query<'_> {
        match &self.geometry {
            Geometry::Flat(boxes) => Query::boxes(&boxes.lower, &boxes.upper),
            Geometry::Solid(boxes) => Query::boxes(&boxes.lower, &boxes.upper),
            Geometry::Open(points) => Query::points(&points.positions, points.cutoff),
            Geometry::Periodic(points) => {
                let side = points.side;
                let cube = [[side, 0.0, 0.0], [0.0, side, 0.0], [0.0, 0.0, side]];
                Query::points(&points.positions, points.cutoff).in_cell(cube, [true; 3])
            }
        }
    }

    /// A checksum of the shapes and their coordinates.
    fn fingerprint(&self) -> String {
        fn words<T: Copy + Into<f64>, const D: usize>(arrays: &[&[[T; D]]]) -> Vec<u64> {
            let values = arrays.iter().flat_map(|array| array.as_flattened());
            values.map(|&value| value.into().to_bits()).collect()
        }
        let coordinates = match &self.geometry {
            Geometry::Flat(boxes) => words(&[&boxes.lower, &boxes.upper]),
            Geometry::Solid(boxes) => words(&[&boxes.lower, &boxes.upper]),
            Geometry::Open(points) => words(&[&points.positions]),
            Geometry::Periodic(points) => words(&[&points.positions]),
        };
        checksum(self.scene.words().chain(coordinates))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenes_are_the_same_everywhere_until_the_version_rises() {
        let digits = scenes::ALL.iter().map(|(_, make)| make().fingerprint());
        let all = checksum(digits.map(|digits| u64::from_str_radix(&digits, 16).unwrap()));
        assert_eq!((crate::VERSION, all.as_str()), (1, "9968123aa475ecda"));
    }
}
