//! The memory that a search takes.

use pairsieve::{Error, Finder, Listing, Outputs, Query};

use super::open_table;
use crate::allocator::{Usage, measure, with_limit};
use crate::effort::{rng, sample, scaled};
use crate::support::*;

#[test]
fn uneven_scenes_take_memory_in_proportion_to_their_shapes() {
    let shapes = scaled(30_000).max(1000);
    let step = |shape: usize| shape as f64;
    let places: [&dyn Fn(usize) -> [f64; 3]; 4] = [
        &|shape| [0.0, step(shape), 0.0],
        &|shape| [step(shape); 3],
        &|shape| [step(shape % 100), 1e12 * step(shape / 100), 0.0],
        &|shape| {
            [
                step(shape % 100),
                0.0,
                3.0 * 1.5f64.powi((shape / 100) as i32 + 9),
            ]
        },
    ];
    let table = open_table(shapes);
    let (chain, chains) = (shapes - 1, shapes - shapes.div_ceil(100));
    for (place, wanted) in places.into_iter().zip([chain, chain, chains, chains]) {
        let lower = Vec::from_iter((0..shapes).map(place));
        let upper = Vec::from_iter(lower.iter().map(|low| low.map(|value| value + 1.0)));
        for query in [Query::boxes(&lower, &upper), Query::points(&lower, 1.9)] {
            let (mut finder, mut pairs) = (Finder::serial(), vec![[0; 2]; wanted]);
            let usage = measure(|| {
                let found = finder.pairs_into(&table, &query, &mut pairs[..]);
                assert_eq!(found, Ok(wanted));
            });
            assert!(usage.held < 400 * shapes as isize + 100_000, "{usage:?}");
        }
    }
}

#[test]
fn a_serial_call_with_reused_buffers_allocates_nothing() {
    let rng = &mut rng();
    for _ in 0..scaled(30) {
        let placement = Placement::any(rng);
        let recipe = Recipe {
            shapes: placement.most_shapes(),
            bodies: Ids::Runs,
            ..Recipe::sized(5, 3)
        };
        let scene = recipe.scene();
        placement.search(&scene).with(|query| {
            for mut finder in finders(&Finder::serial()) {
                let (mut pairs, mut shifts, mut offsets, mut entries) =
                    (vec![], vec![], vec![], vec![]);
                let mut round = || {
                    let table = &scene.table;
                    (finder.pairs_with_shifts_into(table, query, &mut pairs, &mut shifts)).unwrap();
                    (finder.rows_into(table, query, Listing::Full, &mut offsets, &mut entries))
                        .unwrap();
                };
                assert!(measure(&mut round).taken > 0);
                assert_eq!(measure(round), Usage::default(), "{placement:?}");
            }
        });
    }
}

#[test]
fn an_output_too_large_for_memory_or_the_cap_is_an_error() {
    let (table, points) = (open_table(20_000), vec![[0.0f32; 2]; 20_000]);
    let (mut finder, query) = (Finder::serial(), Query::points(&points, 1.0));
    let found = finder.pairs_into(&table, &query.max_pairs(1000), &mut Vec::new());
    assert!(matches!(
        found,
        Err(Error::TooManyPairs { limit: 1000, .. })
    ));
    for limit in sample([100_000, 500_000, 4_000_000]) {
        let (pairs, offsets, entries) = (&mut Vec::new(), &mut Vec::new(), &mut Vec::new());
        let results = with_limit(limit, || {
            [
                Finder::serial().pairs_into(&table, &query, pairs),
                Finder::serial().rows_into(&table, &query, Listing::Half, offsets, entries),
            ]
        });
        let is_refused = |found| matches!(found, Err(Error::OutOfMemory { .. }));
        assert!(results.into_iter().all(is_refused));
    }
}

#[test]
fn a_result_too_large_for_the_cache_is_written_whole_at_any_alignment() {
    let points = Vec::from_iter((0..1500).map(|point| [f64::from(point), 0.0, 0.0]));
    let (query, len) = (Query::points(&points, 2000.0), 1500 * 1499);
    let (mut i, mut j, mut vectors) = (vec![u32::MAX; len + 2], vec![], Vec::<[f64; 3]>::new());
    let outputs = Outputs::new()
        .listing(Listing::Full)
        .i(&mut i[1..=len])
        .j::<u32>(&mut j)
        .vectors(&mut vectors);
    assert_eq!(Finder::serial().find(None, &query, outputs), Ok(len));
    assert!(i[0] == u32::MAX && i[len + 1] == u32::MAX);
    assert!((0..len).all(|at| i[at + 1] != j[at]
        && vectors[at] == [f64::from(j[at]) - f64::from(i[at + 1]), 0.0, 0.0]));
}
