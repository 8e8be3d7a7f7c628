//! The files in `tests/cases`, each against the pairs that its engine keeps.

use std::fs;

use crate::{Folder, Run};

/// A copy of one case, with `all.txt` listing every pair of its `shapes`.
pub fn case(name: &str, shapes: usize) -> Folder {
    let pairs = (0..shapes).flat_map(|a| (a + 1..shapes).map(move |b| format!("{a},{b}\n")));
    let folder = Folder::new().with("all.txt", String::from_iter(pairs));
    copy(
        &format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR")),
        &folder,
    );
    folder
}

fn copy(from: &str, to: &Folder) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(entry.path().to_str().unwrap(), to),
            false => {
                _ = fs::copy(entry.path(), to.path(entry.file_name().to_str().unwrap())).unwrap()
            }
        }
    }
}

pub fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

/// The pairs of `expected.txt`, counting from `base`.
fn expected(folder: &Folder, base: u32) -> String {
    let shifted = |line: &str| {
        let (a, b) = line.split_once(',').unwrap();
        let [a, b] = [a, b].map(|index| index.parse::<u32>().unwrap() + base);
        format!("{a},{b}\n")
    };
    text(folder, "expected.txt").lines().map(shifted).collect()
}

/// Runs `arguments` on a case in whose file `name` the first `old` has become `new`.
fn edited(folder: Folder, name: &str, [old, new]: [&str; 2], arguments: &str) -> Run {
    let before = text(&folder, name);
    assert!(before.contains(old), "{old}");
    folder
        .with(name, before.replacen(old, new, 1))
        .run(arguments)
}

#[test]
fn each_case_gives_its_engines_pairs() {
    for (name, shapes, base, arguments) in [
        (
            "body-exclusions",
            7,
            0,
            "filters.csv all.txt --exclude exclude.csv",
        ),
        ("edge-index", 0, 0, "filters.csv edge_index.npy"),
        (
            "isaacgym-filter",
            7,
            0,
            "actors.csv all.txt --engine isaacgym",
        ),
        ("lammps-dump", 0, 1, "filters.csv pairs.dump"),
        ("matter-world", 6, 0, "world.json all.txt"),
        ("matter-world", 6, 0, "world.json all.txt --engine matter"),
        (
            "moveit-srdf",
            7,
            0,
            "filters.csv all.txt --exclude arm.srdf",
        ),
        ("mtx-pairs", 0, 1, "filters.csv pairs.mtx"),
        ("p2-physicseditor", 6, 0, "shapes.json all.txt --engine p2"),
        ("p2-physicseditor", 6, 0, "editor.json all.txt --engine p2"),
        ("planck-world", 5, 0, "world.json all.txt"),
        ("rube-scene", 6, 0, "scene.json all.txt"),
        ("rube-scene", 6, 0, "scene.json all.txt --engine box2d3"),
        (
            "unity-matrix",
            7,
            0,
            "filters.csv all.txt --layers DynamicsManager.asset",
        ),
    ] {
        let folder = case(name, shapes);
        folder
            .run(&format!("filter {arguments} --verify"))
            .prints(&expected(&folder, base));
    }
}

#[test]
fn a_file_for_another_engine_is_refused() {
    for (name, arguments, advice) in [
        ("isaacgym-filter", "actors.csv", "--engine isaacgym"),
        (
            "isaacgym-filter",
            "actors.csv --engine rapier",
            "--engine isaacgym",
        ),
        ("p2-physicseditor", "shapes.json", "--engine p2"),
        (
            "p2-physicseditor",
            "shapes.json --engine newton",
            "--engine p2",
        ),
        ("p2-physicseditor", "editor.json", "--engine p2"),
        ("planck-world", "world.json --engine mujoco", "for planck"),
    ] {
        case(name, 0)
            .run(&format!("check {arguments}"))
            .fails(&[advice]);
    }
}

#[test]
fn what_cannot_be_read_whole_is_named() {
    let folder = case("godot-project", 2)
        .with("arm.xml", case("mjcf-model", 0).read("arm.xml"))
        .with(
            "arm.urdf",
            "<?xml version=\"1.0\"?>\n<robot name=\"a\">\n<link name=\"b\"/></robot>",
        )
        .with("stage.usda", "#usda 1.0\ndef Xform \"World\" {}\n")
        .with("stage.usdc", "PXR-USDC\0\x08")
        .with("filters.csv", "body\na\nb\n");
    for (file, what) in [
        ("yard.tscn", "Godot"),
        ("project.godot", "Godot"),
        ("arm.xml", "pairsieve.mujoco"),
        ("arm.urdf", "URDF"),
        ("stage.usda", "USD"),
        ("stage.usdc", "USD"),
    ] {
        for place in [
            "check @",
            "layers @",
            "filter filters.csv @",
            "filter filters.csv all.txt --exclude @",
        ] {
            folder.run(&place.replace('@', file)).fails(&[file, what]);
        }
    }
}

