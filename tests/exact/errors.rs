//! Each kind of bad input gets its own error, with the place and the value.

use std::ptr;

use pairsieve::layout::{Neighbors, Split};
use pairsieve::oracle::judge_pair;
use pairsieve::{Backend, Engine, Error, Filter, FilterTable, LayerMatrix, Rule, Sieve, changes};

use crate::support::sieves;

/// Asserts that `$result` is this variant of [`Error`], with these fields.
macro_rules! fails {
    ($result:expr, $variant:ident { $($field:ident: $value:expr),* }) => {
        match $result.map(|_| ()) {
            Err(Error::$variant { $($field,)* .. }) => { $(assert_eq!($field, $value);)* }
            other => panic!("{other:?}"),
        }
    };
}

fn three_shapes() -> FilterTable {
    FilterTable::builder().bodies(&[7, 7, 9]).build().unwrap()
}

#[test]
fn offsets_that_fall_are_negative_or_overrun() {
    for (given, at, problem) in [
        ([0, 3, 2, 4], 2, "less than"),
        ([0, 4, 4, 3], 3, "less than"),
        ([-1, 0, 2, 4], 0, "negative"),
        ([0, i64::MIN, 2, 4], 1, "negative"),
        ([0, 2, 4, 5], 3, "past the end"),
        ([5, 5, 5, 5], 0, "past the end"),
        ([0, 1 << 32, 2, 4], 1, "past the end"),
    ] {
        for sieve in &mut sieves(&Sieve::serial()) {
            let (mut offsets, mut entries) = (given.to_vec(), vec![0u32, 1, 2, 0]);
            let mut list = Neighbors::from_offsets(&mut offsets, &mut entries);
            let result = sieve.retain(&three_shapes(), &mut list);
            assert!(result.clone().unwrap_err().to_string().contains(problem));
            fails!(
                result,
                BadOffset {
                    field: "offset",
                    position: at,
                    value: given[at].into()
                }
            );
            assert_eq!((offsets, entries), (given.to_vec(), vec![0, 1, 2, 0]));
        }
    }
}

#[test]
fn an_offset_of_zero_in_a_list_that_counts_from_one() {
    let list = Neighbors::from_offsets([0, 2], [1, 2]).one_based();
    let result = Sieve::serial().count(&three_shapes(), &list);
    assert!(
        result
            .clone()
            .unwrap_err()
            .to_string()
            .contains("counts from 1")
    );
    fails!(
        result,
        BadOffset {
            position: 0,
            value: 0
        }
    );
}

#[test]
fn a_list_with_no_offset_or_one_has_no_pair() {
    for offsets in [&[][..], &[0], &[2]] {
        let list = Neighbors::from_offsets(offsets, [9, 9]);
        assert_eq!(Sieve::serial().count(&three_shapes(), &list), Ok(0));
    }
}

#[test]
fn padded_rows_that_overlap_or_overrun() {
    for (starts, given, named, at, bad) in [
        ([0, 1], [2, 1], "start", 1, 1),
        ([2, 0], [1, 1], "start", 1, 0),
        ([0, 5], [1, 0], "start", 1, 5),
        ([-1, 2], [1, 1], "start", 0, -1),
        ([0, 2], [1, 3], "count", 1, 3),
        ([0, 2], [-1, 1], "count", 0, -1),
        ([0, 2], [1, i32::MAX], "count", 1, i32::MAX.into()),
    ] {
        let (mut counts, mut entries) = (given, [0, 1, 2, 0]);
        let mut list = Neighbors::from_padded(starts, &mut counts, &mut entries);
        let result = Sieve::serial().retain(&three_shapes(), &mut list);
        fails!(
            result,
            BadOffset {
                field: named,
                position: at,
                value: bad
            }
        );
        assert_eq!((counts, entries), (given, [0, 1, 2, 0]));
    }
}

