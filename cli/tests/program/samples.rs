//! The files of `tests/coordinates`.

use std::fs;

use crate::find::{assert_finds, search};
use crate::{Folder, encodings};

fn sample(name: &str) -> String {
    let folder = env!("CARGO_MANIFEST_DIR");
    fs::read_to_string(format!("{folder}/tests/coordinates/{name}")).unwrap()
}

fn expected(name: &str) -> String {
    let mut lines = Vec::from_iter(sample(name).lines().map(|line| line.replace(' ', ",")));
    lines.sort();
    lines.join(" ")
}

#[test]
fn each_sample_gives_its_pairs_in_every_encoding() {
    for (folder, file, options) in [
        ("csv-ids", "atoms.csv", "--cutoff 1.8"),
        ("extxyz", "slab.xyz", "--cutoff 2.3 --shifts"),
        ("lammps-dump", "atoms.lammpstrj", "--cutoff 2.4 --shifts"),
        (
            "negative-length",
            "points.csv",
            "--cutoff 1.9 --shifts --cell 6,5,-1 --periodic xy",
        ),
        ("paraview-csv", "particles.csv", "--cutoff 0.008"),
        ("paraview-csv", "scalars.csv", "--cutoff 0.008"),
        ("radii", "spheres.csv", "--radii radius"),
    ] {
        for text in encodings(&sample(&format!("{folder}/{file}"))) {
            assert_finds(
                search(text, options),
                &expected(&format!("{folder}/expected.txt")),
            );
        }
    }
    let ids = search(sample("csv-ids/atoms.csv"), "--cutoff 1.8 --ids");
    assert_finds(ids, &expected("csv-ids/expected-ids.txt"));
    let tiles = Folder::new().with("tiles", sample("strict-overlap/boxes.csv"));
    assert_finds(
        tiles.run("find --boxes tiles --strict --verify"),
        &expected("strict-overlap/expected.txt"),
    );
}

#[test]
fn a_dump_as_spreadsheets_save_it() {
    let dump = sample("lammps-dump/atoms.lammpstrj");
    for (separator, point) in [("\t", "."), (",", "."), (";", ","), ("\t", ",")] {
        let padded = |line: &str| {
            line.replace('.', point).replace(' ', separator) + &separator.repeat(2) + "\r\n"
        };
        let run = search(
            String::from_iter(dump.lines().map(padded)),
            "--cutoff 2.4 --shifts",
        );
        assert_finds(run, &expected("lammps-dump/expected.txt"));
    }
}

#[test]
fn what_is_not_read_is_named() {
    for (file, options, causes) in [
        (
            "negative-length/points.csv",
            "--cell 6,5,-1",
            &["--periodic"][..],
        ),
        (
            "lammps-dump/fractions.txt",
            "--cell 6,7,5",
            &["`xs` is a fraction"],
        ),
        (
            "gro/water.gro",
            "",
            &["GROMACS", "ase convert -i gromacs shapes ", "not nm"],
        ),
        (
            "pdb/water.pdb",
            "",
            &["PDB", "ase convert -i proteindatabank shapes "],
        ),
        (
            "lammps-data/atoms.data",
            "",
            &["LAMMPS data", "ase convert -i lammps-data "],
        ),
    ] {
        search(sample(file), &format!("--cutoff 2 {options}")).fails(causes);
    }
}
