//! Scenes like those of game engines. They differ in pair order, run lengths, classes and groups.

use pairsieve::Filter;

use super::Scene;
use super::broad_phase::{Grid, sweep};
use super::geometry::{Aabb, Stage};
use super::rng::Rng;

const ALL: u64 = 0x7fff;
const TERRAIN: Filter = Filter::new(0x1, ALL, 0);
const CRATE: Filter = Filter::new(0x2, ALL, 0);
const DEBRIS: Filter = Filter::new(0x4, 0x1 | 0x2, 0);
const PICKUP: Filter = Filter::new(0x8, 0x1 | 0x10, 0);

fn fighter(team: u32, group: i64) -> Filter {
    Filter::new(0x10 << team, ALL, group)
}

fn shot(team: u32, group: i64) -> Filter {
    Filter::new(0x40 << team, 0x1 | 0x2 | 0x20 >> team, group)
}

/// Trucks, crates and shots, made lane by lane: close indices, and the second one repeats.
pub(crate) fn convoy() -> Scene {
    let (mut rng, mut stage) = (Rng::new(1), Stage::default());
    for lane in 0..4_300 {
        let at = |x, y| [lane % 50 * 500 + x, lane / 50 * 250 + y, 0];
        let (team, group) = (rng.below(2), -i64::from(lane) - 1);
        for tile in 0..6 {
            stage.add(at(tile * 50, 0), [26, 10, 0], TERRAIN);
        }
        let [parts, crates, debris, shots] =
            [(16, 12), (10, 16), (8, 16), (2, 6)].map(|(least, more)| least + rng.below(more));
        stage.add_parts(&mut rng, at(80, 35), [45, 20], parts, fighter(team, group));
        stage.add_parts(&mut rng, at(170, 45), [35, 35], crates, CRATE);
        stage.add_parts(&mut rng, at(150, 20), [60, 10], debris, DEBRIS);
        stage.add_parts(&mut rng, at(140, 45), [30, 10], shots, shot(team, group));
    }
    let pairs = Grid::new(&stage.boxes, 64).pairs_with_earlier();
    Scene::new(stage.filters, pairs)
}

/// Ragdolls and litter spawned at random along a pit `length` long.
fn pit(rng: &mut Rng, shapes: usize, length: i32) -> Stage {
    let mut stage = Stage::default();
    for x in (0..length).step_by(100) {
        stage.add([x, -15, 0], [51, 15, 0], TERRAIN);
    }
    while stage.boxes.len() < shapes {
        let centre = rng.near([length / 2, 70, 0], [length / 2, 70, 0]);
        let group = -(stage.boxes.len() as i64);
        let (parts, filter) = match rng.below(12) {
            0..2 => (11, fighter(rng.below(2), group)),
            2..4 => (1, CRATE),
            4..10 => (1, DEBRIS),
            _ => (1, PICKUP),
        };
        stage.add_parts(rng, centre, [14, 28], parts, filter);
    }
    stage
}

/// A pit of ragdolls, swept from left to right: far indices, and the first one repeats.
pub(crate) fn brawl() -> Scene {
    let stage = pit(&mut Rng::new(2), 25_000, 17_000);
    let pairs = sweep(&stage.boxes);
    Scene::new(stage.filters, pairs)
}

/// The number of pairs in each frame of [`frames`].
pub(crate) const FRAME_PAIRS: usize = 700;

/// 300 shapes that move between frames, so that a branch predictor cannot learn the verdicts.
pub(crate) fn frames() -> Scene {
    let mut rng = Rng::new(3);
    let mut stage = pit(&mut rng, 300, 500);
    stage.boxes.truncate(300);
    stage.filters.truncate(300);
    let mut pairs = Vec::new();
    while pairs.len() < 200 * FRAME_PAIRS {
        let mut jostle = |aabb: &Aabb| {
            let shift = rng.near([0; 3], [25, 25, 0]);
            let [min, max] =
                [aabb.min, aabb.max].map(|corner| [0, 1, 2].map(|axis| corner[axis] + shift[axis]));
            Aabb { min, max }
        };
        let moved: Vec<_> = stage.boxes.iter().map(&mut jostle).collect();
        pairs.extend(sweep(&moved).get(..FRAME_PAIRS).into_iter().flatten());
    }
    Scene::new(stage.filters, pairs)
}

/// One filter for each of `count` category bits, whose masks admit about `percent` of the others.
pub(super) fn classes(rng: &mut Rng, count: u32, percent: u32) -> Vec<Filter> {
    let mut mask = || {
        (0..count)
            .filter(|_| rng.percent(percent))
            .map(|bit| 1 << bit)
            .sum()
    };
    (0..count)
        .map(|bit| Filter::new(1 << bit, mask(), 0))
        .collect()
}

/// A melee on all 64 category bits, with groups of both signs: far indices, and the first one repeats.
pub(crate) fn armies() -> Scene {
    let (mut rng, mut stage) = (Rng::new(4), Stage::default());
    let classes = classes(&mut rng, 64, 78);
    let mut groups = 1..;
    while stage.boxes.len() < 45_000 {
        let centre = rng.near([0; 3], [1_250, 1_250, 0]);
        let (parts, sign) = rng.pick(&[
            (5, -1),
            (3, 1),
            (1, 0),
            (1, 0),
            (1, 0),
            (1, 0),
            (1, 0),
            (1, 0),
        ]);
        let group = groups.next().map_or(0, |number| sign * number);
        let filter = Filter {
            group,
            ..rng.pick(&classes)
        };
        stage.add_parts(&mut rng, centre, [16, 16], parts, filter);
    }
    let pairs = Grid::new(&stage.boxes, 40).pairs_with_later();
    Scene::new(stage.filters, pairs)
}

/// Grains of five kinds poured in layers, with no groups: most pairs are kept, and the second index repeats.
pub(crate) fn silo() -> Scene {
    let (mut rng, mut stage) = (Rng::new(5), Stage::default());
    let grains = [
        (0x2, 0x3f, 13),
        (0x4, 0x3f, 11),
        (0x8, 0x2f, 10),
        (0x10, 0x27, 9),
        (0x20, 0x1f, 9),
    ];
    stage.add([0, 0, -15], [420, 420, 10], TERRAIN);
    for layer in 0..40 {
        for _ in 0..2_400 {
            let (category, mask, radius) = grains[rng.pick(&[0, 0, 1, 1, 1, 2, 2, 3, 4])];
            stage.add(
                rng.near([0, 0, layer * 15], [400, 400, 5]),
                [radius; 3],
                Filter::new(category, mask, 0),
            );
        }
    }
    let pairs = Grid::new(&stage.boxes, 40).pairs_with_earlier();
    Scene::new(stage.filters, pairs)
}

/// Squadrons of 24 kinds, reported cell by cell: short runs, many small groups, and few pairs kept.
pub(crate) fn swarm() -> Scene {
    let (mut rng, mut stage) = (Rng::new(6), Stage::default());
    let classes = classes(&mut rng, 24, 50);
    for squadron in 1..=24_000 {
        let centre = rng.near([0; 3], [1_700, 1_700, 0]);
        let filter = Filter {
            group: rng.pick(&[-squadron, -squadron, 0]),
            ..rng.pick(&classes)
        };
        stage.add_parts(&mut rng, centre, [30, 30], 3, filter);
    }
    let pairs = Grid::new(&stage.boxes, 24).pairs_by_cell();
    Scene::new(stage.filters, pairs)
}
