//! Turns a fuzzer's bytes into the scenes and lists of the tests' own harness.

#[path = "../../tests/exact/support/mod.rs"]
#[allow(unused_imports, reason = "the tests use more of it")]
pub mod support;

use fastrand::Rng;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use pairsieve::{Engine, Filter, Mode, Shape, Sieve};

use support::{Exclusions, Ids, LAYOUTS, Recipe, Scene, Spelling, Trial, bad_indices, sieves};

/// A small scene, but one that can have any kind of key.
pub fn recipe(bytes: &mut Unstructured) -> Result<Recipe> {
    Ok(Recipe {
        engine: Engine::ALL
            .get(bytes.int_in_range(0..=Engine::ALL.len())?)
            .copied(),
        layers: *bytes.choose(&[0, 0, 0, 0, 1, 5, 17, 300])?,
        shapes: count(bytes, 700)?,
        classes: count(bytes, 400)?,
        groups: count(bytes, 300)?,
        worlds: *bytes.choose(&Ids::ALL)?,
        bodies: *bytes.choose(&Ids::ALL)?,
        statics: bytes.arbitrary()?,
        exclusions: *bytes.choose(&Exclusions::ALL)?,
        listed: count(bytes, 40)?,
        seed: bytes.arbitrary::<u16>()?.into(),
    })
}

/// Up to `most`, and more often small than not.
pub fn count(bytes: &mut Unstructured, most: usize) -> Result<usize> {
    Ok(bytes.int_in_range(0..=most)? >> bytes.int_in_range(0..=4)?)
}

/// Mostly an index below `len`, but it can be any number.
pub fn index(bytes: &mut Unstructured, len: usize) -> Result<i64> {
    match bytes.arbitrary::<u8>()? {
        255 => bytes.arbitrary(),
        250.. => bytes.choose(&bad_indices(len)).copied(),
        _ => bytes.int_in_range(0..=len.saturating_sub(1) as i64),
    }
}

/// Any shape, whether or not a rule admits it.
pub fn shape(bytes: &mut Unstructured) -> Result<Shape> {
    let mut field = || match bytes.ratio(1, 8)? {
        true => bytes.arbitrary::<i64>(),
        false => bytes.int_in_range(-2..=7),
    };
    let filter = Filter::new(field()? as u64, field()? as u64, field()?);
    Ok(Shape::new(filter)
        .with_world(field()?)
        .with_body(field()?)
        .with_layer(field()? as u32)
        .with_static(bytes.arbitrary()?)
        .with_mode(*bytes.choose(&[Mode::And, Mode::Or])?))
}

/// Checks every output of every backend, in a layout that `rng` picks.
pub fn check(scene: &Scene, pairs: &[[i64; 2]], rng: &mut Rng) {
    let spelling = Spelling::any(rng);
    let trial = Trial {
        scene,
        pairs,
        spelling,
    };
    (rng.choice(LAYOUTS).unwrap().check)(&trial, &mut sieves(&Sieve::serial()));
}
