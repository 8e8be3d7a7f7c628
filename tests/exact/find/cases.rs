//! Small scenes whose answers are worked out by hand.

use pairsieve::{
    Cell, Engine, Filter, FilterTable, Finder, LayerMatrix, Listing, Mode, Outputs, Query, Rule,
    Shape,
};

use super::open_table;
use crate::support::finders;

#[track_caller]
fn finds(table: &FilterTable, query: Query, wanted: &[([u32; 2], [i32; 3])]) {
    assert_eq!(query.brute_force(table).unwrap(), wanted);
    for mut finder in finders(&Finder::serial()) {
        let (mut pairs, mut shifts) = (Vec::new(), Vec::new());
        (finder.pairs_with_shifts_into(table, &query, &mut pairs, &mut shifts)).unwrap();
        let mut found = Vec::from_iter(pairs.into_iter().zip(shifts));
        found.sort_unstable();
        assert_eq!(found, wanted, "{finder:?}");
    }
}

const HERE: [i32; 3] = [0; 3];

#[test]
fn touching_counts_and_a_ground_plane_has_no_end() {
    let (far, next) = (f64::INFINITY, 1f64.next_up());
    let lower = [[-far, -far], [0.0, -0.0], [1.0, 1.0], [-1.0, next]];
    let upper = [[far, 0.0], [1.0, 1.0], [1.0, 1.0], [0.5, 2.0]];
    let wanted = [([0, 1], HERE), ([1, 2], HERE)];
    finds(&open_table(4), Query::boxes(&lower, &upper), &wanted);
}

#[test]
fn a_distance_of_exactly_the_cutoff_counts_at_any_offset() {
    for x in [0.0, 1e6, -4e15] {
        let points = [[x, 0.0], [x + 3.0, 4.0], [x - 3.0, -4.000_000_000_001]];
        finds(
            &open_table(3),
            Query::points(&points, 5.0),
            &[([0, 1], HERE)],
        );
    }
}

#[test]
fn a_square_that_overflows_or_underflows_does_not_decide() {
    let (table, near) = (open_table(3), [([0, 1], HERE)]);
    for unit in [1e30, 1e-30, f32::MAX / 4.0] {
        let points = [[0.0, 0.0], [unit / 2.0, 0.0], [-3.0 * unit, 0.0]];
        finds(&table, Query::points(&points, unit), &near);
    }
    let points = [[0.0, 0.0], [0.0, 0.0], [1e-9, 1.0]];
    finds(&table, Query::points(&points, f64::MIN_POSITIVE), &near);
    let all = [[0, 1], [0, 2], [1, 2]].map(|pair| (pair, HERE));
    finds(&table, Query::points(&points, f64::MAX), &all);
}

#[test]
fn a_shift_moves_the_second_point_from_where_it_was_given() {
    let cell = [[10.0, 0.0, 0.0], [5.0, 10.0, 0.0], [0.0; 3]];
    let points = [[0.0, 0.0, 0.0], [34.5, 10.0, 0.0], [0.0, 0.0, 10.0]];
    let query = Query::points(&points, 1.0).in_cell(cell, [true, true, false]);
    finds(&open_table(3), query, &[([0, 1], [-3, -1, 0])]);
}

#[test]
fn a_point_meets_each_of_its_own_images_once() {
    let query = Query::points(&[[0.3, 0.3]], 2.0).in_cell([[1.0, 0.0], [0.0, 2.0]], [true; 2]);
    let wanted = [[0, 1, 0], [1, 0, 0], [2, 0, 0]].map(|shift| ([0, 0], shift));
    finds(&open_table(1), query, &wanted);
}

#[test]
fn a_bond_may_exclude_only_the_nearest_image() {
    let mut table = open_table(2);
    table.exclude(0, 1).unwrap();
    let cell = [[3.0, 0.0], [0.0, 0.0]];
    let query = Query::points(&[[0.0, 0.0], [1.0, 0.0]], 2.5).in_cell(cell, [true, false]);
    finds(&table, query, &[]);
    let farther = [([0, 1], [-1, 0, 0])];
    finds(&table, query.excluding_nearest_image_only(), &farther);
}

