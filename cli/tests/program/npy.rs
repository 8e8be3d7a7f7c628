//! Pairs and results as `.npy`. The npyz crate reads the results, as a second opinion on the format.

use crate::{FILTERS, KEPT, filter, npy_file, sample};

const INTERLEAVED: [i64; 10] = [0, 1, 1, 2, 3, 4, 2, 0, 0, 3];
const BY_COLUMN: [i64; 10] = [0, 1, 3, 2, 0, 1, 2, 4, 0, 3];

fn encode(descr: &str, values: &[i64]) -> Vec<u8> {
    let size: usize = descr[2..].parse().unwrap();
    let element = |value: &i64| match &descr[..1] {
        ">" => value.to_be_bytes()[8 - size..].to_vec(),
        _ => value.to_le_bytes()[..size].to_vec(),
    };
    values.iter().flat_map(element).collect()
}

/// The results of reading `array` from a file and from standard input.
fn both_ways(array: &[u8], options: &str) -> [crate::Run; 2] {
    let piped = sample().run_with_stdin(&format!("filter filters.csv - {options}"), array);
    [filter(FILTERS, array, options), piped]
}

fn open(bytes: &[u8]) -> npyz::NpyFile<&[u8]> {
    npyz::NpyFile::new(bytes).unwrap()
}

#[test]
fn every_integer_type_comes_back_as_itself() {
    let wide = ["<", ">"]
        .map(|order| ["i2", "u2", "i4", "u4", "i8", "u8"].map(|kind| format!("{order}{kind}")));
    for descr in wide
        .as_flattened()
        .iter()
        .map(String::as_str)
        .chain(["|i1", "|u1"])
    {
        let folder = sample().with(
            "pairs.npy",
            npy_file(descr, false, "(5, 2)", &encode(descr, &INTERLEAVED)),
        );
        folder
            .run("filter filters.csv pairs.npy -o kept.npy")
            .prints("");
        let bytes = folder.read("kept.npy");
        assert_eq!(
            (open(&bytes).dtype().descr(), open(&bytes).shape()),
            (format!("'{descr}'"), &[3, 2][..])
        );
        assert_eq!(bytes[128..], encode(descr, &[0, 1, 2, 0, 0, 3]));
    }
}

#[test]
fn every_order_and_orientation() {
    for (fortran_order, shape, values) in [
        (false, "(5, 2)", INTERLEAVED),
        (true, "(5, 2)", BY_COLUMN),
        (false, "(2, 5)", BY_COLUMN),
        (true, "(2, 5)", INTERLEAVED),
    ] {
        for run in both_ways(
            &npy_file(">i2", fortran_order, shape, &encode(">i2", &values)),
            "",
        ) {
            run.prints(KEPT);
        }
    }
}

#[test]
fn two_by_two_is_two_rows_of_pairs() {
    filter(FILTERS, npy_file("|u1", false, "(2, 2)", &[0, 1, 2, 0]), "").prints("0,1\n2,0\n");
    filter(FILTERS, npy_file("|u1", true, "(2, 2)", &[0, 2, 1, 0]), "").prints("0,1\n2,0\n");
}

#[test]
fn later_versions_and_empty_arrays() {
    let first = npy_file("|u1", false, "(1, 2)", &[0, 1]);
    for version in [2, 3] {
        filter(
            FILTERS,
            [
                &first[..6],
                &[version, 0],
                &first[8..10],
                &[0, 0],
                &first[10..],
            ]
            .concat(),
            "",
        )
        .prints("0,1\n");
    }
    for shape in ["(0, 2)", "(2, 0)", "(0,)"] {
        filter(FILTERS, npy_file("<i8", false, shape, &[]), "--emit count").prints("0\n");
    }
    // What `numpy.array([])` saves.
    filter(FILTERS, npy_file("<f8", false, "(0,)", &[]), "--emit count").prints("0\n");
}

