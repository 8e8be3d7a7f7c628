//! Ids and names that put the shapes in another order than the rows.

use crate::find::{assert_finds, find};
use crate::{Folder, Run, filter};

/// A table of `rows`, after a column with a heading and three values.
fn keyed(column: &str, rows: [&str; 4]) -> String {
    let cells = column.split(',').zip(rows);
    cells.map(|(key, row)| format!("{key},{row}\n")).collect()
}

fn filters(column: &str) -> String {
    keyed(column, ["category,mask", "1,2", "2,1", "4,0"])
}

fn searches(filters: &str, column: &str) -> [Run; 2] {
    let points = keyed(column, ["x,y", "0,0", "1,0", "9,0"]);
    let boxes = keyed(
        column,
        ["xmin,ymin,xmax,ymax", "0,0,1,1", "1,0,2,1", "8,0,9,1"],
    );
    [
        find(filters, points, "--points shapes --cutoff 1"),
        find(filters, boxes, "--boxes shapes"),
    ]
}

#[test]
fn coordinates_in_another_order_are_refused() {
    for (own, other) in [
        ("id,3,1,2", "id,1,2,3"),
        ("id,3,1,2", "mass,1,1,1"),
        ("particleID,30,10,20", "mass,1,1,1"),
        ("id,1,2,3", "atom_id,2,3,1"),
        ("id,1,2,3", "id,1,2,4"),
        ("id,1,2,3", "id,1,1,3"),
        ("name,a,b,c", "tag,2,3,1"),
        ("name,a,b,c", "name,b,c,a"),
        ("label,a,b,c", "Shape Name,A,C,B"),
        ("name,a,b,c", "id,c,b,a"),
        ("name,3,1,2", "id,1,2,3"),
        ("id,a7,b7,c7", "id,b7,a7,c7"),
    ] {
        for run in searches(&filters(own), other) {
            run.fails(&["line ", "sort the rows"]);
        }
    }
    let json = r#"[{"id": 3, "mask": 1}, {"id": 1, "mask": 1}, {"id": 2, "mask": 1}]"#;
    searches(json, "id,1,2,3")[0].fails(&["line 2 (shape 0): the `id` is `1`", "`3`"]);
}

#[test]
fn coordinates_in_the_same_order_are_searched() {
    for (own, other) in [
        ("id,3,1,2", "atom_id,3.0,1.0,2.0"),
        ("index,0,1,2", "id,1,2,3"),
        ("id,0,1,2", "atom_id,10,20,30"),
        ("name,c,a,b", "name,C,A,B"),
        ("name,a,b,c", "name,Cu,Fe,Cu"),
        ("id,0,1,2", "label,1,0,1"),
        ("id,0,1,2", "mol_id,2,0,1"),
    ] {
        for run in searches(&filters(own), other) {
            assert_finds(run, "0,1");
        }
    }
}

#[test]
fn pairs_that_could_be_ids_are_refused() {
    for (column, pairs, options, advice) in [
        ("id,3,1,2", "1,2", "--one-based", "sort the rows"),
        ("id,3,1,2", "0,1", "", "sort the rows"),
        ("atom_id,2,0,1", "0,1", "", "`atom_id`"),
        (",2,0,1", "0,1", "", "first column"),
        ("id,1,2,3", "1,2", "", "add --one-based"),
        ("id,1,3,4", "1,3", "--one-based", "without gaps"),
    ] {
        filter(filters(column), pairs, options).fails(&["pairs, with filters", advice]);
    }
    for (column, pairs, options) in [
        ("id,1,2,3", "1,2\n", "--one-based"),
        ("id,0,1,2", "1,2\n", "--one-based"),
        ("id,1,2,3", "0,1\n", ""),
        ("id,30,10,20", "0,1\n", ""),
    ] {
        filter(filters(column), pairs, options).prints(pairs);
    }
}

#[test]
fn exclusions_and_arguments_that_could_be_ids_are_refused() {
    let run = |column, arguments: &str| {
        let folder = Folder::new()
            .with("filters", filters(column))
            .with("excluded", "1,2\n");
        folder.with("pairs", "0,1\n").run(arguments)
    };
    let excluding = "filter filters pairs --exclude excluded";
    for column in ["id,1,2,3", "name,1,2,3"] {
        run(column, excluding).fails(&["excluded: ", "--exclude-base 1"]);
        run(column, &format!("{excluding} --exclude-base 1")).prints("");
        run(column, &format!("{excluding} --exclude-base 0")).prints("0,1\n");
    }
    run("id,3,1,2", "explain filters 1 2").fails(&["filters: ", "`id`"]);
}
