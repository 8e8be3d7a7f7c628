//! Plain and extended XYZ.

use crate::Folder;
use crate::find::{assert_finds, search};

/// In a cube of 10, the first meets the second across x, and the third across z.
const ATOMS: &str = "O 0.50 1.00 0.25\nH 9.50 1.00 0.25\nH 0.50 1.00 9.75\n";
const CUBE: &str = r#"Lattice="10 0 0 0 10 0 0 0 10""#;
const BOTH: &str = "0,1,-1,0,0 0,2,0,0,-1";

fn frame(comment: &str) -> String {
    format!("3\n{}\n{ATOMS}", comment.replace("CUBE", CUBE))
}

#[test]
fn the_comment_gives_the_cell() {
    for (comment, pairs) in [
        ("CUBE", BOTH),
        (r#"energy=-1.5 relaxed CUBE pbc="T T F""#, "0,1,-1,0,0"),
        ("pbc = [False, false, TRUE] CUBE", "0,2,0,0,-1"),
        (r#"CUBE pbc="F F F""#, ""),
        (
            "Lattice=[[10, 0, 0], [0, 10, 0], [0, 0, 1D1]] pbc=[T,T,T]",
            BOTH,
        ),
        ("lattice={10 10 10} properties=species:S:1:pos:R:3", BOTH),
        (r#"note="a \" Lattice=\"1 1 1\"" lattice=fcc CUBE"#, BOTH),
        (r#"Lattice="10 0 0 0 10 0 0 0 0" pbc="1 1 0""#, "0,1,-1,0,0"),
        (r#"Lattice="0 0 10 10 0 0 3 10 0""#, "0,1,0,-1,0 0,2,-1,0,0"),
        ("Properties=species:S:1:pos:R:3", ""),
    ] {
        assert_finds(search(frame(comment), "--cutoff 1 --shifts"), pairs);
    }
    assert_finds(search(frame("CUBE"), "--cutoff 1 --periodic z"), "0,2");
    assert_finds(search(frame("CUBE"), "--cutoff 1 --periodic none"), "");
    assert_finds(search(frame("CUBE"), "--cutoff 1 --cell 10,10,20"), "0,1");
}

#[test]
fn a_plain_comment_is_any_text() {
    for comment in [
        "",
        "# water",
        "7",
        "1 2 3",
        "i = 1, E = -17.2",
        "it's \"open",
        "atom x y z",
    ] {
        assert_finds(
            search(frame(comment), "--cutoff 1 --shifts --cell 10"),
            BOTH,
        );
        search(frame(comment), "--cutoff 1 --shifts").fails(&["no cell"]);
    }
    assert_finds(
        search("2\n\n8 0 0 0 1.5\n1 2 0 0 0.5\n", "--radii 5"),
        "0,1",
    );
}

#[test]
fn properties_name_the_columns() {
    let text = "3\nProperties=id:I:1:forces:R:3:species:S:1:pos:R:3:radius:R:1:group:I:1\n\
        30 0 0 0 O 0 0 0 1 -1\n10 0 0 0 H 2 0 0 1 0\n20 0 0 0 H 0 1 0 0.1 -1\n";
    assert_finds(search(text, "--radii radius --ids"), "30,10");
    assert_finds(search(text, "--radii radius --no-filters"), "0,1 0,2");
}

#[test]
fn a_bad_comment_is_named() {
    for (comment, cause) in [
        (r#"Lattice="10 0 0 0""#, "9 numbers"),
        (r#"Lattice="10 x 10""#, "`x` is not a number"),
        (r#"CUBE pbc="T T""#, "three flags"),
        ("CUBE pbc=T T F", "three flags"),
        (r#""Lattice=""10 10 10""""#, "quotes"),
        ("Properties=species:S:1:pos:R", "`pos:R`"),
        ("Properties=species:S:1:velo:R:3", "--columns"),
        ("Properties=a:R:60000:b:R:60000", "limit"),
    ] {
        search(frame(comment), "--cutoff 1").fails(&["shapes: frame 0: line 2", cause]);
    }
    search(frame("pbc={T T T}"), "--cutoff 1").fails(&["the cell", "length of 0"]);
    search(frame("CUBE"), "--cutoff 1 --columns z,y,x").fails(&["order"]);
    search(frame("Properties=pos:R:3"), "--cutoff 1").fails(&["line 3: expected 3 values"]);
}

#[test]
fn each_frame_has_its_own_label_cell_and_atoms() {
    let text =
        frame("CUBE") + "0\n\n" + &frame(r#"CUBE pbc="F F T""#) + "\n2\n\nC 0 0 0\nC 0 0 1\n\n";
    let run = search(&text, "--cutoff 1");
    run.says(&["over 4 frames", "frame, i, j", "xyz or none or z"]);
    assert_finds(run, "0,0,1 0,0,2 2,0,2 3,0,1");
    search(&text, "--cutoff 1 --emit count").prints("0,2\n1,0\n2,1\n3,1\n");
    search(&text, "--cutoff 1 --label timestep").fails(&["no timestep"]);
    let stepped = frame("Timestep=50 CUBE");
    search(stepped, "--cutoff 1 --label timestep --emit count").prints("50,2\n");
    assert_finds(
        search(frame("CUBE"), "--cutoff 1 --label frame"),
        "0,0,1 0,0,2",
    );
}

#[test]
fn a_cut_anywhere_in_a_frame_is_named_and_harms_no_file() {
    let (whole, length) = (frame("CUBE").repeat(2), frame("CUBE").len());
    for end in length + 1..whole.len() - 1 {
        let folder = Folder::new().with("cut", &whole[..end]).with("old", "old");
        let line = whole[..end].lines().count();
        let run = folder.run("find --points cut --cutoff 1 -o old");
        run.fails(&[&format!("cut: frame 1: line {line}")]);
        assert_eq!(
            (folder.read("old"), folder.names().len()),
            (b"old".into(), 2)
        );
    }
    let short = frame("").replacen('3', "4", 1) + &frame("");
    search(short, "--cutoff 1").fails(&["frame 0: line 6: cut short after 3 of 4"]);
    search(frame("").replacen('3', "2", 1), "--cutoff 1").fails(&["frame 1: line 5"]);
    search(whole.trim_end(), "--cutoff 1").has_no_warning();
    search("2\n\nC 0 0 0\nC 0 0 1", "--cutoff 1")
        .prints("0,1\n")
        .says(&["may be cut"]);
}
