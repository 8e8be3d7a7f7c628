//! Trackers against brute force, through a history of moves, edits and queries of the fuzzer's choice.
#![no_main]

use fastrand::Rng;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use pairsieve_fuzz::recipe;
use pairsieve_fuzz::support::{History, Placement};

fn run(bytes: &mut Unstructured) -> Result<()> {
    let placement = Placement::any(&mut Rng::with_seed(bytes.arbitrary::<u32>()?.into()));
    let mut recipe = recipe(bytes)?;
    recipe.shapes = 1 + recipe.shapes % 150;
    let steps = bytes.arbitrary_iter::<u16>()?.take(30);
    let seeds = steps
        .map(|seed| seed.map(u64::from))
        .collect::<Result<Vec<_>>>()?;
    History::replay(&recipe, placement, &seeds);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = run(&mut Unstructured::new(bytes));
});
