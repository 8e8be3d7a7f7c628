//! Small histories whose answers are worked out by hand, and bad input.

use std::ops::ControlFlow::Continue;

use pairsieve::{Error, Filter, FilterTable, Tracker};

const NONE: [[u32; 2]; 0] = [];

/// Unit squares in a row, of which only the first two touch.
fn row(len: usize) -> (FilterTable, Vec<[f32; 2]>, Vec<[f32; 2]>) {
    let lower = Vec::from_iter((0..len).map(|shape| [(2 * shape).max(1) as f32, 0.0]));
    let upper = Vec::from_iter(lower.iter().map(|&[x, _]| [x + 1.0, 1.0]));
    (
        FilterTable::from_filters(&vec![Filter::DEFAULT; len]).unwrap(),
        lower,
        upper,
    )
}

#[test]
fn a_pair_of_a_reused_slot_ends_and_begins() {
    // The second table has forgotten its first edits by the next step.
    for (len, edits) in [(2, 0), (100, 0), (100, 5000)] {
        let ((mut table, lower, upper), mut tracker) = (row(len), Tracker::serial());
        assert_eq!(
            tracker.update(&table, &lower, &upper).unwrap().began(),
            [[0, 1]]
        );
        table.remove(1).unwrap();
        table.insert(Filter::DEFAULT).unwrap();
        (0..edits).for_each(|_| table.set(9, Filter::DEFAULT).unwrap());
        let changes = tracker.update_moved(&table, &lower, &upper, &[]).unwrap();
        assert_eq!([changes.ended(), changes.began()], [[[0, 1]]; 2]);
    }
}

#[test]
fn another_table_is_noticed_however_alike_its_history() {
    let ((mut table, lower, upper), mut tracker) = (row(100), Tracker::serial());
    tracker.update(&table, &lower, &upper).unwrap();
    let mut clone = table.clone();
    Tracker::serial().update(&clone, &lower, &upper).unwrap();
    table.exclude(5, 6).unwrap();
    clone.exclude(0, 1).unwrap();
    assert_eq!(
        tracker.update(&table, &lower, &upper).unwrap().ended(),
        NONE
    );
    std::mem::swap(&mut table, &mut clone);
    assert_eq!(
        tracker.update(&table, &lower, &upper).unwrap().ended(),
        [[0, 1]]
    );
    let (shorter, ..) = row(2);
    assert_eq!(
        tracker
            .update(&shorter, &lower[..2], &upper[..2])
            .unwrap()
            .began(),
        [[0, 1]]
    );
    assert_eq!(
        tracker
            .update(&FilterTable::default(), &[], &[])
            .unwrap()
            .ended(),
        [[0, 1]]
    );
}

#[test]
fn bad_input_names_its_place_and_changes_nothing() {
    let ((table, mut lower, mut upper), mut tracker) =
        (row(100), Tracker::serial().with_max_pairs(2));
    assert_eq!(
        tracker.overlaps_into(&lower, &upper, None, &mut Vec::new()),
        Ok(0)
    );
    tracker.update(&table, &lower, &upper).unwrap();
    let says = |error: Error, words: &str| assert!(error.to_string().contains(words), "{error}");
    says(
        tracker.update(&table, &lower[1..], &upper).unwrap_err(),
        "lower has length 99",
    );
    says(
        tracker.update(&table, &lower, &upper[1..]).unwrap_err(),
        "upper has length 99",
    );
    says(
        tracker
            .update_moved(&table, &lower, &upper, &[100])
            .unwrap_err(),
        "index 100",
    );
    lower[7][1] = 2.0;
    says(
        tracker.update(&table, &lower, &upper).unwrap_err(),
        "shape 7, axis 1",
    );
    lower[7] = [0.0; 2];
    says(
        tracker.update(&table, &lower, &upper).unwrap_err(),
        "limit of 2 pairs",
    );
    (lower[7], upper[7]) = (lower[9], upper[9]);
    let changes = tracker.update(&table, &lower, &upper).unwrap();
    assert_eq!(
        (changes.began(), changes.ended()),
        (&[[7, 9]][..], &NONE[..])
    );

    let (good, bad, hits) = (
        [[-9.0; 2]; 2],
        [[-9.0; 2], [0.0, f32::NAN]],
        &mut Vec::new(),
    );
    says(
        tracker.overlaps_into(&good, &bad, None, hits).unwrap_err(),
        "`upper[1, 1]` is NaN",
    );
    says(
        tracker
            .overlaps_into(&lower, &upper, None, hits)
            .unwrap_err(),
        "limit of 2",
    );
    says(
        tracker
            .overlaps_into(&lower[..1], &upper[..1], None, &mut [[0; 2]])
            .unwrap_err(),
        "2 are needed",
    );
    says(
        tracker
            .raycast_into(&good, &bad, None, hits, &mut Vec::new())
            .unwrap_err(),
        "`ends[1, 1]`",
    );
    says(
        tracker
            .sweep(good[0], good[0], bad[1], None, |_, _| Continue(1.0))
            .unwrap_err(),
        "path",
    );
}

#[test]
fn a_ray_meets_what_it_touches_even_without_length_or_end() {
    let (far, table) = (
        f32::INFINITY,
        FilterTable::from_columns(&[1, 2], &[3, 3], &[0, 0]).unwrap(),
    );
    let mut tracker = Tracker::serial();
    tracker
        .update(
            &table,
            &[[-far, -far], [3.0, 0.0]],
            &[[far, 0.0], [4.0, 1.0]],
        )
        .unwrap();
    let cast = |origin, end, mask| {
        let (mut hits, mut entries) = (Vec::new(), Vec::new());
        tracker
            .raycast_into(&[origin], &[end], mask, &mut hits, &mut entries)
            .unwrap();
        Vec::from_iter(hits.iter().map(|hit| hit[1]).zip(entries))
    };
    assert_eq!(cast([0.0, 1.0], [3.0, 1.0], None), [(1, 1.0)]);
    assert_eq!(cast([3.5, 4.0], [3.5, -4.0], Some(1)), [(0, 0.5)]);
    assert_eq!(cast([4.0, 1.0], [4.0, 1.0], None), [(1, 0.0)]);
    assert_eq!(cast([0.0, 1e-40], [0.0, -1e-40], None), [(0, 0.5)]);
    assert_eq!(cast([-f32::MAX, 0.5], [f32::MAX, 0.5], None), [(1, 0.5)]);
}

#[test]
fn threads_query_at_once_after_a_step_that_has_left_no_index() {
    let ((table, mut lower, upper), mut tracker) = (row(3000), Tracker::serial());
    tracker.update(&table, &lower, &upper).unwrap();
    lower.iter_mut().for_each(|corner| corner[1] = -1.0);
    tracker.update(&table, &lower, &upper).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert_eq!(
                    tracker.overlaps_into(&lower, &lower, None, &mut Vec::new()),
                    Ok(3001)
                )
            });
        }
    });
}
