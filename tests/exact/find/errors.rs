//! Bad input names its cause, and leaves the finder usable.

use pairsieve::{Cell, Error, Finder, Listing, Outputs, Query};

use super::open_table;
use crate::support::finders;

const POINTS: [[f64; 2]; 3] = [[0.0, 0.0], [0.5, 0.0], [1.0, 0.0]];
const UNIT: [[f64; 2]; 2] = [[1.0, 0.0], [0.0, 1.0]];

#[track_caller]
fn refuses(query: Query, words: &[&str]) {
    let table = open_table(3);
    let error = query.brute_force(&table).unwrap_err();
    let text = error.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "{text}");
    for mut finder in finders(&Finder::serial()) {
        let pairs = &mut Vec::new();
        assert_eq!(finder.pairs_into(&table, &query, pairs), Err(error.clone()));
        assert_eq!(finder.neighbors_into(&table, &POINTS, 0.5, pairs), Ok(2));
    }
}

#[test]
fn a_bad_coordinate_names_its_shape() {
    let with = |value| [POINTS[0], POINTS[1], [1.0, value]];
    let (nan, high, endless) = (with(f64::NAN), with(1.0), with(f64::NEG_INFINITY));
    refuses(Query::boxes(&nan, &POINTS), &["shape 2", "lower", "NaN"]);
    refuses(Query::boxes(&POINTS, &nan), &["shape 2", "upper", "NaN"]);
    refuses(Query::boxes(&high, &POINTS), &["shape 2", "above"]);
    for (points, cause) in [(nan, "NaN"), (endless, "infinite")] {
        let (query, narrow) = (
            Query::points(&points, 1.0),
            points.map(|point| point.map(|value| value as f32)),
        );
        refuses(query, &["shape 2", cause]);
        refuses(query.in_cell(UNIT, [true; 2]), &["shape 2", cause]);
        refuses(Query::points(&narrow, 1.0), &["shape 2", cause]);
    }
}

#[test]
fn a_bad_argument_is_named() {
    refuses(Query::boxes(&POINTS[..2], &POINTS), &["lower", "2", "3"]);
    refuses(Query::boxes(&POINTS, &POINTS[..2]), &["upper", "2", "3"]);
    refuses(Query::points(&POINTS[..2], 1.0), &["points", "2", "3"]);
    for cutoff in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        refuses(Query::points(&POINTS, cutoff), &["cutoff"]);
    }
    for unit in [1e200, 1e-200] {
        let points = POINTS.map(|point| point.map(|value| value * unit));
        refuses(Query::points(&points, unit / 2.0), &["cutoff", "squared"]);
    }
    let query = Query::points(&POINTS, 1.0);
    refuses(query.owned(4), &["owned"]);
    refuses(query.max_pairs(2), &["2 pairs"]);
    let boxes = Query::boxes(&POINTS, &POINTS);
    refuses(boxes.in_cell(UNIT, [true; 2]), &["cell", "points"]);
    refuses(query.in_cell([[1.0; 3]; 3], [true; 3]), &["dimensions"]);
    for (cell, cause) in [
        ([[1.0, 1.0], [2.0, 2.0]], "singular"),
        ([[1.0, 0.0], [0.0, 0.0]], "singular"),
        ([[1.0, 0.0], [0.0, f64::NAN]], "finite"),
        ([[1e-3, 0.0], [0.0, 1e-3]], "1,000,000"),
    ] {
        refuses(query.in_cell(cell, [true; 2]), &["cell", cause]);
    }
}

#[test]
fn a_shift_is_never_cut_short() {
    for far in [3e9, 1e300] {
        let points = [[0.0, 0.0], [0.0, 5.0], [far, 0.0]];
        let query = Query::points(&points, 0.5).in_cell(UNIT, [true, false]);
        let (pairs, shifts) = (&mut Vec::new(), &mut Vec::new());
        let found = Finder::serial().pairs_with_shifts_into(&open_table(3), &query, pairs, shifts);
        assert!(matches!(found, Err(Error::BadCoordinate { shape: 2, .. })));
    }
}

#[test]
fn a_short_output_is_told_the_length_that_it_needs() {
    let (table, points) = (open_table(100), [[0.0f32; 3]; 100]);
    let query = Query::points(&points, 1.0);
    let needs = |result| match result {
        Err(Error::OutputTooSmall { needed, .. }) => needed,
        other => panic!("{other:?}"),
    };
    for mut finder in finders(&Finder::serial()) {
        for len in [0, 1, 4949] {
            let (pairs, shifts) = (&mut vec![[0; 2]; len], &mut vec![[0; 3]; len][..]);
            let found = finder.pairs_into(&table, &query, &mut pairs[..]);
            assert_eq!(needs(found), 4950);
            let found = finder.pairs_with_shifts_into(&table, &query, pairs, shifts);
            assert_eq!(needs(found), 4950);
        }
        let (offsets, entries) = (&mut vec![0; 100], &mut vec![0; 9899]);
        let found = finder.rows_into(&table, &query, Listing::Full, offsets, &mut entries[..]);
        assert_eq!(needs(found), 9900);
        let offsets = &mut [0; 100][..];
        let found = finder.rows_into(&table, &query, Listing::Full, offsets, entries);
        assert_eq!(needs(found), 101);
        let at_the_cap = query.max_pairs(4950);
        let found = finder.pairs_into(&table, &at_the_cap, &mut Vec::new());
        assert_eq!(found, Ok(4950));
    }
}

