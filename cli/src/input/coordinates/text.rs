//! Coordinates as a text table. Names above the columns are honoured or refused, never passed over.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use super::{Coordinates, Kind, Values};
use crate::input::lines::{self, Line, Lines};
use crate::input::row::{self, Content, Row, Separator};
use crate::input::{bare, number};
use crate::message::shown;

/// What may stand before or after an axis, in the name of a point's column.
const POINTS: [&str; 9] = ["", "pos", "position", "coord", "point", "p", "r", "u", "c"];

/// The same for the lower and the upper bound of a box.
const BOXES: [[&str; 2]; 8] = [
    ["min", "max"],
    ["mins", "maxs"],
    ["lower", "upper"],
    ["lowerbound", "upperbound"],
    ["lo", "hi"],
    ["low", "high"],
    ["0", "1"],
    ["1", "2"],
];

/// Names that show a line to be a header, though they do not say which bound is which.
const OTHERS: [&str; 10] = [
    "left", "right", "top", "bottom", "width", "height", "w", "h", "lat", "lon",
];

pub fn read(bytes: impl Read, kind: Kind, shapes: usize) -> Result<Coordinates> {
    let mut lines = Lines::new(bytes)?;
    let (above, separator, names) = header(&lines.head()?, kind)?;
    let columns = columns(&names, kind).with_context(|| format!("line {}", above.max(1)))?;
    lines.skip_through(above)?;
    let is_other = |column: &usize| !columns.contains(column);
    let others = (0..names.len()).filter(is_other);
    let ids = others.clone().find(|&c| row::heads_row_numbers(&names[c]));
    let content = |column| [Content::Number, Content::Text][usize::from(is_other(&column))];
    let mut row = Row::new(separator, (0..names.len()).map(content));

    let axes = columns.len() / kind as usize;
    let (mut corners, mut numbers, mut last_id) = ([Vec::new(), Vec::new()], Vec::new(), None);
    while let Some(line) = row.read(&mut lines)? {
        if row.is_comment || row.filled_len() == 0 {
            continue;
        }
        let shape = numbers.len();
        let mut add = || {
            ensure!(shape < shapes, super::miscounted("more", shapes));
            row.expect_width(names.len())?;
            let id = ids.and_then(|column| number::whole(row.cell(column)).ok());
            let is_sorted = id.is_none() || id > std::mem::replace(&mut last_id, id);
            ensure!(is_sorted, "the ids do not rise; sort the rows by shape");
            for (place, &column) in columns.iter().enumerate() {
                let value = number::real(row.cell(column), separator == Separator::Semicolon);
                corners[place / axes]
                    .push(value.with_context(|| format!("column {}", column + 1))?);
            }
            Ok(())
        };
        add().with_context(|| format!("line {line} (shape {shape})"))?;
        numbers.push(line);
    }
    let rows = numbers.len();
    ensure!(rows == shapes, super::miscounted(rows, shapes));
    let ignored = others.filter(|&column| Some(column) != ids && !names[column].is_empty());
    Ok(Coordinates {
        values: Values::F64(corners.concat()),
        axes,
        lines: numbers,
        ignored: ignored.map(|column| names[column].clone()).collect(),
    })
}

