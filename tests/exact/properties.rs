//! Rules, options, layouts, lists and edits, crossed at random.

use fastrand::Rng;
use pairsieve::{Engine, Sieve};
use proptest::prelude::*;
use proptest::sample::select;

use crate::effort::{around_powers, cases};
use crate::support::*;

prop_compose! {
    pub fn recipes()(
        engine in proptest::option::weighted(0.8, select(Engine::ALL)),
        layers in prop_oneof![4 => Just(0), 1 => select(&[1, 2, 16, 17, 64, 257, 4096][..])],
        shapes in prop_oneof![1..70usize, select(around_powers(6, 11)), 1000..3000usize],
        classes in prop_oneof![1..18usize, select(around_powers(3, 8)), 257..1000usize],
        groups in prop_oneof![Just(0), 1..18usize, select(around_powers(4, 9))],
        worlds in mostly_unused(&Ids::ALL),
        bodies in mostly_unused(&Ids::ALL),
        statics: bool,
        exclusions in mostly_unused(&Exclusions::ALL),
        listed in prop_oneof![3 => Just(0), 1 => 1..400usize],
        seed in any::<u64>().no_shrink(),
    ) -> Recipe {
        Recipe { engine, layers, shapes, classes, groups, worlds, bodies, statics, exclusions, listed, seed }
    }
}

/// Each option drops pairs, so with all in use few would be left to show a fault in another.
fn mostly_unused<T: Copy + Default + std::fmt::Debug + 'static>(
    options: &'static [T],
) -> impl Strategy<Value = T> {
    prop_oneof![Just(T::default()), select(options)]
}

fn lengths() -> impl Strategy<Value = usize> {
    prop_oneof![0..200usize, select(around_powers(3, 12)), 0..3000usize]
}

/// Checks every output of every backend, on the calling thread.
pub fn check(scene: &Scene, pairs: &[[i64; 2]], layout: Layout, rng: &mut Rng) {
    let spelling = Spelling::any(rng);
    let trial = Trial {
        scene,
        pairs,
        spelling,
    };
    (layout.check)(&trial, &mut sieves(&Sieve::serial()));
}

/// Puts up to three bad indices into `pairs`, often at an end.
pub fn corrupt(pairs: &mut [[i64; 2]], shapes: usize, rng: &mut Rng) {
    for _ in 0..rng.usize(1..=3).min(pairs.len()) {
        let (last, any) = (pairs.len() - 1, rng.usize(..pairs.len()));
        let position = rng
            .choice([0, last, last, any, any, any, any, any])
            .unwrap();
        pairs[position][rng.usize(..2)] = rng.choice(bad_indices(shapes)).unwrap();
    }
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn every_output_agrees_with_the_oracle(
        recipe in recipes(),
        layout in select(LAYOUTS),
        style in select(&Style::ALL[..]),
        len in lengths(),
    ) {
        let (scene, rng) = (recipe.scene(), &mut Rng::with_seed(!recipe.seed));
        check(&scene, &style.pairs(&scene, len, rng), layout, rng);
    }
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn the_first_bad_index_is_reported_and_the_list_unharmed(
        recipe in recipes(),
        layout in select(LAYOUTS),
        style in select(&Style::ALL[..]),
        len in lengths(),
    ) {
        let (scene, rng) = (recipe.scene(), &mut Rng::with_seed(!recipe.seed));
        let mut pairs = style.pairs(&scene, len, rng);
        corrupt(&mut pairs, scene.len(), rng);
        check(&scene, &pairs, layout, rng);
    }
}

proptest! {
    #![proptest_config(cases(200))]

    /// The edits bring in the shapes of another recipe, so the table drifts from one kind of key
    /// towards another.
    #[test]
    fn no_verdict_is_stale_after_edits(
        recipe in recipes(),
        donor in recipes(),
        bursts in proptest::collection::vec(prop_oneof![1..4usize, 1..600usize], 1..10),
    ) {
        let recipe = Recipe { shapes: recipe.shapes % 700, ..recipe };
        let (mut scene, rng) = (recipe.scene(), &mut Rng::with_seed(donor.seed));
        let donors = Recipe { layers: recipe.layers, ..donor }.shapes(&scene.rule, rng);
        let mut sieves = sieves(&Sieve::serial());
        for edits in bursts {
            for _ in 0..edits {
                scene.apply(Recipe::edit(&scene, &donors, rng));
            }
            scene.check_contents();
            let pairs = &Style::Changing.pairs(&scene, 1500, rng);
            let trial = Trial { scene: &scene, pairs, spelling: Spelling::any(rng) };
            (rng.choice(LAYOUTS).unwrap().check)(&trial, &mut sieves);
        }
    }
}
