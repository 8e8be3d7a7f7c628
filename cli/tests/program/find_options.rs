//! What `find` takes from the other columns of a file, and what it writes beside a pair.

use crate::Folder;
use crate::find::{array, assert_finds, find, search};

/// Four atoms in a row, each a unit from the next.
const ROW: &str = "name,element,mol,x,y\nw,H,1,0,0\nx,O,1,1,0\ny,Na,2,2,0\nz,O,3.0,3,0\n";

#[test]
fn filter_columns_apply_unless_filters_are_given() {
    let text = "x,y,categoryBits,maskBits\n0,0,1,2\n1,0,2,1\n2,0,2,1\n";
    search(text, "--cutoff 1")
        .prints("0,1\n")
        .says(&["`maskBits`"]);
    assert_finds(
        search(text, "--cutoff 1 --no-filters --columns x,y"),
        "0,1 1,2",
    );
    let given = find(
        "body\n1\n1\n2\n",
        text,
        "--points shapes --cutoff 1 --columns x,y",
    );
    assert_finds(given, "1,2");
    search(text.replace(",1,2", ",1,q"), "--cutoff 1").fails(&["line 2 (shape 0): maskBits"]);
    search("x,y,z,maks\n0,0,0,1\n", "--cutoff 1").fails(&["`mask`", "--no-filters"]);
    search(ROW, "--cutoff 1 --engine godot").fails(&["no filter column"]);
    search("", "--cutoff 1").fails(&["empty"]);
}

#[test]
fn paraview_steps_are_frames_with_their_own_filters() {
    let text = "\"TimeStep\",\"body\",\"Points:0\",\"Points:1\",\"Points:2\"\n\
        0,1,0,0,0\n0,2,1,0,0\n4,1,0,0,0\n4,1,1,0,0\n4,2,2,0,0\n";
    let run = search(text, "--cutoff 1 --label timestep");
    assert!(!run.prints("0,0,1\n4,1,2\n").stderr.contains("ignored"));
    search(format!("{text}0,1,0,0,0\n"), "--cutoff 1").fails(&["line 7", "falls"]);
}

#[test]
fn exclusions_need_no_filters() {
    for (excluded, options, pairs) in [
        ("0,1\n", "", "1,2 2,3"),
        ("a,b\nx,y\n", "", "0,1 2,3"),
        ("1,2\n", "--between Na O", "2,3"),
    ] {
        let folder = Folder::new().with("row", ROW).with("excluded", excluded);
        let arguments = "find --points row --cutoff 1 --verify --exclude excluded";
        assert_finds(folder.run(&format!("{arguments} {options}")), pairs);
    }
}

#[test]
fn pairs_between_two_selections() {
    let run = |options: &str| search(ROW, &format!("--cutoff 2 --between {options}"));
    assert_finds(run("Na O,H"), "2,0 2,1 2,3");
    assert_finds(run("O O --rows full"), "1,3 3,1");
    assert_finds(
        run("mol=3 mol=1,2 --rows full --distances"),
        "3,1,2.0 3,2,1.0",
    );
    assert_finds(
        run("H Na --shifts --cell 4 --periodic x"),
        "0,2,-1,0 0,2,0,0",
    );
    run("Na O --emit count").prints("2\n");
    run("Na,Cl O").fails(&["no shape is `Cl`", "`H`"]);
    run("O O,H").fails(&["line 3 (shape 1)", "both selections"]);
    run("res=1 O").fails(&["no column `res`"]);
    search(ROW.replace("3,0\n", "inf,0\n"), "--cutoff 1 --between Na O")
        .fails(&["line 5 (shape 3)"]);
    let tiles = "type,x0,y0,x1,y1\nwall,0,0,1,1\nwall,1,0,2,1\nhero,2,0,3,1\n";
    let folder = Folder::new().with("tiles", tiles);
    folder
        .run("find --boxes tiles --between hero wall --verify")
        .prints("2,1\n");
}

#[test]
fn radii_and_diameters() {
    let rows = "0,0,1\n3,0,2\n5.5,0,0.25\n";
    assert_finds(
        search(format!("x,y,extent\n{rows}"), "--radii extent"),
        "0,1",
    );
    assert_finds(search(rows, "--radii 3"), "0,1");
    assert_finds(search(rows, "--radii 3 --strict"), "");
    let sized = "x,y,diameter\n0,0,2\n3,0,4\n5.5,0,0.5\n";
    assert_finds(search(sized, "--diameters diameter"), "0,1");
    search(sized, "--radii diameter").fails(&["--diameters"]);
    search(sized, "--radii r").fails(&["radii: `r` is none of the names"]);
    search(rows.replace(",2", ",-2"), "--radii 3")
        .fails(&["line 2 (shape 1): the radius is negative"]);
    let narrow = array("<f4", false, "(2, 3)", &[1.0, 0.0, 0.0, 0.5, 0.1, 0.0]);
    search(narrow, "--radii 1 --distances").prints("0,1,0.1\n");
}

#[test]
fn ids_stay_as_they_are() {
    let run = |heading: &str, [a, b]: [&str; 2], options: &str| {
        search(
            format!("{heading},x,y,z\n{a},0,0,0\n{b},1,0,0\n"),
            &format!("--cutoff 1 {options}"),
        )
    };
    run("id", ["9", "-4"], "").prints("0,1\n");
    run("id", ["9", "-4"], "--ids").prints("9,-4\n");
    run("Point ID", ["9.0", "4.0"], "--ids").prints("9,4\n");
    run("id", ["007", "7"], "--ids").prints("007,7\n");
    run("site", ["=1+1", "\"a,b\""], "--ids=site").prints("'=1+1,\"a,b\"\n");
    run("site", ["a", "b"], "--ids").fails(&["--ids=COLUMN"]);
    run("id", ["a", "b"], "--ids -o out.npy").fails(&["text"]);
    run("id", ["4", "4.0"], "--ids").fails(&["line 3", "also on line 2"]);
    run("id", ["4", ""], "--ids").fails(&["line 3", "empty"]);
}

#[test]
fn an_array_has_the_columns_of_the_text() {
    let folder = Folder::new().with("frames", "2\n\nC 0 0 0\nC 0 0 0.5\n".repeat(2));
    let run = |options: &str| {
        let arguments = format!("find --points frames --cutoff 1 -o out.npy {options}");
        folder.run(&arguments).prints("");
        npyz::NpyFile::new(std::io::Cursor::new(folder.read("out.npy"))).unwrap()
    };
    let distances = run("--distances");
    assert_eq!(distances.shape(), [2, 4]);
    assert_eq!(
        distances.into_vec::<f64>().unwrap(),
        [0.0, 0.0, 1.0, 0.5, 1.0, 0.0, 1.0, 0.5]
    );
    assert_eq!(run("").into_vec::<i64>().unwrap(), [0, 0, 1, 1, 0, 1]);
    assert_eq!(run("--emit count").into_vec::<i64>().unwrap(), [0, 1, 1, 1]);
}