#[test]
fn ghosts_do_not_meet_each_other_and_removed_slots_meet_nothing() {
    let mut table = open_table(4);
    table.remove(1).unwrap();
    let points = [[0.0; 2], [f32::NAN; 2], [0.0; 2], [0.0; 2]];
    let query = Query::points(&points, 1.0).owned(2);
    finds(&table, query, &[([0, 2], HERE), ([0, 3], HERE)]);
}

#[test]
fn a_strict_search_leaves_out_what_only_touches() {
    let far = f64::INFINITY;
    let lower = [
        [0.0, 0.0],
        [1.0, 0.0],
        [0.5, 0.5],
        [-far, -far],
        [-far, 0.0],
    ];
    let upper = [[1.0, 1.0], [2.0, 1.0], [0.5, 0.5], [-far, far], [0.0, 1.0]];
    finds(
        &open_table(5),
        Query::boxes(&lower, &upper).strict(),
        &[([0, 2], HERE)],
    );
    // The square of this cutoff is more than 2, but the distance equals it.
    let query = Query::points(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0]], 2f64.sqrt());
    finds(
        &open_table(3),
        query,
        &[([0, 1], HERE), ([0, 2], HERE), ([1, 2], HERE)],
    );
    finds(
        &open_table(3),
        query.strict(),
        &[([0, 2], HERE), ([1, 2], HERE)],
    );
}

#[test]
fn radii_add_up_and_types_pick_a_cutoff() {
    let (table, points) = (open_table(3), [[0.0, 0.0], [3.0, 0.0], [0.0, 4.0]]);
    finds(
        &table,
        Query::spheres(&points, &[0.0, 2.0, 3.0]),
        &[([1, 2], HERE)],
    );
    let query = Query::typed_points(&points, &[0, 0, 1], &[2.0, 4.0, 4.0, 9.0]);
    finds(&table, query, &[([0, 2], HERE)]);
}

#[test]
fn each_of_two_sets_counts_from_0_and_systems_count_through() {
    let (points, mut table) = ([[0.0, 0.0]; 3], open_table(3));
    table.exclude(0, 2).unwrap();
    let query = Query::points(&points[..2], 1.0).against_points(&points[2..]);
    finds(&table, query, &[([1, 0], HERE)]);
    finds(
        &table,
        Query::points(&points, 1.0).in_systems(&[0, 0, 1, 3]),
        &[([1, 2], HERE)],
    );
}

#[test]
fn f32_points_have_f32_distances() {
    let query = Query::points(&[[10f32, 10.0], [13.0, 14.0], [-10.0, -10.0]], 5.0);
    finds(&open_table(3), query, &[([0, 1], HERE)]);
    let mut distances = Vec::<f32>::new();
    let outputs = Outputs::new().distances(&mut distances);
    Finder::serial().find(None, &query, outputs).unwrap();
    assert_eq!(distances, [5.0]);
}

/// Near its corners, rounding the fractions does not give the nearest.
#[test]
fn the_nearest_image_in_a_hexagonal_cell() {
    let mut table = open_table(2);
    table.exclude(0, 1).unwrap();
    let height = 3f64.sqrt();
    for step in 0..100 {
        let point = [
            0.013 + 0.21 * f64::from(step % 10),
            0.007 + 0.18 * f64::from(step / 10),
        ];
        let distance = |[a, b, _]: [i32; 3]| {
            (point[0] + f64::from(2 * a + b)).hypot(point[1] + height * f64::from(b))
        };
        let mut shifts = Vec::from_iter((-3..3).flat_map(|a| (-3..3).map(move |b| [a, b, 0])));
        let nearest = shifts
            .iter()
            .copied()
            .map(distance)
            .fold(f64::MAX, f64::min);
        shifts.retain(|&shift| distance(shift) > nearest && distance(shift) <= 1.4);
        let wanted = Vec::from_iter(shifts.into_iter().map(|shift| ([0, 1], shift)));
        let points = [[0.0, 0.0], point];
        let query = Query::points(&points, 1.4).in_cell([[2.0, 0.0], [1.0, height]], [true; 2]);
        finds(&table, query.excluding_nearest_image_only(), &wanted);
    }
}

#[test]
fn a_forced_pair_is_found_whatever_its_masks() {
    let builder = FilterTable::builder().masks(&[0; 3]);
    let table = builder.forced_pairs(&[[0, 2]]).build().unwrap();
    finds(
        &table,
        Query::points(&[[0.0; 2]; 3], 1.0),
        &[([0, 2], HERE)],
    );
}

