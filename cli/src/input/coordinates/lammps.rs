//! The text of `dump atom` and `dump custom`, from LAMMPS or LIGGGHTS.

use std::array::from_fn;

use anyhow::{Context, Result, bail, ensure};

use super::frame::{Cell, Frame, Request};
use super::{atoms, names};
use crate::input::lines::{Line, Lines};
use crate::input::number;
use crate::message::shown;

/// The columns of positions in 3D and in 2D, in the order of preference.
const SOLID: &str = "x y z, xs ys zs, xu yu zu, xsu ysu zsu";
const FLAT: &str = "x y, xs ys, xu yu, xsu ysu";

pub fn recognises(head: &[Line]) -> bool {
    (head.iter()).any(|(_, line)| atoms::words(line).first() == Some(&"ITEM:"))
}

pub fn read_frame(mut item: String, lines: &mut Lines, request: &Request) -> Result<Frame> {
    let (mut timestep, mut count, mut cell) = (None, None, None);
    let names: Vec<String> = loop {
        match &atoms::words(&item)[..] {
            ["ITEM:", "TIME" | "UNITS"] => _ = next(lines)?,
            ["ITEM:", "TIMESTEP", ..] if timestep.is_none() => timestep = Some(whole(lines)?),
            ["ITEM:", "NUMBER", "OF", "ATOMS"] => count = Some(request.rows(whole(lines)? as u64)?),
            ["ITEM:", "BOX", "BOUNDS", flags @ ..] => cell = Some(read_box(flags, lines)?),
            ["ITEM:", "ATOMS", names @ ..] => {
                break names.iter().map(|&name| name.into()).collect();
            }
            _ => bail!("{} is not the next item of a dump of atoms", shown(&item)),
        }
        item = next(lines)?;
    };
    let (count, cell) = (count.zip(cell)).context("the number of atoms or the box is missing")?;
    let has_z = names.iter().any(|name| names::axis_of(name) == Some(2));
    let mut rows = atoms::start(&names, if has_z { SOLID } else { FLAT }, request)?;
    let axes = rows.frame.axes;
    let is_scaled = |at: &&usize| names::is_fraction(&names[**at]);
    let scaled = rows.numbers[..axes].iter().filter(is_scaled).count();
    ensure!(scaled % axes == 0, "--columns mixes fractions and lengths");
    rows.id = names.iter().position(|name| name == "id");
    atoms::read(lines, &mut rows, count, Some(names.len()), true)?;
    if scaled > 0 {
        // The box's origin would move every point alike, so it is left out.
        for point in rows.parts[0].chunks_mut(axes) {
            let part = |vector: usize, axis: usize| point[vector] * cell.vectors[vector][axis];
            let lengths: [f64; 3] = from_fn(|axis| (0..axes).map(|at| part(at, axis)).sum());
            point.copy_from_slice(&lengths[..axes]);
        }
    }
    (rows.frame.cell, rows.frame.timestep) = (Some(cell), timestep);
    rows.finish()
}

fn read_box(flags: &[&str], lines: &mut Lines) -> Result<Cell> {
    let (width, flags) = match flags {
        ["abc", "origin", rest @ ..] => (4, rest),
        ["xy", "xz", "yz", rest @ ..] => (3, rest),
        rest => (2, rest),
    };
    let is_open = |flag: &str| flag.len() == 2 && flag.chars().all(|side| "fsm".contains(side));
    let known = flags.iter().filter(|flag| **flag == "pp" || is_open(flag));
    let are_known = flags.is_empty() || [flags.len(), known.count()] == [3; 2];
    ensure!(are_known, "{} are no boundaries", shown(&flags.join(" ")));
    let mut rows = [[0.0; 4]; 3];
    for row in &mut rows {
        let line = next(lines)?;
        let (words, line) = (atoms::words(&line), shown(&line));
        ensure!(words.len() == width, "{line} is not {width} numbers");
        for (value, word) in row.iter_mut().zip(words) {
            *value = number::real(word, true)?;
        }
    }
    let mut vectors = rows.map(|[x, y, z, _origin]| [x, y, z]);
    if width < 4 {
        // The bounds are those of an upright box around the tilted one.
        let [(x, xy), (y, xz), (z, yz)] = vectors.map(|[low, high, tilt]| (high - low, tilt));
        let (x, y) = (x - xy.abs() - xz.abs(), y - yz.abs());
        ensure!(x.min(y).min(z) >= 0.0, "the box has a negative length");
        vectors = [[x, 0.0, 0.0], [xy, y, 0.0], [xz, yz, z]];
    }
    let periodic = (!flags.is_empty()).then(|| from_fn(|axis| flags[axis] == "pp"));
    Ok(Cell { vectors, periodic })
}

fn next(lines: &mut Lines) -> Result<String> {
    atoms::next_line(lines)?.context("cut short before the atoms")
}

fn whole(lines: &mut Lines) -> Result<i64> {
    let line = next(lines)?;
    let number = atoms::words(&line)
        .first()
        .and_then(|word| word.parse().ok());
    let count = number.filter(|&number| number >= 0);
    count.with_context(|| format!("{} is no count", shown(&line)))
}
