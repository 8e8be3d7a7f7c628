//! Any number of threads gives the order of one.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pairsieve::{Error, Filter, FilterTable, Finder, Listing, ParallelFor, Query, Shape, Threads};

use crate::effort::{rng, scaled};
use crate::support::*;

/// Worlds of uneven sizes in one heap, with shapes of every world among them.
#[test]
fn worlds_in_order_give_the_pairs_of_each_world() {
    let (rng, plain) = (&mut rng(), Shape::new(Filter::DEFAULT));
    for (largest, shared) in [(1, 1), (30, 0), (30, 3), (30, 60), (6000, 2)] {
        let mut shapes = Vec::new();
        while shapes.len() < 10_000 {
            let part = plain.with_world(shapes.len() as i64);
            let size = rng.usize(1..=30).min(largest);
            let size = if shapes.is_empty() { largest } else { size };
            shapes.extend((0..size).map(|part_number| part.with_static(part_number >= 20)));
        }
        for _ in 0..shared {
            shapes.insert(rng.usize(..shapes.len()), plain);
        }
        let table = FilterTable::builder().shapes(&shapes).build().unwrap();
        let lower = Vec::from_iter(shapes.iter().map(|_| [3.0 * rng.f32(), rng.f32()]));
        let upper = Vec::from_iter(lower.iter().map(|low| low.map(|value| value + 1.0)));

        let mut wanted = Vec::new();
        for a in 0..shapes.len() {
            for b in a + 1..shapes.len() {
                let worlds = [shapes[a].world, shapes[b].world];
                if (worlds[0] == worlds[1] || worlds.contains(&Shape::EVERY_WORLD))
                    && !(shapes[a].is_static && shapes[b].is_static)
                    && lower[a][0] <= upper[b][0]
                    && lower[b][0] <= upper[a][0]
                {
                    wanted.push([a as u32, b as u32]);
                }
            }
        }
        let mut all = finders(&Finder::serial());
        all.push(Finder::serial().with_threads(threads(3)));
        let mut first = None;
        for finder in &mut all {
            let mut pairs = Vec::new();
            let found = finder.overlaps_into(&table, &lower, &upper, &mut pairs);
            assert_eq!(found, Ok(wanted.len()));
            assert_same(&pairs, first.get_or_insert_with(|| pairs.clone()));
        }
        let mut pairs = first.unwrap();
        pairs.sort_unstable();
        assert_same(&pairs, &wanted);
    }
}

#[test]
fn every_spread_on_any_number_of_threads() {
    let rng = &mut rng();
    let spreads = Spread::ALL
        .into_iter()
        .cycle()
        .take(Spread::ALL.len().max(scaled(140)));
    for (spread, count) in spreads.zip([2, 3, 8].into_iter().cycle()) {
        let mut placement = Placement {
            spread,
            offset: 0.0,
            ..Placement::any(rng)
        };
        if placement.cell == Cell::Tiny || spread == Spread::Line {
            placement.cell = Cell::Open;
        }
        // In `f32` the outliers, and in a heap all shapes, lie in one place.
        let shapes = if spread == Spread::Heap {
            500..600
        } else {
            5000..7000
        };
        let recipe = Recipe {
            shapes: rng.usize(shapes),
            worlds: rng.choice([Ids::Unused, Ids::Few]).unwrap(),
            statics: rng.bool(),
            listed: rng.choice([0, 40]).unwrap(),
            ..Recipe::sized(5, 3)
        };
        println!("{recipe:?} {placement:?}");
        let scene = recipe.scene();
        let (search, table) = (placement.search(&scene), Some(&scene.table));
        let mut both = finders(&Finder::serial().with_threads(threads(count)));
        both.push(Finder::serial());
        let found = search.agreed(table, &mut both).len();
        search.with(|query| {
            for (listing, has_rows) in [
                (Listing::Full, false),
                (Listing::Half, true),
                (Listing::Full, true),
            ] {
                let [parallel, serial] = [both.len() - 2, both.len() - 1].map(|finder| {
                    let mut offsets = Vec::new();
                    let rows = has_rows.then_some(&mut offsets);
                    (
                        search.entries(&mut both[finder], table, query, listing, rows),
                        offsets,
                    )
                });
                assert_same(&parallel.0, &serial.0);
                assert_same(&parallel.1, &serial.1);
            }
            let Some(fewer) = found.checked_sub(1) else {
                return;
            };
            let too_small =
                both[0].pairs_into(&scene.table, query, &mut vec![[0; 2]; found / 2][..]);
            assert!(
                matches!(too_small, Err(Error::OutputTooSmall { needed, .. }) if needed == found)
            );
            let capped = both[0].pairs_into(&scene.table, &query.max_pairs(fewer), &mut vec![]);
            assert!(matches!(capped, Err(Error::TooManyPairs { .. })));
        });
    }
}

