//! Names the usual files of coordinates that are not read, with the command that converts each.

use anyhow::{Result, bail};

use crate::input::lines::Line;

pub fn refuse(head: &[Line], file_name: &str) -> Result<()> {
    let is_number = |text: &str| text.trim().parse::<f64>().is_ok();
    let has_number = |line: &str, at| line.get(at).is_some_and(is_number);
    let mut below_count = false;
    for (number, line) in head {
        let is_record = line.starts_with("ATOM  ") || line.starts_with("HETATM");
        let is_bounds = line.contains("xlo xhi") || line.contains(" avec");
        let is_residue =
            |name: &str| name.starts_with(|c: char| c.is_ascii_uppercase() && c != 'E');
        let is_atom = has_number(line, 0..5) && has_number(line, 15..20);
        let is_atom = is_atom && line.get(5..10).map(str::trim).is_some_and(is_residue);
        let (what, format, unit) = if below_count && is_atom {
            ("GROMACS .gro", "gromacs", ", in Å and not nm")
        } else if is_record && has_number(line, 30..38) && line.get(34..35) == Some(".") {
            ("PDB", "proteindatabank", "")
        } else if is_bounds && line.split_whitespace().take(2).all(is_number) {
            ("LAMMPS data", "lammps-data", "")
        } else {
            below_count = *number == 2 && is_number(line);
            continue;
        };
        let command = format!("ase convert -i {format} {file_name} atoms.extxyz");
        bail!("{what} files are not read; with ASE, `{command}` makes extended XYZ{unit}");
    }
    Ok(())
}