#[test]
fn a_bad_item_names_its_place() {
    for (radius, cause) in [
        (-1.0, "negative"),
        (f64::NAN, "NaN"),
        (f64::INFINITY, "infinite"),
    ] {
        refuses(
            Query::spheres(&POINTS, &[2.0, 1.0, radius]),
            &["`radii[2]`", cause],
        );
        let cutoffs = [1.0, radius, radius, 1.0];
        refuses(
            Query::typed_points(&POINTS, &[0; 3], &cutoffs),
            &["`cutoffs[0, 1]`", cause],
        );
    }
    refuses(Query::spheres(&POINTS, &[1.0; 2]), &["radii", "2", "3"]);
    refuses(
        Query::typed_points(&POINTS, &[0; 2], &[1.0]),
        &["types", "2", "3"],
    );
    refuses(
        Query::typed_points(&POINTS, &[0, 2, 1], &[1.0; 4]),
        &["`types[1]`", "outside"],
    );
    refuses(
        Query::typed_points(&POINTS, &[0; 3], &[1.0; 3]),
        &["cutoffs", "square"],
    );
    refuses(
        Query::typed_points(&POINTS, &[0; 3], &[1.0, 2.0, 3.0, 1.0]),
        &["`cutoffs[0, 1]`", "symmetric"],
    );

    let query = Query::points(&POINTS, 1.0);
    refuses(query.in_systems(&[]), &["systems", "offset"]);
    refuses(query.in_systems(&[1, 3]), &["`systems[0]`", "0"]);
    refuses(query.in_systems(&[0, 2, 1, 3]), &["`systems[2]`", "below"]);
    refuses(query.in_systems(&[0, 4, 4]), &["`systems[1]`", "past"]);
    refuses(
        query.in_systems(&[0, 2]),
        &["`systems[1]`", "number of shapes"],
    );
    refuses(query.in_systems(&[0, 3]).owned(1), &["owned", "systems"]);
    let cells = [UNIT, [[1.0; 2]; 2]].map(|vectors| Cell::new(vectors, [true; 2]));
    refuses(
        query.in_systems(&[0, 1, 3]).in_cells(&cells),
        &["`cell[1]`", "singular"],
    );
    refuses(query.in_cells(&cells), &["cells", "2", "1"]);
}

#[test]
fn a_second_set_must_match_the_first() {
    let query = Query::points(&POINTS[..1], 1.0);
    refuses(query.against_points(&POINTS), &["both sets", "4", "3"]);
    refuses(
        query.against_points(&[[0.0; 3]; 2]),
        &["others", "dimensions"],
    );
    refuses(
        query.against_points(&[[0.0_f32; 2]; 2]),
        &["others", "type"],
    );
    refuses(
        query.against_boxes(&POINTS[1..], &POINTS[1..]),
        &["others", "boxes"],
    );
    refuses(
        query.against_points(&[[0.0; 2], [0.0, f64::NAN]]),
        &["shape 1 of `others`, axis 1"],
    );
    let both = query.against_points(&POINTS[1..]);
    refuses(both.in_systems(&[0, 1]), &["systems", "second set"]);
    refuses(
        both.in_systems(&[0, 1]).others_in_systems(&[0, 1]),
        &["`other_systems[1]`"],
    );
    refuses(both.others_in_systems(&[0, 2]), &["other_systems", "needs"]);
}

#[test]
fn an_output_must_suit_the_query() {
    let refusal = |query: Query, outputs: Outputs| {
        Finder::serial()
            .find(None, &query, outputs)
            .unwrap_err()
            .to_string()
    };
    let (boxes, points) = (
        Query::boxes(&POINTS, &POINTS),
        Query::points(&[[0.0_f64; 3]], 1.0),
    );
    assert!(refusal(boxes, Outputs::new().distances(&mut [0.0_f64])).contains("only for points"));
    assert!(refusal(points, Outputs::new().distances(&mut [0.0_f32])).contains("same type"));
    assert!(refusal(points, Outputs::new().vectors(&mut [[0.0_f64; 2]])).contains("dimensions"));
    assert!(refusal(points, Outputs::new().shifts(&mut [[0; 2]])).contains("dimensions"));
}
