//! Scenes that would take a careless search hours or all memory. Work is counted, and never timed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pairsieve::{Engine, Error, Filter, FilterTable, Finder, Listing, Outputs, Query, Shape};

use crate::allocator::{measure, with_limit};
use crate::effort::rng;

const SHAPES: usize = 20_000;
const PLAIN: Shape = Shape::new(Filter::DEFAULT);
const ALOOF: Shape = Shape::new(Filter::new(2, 1, 0));

fn table_of(shape: impl Fn(usize) -> Shape) -> FilterTable {
    let shapes = Vec::from_iter((0..SHAPES).map(shape).chain([PLAIN]));
    FilterTable::builder().shapes(&shapes).build().unwrap()
}

/// The shapes all overlap, so a search without pruning would make 10,000 comparisons for each.
#[track_caller]
fn heap_keeps(table: &FilterTable, pairs: usize) {
    let mut rng = rng();
    let lower = Vec::from_iter((0..table.len()).map(|_| [rng.f32(), rng.f32()]));
    let upper = Vec::from_iter(lower.iter().map(|low| low.map(|value| value + 1.0)));
    let (mut finder, radii) = (Finder::serial(), vec![1.0; lower.len()]);
    for query in [
        Query::boxes(&lower, &upper),
        Query::points(&lower, 2.0),
        Query::spheres(&lower, &radii),
    ] {
        assert_eq!(finder.count(Some(table), &query, Listing::Half), Ok(pairs));
        let each = finder.comparisons() / table.len() as u64;
        assert!(
            (1..100).contains(&each),
            "{each} comparisons for each shape"
        );
    }
}

#[test]
fn shapes_that_ignore_each_other_are_not_compared() {
    let in_worlds = SHAPES / 4 * 6 + SHAPES;
    heap_keeps(
        &table_of(|index| PLAIN.with_world((index % (SHAPES / 4)) as i64)),
        in_worlds,
    );
    heap_keeps(
        &table_of(|index| PLAIN.with_world(index as i64 / 4)),
        in_worlds,
    );
    for shape in [
        PLAIN.with_static(true),
        PLAIN.with_body(3),
        ALOOF,
        Filter::new(1, 1, -1).into(),
    ] {
        heap_keeps(&table_of(|_| shape), SHAPES);
    }
}

#[test]
fn forced_pairs_do_not_stop_pruning() {
    let mut one_body =
        table_of(|index| PLAIN.with_body((index == 7).into()).with_static(index == 7));
    one_body.force_bodies(0, 1).unwrap();
    heap_keeps(&one_body, 2 * SHAPES - 1);

    let mut partners = Vec::from_iter(0..SHAPES);
    rng().shuffle(&mut partners);
    let (mut by_shape, mut by_body) = (
        table_of(|_| ALOOF),
        table_of(|index| ALOOF.with_body(index as i64)),
    );
    for pair in partners.chunks(2) {
        by_shape.force(pair[0], pair[1]).unwrap();
        by_body
            .force_bodies(pair[0] as i64, pair[1] as i64)
            .unwrap();
    }
    heap_keeps(&by_shape, SHAPES + SHAPES / 2);
    heap_keeps(&by_body, SHAPES + SHAPES / 2);
}

#[test]
fn varied_filters_that_share_a_bit_are_not_compared() {
    let filters =
        (0..SHAPES as u64).map(|index| Filter::new(1, (1 << 4) | (index << 5) | (index % 16), 0));
    let filters = Vec::from_iter(filters.chain([Filter::new(1, 0, 0)]));
    let table = FilterTable::builder()
        .rule(Engine::IsaacGym)
        .filters(&filters);
    heap_keeps(&table.build().unwrap(), SHAPES);
}

#[test]
fn shared_shapes_that_are_masked_out_are_not_compared_with_each_world() {
    let shape = |index: usize| match index % 4 {
        0 => Shape::new(Filter::new(4, 0, 0)),
        _ => PLAIN.with_world(index as i64 / 4),
    };
    heap_keeps(&table_of(shape), SHAPES / 4 * 6);
}

fn cloud(len: usize, side: f64) -> Vec<[f64; 3]> {
    let mut rng = rng();
    Vec::from_iter((0..len).map(|_| [(); 3].map(|()| side * rng.f64())))
}

#[test]
fn a_few_huge_spheres_do_not_slow_the_small_ones() {
    let (points, cube) = (
        cloud(SHAPES, 30.0),
        [[30.0, 0.0, 0.0], [0.0, 30.0, 0.0], [0.0, 0.0, 30.0]],
    );
    let (mut finder, mut radii, mut types) = (Finder::serial(), vec![0.5; SHAPES], vec![0; SHAPES]);
    for periodic in [[false; 3], [true; 3]] {
        let mut cost = |query: Query| {
            finder
                .count(None, &query.in_cell(cube, periodic), Listing::Half)
                .unwrap();
            finder.comparisons()
        };
        let usual = cost(Query::points(&points, 1.0));
        for huge in [3, 500, 9000] {
            (radii[huge], types[huge]) = (20.0, 1);
        }
        assert!(cost(Query::spheres(&points, &radii)) < usual * 3 / 2);
        assert!(
            cost(Query::typed_points(
                &points,
                &types,
                &[1.0, 20.0, 20.0, 30.0]
            )) < usual * 3 / 2
        );
    }
}

