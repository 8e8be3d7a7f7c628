//! Dumps of atoms from LAMMPS and LIGGGHTS.

use crate::Folder;
use crate::find::{assert_finds, find, search};

const CUBE: &str = "pp pp pp\n-5 5\n0 10\n2 12";

/// In the cube, ids 4 and 9 meet across x, and 4 and 7 directly.
const ATOMS: &str = "id type x y z\n9 1 4.5 1 3\n4 2 -4.5 1 3\n7 1 -4.5 1 3.75";

fn frame(step: u32, bounds: &str, atoms: &str) -> String {
    let count = atoms.lines().count() - 1;
    format!(
        "ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS {bounds}\nITEM: ATOMS {atoms}\n"
    )
}

#[test]
fn atoms_count_in_the_order_of_their_ids() {
    let text = frame(0, CUBE, ATOMS);
    assert_finds(search(&text, "--cutoff 1 --shifts"), "0,1,0,0,0 0,2,-1,0,0");
    assert_finds(
        search(&text, "--cutoff 1 --ids --distances"),
        "4,7,0.75 4,9,1.0",
    );
    let options = "--points shapes --cutoff 1 --ids";
    assert_finds(find("id,body\n4,1\n7,1\n9,2\n", &text, options), "4,9");
    find("id,body\n9,2\n4,1\n7,1\n", &text, options).fails(&["line 11", "sort the rows"]);
    search(text.replace("-4.5 1 3\n", "nan 1 3\n"), "--cutoff 1").fails(&["line 11 (shape 0)"]);
    search(text.replace("\n7 1", "\n9 1"), "--cutoff 1").fails(&["lines 10 and 12"]);
}

#[test]
fn every_form_of_a_tilted_box_and_of_its_positions() {
    // The vectors are (8, 0, 0), (-2, 8, 0) and (1, -4, 8), from the corner (1, 2, 3).
    for bounds in [
        "xy xz yz pp pp pp\n-1 10 -2\n-2 10 1\n3 11 -4",
        "abc origin pp pp pp\n8 0 0 1\n-2 8 0 2\n1 -4 8 3",
    ] {
        for (atoms, options, shift) in [
            ("id x y z\n1 1 2 3\n2 7.125 5.5 10", "", "-1,-1,-1"),
            ("id xs ys zs\n1 0 0 0\n2 0.875 0.875 0.875", "", "-1,-1,-1"),
            ("zu yu xu id\n10 5.5 23.125 2\n3 2 1 1", "", "-3,-1,-1"),
            ("xsu ysu zsu\n0 0 0\n0.875 -0.125 1.875", "", "-1,0,-2"),
            (
                "xu yu zu x y z\n1 2 3 0 0 0\n23.125 5.5 10 0 0 0",
                "--columns xu,yu,zu",
                "-3,-1,-1",
            ),
        ] {
            let run = search(
                frame(0, bounds, atoms),
                &format!("--cutoff 2 --shifts --distances {options}"),
            );
            assert_finds(
                run,
                &format!("0,1,{shift},{}", (0.875_f64.powi(2) + 1.25).sqrt()),
            );
        }
    }
}

#[test]
fn the_boundaries_say_which_axes_repeat() {
    let run = |flags, options: &str| {
        search(
            frame(0, &CUBE.replace("pp pp pp", flags), ATOMS),
            &format!("--cutoff 1 {options}"),
        )
    };
    assert_finds(run("pp ff sm", ""), "0,1 0,2");
    assert_finds(run("fs pp pp", ""), "0,1");
    run("", "").fails(&["--periodic"]);
    assert_finds(run("", "--periodic x"), "0,1 0,2");
    run("pp pp", "").fails(&["line 5", "`pp pp`"]);
}

#[test]
fn a_simulation_in_2d_meets_no_images_along_z() {
    let thin = "pp pp pp\n0 10\n0 10\n-0.5 0.5";
    let flat = frame(0, thin, "id x y z\n1 0.5 1 0\n2 9.5 1 0");
    search(&flat, "--cutoff 2").fails(&["2D", "--periodic"]);
    assert_finds(search(&flat, "--cutoff 2 --periodic xy"), "0,1");
    let text = frame(0, thin, "id xs ys\n1 0.05 0.1\n2 0.95 0.1");
    assert_finds(search(text, "--cutoff 2 --shifts"), "0,1,-1,0");
}

#[test]
fn frames_may_differ_in_all_but_their_form() {
    let grains = "id type x y z radius \n3 1 0 0 3 0.25 \n1 2 1 0 3 0.75 ";
    let text = format!(
        "ITEM: UNITS\nsi\nITEM: TIME\n0\n{}ITEM: TIME\n1e-3\n{}{}",
        frame(0, CUBE, "id type x y z radius"),
        frame(500, CUBE, grains),
        frame(1000, CUBE, &format!("{grains}\n2 1 0 0.5 3 0.25")),
    );
    assert_finds(search(&text, "--radii radius --ids"), "1,1,3 2,1,3 2,2,3");
    assert_finds(
        search(&text, "--radii radius --ids --between 1 2 --label timestep"),
        "1000,3,1 500,3,1",
    );
    let other_atoms = frame(0, CUBE, ATOMS) + &frame(1, CUBE, &ATOMS.replace("\n9", "\n8"));
    find("body\n1\n2\n3\n", other_atoms, "--points shapes --cutoff 1")
        .fails(&["frame 1", "differ"]);
}

#[test]
fn a_cut_anywhere_in_a_frame_is_named() {
    let first = frame(0, CUBE, "id x y z\n1 0 0 3.25\n2 0 0 3.125\n3 0 0 3.375");
    let whole = first.repeat(2);
    for end in first.len() + 1..whole.len() - 1 {
        let line = whole[..end].lines().count();
        search(&whole[..end], "--cutoff 1").fails(&[&format!("shapes: frame 1: line {line}")]);
    }
    let restarted = format!("{}{first}", &first[..first.len() - "3 0 0 3.375\n".len()]);
    search(restarted, "--cutoff 1").fails(&["frame 0: line 12: cut short after 2 of 3"]);
}

#[test]
fn a_bad_dump_is_named() {
    let text = frame(0, CUBE, ATOMS);
    for (old, new, cause) in [
        (
            "OF ATOMS",
            "OF ENTRIES",
            "line 3: `ITEM: NUMBER OF ENTRIES`",
        ),
        ("\n3\n", "\n-3\n", "line 4"),
        ("\n3\n", "\n99999999999\n", "limit"),
        ("-5 5", "5 -5", "negative length"),
        ("x y z", "x y zs", "line 9: no positions"),
        ("\n9 1", "\n1e+06 1", "line 10: the id `1e+06`"),
        ("3.75", "3.7x", "line 12: column 5"),
        ("3.75", "3.75 1", "line 12: expected 5 values"),
    ] {
        search(text.replace(old, new), "--cutoff 1").fails(&["shapes: frame 0", cause]);
    }
    search(
        text.replace("x y z", "x y zs"),
        "--cutoff 1 --columns 3,4,5",
    )
    .fails(&["mixes"]);
    let folder = Folder::new().with("dump", text);
    folder.run("find --boxes dump").fails(&["--points"]);
}