#[test]
fn a_scene_is_explained_by_its_own_names() {
    let folder = case("matter-world", 0);
    let run = folder.run("explain world.json bed wheel");
    assert!(
        run.stdout.contains("group -1") && run.stdout.contains("part `bed` (shape 3) is ignored"),
        "{run:?}"
    );
    assert!(
        folder
            .run("explain world.json frame ball")
            .stdout
            .contains("bed (shape 3)")
    );
    let run = folder.run("check world.json");
    assert!(
        run.stdout.contains("note: the own filter of part `bed`"),
        "{run:?}"
    );
    let own = [
        r#"parts.1]"],"isStatic":false,"isSleeping":false,"collisionFilter":{"category":1"#,
        r#"parts.1]"],"collisionFilter":{"category":8"#,
    ];
    let run = edited(folder, "world.json", own, "check world.json");
    assert!(
        run.status == Some(1) && run.stdout.contains("warning: the own filter"),
        "{run:?}"
    );

    let folder = case("rube-scene", 0);
    let run = folder.run("explain scene.json bed wheel");
    assert!(
        run.stdout.contains("cart") && run.stdout.contains("wheel"),
        "{run:?}"
    );
    folder
        .run("explain scene.json cart tyre")
        .fails(&["shapes 2 and 3"]);
    folder
        .run("explain scene.json tire pole")
        .fails(&["did you mean `tyre`"]);
}