/// The lines above the first row, the separator, and the names of the columns, which are made up if there are none.
fn header(head: &[Line], kind: Kind) -> Result<(u64, Separator, Vec<String>)> {
    let is_real = |cell: &String| cell.is_empty() || number::real(cell, true).is_ok();
    let is_header = |names: &[String]| names.iter().filter(|name| is_spatial(name)).count() >= 2;
    let rows = || head.iter().filter(|(_, line)| lines::is_content(line));
    for (number, line) in rows() {
        for (separator, mut cells) in Separator::splits(line) {
            if is_header(&cells) {
                let below = rows().find(|(below, _)| below > number);
                let below = below.and_then(|(_, line)| separator.split(line));
                let below = below.unwrap_or_else(|| cells.clone());
                row::name_row_numbers(&mut cells, &below, separator);
                if cells.len() == below.len() || separator != Separator::Blanks {
                    return Ok((*number, separator, cells));
                }
            }
            // `numpy.savetxt` writes a header as a comment, with any separator. A title may also list the columns.
            let above = head.iter().rev().filter(|(above, _)| above < number);
            let mut words = above.clone().map(|(above, line)| {
                let words = line.split([',', ';', ' ', '\t']);
                let is_name = |word: &&str| !word.starts_with(['[', '(']) || is_spatial(word);
                let words = words.filter(|word| !bare(word).is_empty()).filter(is_name);
                (*above, Vec::from_iter(words.map(String::from)))
            });
            if cells.iter().filter(|cell| is_real(cell)).count() * 2 <= cells.len() {
                continue;
            }
            if let Some((above, mut names)) = words.find(|(_, names)| is_header(names)) {
                let before = names.len().saturating_sub(cells.len());
                let is_whole = !names.drain(..before).any(|word| is_spatial(&word));
                let fits = is_whole && names.len() == cells.len();
                ensure!(
                    fits,
                    "line {above}: these names do not match the columns of line {number}"
                );
                return Ok((above, separator, names));
            }
            if !cells.iter().all(is_real) {
                continue;
            }
            let unknown = above.filter(|(_, line)| lines::is_content(line)).take(1);
            let mut unknown = unknown.filter_map(|(n, line)| Some((n, separator.split(line)?)));
            return Ok(
                match unknown.find(|(_, names)| names.len() == cells.len()) {
                    Some((above, names)) => (*above, separator, names),
                    None => (number - 1, separator, usual_names(&cells, kind, *number)?),
                },
            );
        }
    }
    if let Some((number, line)) = rows().next() {
        bail!(
            "line {number}: expected coordinates, but found {}; {}",
            shown(line),
            advice(kind)
        );
    }
    Ok((0, Separator::Comma, Vec::from_iter(usual(kind, 3))))
}

fn usual(kind: Kind, axes: usize) -> impl Iterator<Item = String> {
    let marks = [&POINTS[..1], &BOXES[0]][kind as usize - 1].iter();
    marks.flat_map(move |mark| {
        ["x", "y", "z"]
            .map(|axis| format!("{axis}{mark}"))
            .into_iter()
            .take(axes)
    })
}

fn usual_names(cells: &[String], kind: Kind, line: u64) -> Result<Vec<String>> {
    let margin = cells.iter().take_while(|cell| cell.is_empty()).count();
    let (width, corners) = (cells.len() - margin, kind as usize);
    let fits = width == 2 * corners || width == 3 * corners;
    ensure!(
        fits,
        "line {line}: {width} columns without names; {}",
        advice(kind)
    );
    Ok(cells[..margin]
        .iter()
        .cloned()
        .chain(usual(kind, width / corners))
        .collect())
}

fn advice(kind: Kind) -> &'static str {
    match kind {
        Kind::Points => "points need the columns `x,y` or `x,y,z`",
        Kind::Boxes => "boxes need the columns `xmin,ymin,xmax,ymax`, with `zmin` and `zmax` in 3D",
    }
}

/// The axis that `name` gives with `mark`. A unit in brackets does not count.
fn axis(name: &str, mark: &str) -> Option<usize> {
    let name = bare(
        name.trim_start_matches(['(', '['])
            .split(['(', '['])
            .next()?,
    );
    let axis = name.strip_prefix(mark).or(name.strip_suffix(mark))?;
    ["x", "y", "z"].iter().position(|known| *known == axis)
}

fn is_spatial(name: &str) -> bool {
    let mut marks = POINTS.iter().chain(BOXES.as_flattened());
    marks.any(|mark| axis(name, mark).is_some()) || OTHERS.contains(&&*bare(name))
}

/// The columns of each corner's axes. Exactly one set of names must give them all, and each once.
fn columns(names: &[String], kind: Kind) -> Result<Vec<usize>> {
    let sets = match kind {
        Kind::Points => POINTS.chunks(1),
        Kind::Boxes => BOXES.as_flattened().chunks(2),
    };
    let complete = sets.filter_map(|marks| {
        let named = |(corner, mark)| {
            let names = names.iter().enumerate();
            names.filter_map(move |(column, name)| Some((corner, axis(name, mark)?, column)))
        };
        let mut found: Vec<_> = marks.iter().copied().enumerate().flat_map(named).collect();
        found.sort();
        let axes = (found.len() / marks.len()).max(2);
        let wanted = (0..marks.len()).flat_map(|corner| (0..axes).map(move |axis| (corner, axis)));
        let is_complete = found
            .iter()
            .map(|&(corner, axis, _)| (corner, axis))
            .eq(wanted);
        is_complete.then(|| Vec::from_iter(found.iter().map(|found| found.2)))
    });
    match &Vec::from_iter(complete)[..] {
        [columns] => Ok(columns.clone()),
        _ => bail!(
            "the names {} are unclear; {}",
            shown(&names.join(",")),
            advice(kind)
        ),
    }
}
