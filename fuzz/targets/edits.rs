//! Sequences of edits, valid or not. The table must answer as a plain record of them does.
#![no_main]

use fastrand::Rng;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use pairsieve_fuzz::support::{Edit, Recipe, Scene, Style};
use pairsieve_fuzz::{check, count, index, recipe, shape};

fn edit(bytes: &mut Unstructured, shapes: usize) -> Result<Edit> {
    let at = index(bytes, shapes)? as usize;
    Ok(match bytes.int_in_range(0..=5)? {
        0 => Edit::Set(at, shape(bytes)?.filter),
        1 => Edit::SetShape(at, shape(bytes)?),
        2 => Edit::Insert(shape(bytes)?),
        3 => Edit::Remove(at),
        4 => Edit::Exclude(at, index(bytes, shapes)? as usize),
        _ => Edit::Unexclude(at, index(bytes, shapes)? as usize),
    })
}

fn check_all(scene: &Scene, rng: &mut Rng) {
    scene.check_contents();
    check(scene, &Style::Changing.pairs(scene, 300, rng), rng);
}

fn run(bytes: &mut Unstructured) -> Result<()> {
    let first = recipe(bytes)?;
    let (mut scene, rng) = (first.scene(), &mut Rng::with_seed(first.seed));
    while !bytes.is_empty() {
        match bytes.arbitrary::<u8>()? {
            // Enough edits at once to carry the table to another kind of key.
            250.. => {
                let mut donor = recipe(bytes)?;
                (donor.layers, donor.shapes) = (first.layers, donor.shapes + 1);
                let donors = donor.shapes(&scene.rule, rng);
                for _ in 0..count(bytes, 1000)? {
                    scene.apply(Recipe::edit(&scene, &donors, rng));
                }
            }
            240.. => check_all(&scene, rng),
            _ => scene.apply(edit(bytes, scene.len())?),
        }
    }
    check_all(&scene, rng);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = run(&mut Unstructured::new(bytes));
});