#[test]
fn flags_and_joints_of_a_scene_decide() {
    let count = |name, shapes, file, change| {
        let run = edited(
            case(name, shapes),
            file,
            change,
            &format!("filter {file} all.txt --emit count"),
        );
        run.stdout
            .trim()
            .parse::<usize>()
            .unwrap_or_else(|_| panic!("{run:?}"))
    };
    let ball = r#""isStatic":false,"isSleeping":false"#;
    assert_eq!(
        count(
            "matter-world",
            6,
            "world.json",
            [ball, r#""isSleeping":true"#]
        ),
        7
    );
    let joined = r#""collideConnected":false"#;
    assert_eq!(
        count(
            "planck-world",
            5,
            "world.json",
            [joined, r#""collideConnected":true"#]
        ),
        6
    );
    assert_eq!(
        count(
            "planck-world",
            5,
            "world.json",
            ["\"dynamic\"", "\"kinematic\""]
        ),
        4
    );
    let hub = r#""name" : "hub","#;
    assert_eq!(
        count(
            "rube-scene",
            6,
            "scene.json",
            [hub, r#""collideConnected": true,"#]
        ),
        8
    );
    assert_eq!(
        count(
            "rube-scene",
            6,
            "scene.json",
            [r#""name" : "ground","#, r#""active": false,"#]
        ),
        3
    );
}

#[test]
fn a_damaged_scene_is_refused() {
    for (name, file, change, cause) in [
        (
            "planck-world",
            "world.json",
            ["\"refIndex\":6", "\"refIndex\":60"],
            "refers to no element",
        ),
        (
            "planck-world",
            "world.json",
            ["\"refIndex\":6", "\"refIndex\":7"],
            "listed twice",
        ),
        (
            "planck-world",
            "world.json",
            ["\"refIndex\":6", "\"refIndex\":11"],
            "is no fixture",
        ),
        (
            "planck-world",
            "world.json",
            ["\"bodies\"", "\"things\""],
            "no field such as",
        ),
        (
            "rube-scene",
            "scene.json",
            ["\"bodyA\" : 2", "\"bodyA\" : 5"],
            "`5` is not in the scene",
        ),
        (
            "rube-scene",
            "scene.json",
            ["65527", "655270"],
            "filter-maskBits",
        ),
        (
            "matter-world",
            "world.json",
            ["\"bodies\":[", "\"bodies\":[\"[Circular ~]\","],
            "not as a reference",
        ),
    ] {
        edited(case(name, 0), file, change, &format!("check {file}"))
            .fails(&[file, "line ", cause]);
    }
}

#[test]
fn each_polygon_of_an_editors_fixture_is_a_shape() {
    let fixture =
        r#"{"filter": {"group": 1, "categoryBits": 1, "maskBits": 1}, "polygons": [[0], [1]]}"#;
    crate::filter(
        format!(r#"{{"a": [{fixture}], "b": [{fixture}]}}"#),
        "0,1\n1,3\n2,3\n",
        "--engine p2",
    )
    .prints("1,3\n");
}

#[test]
fn unitys_matrix_becomes_masks() {
    let folder = case("unity-matrix", 7);
    let run = folder.run("layers DynamicsManager.asset --engine box2d2 --format csv");
    assert!(run.stdout.contains("\nSparks,0x80,0x4f\n"), "{run:?}");
    folder
        .run("layers TagManager.asset")
        .fails(&["no layer matrix"]);
    fs::remove_file(folder.path("TagManager.asset")).unwrap();
    folder
        .run("layers DynamicsManager.asset")
        .fails(&["TagManager.asset beside it"]);
    for (change, cause) in [
        (["dfff", "dff"], "256 hex digits"),
        (["dfff", "ffff"], "disagree"),
    ] {
        edited(
            case("unity-matrix", 0),
            "DynamicsManager.asset",
            change,
            "layers DynamicsManager.asset",
        )
        .fails(&[cause]);
    }
}

#[test]
fn a_case_saved_by_another_tool_gives_the_same() {
    let unity = "layers DynamicsManager.asset";
    for (name, file, change, arguments) in [
        (
            "unity-matrix",
            "DynamicsManager.asset",
            ["%YAML", "# Ours\n%YAML"],
            unity,
        ),
        (
            "rube-scene",
            "scene.json",
            ["\"type\" : 2", "\"type\" : 2.0"],
            "filter scene.json all.txt",
        ),
        (
            "planck-world",
            "world.json",
            ["\"refIndex\":1,", "\"refIndex\":1.0,"],
            "filter world.json all.txt",
        ),
    ] {
        let clean = case(name, 5).run(arguments);
        assert!(!clean.stdout.is_empty(), "{clean:?}");
        edited(case(name, 5), file, change, arguments).prints(&clean.stdout);
    }
}

#[test]
fn a_dump_is_read_frame_by_frame() {
    let folder = case("lammps-dump", 0);
    let (dump, kept) = (text(&folder, "pairs.dump"), expected(&folder, 1));
    let filter = |pairs: &str, options| crate::filter(folder.read("filters.csv"), pairs, options);
    filter(&dump.repeat(3), "").prints(&kept.repeat(3));
    filter(&dump.replace("ENTRIES", "CONTACTS"), "").prints(&kept);
    let (_, entries) = dump.split_at(dump.find("ITEM: ENTRIES").unwrap());
    filter(entries, "").prints(&kept);
    filter(entries.split_once('\n').unwrap().1, "--one-based").prints(&kept);

    let wide = "ITEM: ENTRIES index c_1[1] c_1[2] c_1[3]\n1 1 2 3 \n2 1 2 5 \n";
    filter(wide, "").fails(&["line 1", "c_1[3]", "--columns A,B"]);
    for columns in ["--columns c_1[2],c_1[3]", "--columns 3,4"] {
        filter(wide, columns).prints("2,3\n");
    }
    filter(wide, "--columns 0,1").fails(&["`0` is none of the names"]);
    filter("ITEM: ENTRIES index c_1[1] c_1[2]\n1 2 3\n", "").prints("2,3\n");
    for (pairs, cause) in [
        (dump.replace("4 6 \n", ""), "promises 12 rows, but has 11"),
        (dump.clone() + "ITEM: TIMESTEP\n1\n", "cut short"),
        (dump.replace("1 3 ", "0 3 "), "line 11 (pair 1): index 0"),
        (dump.replace("1 3 ", "1e+06 3 "), "lost digits"),
        (dump.replace("ENTRIES c", "ATOMS c"), "lists atoms"),
    ] {
        filter(&pairs, "").fails(&[cause]);
    }
}

#[test]
fn a_matrix_must_be_what_its_header_says() {
    let filter = |kind: &str, rest: &str| {
        crate::filter(
            crate::FILTERS,
            format!("%%MatrixMarket matrix {kind}\n{rest}"),
            "",
        )
    };
    filter(
        "coordinate integer general",
        "5 5 2\n1 2 4\n% remark\n2 3 1\n",
    )
    .prints("1,2\n");
    filter("coordinate complex hermitian", "\n5 5 1\n3 1 0.5 -1e3\n").prints("3,1\n");
    filter("coordinate pattern general", "5 5 2\n1 2\n")
        .fails(&["promises 2 entries, but 1 follow"]);
    filter("coordinate pattern general", "5 4 0\n").fails(&["5 by 4"]);
    filter("coordinate pattern general", "6 6 0\n").fails(&["there are 5 shapes"]);
    filter("array real general", "5 5\n").fails(&["lists no pairs"]);
}
