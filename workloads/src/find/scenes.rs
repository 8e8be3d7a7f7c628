//! The generated scenes of the `find/` workloads.
//!
//! They use only arithmetic that IEEE 754 fixes, so a seed gives the same scene on every platform.

use std::array::from_fn;

use pairsieve::{Filter, Rule, Shape};

use super::{Boxes, Geometry, Points, Search};
use crate::scene::Rng;

type Generator = fn() -> Search;

pub(crate) const ALL: [(&str, Generator); 17] = [
    ("find/pile/100", || pile(100)),
    ("find/pile/5000", || pile(5_000)),
    ("find/pile/20000", || pile(20_000)),
    ("find/pile/200000", || pile(200_000)),
    ("find/pile-3d", || solid_pile(50_000, 37.0)),
    ("find/bullets", || bullets(50_000)),
    ("find/static-heap", || static_heap(50_000)),
    ("find/worlds", || cloned_worlds(4_096)),
    ("find/uneven/clusters", || clusters(50_000)),
    ("find/uneven/outliers", || outliers(50_000)),
    ("find/uneven/sizes", || sizes(50_000)),
    // Fewer, as a sweep along the first axis takes quadratic time on it.
    ("find/uneven/column", || column(10_000)),
    ("find/uneven/slab", || slab(50_000)),
    ("find/uneven/line", || line(50_000)),
    ("find/uneven/equal", || equal(50_000)),
    ("find/liquid/open-f32", || open_liquid(200_000, LIQUID_SIDE)),
    ("find/liquid/periodic-f64", || {
        periodic_liquid(200_000, LIQUID_SIDE)
    }),
];

/// The searches of the score.
pub(crate) const SCORED: [(&str, Generator); 5] = [
    ("pile", || pile(200_000)),
    ("pile-3d", || solid_pile(50_000, 37.0)),
    ("bullets", || bullets(50_000)),
    ("worlds", || cloned_worlds(4_096)),
    ("liquid", || open_liquid(32_000, 33.6)),
];

/// Gives 200,000 points the density of a Lennard-Jones liquid, 0.8442.
const LIQUID_SIDE: f64 = 61.877;
/// The usual cutoff of that liquid, 2.5, and a skin.
const CUTOFF: f64 = 2.8;

/// Boxes in a unit of area. One overlaps about 8 others in a pile, and 100 in a crowd.
const PILE: f32 = 2.0;
const CROWD: f32 = 25.0;

impl Rng {
    /// A number from 0 up to `end`.
    pub(crate) fn real(&mut self, end: f32) -> f32 {
        self.below(1 << 24) as f32 / (1 << 24) as f32 * end
    }

    fn within<const D: usize>(&mut self, sides: [f32; D]) -> [f32; D] {
        sides.map(|side| self.real(side))
    }
}

impl<const D: usize> Boxes<D> {
    /// Boxes with sides from 0.5 to 1.5, whose least corners are where `place` says.
    fn scattered(count: usize, mut place: impl FnMut(&mut Rng) -> [f32; D]) -> Self {
        let mut rng = Rng::new(20);
        let lower: Vec<_> = (0..count).map(|_| place(&mut rng)).collect();
        let grow = |corner: &[f32; D]| corner.map(|bound| bound + 0.5 + rng.real(1.0));
        let upper = lower.iter().map(grow).collect();
        Self { lower, upper }
    }

    /// Boxes that fill a region with these sides. The first is a ground beneath all of it.
    fn on_ground(count: usize, sides: [f32; D]) -> Self {
        let mut boxes = Self::scattered(count, |rng| rng.within(sides));
        (boxes.lower[0], boxes.upper[0]) = ([0.0; D], sides);
        (boxes.lower[0][1], boxes.upper[0][1]) = (-1.0, 0.25);
        boxes
    }
}

/// A region four times as wide as it is high.
fn heap(count: usize, density: f32) -> Boxes<2> {
    let side = (count as f32 / density).sqrt();
    Boxes::on_ground(count, [side * 2.0, side / 2.0])
}

/// Six kinds in random order, half of them in negative groups of ten.
fn mixed(count: usize, geometry: Geometry) -> Search {
    const MASKS: [u64; 6] = [0x3f, 0x17, 0x2b, 0x0d, 0x03, 0x25];
    let mut rng = Rng::new(21);
    let shape = |index: i64| {
        let kind = rng.below(6) as usize;
        let group = if index % 20 < 10 { -1 - index / 20 } else { 0 };
        Shape::new(Filter::new(1 << kind, MASKS[kind], group))
    };
    let shapes = (0..count as i64).map(shape).collect();
    Search::new(Rule::default(), shapes, geometry)
}

fn flat(boxes: Boxes<2>) -> Search {
    mixed(boxes.lower.len(), Geometry::Flat(boxes))
}

pub(crate) fn pile(count: usize) -> Search {
    flat(heap(count, PILE))
}

pub(crate) fn solid_pile(count: usize, side: f32) -> Search {
    mixed(count, Geometry::Solid(Boxes::on_ground(count, [side; 3])))
}

