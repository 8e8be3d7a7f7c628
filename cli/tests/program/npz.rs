//! Archives of arrays. The samples were written by NumPy and SciPy from the same five pairs.

use std::fs;
use std::io::{Cursor, Write};

use crate::{FILTERS, KEPT, Run, filter, npy_file, sample};

fn stored(name: &str) -> Vec<u8> {
    fs::read(format!(
        "{}/tests/samples/{name}.npz",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn read(name: &str, options: &str) -> Run {
    filter(FILTERS, stored(name), options)
}

#[test]
fn arrays_and_sparse_matrices() {
    for (name, options, kept) in [
        ("one", "", KEPT),
        ("named", "", KEPT),
        ("unclear", "--columns left,right", KEPT),
        ("unclear", "--columns table", KEPT),
        ("coo", "", KEPT),
        ("csr", "", "0,1\n0,3\n2,0\n"),
        ("csc", "", "2,0\n0,1\n0,3\n"),
    ] {
        read(name, options).prints(kept);
        sample()
            .run_with_stdin(&format!("filter filters.csv - {options}"), stored(name))
            .prints(kept);
    }
}

fn archive(arrays: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, array) in arrays {
        zip.start_file(
            format!("{name}.npy"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        zip.write_all(array).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn the_name_says_how_two_pairs_are_laid_out() {
    let (by_row, by_column) = ("0,1\n", "0,2\n1,3\n");
    let square = &npy_file("|u1", false, "(2, 2)", &[0, 1, 2, 3])[..];
    let fortran = &npy_file("|u1", true, "(2, 2)", &[0, 2, 1, 3])[..];
    let filters = "category,mask\n1,7\n2,9\n4,1\n8,2\n";
    for (name, kept) in [
        ("edge_index", by_column),
        ("edge_label_index", by_column),
        ("edgeIndices", by_column),
        ("pairs", by_row),
        ("edges", by_row),
        ("arr_0", by_row),
    ] {
        for array in [square, fortran] {
            filter(filters, archive(&[(name, array)]), "").prints(kept);
            let both = archive(&[("x", square), (name, array)]);
            filter(filters, both, &format!("--columns {name}")).prints(kept);
            let folder = sample()
                .with("filters", filters)
                .with(&format!("{name}.npy"), array);
            folder
                .run(&format!("filter filters {name}.npy"))
                .prints(kept);
        }
    }
    let sparse = archive(&[
        ("format", &npy_file("|S3", false, "()", b"coo")),
        ("shape", &npy_file("|u1", false, "(2,)", &[4, 4])),
        ("coords", square),
    ]);
    filter(filters, sparse, "").prints(by_column);
    filter(filters, archive(&[("neighbor_index", square)]), "")
        .fails(&["`neighbor_index`", "(2, 2)"]);
    filter(
        filters,
        archive(&[("edges", square), ("edge_index", square)]),
        "",
    )
    .fails(&["--columns"]);
}

#[test]
fn an_unclear_or_damaged_archive_is_refused() {
    read("unclear", "").fails(&["`left right table`", "--columns"]);
    read("bsr", "").fails(&["`bsr`", "tocsr"]);
    filter("mask\n1\n", stored("csr"), "").fails(&["5 by 5"]);
    let whole = stored("one");
    filter(FILTERS, &whole[..whole.len() - 30], "").fails(&["damaged"]);
    // The first pair becomes 1,1, which only the checksum shows.
    let mut changed = whole.clone();
    let array = whole
        .windows(5)
        .position(|bytes| bytes == b"NUMPY")
        .unwrap();
    changed[array + 127] = 1;
    filter(FILTERS, changed, "").fails(&["checksum"]);
}

#[test]
fn chosen_columns_of_a_wider_array_or_table() {
    let rows = [9, 1, 2, 9, 2, 3, 9, 3, 1];
    let columns = [9, 9, 9, 1, 2, 3, 2, 3, 1];
    for array in [
        npy_file("|u1", false, "(3, 3)", &rows),
        npy_file("|u1", true, "(3, 3)", &columns),
    ] {
        filter(FILTERS, array, "--columns 3,2 --one-based").prints("2,1\n1,3\n");
    }
    for header in ["", "gap,left,right\n", "# gap left right\n"] {
        let columns = if header.is_empty() {
            "2,3"
        } else {
            "left,right"
        };
        filter(
            FILTERS,
            format!("{header}0.5,0,1\n0.5,1,2\n"),
            &format!("--columns {columns}"),
        )
        .prints("0,1\n");
    }
    filter(FILTERS, "row,col,value\n0,1,2\n1,2,0\n", "").prints("0,1\n");
}

#[test]
fn headers_that_numpy_loads_but_no_longer_writes() {
    let pair = |size: usize| {
        [0_u64, 1]
            .map(|index| index.to_le_bytes()[..size].to_vec())
            .concat()
    };
    for (descr, size) in [("=i4", 4), ("i4", 4), ("<q", 8)] {
        filter(FILTERS, npy_file(descr, false, "(1, 2)", &pair(size)), "").prints("0,1\n");
    }
    filter(FILTERS, npy_file("<i8", false, "(1L, 2L)", &pair(8)), "")
        .fails(&["header", "save the array again"]);
}
