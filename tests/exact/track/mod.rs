//! The tracker against brute force, and what its steps cost.

mod cases;
mod cost;

use fastrand::Rng;
use proptest::prelude::*;

use crate::effort::{cases, rng, scaled};
use crate::properties::recipes;
use crate::support::*;

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn any_history(mut recipe in recipes(), seed in any::<u64>().no_shrink()) {
        let rng = &mut Rng::with_seed(seed);
        let placement = Placement::any(rng);
        println!("{placement:?}");
        recipe.shapes = 1 + (recipe.shapes - 1) % 250;
        History::replay(&recipe, placement, &[(); 25].map(|()| rng.u64(..)));
    }
}

/// Few kinds of shape, most of whose pairs are dropped, so that the index is parted by the rule.
#[test]
fn pruning_loses_no_event() {
    let (rng, mut events) = (&mut rng(), 0);
    for _ in 0..scaled(100) {
        let recipe = Recipe {
            shapes: 200,
            worlds: rng.choice([Ids::Unused, Ids::Runs, Ids::Extreme]).unwrap(),
            bodies: rng.choice(Ids::ALL).unwrap(),
            statics: rng.bool(),
            listed: rng.choice([0, 3]).unwrap(),
            seed: rng.u64(..),
            ..Recipe::sized(rng.usize(1..4), rng.usize(..2))
        };
        let placement = Placement {
            spread: Spread::Heap,
            ..Placement::any(rng)
        };
        println!("{recipe:?} {placement:?}");
        events += History::replay(&recipe, placement, &[(); 15].map(|()| rng.u64(..)));
    }
    assert!(events > 0);
}