/// A crowd in which one shape in fifty is `rare`.
fn crowd(count: usize, rare: Shape, common: Shape) -> Search {
    let shapes = (0..count).map(|index| if index % 50 == 1 { rare } else { common });
    let geometry = Geometry::Flat(heap(count, CROWD));
    Search::new(Rule::default(), shapes.collect(), geometry)
}

/// Bullets hit only the targets among them.
pub(crate) fn bullets(count: usize) -> Search {
    let [target, bullet] = [Filter::new(1, 3, 0), Filter::new(2, 1, 0)].map(Shape::new);
    crowd(count, target, bullet)
}

fn static_heap(count: usize) -> Search {
    let moving = Shape::new(Filter::DEFAULT);
    crowd(count, moving, moving.with_static(true))
}

/// Worlds in one place, on one ground. Each has two fixtures and five bodies of two parts.
pub(crate) fn cloned_worlds(worlds: usize) -> Search {
    const PARTS: usize = 12;
    let plain = Shape::new(Filter::DEFAULT);
    let part = |index: usize| {
        let part = plain.with_world((index / PARTS) as i64);
        part.with_body(index as i64 / 2)
            .with_static(index % PARTS < 2)
    };
    let mut shapes = vec![plain.with_static(true)];
    shapes.extend((0..worlds * PARTS).map(part));
    let boxes = Boxes::on_ground(shapes.len(), [4.0, 2.0]);
    Search::new(Rule::default(), shapes, Geometry::Flat(boxes))
}

/// Twenty piles, scattered over a square that is about 14,000 times as wide as one.
fn clusters(count: usize) -> Search {
    let mut rng = Rng::new(22);
    let corners = [(); 20].map(|()| rng.within([500_000.0; 2]));
    let side = (count as f32 / corners.len() as f32 / PILE).sqrt();
    flat(Boxes::scattered(count, |rng| {
        rng.pick(&corners).map(|start| start + rng.real(side))
    }))
}

/// A pile from which twelve boxes have fallen, by 10 to 10^12 units.
pub(crate) fn outliers(count: usize) -> Search {
    let mut boxes = heap(count, PILE);
    let mut depth = 1.0;
    for index in 1..=12 {
        depth *= 10.0;
        boxes.lower[index][1] -= depth;
        boxes.upper[index][1] -= depth;
    }
    flat(boxes)
}

/// Sides from 0.1 to 1,000. Each order of magnitude has a twentieth of the boxes of the one below.
fn sizes(count: usize) -> Search {
    let (mut rng, mut boxes) = (Rng::new(23), Boxes::default());
    for index in 0..count {
        let rarity = [20, 400, 8_000].iter().filter(|&&step| index % step == 0);
        let least = [0.1, 1.0, 10.0, 100.0][rarity.count()];
        let centre = rng.within([600.0; 2]);
        let half = [(); 2].map(|()| (least + rng.real(9.0 * least)) / 2.0);
        boxes.lower.push(from_fn(|axis| centre[axis] - half[axis]));
        boxes.upper.push(from_fn(|axis| centre[axis] + half[axis]));
    }
    flat(boxes)
}

/// All overlap along the first axis.
fn column(count: usize) -> Search {
    let sides = [0.25, count as f32 / 4.0];
    flat(Boxes::scattered(count, |rng| rng.within(sides)))
}

/// A pile four boxes high.
fn slab(count: usize) -> Search {
    flat(Boxes::on_ground(count, [count as f32 / PILE / 4.0, 4.0]))
}

/// Along a diagonal.
fn line(count: usize) -> Search {
    flat(Boxes::scattered(count, |rng| {
        [rng.real(count as f32 / 4.0); 2]
    }))
}

/// Unit squares on a lattice, about two to a site, which touch those on the next sites.
pub(crate) fn equal(count: usize) -> Search {
    let (mut rng, sites) = (Rng::new(24), (count / 2).isqrt() as u32);
    let lower = Vec::from_iter((0..count).map(|_| [(); 2].map(|()| rng.below(sites) as f32)));
    let upper = Vec::from_iter(lower.iter().map(|corner| corner.map(|bound| bound + 1.0)));
    flat(Boxes { lower, upper })
}

/// Points at random, in no order.
fn liquid<T>(count: usize, side: f64, narrow: fn(f64) -> T) -> Points<T> {
    let mut rng = Rng::new(25);
    let mut coordinate = || narrow((rng.bits() >> 11) as f64 / (1u64 << 53) as f64 * side);
    Points {
        positions: (0..count).map(|_| from_fn(|_| coordinate())).collect(),
        side: narrow(side),
        cutoff: narrow(CUTOFF),
    }
}

pub(crate) fn open_liquid(count: usize, side: f64) -> Search {
    mixed(count, Geometry::Open(liquid(count, side, |x| x as f32)))
}

pub(crate) fn periodic_liquid(count: usize, side: f64) -> Search {
    mixed(count, Geometry::Periodic(liquid(count, side, |x| x)))
}
