//! The same outputs and the same errors at any thread count.

use std::sync::mpsc::channel;

use fastrand::Rng;
use pairsieve::{Finder, Listing, ParallelFor, Query, Sieve, Threads};
use rayon::ThreadPoolBuilder;

use crate::bitmasks::check_compaction;
use crate::boundaries::{check_every_style, one_of_each_key};
use crate::effort::{around_powers, rng, sample};
use crate::properties::corrupt;
use crate::support::*;

/// Enough pairs for a parallel sieve to use its pool.
pub const LARGE: usize = 1 << 18;
const THREADS: [usize; 4] = [2, 3, 4, 7];

/// Two threads come from rayon, and any other number from a host.
fn sieve_on(count: usize) -> Sieve {
    Sieve::serial().with_threads(if count == 2 {
        Threads::start(2).unwrap()
    } else {
        threads(count)
    })
}

fn check(scene: &Scene, pairs: &[[i64; 2]], layout: Layout, threads: usize, rng: &mut Rng) {
    println!("{} pairs, {layout:?}, {threads} threads", pairs.len());
    let spelling = Spelling::any(rng);
    let trial = Trial {
        scene,
        pairs,
        spelling,
    };
    (layout.check)(&trial, &mut sieves(&sieve_on(threads)));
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

/// Threads take equal numbers of rows, so some get no entry, and one gets most.
#[test]
fn rows_of_uneven_length() {
    let (scene, rng) = (Recipe::sized(12, 300).scene(), &mut rng());
    let mut pairs = Style::Random.pairs(&scene, LARGE + 100, rng);
    for [row, _] in &mut pairs {
        *row = match *row {
            ..300 => 300,
            500..700 => 2,
            row => row,
        };
    }
    for form in ["offsets", "padded", "rows", "pointers"] {
        let has_form = |layout: &&Layout| format!("{layout:?}").contains(form);
        if let Some(&layout) = LAYOUTS.iter().find(has_form) {
            check(&scene, &pairs, layout, 3, rng);
        }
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
        let len = 2 * LARGE + rng.usize(..20_000);
        check_compaction::<u8>(&sieve_on(threads), len, width, rng);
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

/// A filter and a search, each large enough for threads.
fn work_on(threads: &Threads) {
    let (table, pairs) = (Recipe::sized(4, 4).scene().table, vec![[0_u32, 1]; LARGE]);
    let kept =
        Sieve::serial()
            .with_threads(threads.clone())
            .filter_into(&table, &pairs, &mut Vec::new());
    assert_eq!(kept, Sieve::serial().count(&table, &pairs));
    let points = Vec::from_iter((0..100_000).map(|point| [point as f32, 0.0]));
    let mut finder = Finder::serial().with_threads(threads.clone());
    assert_eq!(
        finder.count(None, &Query::points(&points, 1.0), Listing::Half),
        Ok(99_999)
    );
}

#[test]
fn a_call_does_not_wait_for_a_busy_pool() {
    let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let ((release, released), (start, started)) = (channel::<()>(), channel());
    pool.spawn(move || {
        start.send(()).unwrap();
        _ = released.recv();
    });
    started.recv().unwrap();
    pool.install(|| work_on(&Threads::rayon()));
    drop(release);
}

#[test]
fn a_host_may_run_tasks_one_after_another_or_not_at_all() {
    struct InTurn(usize);

    impl ParallelFor for InTurn {
        fn threads(&self) -> usize {
            8
        }

        fn run(&self, count: usize, task: &(dyn Fn() + Sync)) {
            (0..count.min(self.0)).for_each(|_| task());
        }
    }

    work_on(&Threads::host(InTurn(8)));
    work_on(&Threads::host(InTurn(0)));
}
