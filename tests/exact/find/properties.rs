//! Rules, key formats, edits and placements, crossed at random.

use fastrand::Rng;
use pairsieve::{Engine, Finder};
use proptest::prelude::*;

use crate::effort::{around_powers, cases, rng, sample};
use crate::formats::{force, formats};
use crate::properties::recipes;
use crate::support::*;

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn any_scene_in_any_place(mut recipe in recipes(), seed in any::<u64>().no_shrink()) {
        let rng = &mut Rng::with_seed(seed);
        let placement = Placement::any(rng);
        println!("{placement:?}");
        recipe.shapes = 1 + (recipe.shapes - 1) % placement.most_shapes();
        let mut scene = recipe.scene();
        let donors = recipe.shapes(&scene.rule, rng);
        for _ in 0..rng.choice([0, 30]).unwrap() {
            scene.apply(Recipe::edit(&scene, &donors, rng));
        }
        placement.search(&scene).check(&scene, &mut finders(&Finder::serial()));
    }
}

/// Heaps of few classes, groups, worlds and bodies, most of whose pairs are dropped.
#[test]
fn pruning_loses_no_pair_under_any_engine() {
    let (rng, finders) = (&mut rng(), &mut finders(&Finder::serial()));
    let engines = Engine::ALL.iter().cycle().take(200);
    for &engine in sample(engines) {
        let recipe = Recipe {
            engine: Some(engine),
            layers: rng.choice([0, 0, 3]).unwrap(),
            shapes: 250,
            worlds: rng.choice(Ids::ALL).unwrap(),
            bodies: rng.choice(Ids::ALL).unwrap(),
            statics: rng.bool(),
            listed: rng.choice([0, 3, 40]).unwrap(),
            seed: rng.u64(..),
            ..Recipe::sized(rng.usize(1..40), rng.usize(..4))
        };
        let mut scene = recipe.scene();
        // Most shapes become copies of one, which often ignores its like.
        let common = scene.shapes[rng.usize(..250)].unwrap();
        let common = match rng.u8(..4) {
            0 => common.with_static(true),
            1 => common.with_body(0),
            _ => common,
        };
        let has_worlds = rng.bool();
        for shape in (0..250).filter(|shape| shape % 23 != 0) {
            let world = if has_worlds { shape as i64 / 3 } else { -1 };
            scene.apply(Edit::SetShape(shape, common.with_world(world)));
        }
        let mut placement = Placement::any(rng);
        placement.spread = Spread::Heap;
        if matches!(placement.cell, Cell::Tiny | Cell::Sheared) {
            placement.cell = Cell::Open;
        }
        println!("{recipe:?} {placement:?}");
        placement.search(&scene).check(&scene, finders);
    }
}

#[test]
fn every_engine_in_every_format() {
    let (rng, finders) = (&mut rng(), &mut finders(&Finder::serial()));
    let engines = Engine::ALL.iter().copied();
    let cases = engines.flat_map(|engine| formats().map(move |format| (engine, format)));
    let mut pairs = 0;
    for (engine, format) in sample(cases) {
        let recipe = Recipe {
            engine: Some(engine),
            shapes: 40,
            statics: true,
            seed: rng.u64(..),
            ..Recipe::sized(3, 3)
        };
        let (mut scene, placement) = (recipe.scene(), Placement::any(rng));
        println!("{recipe:?} in {format:?}, {placement:?}");
        force(&mut scene.table, format);
        pairs += placement.search(&scene).check(&scene, finders);
    }
    assert!(pairs > 0);
}

#[test]
fn lengths_beside_each_vector_and_leaf() {
    let (rng, finders) = (&mut rng(), &mut finders(&Finder::serial()));
    for shapes in sample((0..40).chain(around_powers(6, 8))) {
        let recipe = Recipe {
            shapes,
            ..Recipe::sized(2, 0)
        };
        let (scene, mut placement) = (recipe.scene(), Placement::any(rng));
        placement.cell = Cell::Open;
        placement.search(&scene).check(&scene, finders);
    }
}

#[cfg(unix)]
#[test]
fn no_search_leaves_its_memory() {
    use crate::allocator::fence::{Fence, Side};
    let rng = &mut rng();
    for side in sample([Side::Before, Side::After].repeat(20)) {
        let fence = Fence { side, gap: 0 };
        let placement = Placement::any(rng);
        let recipe = Recipe {
            shapes: rng.usize(1..placement.most_shapes().min(200)),
            ..Recipe::sized(5, 3)
        };
        let scene = recipe.scene();
        let search = placement.search(&scene);
        fence.around(|| _ = search.agreed(Some(&scene.table), &mut finders(&Finder::serial())));
    }
}
