//! Seeded boxes and points. They lie on a lattice, so that many just touch or are just a cutoff apart.

use std::array::from_fn;

use fastrand::Rng;

use super::{Scene, Search};

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub are_boxes: bool,
    pub axes: usize,
    pub is_f32: bool,
    pub spread: Spread,
    pub cell: Cell,
    /// The lattice's spacing. Unless it is a power of two, rounding decides the ties.
    pub unit: f64,
    /// Where the scene lies, in units.
    pub offset: f64,
    pub has_ghosts: bool,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Even,
    Clusters,
    /// A few shapes are very far away, or without end.
    Outliers,
    /// Boxes whose sizes span four orders of magnitude.
    Sizes,
    Line,
    Slab,
    /// All shapes are in a few places, which makes the search prune.
    Heap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Open,
    Square,
    Triclinic,
    /// About as small as the cutoff, or smaller.
    Tiny,
}

impl Spread {
    pub const ALL: [Self; 7] = [
        Self::Even,
        Self::Clusters,
        Self::Outliers,
        Self::Sizes,
        Self::Line,
        Self::Slab,
        Self::Heap,
    ];
}

impl Cell {
    pub const ALL: [Self; 4] = [Self::Open, Self::Square, Self::Triclinic, Self::Tiny];
}

impl Placement {
    pub fn any(rng: &mut Rng) -> Self {
        let are_boxes = rng.u8(..5) < 2;
        let cells = &Cell::ALL[..if are_boxes { 1 } else { 4 }];
        Self {
            are_boxes,
            axes: rng.usize(2..=3),
            is_f32: rng.bool(),
            spread: rng.choice(Spread::ALL).unwrap(),
            cell: *rng.choice(cells).unwrap(),
            unit: rng.choice([1.0, 0.25, 0.1, 1.7, 3e-9, 7e11]).unwrap(),
            offset: rng.choice([0.0, 0.0, -1e3, 3e5, 1e8]).unwrap(),
            has_ghosts: rng.u8(..3) == 0,
            seed: rng.u64(..),
        }
    }

    /// The most shapes for which the oracle, and the output, stay small.
    pub fn most_shapes(&self) -> usize {
        match (self.cell, self.spread) {
            (Cell::Tiny, _) => 24,
            (Cell::Square | Cell::Triclinic, _) | (_, Spread::Heap) => 300,
            _ => 700,
        }
    }

    pub fn search(&self, scene: &Scene) -> Search {
        let rng = &mut Rng::with_seed(self.seed);
        let cutoff = f64::from(rng.choice([1, 3, 5]).unwrap());
        let free_axes = match self.spread {
            Spread::Line => 1,
            Spread::Slab => self.axes - 1,
            _ => self.axes,
        };
        let side = match self.spread {
            Spread::Heap => 2.0,
            _ => (cutoff * (scene.len() as f64).powf(1.0 / free_axes as f64) * 0.7).ceil() + 1.0,
        };
        let (mut lower, mut upper, first_axis) = (Vec::new(), Vec::new(), rng.usize(..self.axes));
        for shape in &scene.shapes {
            let (far, size) = self.far_and_size(cutoff, rng);
            for axis in 0..self.axes {
                let is_free = (axis + first_axis) % self.axes < free_axes;
                let low = self.offset + far + (rng.f64() * side).floor() * f64::from(is_free);
                let mut bounds = [low, low + (rng.f64() * size).floor()];
                if self.are_boxes && self.spread == Spread::Outliers && rng.u8(..40) == 0 {
                    let (low, high) = (f64::NEG_INFINITY, f64::INFINITY);
                    let endless = [[low, bounds[1]], [bounds[0], high], [low, high], [high; 2]];
                    bounds = rng.choice(endless).unwrap();
                }
                let [low, high] = shape.map_or([f64::NAN; 2], |_| bounds);
                lower.push(low * self.unit);
                upper.push(high * self.unit);
            }
        }
        Search {
            axes: self.axes,
            is_f32: self.is_f32,
            lower,
            upper: self.are_boxes.then_some(upper),
            cutoff: cutoff * self.unit,
            cell: self.vectors(side, cutoff, rng),
            owned: self.has_ghosts.then(|| rng.usize(..=scene.len())),
            nearest_only: rng.bool(),
        }
    }

    fn far_and_size(&self, usual: f64, rng: &mut Rng) -> (f64, f64) {
        // A shift must fit 32 bits.
        let farthest = if self.cell == Cell::Open { -1e12 } else { -1e7 };
        match self.spread {
            Spread::Clusters => (1e5 * f64::from(rng.u8(..3)), 3.0 * usual),
            Spread::Outliers if rng.u8(..30) == 0 => (farthest, usual),
            Spread::Sizes => (0.0, 10f64.powf(4.0 * rng.f64().powi(8))),
            _ => (0.0, 2.0 * usual),
        }
    }

    fn vectors(&self, side: f64, cutoff: f64, rng: &mut Rng) -> Option<([[f64; 3]; 3], [bool; 3])> {
        let edges: [f64; 3] = from_fn(|_| match self.cell {
            Cell::Tiny => cutoff * f64::from(rng.u8(2..10)) / 4.0,
            _ => side.max(cutoff) + f64::from(rng.u8(..3)),
        });
        let (is_skewed, turn) = (self.cell != Cell::Square, rng.usize(..self.axes));
        let mut vectors = [[0.0; 3]; 3];
        for (edge, axis) in (0..self.axes).flat_map(|edge| (0..=edge).map(move |axis| (edge, axis)))
        {
            let skew = f64::from(rng.i8(-4..=4)) / 4.0 * f64::from(is_skewed);
            let share = if axis == edge { 1.0 } else { skew };
            vectors[edge][(axis + turn) % self.axes] = edges[axis] * share * self.unit;
        }
        (self.cell != Cell::Open).then(|| (vectors, from_fn(|_| rng.u8(..4) > 0)))
    }
}