#[test]
fn a_few_pairs_in_a_crowd_that_meets_nothing() {
    let mut matrix = LayerMatrix::new(3).unwrap();
    matrix.set(0, 1, true).unwrap();
    let mut shapes = [Shape::new(Filter::new(4, 0, 0)).with_layer(2); 600];
    for at in 0..20 {
        let (a, b) = (
            Shape::new(Filter::new(1, 2, 0)),
            Shape::new(Filter::new(2, 0, 0)),
        );
        shapes[at] = a.with_mode(Mode::Or);
        shapes[20 + at] = b.with_mode(Mode::Or).with_layer(1);
        // Under Rapier these are dropped by their mode alone.
        (shapes[40 + at], shapes[60 + at]) = (a.with_layer(2), b.with_layer(2));
    }
    let wanted = Vec::from_iter((0..20).flat_map(|a| (20..40).map(move |b| ([a, b], HERE))));
    for rule in [
        Engine::Rapier.into(),
        Rule::default().with_layer_matrix(matrix).unwrap(),
    ] {
        let table = FilterTable::builder()
            .rule(rule)
            .shapes(&shapes)
            .build()
            .unwrap();
        finds(
            &table,
            Query::boxes(&[[0.0; 2]; 600], &[[1.0; 2]; 600]),
            &wanted,
        );
    }
}

#[test]
fn a_mode_counts_in_a_crowd_of_the_other_mode() {
    let mut shapes = [Shape::new(Filter::new(4, 0, 0)); 400];
    shapes[0] = Shape::new(Filter::new(2, 0, 0)).with_mode(Mode::Or);
    shapes[200] = Shape::new(Filter::new(1, 2, 0)).with_mode(Mode::Or);
    let (lower, upper) = ([[0.0; 2]; 200], [[1.0; 2]; 200]);
    let query = Query::boxes(&lower, &upper).against_boxes(&lower, &upper);
    for _ in 0..2 {
        let builder = FilterTable::builder().rule(Engine::Rapier).shapes(&shapes);
        finds(&builder.build().unwrap(), query, &[([0, 0], HERE)]);
        shapes.swap(0, 200);
    }
}

#[test]
fn a_full_list_gives_ghosts_no_entries_however_long_it_is() {
    let query = Query::points(&[[0.0; 2]; 60], 1.0).owned(40);
    let mut pairs = Vec::<[u32; 2]>::new();
    let outputs = Outputs::new().listing(Listing::Full).pairs(&mut pairs);
    Finder::serial().find(None, &query, outputs).unwrap();
    pairs.sort_unstable();
    let all = (0..40).flat_map(|own| (0..60).map(move |other| [own, other]));
    assert_eq!(pairs, Vec::from_iter(all.filter(|[a, b]| a != b)));
}

#[test]
fn each_short_form_of_a_cell_gives_its_images() {
    for numbers in [&[8.0][..], &[8.0, 9.0], &[8.0, 0.0, 0.0, 9.0]] {
        let cells = [Cell::from_numbers(numbers, &[true; 2]).unwrap()];
        let query = Query::points(&[[0.5, 0.0], [7.5, 0.0]], 1.5).in_cells(&cells);
        finds(&open_table(2), query, &[([0, 1], [-1, 0, 0])]);
    }
}

#[test]
fn a_close_call_between_f32_points_is_decided_in_f32() {
    let table = open_table(2);
    finds(
        &table,
        Query::points(&[[0f32, 0.0], [1.0, 1e-4]], 1.0),
        &[([0, 1], HERE)],
    );
    finds(&table, Query::points(&[[0f64, 0.0], [1.0, 1e-4]], 1.0), &[]);
}

#[test]
fn a_table_lists_the_whole_first_set_and_then_the_second() {
    let builder = FilterTable::builder().masks(&[1, 0, 1, 0]);
    let table = builder.forced_pairs(&[[1, 3], [0, 3]]).build().unwrap();
    let (points, systems) = ([[0.0; 2]; 2], [0, 1, 2]);
    let query = Query::points(&points, 1.0).against_points(&points);
    let query = query.in_systems(&systems).others_in_systems(&systems);
    finds(&table, query, &[([0, 0], HERE), ([1, 1], HERE)]);
}
