//! `pairsieve explain` and `pairsieve check` on the mistakes that people make.

use crate::{Folder, Run};

fn folder(filters: &str) -> Folder {
    let layers = include_str!("../samples/layers-v1.toml");
    Folder::new()
        .with("f.csv", filters)
        .with("layers.toml", layers)
}

/// A file of these rows of `name,category,mask,group`.
fn shapes(rows: &[&str]) -> Folder {
    folder(&format!("name,category,mask,group\n{}\n", rows.join("\n")))
}

#[track_caller]
fn assert_reports(run: &Run, status: i32, parts: &[&str]) {
    assert_eq!(run.status, Some(status), "{run:#?}");
    for part in parts {
        assert!(run.stdout.contains(part), "{part:?} is not in {run:#?}");
    }
}

#[track_caller]
fn assert_explains(folder: &Folder, arguments: &str, verdict: &str, parts: &[&str]) {
    let run = folder.run(&format!("explain f.csv {arguments}"));
    assert_eq!(run.stdout.lines().next(), Some(verdict), "{run:#?}");
    assert_reports(&run, 0, parts);
}

#[test]
fn category_ran_out() {
    let folder = shapes(&["A,0,-1,0", "B,1,-1,0"]);
    assert_explains(&folder, "A B", "drop", &["a category of 0 matches no mask"]);
    let parts = [
        "warning: zero-category: A (shape 0)",
        "no mask can match",
        "fix:",
        "f.csv, line 2",
    ];
    assert_reports(&folder.run("check f.csv"), 1, &parts);
}

#[test]
fn bit_number_out_of_range() {
    for command in ["check f.csv", "explain f.csv 0 0"] {
        let run = |folder: Folder| folder.run(&format!("{command} --engine matter"));
        run(shapes(&["A,1<<36,-1,0"])).fails(&["category", "0 to 31"]);
        run(shapes(&["A,1<<-1,-1,0"])).fails(&["category", "0 to 31"]);
        run(folder("name,layer\nA,36\n")).fails(&["36", "0 to 31"]);
    }
    let run = folder("name,layer\nA,36\n").run("check f.csv --layers layers.toml");
    run.fails(&["unknown layer \"36\""]);
}

#[test]
fn decimal_typed_as_hex() {
    let folder = shapes(&["A,2,-1,0", "B,1,0x0016,0", "C,0x0016,-1,0"]);
    assert_explains(&folder, "A B", "keep", &[]);
    assert_reports(
        &folder.run("check f.csv"),
        1,
        &["C (shape 2) has three bits and may mean 16"],
    );
}

#[test]
fn layer_numbers_used_as_bits() {
    let folder = shapes(&["bullet,5,7,0", "fighter,6,7,0"]);
    assert_explains(&folder, "bullet fighter", "keep", &[]);
    assert_reports(
        &folder.run("check f.csv"),
        1,
        &["the categories look like layer numbers"],
    );
}

#[test]
fn and_against_or() {
    let folder = shapes(&["A,1,0,0", "B,2,1,0"]);
    assert_explains(
        &folder,
        "A B --engine bullet",
        "drop",
        &["bullet: masks AND"],
    );
    assert_explains(
        &folder,
        "A B --engine pybullet",
        "keep",
        &["pybullet: masks OR"],
    );
}

#[test]
fn one_way_mask() {
    let folder = shapes(&["ship,4,2,0", "wall,1,-1,0"]);
    let parts = [
        "wall (shape 1) accepts ship (shape 0)",
        "its mask lacks bit 0 (0x1)",
    ];
    assert_explains(&folder, "ship wall", "drop", &parts);
    assert_explains(&folder, "1 0", "drop", &parts);
}

#[test]
fn group_beats_masks() {
    let folder = shapes(&["A,1,0,1", "B,2,0,1"]);
    assert_explains(
        &folder,
        "A B",
        "keep",
        &["line 5 (group)", "group 1", "the masks were not read"],
    );
    let run = folder.run("check f.csv");
    assert_reports(&run, 0, &["note: group-overrides-masks"]);
    run.says(&["0 warnings and 1 note in 2 shapes"]);
}

#[test]
fn one_exclusion() {
    let folder = shapes(&[",1,1,0"; 4]).with("not.csv", "2,3\n");
    let options = "--engine mujoco --exclude not.csv";
    assert_explains(
        &folder,
        &format!("3 2 {options}"),
        "drop",
        &["line 4 (excluded)"],
    );
    assert_explains(
        &folder,
        &format!("1 2 {options}"),
        "keep",
        &["line 6 (masks)"],
    );
}

#[test]
fn bodies_worlds_and_static_shapes() {
    let folder = folder("category,body,world,static\n1,7,0,0\n1,7,0,1\n1,9,4095,0\n1,-1,-1,1\n");
    assert_explains(&folder, "0 2", "drop", &["line 1 (world)", "0 and 4095"]);
    assert_explains(&folder, "0 1", "drop", &["line 2 (body)", "body 7"]);
    assert_explains(&folder, "1 3", "drop", &["line 3 (static)"]);
    assert_explains(&folder, "2 3", "keep", &[]);
}

#[test]
fn a_shape_that_is_not_there_is_an_error() {
    let folder = shapes(&["ship,1,1,0", "wall,1,1,0"]);
    folder
        .run("explain f.csv ship wal")
        .fails(&["did you mean `wall`"]);
    folder.run("explain f.csv 0 2").fails(&["index 2"]);
    folder.run("explain f.csv -1 0").fails(&["index -1"]);
}

#[test]
fn reports_use_the_layers_names() {
    let folder = folder("name,layer\nwall,brick\nshell,bullet\nground,terrain\n");
    let parts = [
        "wall (shape 0, layer brick)",
        "lacks bit 3 (0x8, layer bullet)",
    ];
    assert_explains(&folder, "wall shell --layers layers.toml", "drop", &parts);
    assert_reports(&folder.run("check f.csv --layers layers.toml"), 0, &[]);

    let folder = folder.with("f.csv", "layer\nbrick\nbullit\n");
    folder
        .run("check f.csv --layers layers.toml")
        .fails(&["line 3", "did you mean \"bullet\""]);
}

#[test]
fn layers_that_share_bits_or_outgrow_them_keep_their_names() {
    for (lists_itself, line) in [(false, "line 6 (masks)"), (true, "line 6 (layers)")] {
        let listed = |layer| {
            if lists_itself {
                format!("l{layer}")
            } else {
                "hub".to_owned()
            }
        };
        let lines: String = (0..40)
            .map(|layer| format!("l{layer} = [\"{}\"]\n", listed(layer)))
            .collect();
        let folder =
            folder("layer\nl3\nl39\n").with("layers.toml", format!("[layers]\nhub = []\n{lines}"));
        let parts = [line, "shape 0 (layer l3)", "shape 1 (layer l39)"];
        assert_explains(
            &folder,
            "0 1 --layers layers.toml --engine box2d2",
            "drop",
            &parts,
        );
    }
}
