//! Scenes with no geometry, which vary one property at a time.

use pairsieve::{Filter, oracle};

use super::games::classes;
use super::{Dice, Scene};

/// Filters in 12 classes. A third of the shapes are in groups of about eight.
fn mixed_filters(dice: &mut Dice, shapes: u32) -> Vec<Filter> {
    let classes = classes(dice, 12, 70);
    let filter = |_| {
        let number = 1 + i64::from(dice.below(shapes.div_ceil(24)));
        let group = if number % 4 == 0 { number } else { -number };
        Filter {
            group: dice.pick(&[group, 0, 0]),
            ..dice.pick(&classes)
        }
    };
    (0..shapes).map(filter).collect()
}

fn random_pair(dice: &mut Dice, shapes: u32) -> [u32; 2] {
    [dice.below(shapes), dice.below(shapes)]
}

/// Pairs drawn evenly from a table of mixed filters.
pub(crate) fn random(shapes: u32, pairs: u32) -> Scene {
    let mut dice = Dice::new(10);
    let filters = mixed_filters(&mut dice, shapes);
    Scene::new(
        filters,
        (0..pairs).map(|_| random_pair(&mut dice, shapes)).collect(),
    )
}

/// 100,000 filters that all differ and use all 64 bits, so that the table cannot be compressed.
pub(crate) fn all_distinct() -> Scene {
    const SHAPES: u32 = 100_000;
    let mut dice = Dice::new(11);
    // With one bit in eight set on each side, about two pairs in five are kept.
    let mut sparse_bits = || dice.bits() & dice.bits() & dice.bits();
    let filters = (0..SHAPES)
        .map(|_| Filter::new(sparse_bits(), sparse_bits(), 0))
        .collect();
    Scene::new(
        filters,
        (0..1_000_000)
            .map(|_| random_pair(&mut dice, SHAPES))
            .collect(),
    )
}

/// Random pairs of which `percent` are kept, in no pattern.
pub(crate) fn keeping(percent: u32) -> Scene {
    const SHAPES: u32 = 16_384;
    let mut dice = Dice::new(12);
    let filters = mixed_filters(&mut dice, SHAPES);
    let pair = |_| {
        let keep = dice.percent(percent);
        loop {
            let [a, b] = random_pair(&mut dice, SHAPES);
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
    let mut dice = Dice::new(13);
    let filters = mixed_filters(&mut dice, SHAPES);
    let pair = |walker| random_pair(&mut dice, window).map(|offset| (walker + offset) % SHAPES);
    Scene::new(filters, (0..SHAPES).step_by(2).map(pair).collect())
}