#[test]
fn rows_behind_pointers_that_cannot_be_read() {
    let mut row = [1, 2];
    let rows = [row.as_mut_ptr(), ptr::null_mut()];
    for (ids, counts, named, at, bad) in [
        ([0, 2], [2, 0], "row id", 1, 2),
        ([-1, 0], [2, 0], "row id", 0, -1),
        ([1, 0], [-2, 0], "count", 0, -2),
        ([0, 1], [2, 1], "count", 1, 1),
    ] {
        // SAFETY: each listed pointer with a positive count is null or has that many entries.
        let list = unsafe { Neighbors::from_pointers(&ids, counts, &rows) };
        let result = Sieve::serial().count(&three_shapes(), &list);
        fails!(
            result,
            BadOffset {
                field: named,
                position: at,
                value: bad
            }
        );
    }
}

#[test]
fn arrays_of_a_list_that_differ_in_length() {
    let (table, mut sieve) = (three_shapes(), Sieve::serial());
    let (mut first, mut second) = (vec![0, 0, 0], vec![1, 2]);
    let result = sieve.retain(&table, &mut Split::new(&mut first, &mut second));
    fails!(
        result,
        LengthMismatch {
            len: 2,
            expected: 3
        }
    );
    assert_eq!((first, second), (vec![0, 0, 0], vec![1, 2]));

    let padded = Neighbors::from_padded([0, 1], [1], [0, 0]);
    fails!(
        sieve.count(&table, &padded),
        LengthMismatch {
            len: 1,
            expected: 2
        }
    );
    let rows = Neighbors::from_rows([0, 1], [[1]]);
    fails!(
        sieve.count(&table, &rows),
        LengthMismatch {
            len: 1,
            expected: 2
        }
    );
    let nulls = [ptr::null_mut()];
    // SAFETY: no row has an entry.
    let pointers = unsafe { Neighbors::from_pointers(&[0], [0, 0], &nulls) };
    fails!(
        sieve.count(&table, &pointers),
        LengthMismatch {
            len: 1,
            expected: 2
        }
    );
}

#[test]
fn columns_of_unequal_length() {
    let result = FilterTable::from_columns(&[1, 1], &[1, 1], &[0, 0, 0]);
    fails!(
        result,
        LengthMismatch {
            field: "group",
            len: 3,
            expected: 2
        }
    );

    let two = || FilterTable::builder().filters(&[Filter::DEFAULT; 2]);
    for (builder, named) in [
        (two().categories(&[1]), "category"),
        (two().masks(&[1]), "mask"),
        (two().worlds(&[1]), "world"),
        (two().bodies(&[1]), "body"),
        (two().statics(&[true]), "static"),
        (two().modes(&[pairsieve::Mode::Or]), "mode"),
        (two().layers(&[0]), "layer"),
    ] {
        fails!(
            builder.build(),
            LengthMismatch {
                field: named,
                len: 1,
                expected: 2
            }
        );
    }
}

#[test]
fn a_bitmask_of_the_wrong_length() {
    let (mut sieve, mut items) = (Sieve::serial(), vec![7u8; 65]);
    fails!(
        sieve.compact(&[0], &mut items),
        LengthMismatch {
            len: 1,
            expected: 2
        }
    );
    fails!(
        sieve.compact(&[0; 3], &mut items),
        LengthMismatch {
            len: 3,
            expected: 2
        }
    );
    fails!(
        sieve.compact_wide(&[0], &mut items, 2),
        LengthMismatch { len: 65 }
    );
    fails!(sieve.compact_wide(&[0], &mut items, 0), Conflict {});
    assert_eq!(items, [7; 65]);
    fails!(
        changes(&[0], &[0, 0]),
        LengthMismatch {
            len: 2,
            expected: 1
        }
    );
}

