//! Filters as text tables.

use crate::{FILTERS, KEPT, PAIRS, as_shown, encodings, filter, npy_file};

#[track_caller]
fn reads_like_the_clean_file(filters: impl AsRef<[u8]>) -> crate::Run {
    let run = filter(&filters, PAIRS, "");
    assert_eq!(
        run.stdout,
        KEPT,
        "{}\n{}",
        String::from_utf8_lossy(filters.as_ref()),
        run.stderr
    );
    run
}

/// The clean file with each line rewritten. The header is line 0.
fn rewritten(rewrite: impl Fn(usize, &str) -> String) -> String {
    FILTERS
        .lines()
        .enumerate()
        .map(|(n, line)| rewrite(n, line) + "\n")
        .collect()
}

fn with_column(name: &str, cell: &str) -> String {
    rewritten(|n, line| format!("{},{line}", if n == 0 { name } else { cell }))
}

#[test]
fn any_encoding_and_line_end_keeps_names_and_line_numbers() {
    for bytes in encodings(&with_column("name", "Tür")) {
        let name = as_shown("`Tür`", &bytes);
        filter(bytes, PAIRS, "--breakdown")
            .prints(KEPT)
            .says(&[&name]);
    }
    for bytes in encodings(&format!("{FILTERS}\n1,é,0\n")) {
        let message = as_shown("filters: line 8 (shape 5): mask: `é`", &bytes);
        filter(bytes, PAIRS, "").fails(&[&message]);
    }
}

#[test]
fn names_that_differ_only_in_an_accent_stay_apart_in_any_encoding() {
    let json = r#"[{"body": "Tür"}, {"body": "Tär"}, {"body": "Tür"}]"#;
    for filters in ["body;mask\nTür;1\nTär;1\nTür;1\n", json] {
        for bytes in encodings(filters) {
            filter(bytes, "0,1\n0,2\n", "").prints("0,1\n");
        }
    }
}

#[test]
fn any_separator() {
    for separator in [";", "\t", " ", "   ", ", ", " ; ", " \t ", ",\t"] {
        reads_like_the_clean_file(FILTERS.replace(',', separator)).has_no_warning();
    }
    reads_like_the_clean_file(rewritten(|_, line| format!("{line},")));
    reads_like_the_clean_file(rewritten(|_, line| format!(",{line},,")));
    reads_like_the_clean_file(rewritten(|_, line| {
        format!("  {} ", line.replace(',', " "))
    }));
}

