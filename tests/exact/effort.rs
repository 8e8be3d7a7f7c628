//! How many cases the tests try, and from which seed.

use std::env;

use fastrand::Rng;
use proptest::test_runner::{Config, RngSeed};

fn number(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |text| text.parse().unwrap())
}

fn seed() -> u64 {
    number("PAIRSIEVE_SEED", 1)
}

/// `usual`, scaled by the percentage in `PAIRSIEVE_EFFORT`.
pub fn scaled(usual: usize) -> usize {
    (usual * number("PAIRSIEVE_EFFORT", 10) as usize).div_ceil(100)
}

pub fn rng() -> Rng {
    Rng::with_seed(seed())
}

/// All of `cases`, or at less than full effort a seeded sample.
pub fn sample<T>(cases: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut cases: Vec<_> = cases.into_iter().collect();
    if scaled(cases.len()) < cases.len() {
        rng().shuffle(&mut cases);
        cases.truncate(scaled(cases.len()));
    }
    cases
}

pub fn cases(usual: usize) -> Config {
    Config {
        cases: scaled(usual) as u32,
        rng_seed: RngSeed::Fixed(seed()),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// Each power of two from `2^lowest` to `2^highest`, with its two neighbours.
pub fn around_powers(lowest: u32, highest: u32) -> Vec<usize> {
    let powers = (lowest..=highest).map(|exponent| 1 << exponent);
    let mut sizes: Vec<_> = powers.flat_map(|n| [n - 1, n, n + 1]).collect();
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}