#[test]
fn a_short_output_says_how_much_is_needed() {
    let pairs = vec![[0u32, 2]; 5000];
    let result = Sieve::serial().filter_into(&three_shapes(), &pairs, &mut [[0; 2]; 3]);
    fails!(
        result,
        OutputTooSmall {
            needed: 5000,
            capacity: 3
        }
    );

    let list = Neighbors::from_offsets([0u32, 1], [2u32]);
    let result = Sieve::serial().filter_neighbors_into(&three_shapes(), &list, &mut [0], &mut [0]);
    assert_eq!(
        result.unwrap_err().to_string(),
        "the output of offsets or counts has room for 1 items, but 2 are needed"
    );
}

#[test]
fn an_index_mask_must_leave_a_bit() {
    let list = Neighbors::from_offsets([0u32, 1], [2u32]).with_index_mask(0);
    let error = Sieve::serial().count(&three_shapes(), &list).unwrap_err();
    assert!(error.to_string().contains("no bit"), "{error}");
}

#[test]
fn a_value_too_wide_names_its_shape() {
    let builder = FilterTable::builder().rule(Engine::Box2d2);
    let result = builder.clone().masks(&[1, 1 << 16, 1 << 17]).build();
    fails!(
        result,
        OutOfRange {
            field: "mask",
            shape: Some(1),
            value: 1 << 16
        }
    );

    let mut table = builder.masks(&[1, 1]).build().unwrap();
    let result = table.set(1, Filter::new(1, 0, -32769));
    fails!(
        result,
        OutOfRange {
            field: "group",
            shape: Some(1),
            value: -32769
        }
    );
    assert_eq!(table.get(1), Some(Filter::new(1, 1, 0)));
}

#[test]
fn layers_past_the_matrix() {
    fails!(
        LayerMatrix::new(4097),
        TooMany {
            count: 4097,
            limit: 4096
        }
    );
    let mut matrix = LayerMatrix::new(3).unwrap();
    fails!(
        matrix.set(3, 0, true),
        OutOfRange {
            field: "layer",
            value: 3
        }
    );
    fails!(
        matrix.set(0, 4, true),
        OutOfRange {
            field: "layer",
            value: 4
        }
    );
    fails!(
        Rule::from(Engine::Newton).with_layer_matrix(matrix.clone()),
        Conflict {}
    );

    let builder = FilterTable::builder().rule(Rule::default().with_layer_matrix(matrix).unwrap());
    fails!(
        builder.layers(&[2, 3]).build(),
        OutOfRange {
            field: "layer",
            shape: Some(1)
        }
    );
}

#[test]
fn shapes_past_the_table() {
    let builder = FilterTable::builder().bodies(&[7, 7, 9]);
    let result = builder.exclusions(&[[0, 2], [1, 3], [4, 0]]).build();
    fails!(
        result,
        IndexOutOfRange {
            position: 1,
            index: 3,
            shapes: 3
        }
    );

    let mut table = three_shapes();
    fails!(
        judge_pair(&table, 0, 3),
        NoSuchShape {
            index: 3,
            shapes: 3
        }
    );
    fails!(
        table.exclude(usize::MAX, 0),
        NoSuchShape { index: usize::MAX }
    );
    fails!(
        Sieve::serial().breakdown(&table, &[[0, -1]]),
        IndexOutOfRange { index: -1 }
    );
    assert!(!table.is_excluded(usize::MAX, 0));
}

#[test]
fn a_backend_that_the_cpu_lacks() {
    for &wanted in Backend::ALL {
        assert_eq!(wanted.to_string().parse(), Ok(wanted));
        let result = Sieve::serial().with_backend(wanted);
        if Backend::available().any(|backend| backend == wanted) {
            assert_eq!(result.unwrap().backend(), wanted);
        } else {
            fails!(result, BackendUnavailable { backend: wanted });
        }
    }
}

#[test]
fn unknown_names() {
    fails!(
        "sse".parse::<Backend>(),
        UnknownName {
            what: "backend",
            name: "sse"
        }
    );
    let message = "box2d".parse::<Engine>().unwrap_err().to_string();
    assert!(message.contains("box2d2, box2d3"), "{message}");
}
