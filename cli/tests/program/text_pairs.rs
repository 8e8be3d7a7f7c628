//! Pairs as text.

use crate::{FILTERS, KEPT, PAIRS, encodings, filter};

#[track_caller]
fn reads_like_the_clean_file(pairs: impl AsRef<[u8]>) {
    let run = filter(FILTERS, &pairs, "");
    assert_eq!(
        run.stdout,
        KEPT,
        "{}\n{}",
        String::from_utf8_lossy(pairs.as_ref()),
        run.stderr
    );
    run.says(&["5 in"]);
}

/// The clean pairs under `header`, each put into `row` as `A` and `B`, with its position as `N`.
fn rewritten(header: &str, row: &str) -> String {
    let rows = PAIRS.lines().enumerate().map(|(position, line)| {
        let (a, b) = line.split_once(',').unwrap();
        row.replace('A', a)
            .replace('B', b)
            .replace('N', &position.to_string())
            + "\n"
    });
    format!("{header}{}", rows.collect::<String>())
}

#[test]
fn any_encoding_and_line_end() {
    encodings(PAIRS)
        .into_iter()
        .for_each(reads_like_the_clean_file);
    encodings(&format!("Paare für Türen\n{PAIRS}"))
        .into_iter()
        .for_each(reads_like_the_clean_file);
}

#[test]
fn any_separator_and_number_form() {
    for row in [
        "A;B",
        "A\tB",
        "A B",
        "   A    B  ",
        "\tA\tB",
        "A, B",
        "A,B,",
        ",A,B",
        "\"A\",\"B\"",
        "A.0,B.0",
        "A,0;B,0",
        "0xA,0000000000B",
        "A.000000000000000000e+00 B.000000000000000000e+00",
        "A,B # a remark\n\n,\n# 1,1",
    ] {
        reads_like_the_clean_file(rewritten("", row));
    }
}

#[test]
fn headers_and_titles() {
    for (header, row) in [
        ("a,b\n", "A,B"),
        ("left,right\n", "A,B"),
        ("# i j\n", "A B"),
        ("Frame 12 of 30\n\nShape A;Shape B\n", "A;B"),
        ("2024-01-05 export\nleft,right\n", "A,B"),
        ("Pairs of a and b\n", "A B"),
        ("B,A\n", "B,A"),
        ("i,j,distance,remark\n", "A,B,0.5,near #1"),
        ("distance,shape1,shape2\n", "0.5,A,B"),
        (",a,b\n", "N,A,B"),
        (" a b\n", "N A B"),
        (",left,right\n", "N,A,B"),
        (",0,1\n", "N,A,B"),
    ] {
        reads_like_the_clean_file(rewritten(header, row));
    }
}

#[test]
fn a_first_pair_that_could_be_pandas_header_is_pointed_out() {
    let note = "line 1 is read as the pair 0,1";
    filter(FILTERS, PAIRS, "")
        .prints(KEPT)
        .says(&[note, "header=False"]);
    for pairs in ["a,b\n0,1\n0,2\n", "0,2\n0,1\n", "0 1\n0 2\n", "0,1\n"] {
        assert!(
            !filter(FILTERS, pairs, "")
                .says(&[" kept"])
                .stderr
                .contains(note),
            "{pairs}"
        );
    }
}

#[test]
fn an_index_just_past_the_table_suggests_counting_from_one() {
    let hint = "does the file count from 1?";
    filter(FILTERS, "1,5\n", "").fails(&[hint]);
    assert!(
        !filter(FILTERS, "1,6\n", "")
            .says(&["index 6"])
            .stderr
            .contains(hint)
    );
}

#[test]
fn no_pairs_are_no_error() {
    for pairs in ["", "\n", "a,b\n", "# none\n"] {
        filter(FILTERS, pairs, "--emit count")
            .prints("0\n")
            .says(&["warning: pairs: there are no pairs"]);
    }
}

#[test]
fn a_bad_row_is_named_even_if_it_is_the_first() {
    for (row, cause) in [
        ("0,-1", "index -1 is negative"),
        ("5,0", "index 5 is past the table of 5 shapes"),
        ("0,4294967296", "index 4294967296 does not fit 32 bits"),
        ("0,x", "`x` is not a number"),
        ("x,0", "`x` is not a number"),
        ("0.5,1.5", "`0.5` is not a whole number"),
        ("NaN,NaN", "`NaN` is not a number"),
        ("0,", "the index in column 2 is missing"),
        (",1", "the index in column 1 is missing"),
        ("3", "expected 2 cells"),
    ] {
        filter(FILTERS, format!("{row}\n{PAIRS}"), "").fails(&["pairs: line 1 (pair 0)", cause]);
        filter(FILTERS, format!("a,b\n{PAIRS}{row}\n"), "")
            .fails(&["pairs: line 7 (pair 5)", cause]);
    }
}

#[test]
fn unclear_columns_are_refused() {
    filter(FILTERS, "1.2e+06 1.3e+06\n", "").fails(&["line 1", "rounded"]);
    filter(FILTERS, "a,b\n0,\n1,\n", "").fails(&["line 2", "column 2 is missing"]);
    filter(FILTERS, "0,1,2\n", "").fails(&["line 1: 3 columns"]);
    filter(FILTERS, "0,1\n0,1,2\n", "").fails(&["line 2", "`0,1,2` has 3"]);
    filter(FILTERS, "tank,wall\n", "").fails(&["line 1", "`tank,wall`"]);
    filter(FILTERS, b"\x1f\x8b\x08", "").fails(&["gunzip"]);
}

#[test]
fn places_count_over_the_whole_stream() {
    let pairs = format!("a,b\r\n{}\r\n0,7\r\n", "0,1\r\n".repeat(600_000));
    filter(FILTERS, pairs, "--emit count").fails(&["line 600003 (pair 600000): index 7"]);
}

#[test]
fn a_header_of_unknown_names_gets_a_note_and_missing_values_are_no_header() {
    filter(FILTERS, "tank,brick\n0,1\n", "")
        .prints("0,1\n")
        .says(&["line 1 is read as a header"]);
    filter(FILTERS, "None,None\n0,1\n", "").fails(&["line 1", "`None`"]);
}

#[test]
fn the_names_of_the_columns_say_which_index_is_first() {
    filter(FILTERS, "b,a\n2,0\n", "").prints("0,2\n");
}
