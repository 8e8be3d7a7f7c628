//! Scenes too large for brute force. A search that tested all their overlaps would take hours.

use pairsieve::{Error, Filter, FilterTable, Finder, Listing, Query, Shape};

use super::open_table;
use crate::allocator::{Usage, measure, with_limit};
use crate::effort::{rng, sample, scaled};
use crate::support::*;

/// How many pairs are kept among `shapes` that all overlap, with one ordinary shape after them.
fn heap(shapes: usize, shape: impl Fn(usize) -> Shape) -> usize {
    let all = (0..shapes).map(shape).chain([Shape::new(Filter::DEFAULT)]);
    let all = Vec::from_iter(all);
    let table = FilterTable::builder().shapes(&all).build().unwrap();
    let mut rng = rng();
    let lower = Vec::from_iter(all.iter().map(|_| [rng.f32(), rng.f32()]));
    let upper = Vec::from_iter(lower.iter().map(|low| low.map(|value| value + 1.0)));
    let (mut finder, pairs) = (Finder::serial(), &mut Vec::new());
    let kept = finder.overlaps_into(&table, &lower, &upper, pairs).unwrap();
    assert_eq!(finder.neighbors_into(&table, &lower, 2.0, pairs), Ok(kept));
    kept
}

#[test]
fn shapes_that_ignore_each_other_are_not_compared() {
    let (shapes, plain) = (4 * scaled(100_000), Shape::new(Filter::DEFAULT));
    let in_worlds = |index| plain.with_world((index % (shapes / 4)) as i64);
    assert_eq!(heap(shapes, in_worlds), shapes / 4 * 6 + shapes);
    let world_by_world = |index| plain.with_world(index as i64 / 4);
    assert_eq!(heap(shapes, world_by_world), shapes / 4 * 6 + shapes);
    let aloof = [
        plain.with_static(true),
        plain.with_body(3),
        Shape::new(Filter::new(2, 1, 0)),
        Shape::new(Filter::new(1, 1, -1)),
    ];
    for shape in aloof {
        assert_eq!(heap(shapes, |_| shape), shapes, "{shape:?}");
    }
}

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

/// Worlds of uneven sizes in one heap, with shapes of every world among them.
#[cfg(feature = "rayon")]
#[test]
fn worlds_in_order_give_the_pairs_of_each_world() {
    let (rng, plain) = (&mut rng(), Shape::new(Filter::DEFAULT));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3);
    let pool = pool.build().unwrap();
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
        all.push(Finder::parallel());
        let mut first = None;
        for finder in &mut all {
            let mut pairs = Vec::new();
            let found = pool.install(|| finder.overlaps_into(&table, &lower, &upper, &mut pairs));
            assert_eq!(found, Ok(wanted.len()));
            assert_same(&pairs, first.get_or_insert_with(|| pairs.clone()));
        }
        let mut pairs = first.unwrap();
        pairs.sort_unstable();
        assert_same(&pairs, &wanted);
    }
}

#[cfg(feature = "rayon")]
#[test]
fn any_number_of_threads_gives_the_order_of_one() {
    let rng = &mut rng();
    for threads in sample([2, 3, 8].repeat(2)) {
        let mut placement = Placement::any(rng);
        // These would give too many pairs.
        while placement.most_shapes() < 300
            || matches!(
                placement.spread,
                Spread::Heap | Spread::Sizes | Spread::Outliers
            )
            || placement.offset > 1e6
            || placement.spread == Spread::Line && placement.cell != Cell::Open
        {
            placement = Placement::any(rng);
        }
        let recipe = Recipe {
            shapes: rng.usize(9000..20_000),
            worlds: Ids::Few,
            ..Recipe::sized(5, 3)
        };
        let scene = recipe.scene();
        let mut search = placement.search(&scene);
        search.owned = search.owned.map(|owned| owned.max(8000));
        println!("{placement:?}");
        let mut both = finders(&Finder::parallel());
        both.push(Finder::serial());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| {
            let found = search.agreed(&scene.table, &mut both).len();
            search.with(|query| {
                let short = &mut vec![[0; 2]; found / 2][..];
                let too_small = both[0].pairs_into(&scene.table, query, short);
                assert!(matches!(too_small, Err(Error::OutputTooSmall { needed, .. }) if needed == found));
                let capped = both[0].pairs_into(&scene.table, &query.max_pairs(found - 1), &mut vec![]);
                assert!(matches!(capped, Err(Error::TooManyPairs { .. })));
            });
        });
    }
}
