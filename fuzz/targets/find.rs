//! The finder against brute force, on a seeded scene whose coordinates the fuzzer then overwrites at will.
#![no_main]

use fastrand::Rng;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use pairsieve::Finder;
use pairsieve_fuzz::recipe;
use pairsieve_fuzz::support::{Placement, Reach, finders};

fn run(bytes: &mut Unstructured) -> Result<()> {
    let placement = Placement::any(&mut Rng::with_seed(bytes.arbitrary::<u32>()?.into()));
    let mut recipe = recipe(bytes)?;
    recipe.shapes %= placement.most_shapes().min(200);
    let scene = recipe.scene();
    let mut search = placement.search(&scene);

    while !bytes.is_empty() && !scene.is_empty() {
        let (at, from) = (
            bytes.choose_index(search.lower.len())?,
            bytes.choose_index(search.lower.len())?,
        );
        let other = search.lower[from];
        let value = match bytes.int_in_range(0..=4)? {
            0 => other.next_up(),
            1 => other + search.cutoff,
            2 => (other - search.cutoff).next_down(),
            // In a cell, a point may be too far away to be wrapped, which brute force does not refuse.
            3 if search.cells.is_empty() => bytes.arbitrary()?,
            _ => other,
        };
        match (&mut search.upper, &mut search.reach) {
            (Some(upper), _) if bytes.arbitrary()? => upper[at] = value,
            // In a cell, a large radius would have too many images.
            (_, Reach::Radii(radii)) if search.cells.is_empty() && bytes.arbitrary()? => {
                radii[at / search.axes] = value
            }
            _ => search.lower[at] = value,
        }
    }

    let finders = &mut finders(&Finder::serial());
    match search.with(|query| query.brute_force(&scene.table)) {
        Ok(_) => _ = search.check(&scene, finders),
        Err(error) => {
            let found =
                search.with(|query| finders[0].pairs_into(&scene.table, query, &mut vec![]));
            assert_eq!(found, Err(error));
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = run(&mut Unstructured::new(bytes));
});