#[test]
fn each_emit_has_its_array_form() {
    let emit = |emit: &str| {
        let folder = sample();
        folder
            .run(&format!(
                "filter filters.csv pairs.txt --emit {emit} -o out.npy"
            ))
            .prints("");
        folder.read("out.npy")
    };
    assert_eq!(
        open(&emit("pairs")).into_vec::<u32>().unwrap(),
        [0, 1, 2, 0, 0, 3]
    );
    assert_eq!(
        open(&emit("mask")).into_vec::<bool>().unwrap(),
        [true, false, false, true, true]
    );
    assert_eq!(open(&emit("indices")).into_vec::<i64>().unwrap(), [0, 3, 4]);
    assert_eq!(open(&emit("count")).into_vec::<i64>().unwrap(), [3]);
}

#[test]
fn a_bad_index_is_named_as_stored() {
    for (descr, value, cause) in [
        ("|i1", -1, "index -1 is negative"),
        (">i4", i32::MIN.into(), "index -2147483648 is negative"),
        ("<i8", -(1 << 32), "index -4294967296 is negative"),
        ("<u4", 5, "index 5 is past the table of 5 shapes"),
        ("<u4", -1, "index 4294967295 is past the table"),
        ("<i8", 1 << 32, "index 4294967296 does not fit 32 bits"),
        (">u8", -1, "index 18446744073709551615 does not fit 32 bits"),
    ] {
        let array = npy_file(descr, false, "(2, 2)", &encode(descr, &[0, 1, 0, value]));
        filter(FILTERS, array, "").fails(&[&format!("pairs: pair 1: {cause}")]);
    }
}

#[test]
fn columns_stay_in_step_and_places_count_over_blocks() {
    let repeats = 110_000;
    let column = |half: &[i64]| encode("|u1", half).repeat(repeats);
    let mut data = [column(&BY_COLUMN[..5]), column(&BY_COLUMN[5..])].concat();
    for run in both_ways(&npy_file("|u1", false, "(2, 550000)", &data), "") {
        assert!(run.stdout == KEPT.repeat(repeats), "{}", run.stderr);
    }
    (data[549_000], data[550_000 + 540_000]) = (8, 9);
    for run in both_ways(
        &npy_file("|u1", false, "(2, 550000)", &data),
        "--emit count",
    ) {
        run.fails(&["pair 540000: index 9"]);
    }
}

#[test]
fn a_header_that_does_not_match_the_data_is_refused() {
    for (shape, bytes, cause) in [
        ("(3, 2)", 20, "cut short: the header promises 3 pairs"),
        ("(2, 3)", 20, "cut short: the header promises 3 pairs"),
        ("(2, 3)", 4, "cut short"),
        (
            "(18446744073709551615, 2)",
            8,
            "promises more than a file can hold",
        ),
        (
            "(4611686018427387, 2)",
            8,
            "promises 4611686018427387 pairs",
        ),
        (
            "(2, 4611686018427387)",
            8,
            "promises 4611686018427387 pairs",
        ),
        ("(1, 2)", 9, "more data follows"),
        ("(4,)", 16, "shape (4,)"),
        ("(3, 3)", 36, "shape (3, 3)"),
        ("(-1, 2)", 0, "cannot be negative"),
        ("(1, 2", 8, "damaged"),
        ("((((((((((((((((((((((((((((((((((((1", 8, "plain numbers"),
    ] {
        for run in both_ways(&npy_file("<u4", false, shape, &vec![0; bytes]), "") {
            run.fails(&[cause]);
        }
    }
    for descr in ["<f8", "|b1", "|O"] {
        filter(FILTERS, npy_file(descr, false, "(1, 2)", &[0; 16]), "")
            .fails(&[descr, "need integers"]);
    }
    filter(FILTERS, b"\x93NUMPY\x01\x00\x50\x00{", "").fails(&["cut short"]);
    filter(FILTERS, b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "").fails(&["limit of 10000"]);
    filter(FILTERS, b"\x93NUMPY\x04\x00\x02\x00{}", "").fails(&["version: (4, 0)"]);
    filter(FILTERS, npy_file("<i3", false, "(1, 2)", &[0; 6]), "").fails(&["invalid type"]);
}
