//! Names the usual files of coordinates that are not read, with the command that converts each.

use anyhow::{Result, bail};

use crate::input::lines::Line;

pub fn refuse(head: &[Line], file_name: &str) -> Result<()> {
    let is_number =
        |text: Option<&str>| text.is_some_and(|text| text.trim().parse::<f64>().is_ok());
    let line = |number| {
        head.iter()
            .find(|line| line.0 == number)
            .map_or("", |line| &line.1)
    };
    let is_pdb = |line: &str| {
        (line.starts_with("ATOM  ") || line.starts_with("HETATM"))
            && is_number(line.get(30..38))
            && line.get(34..35) == Some(".")
            || line.starts_with("CRYST1")
    };
    let is_data = |line: &str| {
        (line.contains("xlo xhi") || line.contains(" avec"))
            && line
                .split_whitespace()
                .take(2)
                .all(|word| is_number(Some(word)))
    };
    let is_gro = is_number(Some(line(2)))
        && [0..5, 15..20]
            .into_iter()
            .all(|at| is_number(line(3).get(at)))
        && line(3)
            .get(5..10)
            .is_some_and(|residue| residue.contains(|c: char| c.is_ascii_uppercase() && c != 'E'));
    let (what, format, remark) = match () {
        () if is_gro => (
            "a GROMACS .gro file",
            "gromacs",
            ", whose lengths are in Å, not nm",
        ),
        () if head.iter().any(|line| is_pdb(&line.1)) => ("a PDB file", "proteindatabank", ""),
        () if head.iter().any(|line| is_data(&line.1)) => ("a LAMMPS data file", "lammps-data", ""),
        () => return Ok(()),
    };
    bail!(
        "this is {what}, which is not read; with ASE, `ase convert -i {format} {file_name} atoms.extxyz` makes extended XYZ{remark}"
    )
}