#[test]
fn quoted_cells() {
    for separator in [",", ", ", " ", "\t"] {
        reads_like_the_clean_file(rewritten(|_, line| {
            format!("\"{}\"", line.replace(',', &format!("\"{separator}\"")))
        }));
    }
    let run = filter(
        with_column("name", "\"#1, \"\"big\"\"\n# tank\""),
        PAIRS,
        "--breakdown",
    );
    run.prints(KEPT).says(&[r#"`#1, "big"\n# tank`"#]);
    filter(with_column("name", "\"tank"), PAIRS, "").fails(&["line 2", "quote"]);
    filter("category,name\n1,\"tank\n2,wall\n", "", "").fails(&["line 2", "not closed"]);
}

#[test]
fn titles_and_comments() {
    for above in [
        "Collision mask table\n\n",
        "Group,Physics,\nExported,2024-01-05,\n,,\n",
        "[Level 1]\n",
        "sep=,\n",
        "# category, mask\n// 5\" of it's armour\n",
        "Filters\n",
    ] {
        reads_like_the_clean_file(format!("{above}{FILTERS}")).has_no_warning();
    }
    reads_like_the_clean_file(rewritten(|_, line| {
        format!("{line} # why, \"really\n  # a, b\n#1,1,0\n\n")
    }));
    reads_like_the_clean_file(format!("# {}", FILTERS.replace(',', " ")));
    reads_like_the_clean_file(with_column("name", "tank #2"));
}

#[test]
fn a_header_in_a_comment_as_numpy_writes_it() {
    let saved = |header: &str, separator: &str, more: &str| {
        rewritten(|n, line| match n {
            0 => format!("# {header}"),
            _ => format!("{line}{more}").replace(',', separator),
        })
    };
    reads_like_the_clean_file(saved("category,mask,group", " ", "")).has_no_warning();
    reads_like_the_clean_file(saved("category mask group", ",", "")).has_no_warning();
    reads_like_the_clean_file(saved("category mask group radius", " ", ",0.5"))
        .says(&["ignored fields: `radius`"]);
    filter(saved("category maks group", " ", ""), "", "").fails(&["did you mean `mask`"]);
    filter(saved("category and mask", " ", ""), "", "").fails(&["expected a header"]);
}

#[test]
fn bullets_group_is_not_taken_for_a_group_in_silence() {
    filter("group,mask\n1,2\n2,1\n", "0,1", "").fails(&["Bullet's, call it `category`"]);
    filter("group,mask\n1,2\n-1,1\n", "0,1", "").fails(&["Bullet's, call it `category`"]);
    filter("group,mask\n1,2\n1,2\n", "0,1", "--engine matter").prints("0,1\n");
    filter("group,mask\n-1,1\n0,1\n", "0,1", "")
        .prints("0,1\n")
        .says(&["warning", "Bullet's"]);
}

#[test]
fn what_only_looks_like_a_comment_is_not_dropped() {
    filter(format!("{FILTERS}#N/A,1,0\n"), PAIRS, "").fails(&["line 7", "category: `#N/A`"]);
    filter(with_column("name", "#1"), PAIRS, "")
        .fails(&["line 2", "`#1` could be a comment or a name"]);
}

#[test]
fn empty_rows_are_skipped_with_a_warning_where_indices_depend_on_it() {
    reads_like_the_clean_file(format!("{FILTERS},,\n,,\n \n")).has_no_warning();
    reads_like_the_clean_file(FILTERS.replace("4,1,0", ",,\n4,1,0"))
        .says(&["warning: filters: line 4: an empty row"]);
}

#[test]
fn an_empty_row_among_shapes_with_defaults_is_refused() {
    for filters in ["category,mask\n2,\n,\n4,1\n", "mask\n2\n\"\"\n4\n"] {
        filter(filters, "0,1", "").fails(&["line 3", "a shape with every default"]);
    }
}

#[test]
fn of_two_commented_headers_the_nearer_counts() {
    reads_like_the_clean_file(format!("# group,mask,category\n# {FILTERS}"));
}

#[test]
fn any_letter_case_and_column_order() {
    reads_like_the_clean_file("Group, MASK ,Category\n0,6,1\n0,1,2\n0,1,4\n-8,7,2\n-8,7,2\n")
        .has_no_warning();
}

#[test]
fn a_column_of_row_numbers() {
    let numbered = |name: &str, first: usize| {
        rewritten(|n, line| {
            if n == 0 {
                format!("{name},{line}")
            } else {
                format!("{},{line}", first + n - 1)
            }
        })
    };
    for name in ["", "Unnamed: 0", "index", "#"] {
        reads_like_the_clean_file(numbered(name, 0)).has_no_warning();
    }
    reads_like_the_clean_file(numbered("", 0).replace(',', "\t")).has_no_warning();
    reads_like_the_clean_file(numbered("", 0).replace(',', " ")).has_no_warning();
    reads_like_the_clean_file(numbered("", 1)).says(&["warning", "shapes count from 0"]);
}

#[test]
fn empty_cells_are_defaults() {
    let run = reads_like_the_clean_file("category,mask,group\n,6,\n2,1,\n4,1,0\n2,,-8\n2,,-8\n");
    run.says(&["category 0x1 for 1, mask 0xffffffffffffffff for 2, group 0 for 2 of 5 shapes"]);
}

#[test]
fn other_columns_are_ignored_aloud() {
    for name in ["mass", "model", "player", "x", "subgroup"] {
        reads_like_the_clean_file(with_column(name, "1.5"))
            .says(&[&format!("ignored fields: `{name}`")]);
    }
}

#[test]
fn a_near_miss_is_an_error_with_a_suggestion() {
    for (header, wrong, right) in [
        ("catagory,mask,group", "catagory", "category"),
        ("category,maks,group", "maks", "mask"),
        ("category,mask,groups", "groups", "group"),
        ("cat,mask,group", "cat", "category"),
        ("category,hit_mask,group", "hit_mask", "mask"),
        ("categoryBits,maskBit,groupIndex", "maskBit", "maskBits"),
        ("category,mask,wolrd", "wolrd", "world"),
    ] {
        let message = format!("line 1: unknown field `{wrong}`; did you mean `{right}`?");
        filter(format!("{header}\n1,1,0\n"), "", "").fails(&[&message]);
    }
}

#[test]
fn an_unclear_table_is_refused() {
    for (filters, cause) in [
        ("", "empty"),
        ("1,6,0\n2,1,0\n", "expected a header"),
        (
            "category,mask,maskBits\n1,1,1\n",
            "`mask` and `maskBits` give the same field",
        ),
        (
            "category,mask,group\n1,6\n",
            "line 2 (shape 0): expected 3 cells, but `1,6` has 2",
        ),
        ("category,mask,group\n1,65,535,0\n", "has 4"),
        ("category,,mask\n1,2,\n", "column 2, which has no name"),
        ("category|mask\n1|2\n", "cannot separate columns"),
        (
            "| category | mask |\n|---|---|\n",
            "cannot separate columns",
        ),
        ("<mujoco>\n<geom contype=\"1\"/>\n", "pairsieve.mujoco"),
        ("name,x,y\na,1,2\n", "no field such as `category`"),
    ] {
        filter(filters, "", "").fails(&[cause]);
    }
}

#[test]
fn a_binary_file_is_named_for_what_it_is() {
    filter(npy_file("<u4", false, "(0, 2)", &[]), "", "").fails(&["an .npy array"]);
    filter(b"PK\x03\x04\x14", "", "").fails(&[".xlsx"]);
    filter(b"c\0a\0t\0", "", "").fails(&["UTF-16 without a byte-order mark"]);
}

#[test]
fn each_limit_is_reached_and_then_named() {
    let titles = |lines| "Title\n".repeat(lines) + FILTERS;
    reads_like_the_clean_file(titles(50));
    filter(titles(51), "", "").fails(&["expected a header", "limit of 50 lines"]);

    let comments = |lines, table| "# a remark\n".repeat(lines) + table;
    reads_like_the_clean_file(comments(9_999, FILTERS));
    filter(comments(10_000, FILTERS), "", "").fails(&["filters: line 10000", "limit of 10000"]);
    filter(FILTERS, comments(10_000, PAIRS), "").fails(&["pairs: line 10000", "limit of 10000"]);
    filter(FILTERS, "\n".repeat(2 << 20) + PAIRS, "").fails(&["1048576 bytes above a table"]);

    let columns = |count: usize| rewritten(|_, line| format!("{line}{}", ",x".repeat(count - 3)));
    reads_like_the_clean_file(columns(1024));
    filter(columns(1025), "", "").fails(&["line 1: 1025 columns are past the limit of 1024"]);

    let tall = |lines: usize| with_column("name", &format!("\"{}\"", "a\n".repeat(lines - 1)));
    reads_like_the_clean_file(tall(32));
    filter(tall(33), "", "").fails(&["line 2", "within 32 lines"]);
}

#[test]
fn an_endless_line_is_refused() {
    let line = "1".repeat(3 << 20);
    filter(&line, "", "").fails(&["line 1: longer than the limit of 1048576 bytes"]);
    filter(format!("{FILTERS}{line}"), "", "").fails(&["line 7: longer than the limit"]);
    filter(FILTERS, format!("0,1\n{line}"), "").fails(&["pairs: line 2: longer than the limit"]);
}