#[test]
fn a_sheared_cell_costs_what_its_lattice_does() {
    let (points, mut finder) = (cloud(1000, 10.0), Finder::serial());
    let [square, sheared] = [0.0, 1000.0].map(|shear| {
        let cell = [[10.0, 0.0, 0.0], [shear, 10.0, 0.0], [-shear, shear, 10.0]];
        let query = Query::points(&points, 2.0).in_cell(cell, [true; 3]);
        (
            finder.count(None, &query, Listing::Half).unwrap(),
            finder.comparisons(),
        )
    });
    assert!(
        sheared.0 == square.0 && sheared.1 < 2 * square.1,
        "{sheared:?} {square:?}"
    );
}

#[test]
fn counting_and_a_short_slice_store_no_pairs() {
    let points = vec![[1.0_f32; 3]; 5000];
    let (query, pairs) = (Query::points(&points, 1.0), 5000 * 4999 / 2);
    let usage = measure(|| {
        assert_eq!(
            Finder::serial().count(None, &query, Listing::Full),
            Ok(2 * pairs)
        );
        let found =
            Finder::serial().find(None, &query, Outputs::new().pairs(&mut [[0_u32; 2]; 1000]));
        assert!(matches!(found, Err(Error::OutputTooSmall { needed, .. }) if needed == pairs));
    });
    assert!(usage.taken < pairs, "{usage:?}");
}

#[test]
#[ignore = "it finds a billion pairs"]
fn a_heap_is_refused_by_default_within_a_gigabyte() {
    let points = vec![[1.0_f32; 3]; 200_000];
    let (mut finder, mut pairs) = (Finder::serial(), Vec::<[u32; 2]>::new());
    let mut find = |len| {
        finder.find(
            None,
            &Query::points(&points[..len], 1.0),
            Outputs::new().pairs(&mut pairs),
        )
    };
    let refused = with_limit(700_000_000, || find(200_000));
    assert!(matches!(
        refused,
        Err(Error::TooManyPairs {
            limit: Query::MAX_PAIRS,
            ..
        })
    ));
    // More than a search holds before it has counted them.
    assert_eq!(find(17_000), Ok(17_000 * 16_999 / 2));
    assert_eq!(pairs.iter().filter(|pair| pair[0] == 0).count(), 16_999);
}

#[test]
fn scratch_space_can_be_given_back() {
    let (points, mut finder) = (cloud(SHAPES, 20.0), Finder::serial());
    let taken = measure(|| {
        _ = finder
            .find(None, &Query::points(&points, 1.0), Outputs::new())
            .unwrap()
    });
    assert!(taken.held > 0);
    assert_eq!(measure(|| finder.release_memory()).held, -taken.held);
}

#[test]
fn the_caller_can_interrupt() {
    let (points, asked) = (vec![[1.0_f32; 3]; 1_000_000], AtomicUsize::new(0));
    let should_stop = || asked.fetch_add(1, Relaxed) == 5;
    let query = Query::points(&points, 1.0).interrupted_by(&should_stop);
    assert_eq!(
        Finder::serial().count(None, &query, Listing::Half),
        Err(Error::Interrupted)
    );
    assert_eq!(asked.into_inner(), 6);
}

#[test]
fn the_caller_is_asked_now_and_then_while_a_long_result_is_written() {
    let (points, asked) = (vec![[1.0_f32; 3]; 1500], AtomicUsize::new(0));
    let should_stop = || asked.fetch_add(1, Relaxed) == usize::MAX;
    let (query, mut j) = (Query::points(&points, 1.0), Vec::<u32>::new());
    let (query, mut finder) = (query.interrupted_by(&should_stop), Finder::serial());
    finder.count(None, &query, Listing::Half).unwrap();
    let in_search = asked.swap(0, Relaxed);
    finder.find(None, &query, Outputs::new().j(&mut j)).unwrap();
    let in_writing = asked.into_inner() - in_search;
    assert!((2..20).contains(&in_writing), "{in_writing}");
}

#[test]
fn an_even_scene_takes_few_comparisons_for_each_point() {
    let rng = &mut rng();
    let points = Vec::from_iter((0..SHAPES).map(|_| [(); 2].map(|()| 200.0 * rng.f32())));
    let (first, second) = points.split_at(SHAPES / 2);
    for query in [
        Query::points(&points, 1.0),
        Query::points(first, 1.0).against_points(second),
    ] {
        let mut finder = Finder::serial();
        finder.count(None, &query, Listing::Half).unwrap();
        let each = finder.comparisons() / SHAPES as u64;
        assert!((1..80).contains(&each), "{each} comparisons for each point");
    }
}