#[test]
fn small_systems_around_a_large_one() {
    let (rng, mut offsets) = (&mut rng(), vec![0]);
    for system in 0..600 {
        offsets.push(
            offsets[system]
                + if system == 250 {
                    35_000
                } else {
                    rng.usize(..20)
                },
        );
    }
    let side = |ends: &[usize]| ((ends[1] - ends[0]) as f64).cbrt().max(1.0);
    let cube = |side| [[side, 0.0, 0.0], [0.0, side, 0.0], [0.0, 0.0, side]];
    let values = offsets
        .windows(2)
        .flat_map(|ends| vec![side(ends); 3 * (ends[1] - ends[0])]);
    let search = Search {
        axes: 3,
        lower: values.map(|side| 2.0 * side * rng.f64()).collect(),
        cutoff: 1.2,
        cells: offsets
            .windows(2)
            .map(|ends| (cube(side(ends)), [true, rng.bool(), true]))
            .collect(),
        systems: Some([offsets, Vec::new()]),
        ..Search::default()
    };
    let mut both = [Finder::serial().with_threads(threads(3)), Finder::serial()];
    let half = search.agreed(None, &mut both);
    assert!(half.len() > 50_000);
    search.with(|query| search.check_lists(None, query, &half, &mut both[0]));
}

/// Threads load so many in chunks, and `f64` takes two words of the stack.
#[test]
fn many_boxes_in_f64() {
    let rng = &mut rng();
    let lower = Vec::from_iter((0..34_000).map(|_| [400.0 * rng.f64(), 400.0 * rng.f64()]));
    let upper = Vec::from_iter(lower.iter().map(|low| low.map(|value| value + 1.0)));
    let table = super::open_table(lower.len());
    let [serial, parallel] = [Threads::default(), threads(3)].map(|threads| {
        let (mut finder, mut pairs) = (Finder::serial().with_threads(threads), Vec::new());
        finder
            .overlaps_into(&table, &lower, &upper, &mut pairs)
            .unwrap();
        pairs
    });
    assert!(serial.len() > 10_000);
    assert_same(&parallel, &serial);
}

#[test]
fn a_few_dense_points_are_shared_too() {
    struct Watched(Arc<AtomicUsize>);

    impl ParallelFor for Watched {
        fn threads(&self) -> usize {
            2
        }

        fn run(&self, _: usize, task: &(dyn Fn() + Sync)) {
            self.0.fetch_add(1, Relaxed);
            task();
        }
    }

    let (runs, rng) = (Arc::new(AtomicUsize::new(0)), &mut rng());
    let mut finder = Finder::serial().with_threads(Threads::host(Watched(runs.clone())));
    let points = Vec::from_iter((0..2000).map(|_| [rng.f32(), rng.f32()]));
    for (cutoff, is_shared) in [(0.01, false), (0.5, true)] {
        finder
            .count(None, &Query::points(&points, cutoff), Listing::Half)
            .unwrap();
        assert_eq!(runs.load(Relaxed) > 0, is_shared);
    }
}
