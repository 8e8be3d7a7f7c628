//! Seeded boxes and points. They lie on a lattice, so that many just touch or are just a cutoff apart.

use std::array::from_fn;

use fastrand::Rng;

use super::{Reach, Scene, Search, Sets};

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
    pub sizes: Sizes,
    pub has_ghosts: bool,
    pub has_two_sets: bool,
    /// Not with ghosts.
    pub has_systems: bool,
    pub is_strict: bool,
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

/// What says how near two points must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizes {
    Cutoff,
    Radii,
    Types,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Open,
    Square,
    Triclinic,
    /// About as small as the cutoff, or smaller.
    Tiny,
    /// By many of its widths.
    Sheared,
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
    pub const ALL: [Self; 5] = [
        Self::Open,
        Self::Square,
        Self::Triclinic,
        Self::Tiny,
        Self::Sheared,
    ];
}

impl Placement {
    pub fn any(rng: &mut Rng) -> Self {
        let are_boxes = rng.u8(..5) < 2;
        let cells = &Cell::ALL[..if are_boxes { 1 } else { 5 }];
        let has_ghosts = rng.u8(..4) == 0;
        Self {
            are_boxes,
            axes: rng.usize(2..=3),
            is_f32: rng.bool(),
            spread: rng.choice(Spread::ALL).unwrap(),
            cell: *rng.choice(cells).unwrap(),
            unit: rng.choice([1.0, 0.25, 0.1, 1.7, 3e-9, 7e11]).unwrap(),
            offset: rng.choice([0.0, 0.0, -1e3, 3e5, 1e8]).unwrap(),
            sizes: rng
                .choice([Sizes::Cutoff, Sizes::Cutoff, Sizes::Radii, Sizes::Types])
                .unwrap(),
            has_ghosts,
            has_two_sets: !has_ghosts && rng.u8(..4) == 0,
            has_systems: !has_ghosts && rng.u8(..4) == 0,
            is_strict: rng.u8(..3) == 0,
            seed: rng.u64(..),
        }
    }

    /// The most shapes for which the oracle, and the output, stay small.
    pub fn most_shapes(&self) -> usize {
        match (self.cell, self.spread) {
            (Cell::Tiny, _) => 24,
            (Cell::Sheared, _) => 80,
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
        let first = if self.has_two_sets {
            rng.usize(..=scene.len())
        } else {
            scene.len()
        };
        let count = rng.usize(1..6);
        let systems = self.has_systems.then(|| {
            [first, scene.len() - first].map(|len| {
                let mut offsets =
                    Vec::from_iter((1..count).map(|_| rng.usize(..=len)).chain([0, len]));
                offsets.sort_unstable();
                offsets
            })
        });
        let cells = if self.has_systems && rng.u8(..4) > 0 {
            count
        } else {
            1
        };
        Search {
            axes: self.axes,
            is_f32: self.is_f32,
            lower,
            upper: self.are_boxes.then_some(upper),
            cutoff: cutoff * self.unit,
            reach: self.reach(scene, cutoff, rng),
            cells: (0..cells)
                .filter_map(|_| self.vectors(side, cutoff, rng))
                .collect(),
            sets: match () {
                () if self.has_ghosts => Sets::Owned(rng.usize(..=scene.len())),
                () if self.has_two_sets => Sets::Two(first),
                () => Sets::One,
            },
            systems,
            is_strict: self.is_strict,
            nearest_only: rng.bool(),
        }
    }

    /// Whole and half units, of which 0 is one. A removed slot gets what no shape may have.
    fn reach(&self, scene: &Scene, cutoff: f64, rng: &mut Rng) -> Reach {
        let length = |rng: &mut Rng, most: f64| (rng.f64() * (most + 1.0)).floor() * self.unit;
        let is_live = scene.shapes.iter().map(Option::is_some);
        match self.sizes {
            Sizes::Cutoff => Reach::Cutoff,
            Sizes::Radii => {
                let has_huge = self.spread == Spread::Sizes
                    && !matches!(self.cell, Cell::Tiny | Cell::Sheared);
                let mut radius = || {
                    let scale = if has_huge && rng.u8(..30) == 0 {
                        8.0
                    } else {
                        1.0
                    };
                    length(rng, scale * cutoff) / 2.0
                };
                Reach::Radii(
                    is_live
                        .map(|is_live| if is_live { radius() } else { -1.0 })
                        .collect(),
                )
            }
            Sizes::Types => {
                let count = rng.usize(1..5);
                let mut cutoffs = vec![0.0; count * count];
                for (a, b) in (0..count).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                    cutoffs[a * count + b] = length(rng, cutoff);
                    cutoffs[b * count + a] = cutoffs[a * count + b];
                }
                let mut kind = || rng.u32(..count as u32).min(rng.u32(..count as u32));
                Reach::Types(
                    is_live
                        .map(|is_live| if is_live { kind() } else { 99 })
                        .collect(),
                    cutoffs,
                )
            }
        }
    }

    fn far_and_size(&self, usual: f64, rng: &mut Rng) -> (f64, f64) {
        // A shift must fit 32 bits.
        let farthest = match self.cell {
            Cell::Open => -1e12,
            Cell::Sheared => -1e5,
            _ => -1e7,
        };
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
            let most = if self.cell == Cell::Sheared { 30 } else { 4 };
            let skew = f64::from(rng.i8(-most..=most)) / 4.0 * f64::from(is_skewed);
            let share = if axis == edge { 1.0 } else { skew };
            vectors[edge][(axis + turn) % self.axes] = edges[axis] * share * self.unit;
        }
        (self.cell != Cell::Open).then(|| (vectors, from_fn(|_| rng.u8(..4) > 0)))
    }
}
