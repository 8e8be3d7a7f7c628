//! The text of `dump atom` and `dump custom`, from LAMMPS or LIGGGHTS.

use std::array::from_fn;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::frame::{Cell, Frame, Rows};
use super::request::Request;
use super::{atoms, names};
use crate::input::lines::Lines;
use crate::message::shown;

/// The columns of positions, in the order of preference. Those of 2D come last.
const POSITIONS: [&str; 8] = [
    "x y z",
    "xs ys zs",
    "xu yu zu",
    "xsu ysu zsu",
    "x y",
    "xs ys",
    "xu yu",
    "xsu ysu",
];

pub fn is_item(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '"'])
        .starts_with("ITEM:")
}

pub fn read_frame(mut item: String, lines: &mut Lines, request: &Request) -> Result<Frame> {
    let (mut timestep, mut count, mut cell) = (None, None, None);
    let names = loop {
        match atoms::words(&item)[..] {
            ["ITEM:", "TIME" | "UNITS"] => _ = next(lines)?,
            ["ITEM:", "TIMESTEP", ..] if timestep.is_none() => {
                timestep = Some(numbers(lines, 1)?[0])
            }
            ["ITEM:", "NUMBER", "OF", "ATOMS"] => count = Some(numbers(lines, 1)?[0]),
            ["ITEM:", "BOX", "BOUNDS", ref flags @ ..] => cell = Some(read_box(flags, lines)?),
            ["ITEM:", "ATOMS", ref names @ ..] => {
                break Vec::from_iter(names.iter().map(|&name| name.into()));
            }
            _ => bail!(
                "line {}: expected the next `ITEM:` of a dump of atoms, but found {}",
                lines.number(),
                shown(&item)
            ),
        }
        item = next(lines)?;
    };
    let at = format!("line {}", lines.number());
    let (Some(count), Some(cell)) = (count, cell) else {
        bail!("{at}: `ITEM: NUMBER OF ATOMS` and `ITEM: BOX BOUNDS` must come first");
    };
    request.expect_rows(count).context(at.clone())?;
    let has_z = names
        .iter()
        .any(|name: &String| names::axis_of(name) == Some(2));
    let columns = atoms::columns(&names, &POSITIONS[..if has_z { 4 } else { 8 }], request)
        .context(at.clone())?;
    let scaled = columns
        .iter()
        .filter(|&&at| names::is_fraction(&names[at]))
        .count();
    ensure!(
        scaled % columns.len() == 0,
        "{at}: --columns mixes fractions of the box with lengths"
    );

    let mut rows = Rows::new(&names, &columns, request).context(at)?;
    let (id, mut ids) = (names.iter().position(|name| name == "id"), Vec::new());
    let add = |line, words: &[&str]| {
        if let Some(id) = id.map(|at| words[at]) {
            let number = id.parse::<i64>().ok();
            ids.push((
                number.with_context(|| format!("the id {} is no integer", shown(id)))?,
                ids.len(),
            ));
        }
        rows.push(line, |at| words[at], false)
    };
    rows.frame.may_be_cut = atoms::read_rows(lines, (count, names.len()..=names.len()), true, add)?;
    if !ids.is_sorted() {
        ids.sort_unstable();
        rows.reorder(&Vec::from_iter(ids.iter().map(|&(_, row)| row)));
    }
    if let Some(at) = ids.windows(2).position(|two| two[0].0 == two[1].0) {
        let (id, lines) = (ids[at].0, &rows.frame.lines[at..]);
        bail!(
            "line {}: the id {id} is also on line {}",
            lines[1],
            lines[0]
        );
    }
    // The box's origin would move every point alike, so it is left out.
    for point in rows.parts[0]
        .chunks_mut(columns.len())
        .filter(|_| scaled > 0)
    {
        let along = |axis: usize| {
            point
                .iter()
                .zip(cell.vectors)
                .map(|(part, vector)| part * vector[axis])
                .sum()
        };
        let lengths: [f64; 3] = from_fn(along);
        point.copy_from_slice(&lengths[..scaled]);
    }
    (rows.frame.cell, rows.frame.timestep) = (Some(cell), timestep);
    Ok(rows.finish())
}

fn read_box(flags: &[&str], lines: &mut Lines) -> Result<Cell> {
    let (width, flags) = match flags {
        ["abc", "origin", rest @ ..] => (4, rest),
        ["xy", "xz", "yz", rest @ ..] => (3, rest),
        rest => (2, rest),
    };
    let is_flag = |flag: &&str| {
        *flag == "pp" || matches!(flag.as_bytes(), [b'f' | b's' | b'm', b'f' | b's' | b'm'])
    };
    let are_flags = flags.is_empty() || flags.len() == 3 && flags.iter().all(is_flag);
    ensure!(
        are_flags,
        "line {}: expected boundaries such as `pp pp ff`, but found {}",
        lines.number(),
        shown(&flags.join(" "))
    );
    let mut row = || numbers::<f64>(lines, width);
    let [x, y, z] = [row()?, row()?, row()?];
    let vectors = if width == 4 {
        [x, y, z].map(|row| from_fn(|axis| row[axis]))
    } else {
        // The bounds are those of an upright box around the tilted one.
        let [xy, xz, yz] = [&x, &y, &z].map(|row| row.get(2).copied().unwrap_or(0.0));
        let [a, b, c] = [
            x[1] - x[0] - xy.abs() - xz.abs(),
            y[1] - y[0] - yz.abs(),
            z[1] - z[0],
        ];
        ensure!(
            a.min(b).min(c) >= 0.0,
            "line {}: the box has a negative length",
            lines.number()
        );
        [[a, 0.0, 0.0], [xy, b, 0.0], [xz, yz, c]]
    };
    let periodic = (!flags.is_empty()).then(|| from_fn(|axis| flags[axis] == "pp"));
    Ok(Cell {
        vectors,
        periodic,
        may_be_flat: true,
    })
}

fn next(lines: &mut Lines) -> Result<String> {
    atoms::next_line(lines)?
        .with_context(|| format!("line {}: cut short before the atoms", lines.number()))
}

/// The first `count` numbers of the next line.
fn numbers<T: FromStr>(lines: &mut Lines, count: usize) -> Result<Vec<T>> {
    let line = next(lines)?;
    let words = atoms::words(&line);
    let numbers = words
        .iter()
        .take(count)
        .map(|word| word.replace(',', ".").parse().ok());
    let numbers =
        Option::<Vec<T>>::from_iter(numbers).filter(|_| words.len() == count || count == 1);
    numbers.with_context(|| {
        format!(
            "line {}: expected {count} number(s), but found {}",
            lines.number(),
            shown(&line)
        )
    })
}
