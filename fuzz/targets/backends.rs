//! Every backend against the oracle, on a patterned list that the fuzzer then overwrites at will.
#![no_main]

use fastrand::Rng;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use pairsieve_fuzz::support::Style;
use pairsieve_fuzz::{check, count, index, recipe};

fn run(bytes: &mut Unstructured) -> Result<()> {
    let scene = recipe(bytes)?.scene();
    let rng = &mut Rng::with_seed(bytes.arbitrary::<u16>()?.into());
    let (style, len) = (bytes.choose(&Style::ALL)?, count(bytes, 2100)?);
    let mut pairs = style.pairs(&scene, len, rng);
    pairs.resize(len, [0, 0]);

    while !bytes.is_empty() {
        let (start, run) = (bytes.int_in_range(0..=len)?, count(bytes, 130)?);
        let (side, step) = (bytes.int_in_range(0..=1)?, bytes.int_in_range(-1..=1)?);
        let mut index = index(bytes, scene.len())?;
        for pair in pairs[start..].iter_mut().take(run) {
            pair[side] = index;
            index = index.wrapping_add(step);
        }
    }
    check(&scene, &pairs, rng);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = run(&mut Unstructured::new(bytes));
});
