//! The same outputs and the same errors at any thread count.

use fastrand::Rng;
use pairsieve::Sieve;
use rayon::ThreadPoolBuilder;

use crate::bitmasks::check_compaction;
use crate::boundaries::{check_every_style, one_of_each_key};
use crate::effort::{around_powers, rng, sample};
use crate::properties::corrupt;
use crate::support::*;

/// Enough pairs for a parallel sieve to use its pool.
pub const LARGE: usize = 1 << 18;
const THREADS: [usize; 4] = [2, 3, 4, 7];

fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}

fn check(scene: &Scene, pairs: &[[i64; 2]], layout: Layout, threads: usize, rng: &mut Rng) {
    println!("{} pairs, {layout:?}, {threads} threads", pairs.len());
    let spelling = Spelling::any(rng);
    let trial = Trial {
        scene,
        pairs,
        spelling,
    };
    with_threads(threads, || {
        (layout.check)(&trial, &mut sieves(&Sieve::parallel()));
    });
}

#[test]
fn every_layout() {
    let (scenes, rng) = (one_of_each_key(3000), &mut rng());
    for (&layout, threads) in sample(LAYOUTS.iter().zip(THREADS.into_iter().cycle())) {
        let scene = rng.choice(&scenes).unwrap();
        let pairs = Style::Changing.pairs(scene, LARGE + rng.usize(..20_000), rng);
        check(scene, &pairs, layout, threads, rng);
    }
}

#[test]
fn lengths_around_the_chunks() {
    let (scenes, rng) = (one_of_each_key(3000), &mut rng());
    let lens = [0, 1, 700].into_iter().chain(around_powers(13, 18));
    for (len, threads) in sample(lens.zip(THREADS.into_iter().cycle()).chain([(LARGE, 1)])) {
        let scene = rng.choice(&scenes).unwrap();
        let style = rng.choice([Style::Lopsided, Style::Changing]).unwrap();
        check(
            scene,
            &style.pairs(scene, len, rng),
            LAYOUTS[0],
            threads,
            rng,
        );
    }
}

/// Later chunks fail at once, and the earliest bad index may be the last of its own.
#[test]
fn the_first_bad_index_wins() {
    let (scene, rng) = (Recipe::sized(12, 300).scene(), &mut rng());
    for (&layout, threads) in sample(LAYOUTS.iter().zip(THREADS.into_iter().cycle())) {
        let mut pairs = Style::Runs.pairs(&scene, LARGE + 100, rng);
        let first = (rng.usize(1..=8) << 14) - rng.usize(..2);
        for (nth, pair) in pairs[first..].iter_mut().step_by(1000).enumerate() {
            pair[1] = (scene.len() + nth) as i64;
        }
        corrupt(&mut pairs[first..], scene.len(), rng);
        check(&scene, &pairs, layout, threads, rng);
    }
}

#[test]
fn payloads() {
    let rng = &mut rng();
    for (width, threads) in sample([1, 4, 8, 12].into_iter().zip(THREADS)) {
        let len = LARGE + rng.usize(..20_000);
        with_threads(threads, || {
            check_compaction::<u8>(&Sieve::parallel(), len, width, rng)
        });
    }
}

#[test]
fn many_threads_share_one_table() {
    let scene = &one_of_each_key(3000)[6];
    std::thread::scope(|scope| {
        for seed in 0..4 {
            scope.spawn(move || check_every_style(scene, 1024, &mut Rng::with_seed(seed)));
        }
    });
}
