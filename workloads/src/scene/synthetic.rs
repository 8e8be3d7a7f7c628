//! Scenes with no geometry, which vary one property at a time.

use pairsieve::{Filter, oracle};

use super::games::classes;
use super::{Rng, Scene};

/// Filters in 12 classes. A third of the shapes are in groups of about eight.
fn mixed_filters(rng: &mut Rng, shapes: u32) -> Vec<Filter> {
    let classes = classes(rng, 12, 70);
    let filter = |_| {
        let number = 1 + i64::from(rng.below(shapes.div_ceil(24)));
        let group = if number % 4 == 0 { number } else { -number };
        Filter {
            group: rng.pick(&[group, 0, 0]),
            ..rng.pick(&classes)
        }
    };
    (0..shapes).map(filter).collect()
}

fn random_pair(rng: &mut Rng, shapes: u32) -> [u32; 2] {
    [rng.below(shapes), rng.below(shapes)]
}

/// Pairs drawn evenly from a table of mixed filters.
pub(crate) fn random(shapes: u32, pairs: u32) -> Scene {
    let mut rng = Rng::new(10);
    let filters = mixed_filters(&mut rng, shapes);
    Scene::new(
        filters,
        (0..pairs).map(|_| random_pair(&mut rng, shapes)).collect(),
    )
}

/// 100,000 filters that all differ and use all 64 bits, so that the table cannot be compressed.
pub(crate) fn all_distinct() -> Scene {
    const SHAPES: u32 = 100_000;
    let mut rng = Rng::new(11);
    // With one bit in eight set on each side, about two pairs in five are kept.
    let mut sparse_bits = || rng.bits() & rng.bits() & rng.bits();
    let filters = (0..SHAPES)
        .map(|_| Filter::new(sparse_bits(), sparse_bits(), 0))
        .collect();
    Scene::new(
        filters,
        (0..1_000_000)
            .map(|_| random_pair(&mut rng, SHAPES))
            .collect(),
    )
}

/// Random pairs of which `percent` are kept, in no pattern.
pub(crate) fn keeping(percent: u32) -> Scene {
    const SHAPES: u32 = 16_384;
    let mut rng = Rng::new(12);
    let filters = mixed_filters(&mut rng, SHAPES);
    let pair = |_| {
        let keep = rng.percent(percent);
        loop {
            let [a, b] = random_pair(&mut rng, SHAPES);
            if oracle::collides(filters[a as usize], filters[b as usize]) == keep {
                break [a, b];
            }
        }
    };
    let pairs = (0..500_000).map(pair).collect();
    Scene::new(filters, pairs)
}

/// A walk through 2M shapes in which both indices stay within `window` of the walker.
pub(crate) fn local(window: u32) -> Scene {
    const SHAPES: u32 = 1 << 21;
    let mut rng = Rng::new(13);
    let filters = mixed_filters(&mut rng, SHAPES);
    let pair = |walker| random_pair(&mut rng, window).map(|offset| (walker + offset) % SHAPES);
    Scene::new(filters, (0..SHAPES).step_by(2).map(pair).collect())
}
