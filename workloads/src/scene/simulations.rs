//! Scenes like those of robot learning and particle codes.

use pairsieve::{Filter, Shape};

use super::broad_phase::Grid;
use super::games::classes;
use super::geometry::{Aabb, Point};
use super::rng::Rng;
use super::{Scene, Shapes};

/// 4,096 copies of an arm, a table and some objects, close enough to reach into each other, on one static ground.
pub(crate) fn cloned_worlds() -> Scene {
    const SIDE: i32 = 64;
    const SPACING: i32 = 90;
    let (link, prop) = (Filter::new(0x2, 0x7, 0), Filter::new(0x4, 0x7, 0));
    let finger = Filter::new(0x2, 0x5, 0);
    let fixture = Shape::new(Filter::new(0x1, 0x7, 0)).with_static(true);

    let mut rng = Rng::new(7);
    let middle = SIDE * SPACING / 2;
    let mut placed = vec![(
        Aabb::around(
            [middle, middle, -5],
            [middle + SPACING, middle + SPACING, 5],
        ),
        fixture,
    )];
    let mut bodies = 0..;
    for world in 0..SIDE * SIDE {
        let base = [world % SIDE * SPACING, world / SIDE * SPACING, 20];
        placed.push((
            Aabb::around(base, [30, 30, 20]),
            fixture.with_world(world.into()),
        ));
        let mut joint = base;
        for (part, body) in (0..14).zip(&mut bodies) {
            let (filter, centre) = match part {
                0..8 => (link, rng.near(joint, [22, 22, 10])),
                8..10 => (finger, joint),
                _ => (prop, rng.near(base, [50, 50, 20])),
            };
            joint = centre;
            let shape = Shape::new(filter).with_world(world.into()).with_body(body);
            placed
                .extend([(); 2].map(|()| (Aabb::around(rng.near(centre, [8; 3]), [11; 3]), shape)));
        }
    }
    let (boxes, shapes): (Vec<_>, Vec<_>) = placed.into_iter().unzip();
    let pairs = Grid::new(&boxes, 60).pairs_with_later();
    Scene {
        shapes: Shapes::Whole(shapes),
        pairs,
        ..Scene::default()
    }
}

const BOND: i32 = 100;
const LATTICE: i32 = 32;

/// Jittered lattice sites, each a neighbour of the one before it.
fn snake(rng: &mut Rng) -> Vec<Point> {
    let back_and_forth = |step: i32| {
        if step / LATTICE % 2 == 0 {
            step % LATTICE
        } else {
            LATTICE - 1 - step % LATTICE
        }
    };
    let site = |step| {
        [
            back_and_forth(step),
            back_and_forth(step / LATTICE),
            step / LATTICE / LATTICE,
        ]
    };
    (0..LATTICE.pow(3))
        .map(|step| rng.near(site(step).map(|place| place * BOND), [BOND / 4; 3]))
        .collect()
}

/// The half neighbour list of `atoms`: each pair within the cutoff once, by rising first index.
fn within_cutoff(atoms: &[Point]) -> Vec<[u32; 2]> {
    const CUTOFF: i32 = BOND * 27 / 10;
    let boxes: Vec<_> = atoms
        .iter()
        .map(|&atom| Aabb::around(atom, [CUTOFF / 2; 3]))
        .collect();
    let mut pairs = Grid::new(&boxes, CUTOFF).pairs_with_later();
    pairs.retain(|pair| {
        let [a, b] = pair.map(|index| atoms[index as usize]);
        (0..3).map(|axis| (a[axis] - b[axis]).pow(2)).sum::<i32>() <= CUTOFF.pow(2)
    });
    pairs
}

/// Particles of eight species with about 35 neighbours a row.
pub(crate) fn fluid() -> Scene {
    let mut rng = Rng::new(8);
    let species = classes(&mut rng, 8, 75);
    let atoms = snake(&mut rng);
    Scene::new(
        atoms.iter().map(|_| rng.pick(&species)).collect(),
        within_cutoff(&atoms),
    )
}

/// Chains in which each atom ignores the three before it and the three after it.
///
/// Atoms are numbered along their chains, or else `shuffled` within slabs of space, as in codes
/// that sort atoms into bins. Then an excluded pair need not have close indices.
pub(crate) fn polymers(shuffled: bool) -> Scene {
    const CHAIN: usize = 128;
    let mut rng = Rng::new(9);
    let sites = snake(&mut rng);
    let mut numbers: Vec<u32> = (0..sites.len() as u32).collect();
    if shuffled {
        numbers.chunks_mut(2_048).for_each(|slab| rng.shuffle(slab));
    }
    let mut atoms = sites.clone();
    for (&number, site) in numbers.iter().zip(sites) {
        atoms[number as usize] = site;
    }
    let bonded = |chain: &[u32]| -> Vec<_> {
        (1..=3)
            .flat_map(|bonds| {
                chain
                    .windows(bonds + 1)
                    .map(move |path| [path[0], path[bonds]])
            })
            .collect()
    };
    let exclusions = numbers.chunks(CHAIN).flat_map(bonded).collect();
    Scene {
        exclusions,
        ..Scene::new(vec![Filter::DEFAULT; atoms.len()], within_cutoff(&atoms))
    }
}
