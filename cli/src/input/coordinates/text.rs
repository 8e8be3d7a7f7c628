//! Coordinates as a text table.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::header::{self, Layout};
use super::{Coordinates, Kind, Values};
use crate::input::keys::{Key, MAX_KEYS};
use crate::input::lines::Lines;
use crate::input::number;
use crate::input::row::{self, Content, Row, Separator};

pub fn read(bytes: impl Read, kind: Kind, shapes: usize, wanted: &[String]) -> Result<Coordinates> {
    let mut lines = Lines::new(bytes)?;
    let Layout {
        lines_above,
        separator,
        width,
        names,
        columns,
    } = header::find(&lines.head()?, kind, wanted)?;
    lines.skip_through(lines_above)?;
    let is_other = |column: &usize| !columns.contains(column);
    let others = (0..names.len()).filter(is_other);
    let named = others
        .clone()
        .filter(|&column| column == 0 || !names[column].is_empty());
    let keys = named.filter_map(|column| Some((column, Key::new(&names[column])?)));
    let mut keys = Vec::from_iter(keys.take(MAX_KEYS));
    let content = |column| [Content::Number, Content::Text][usize::from(is_other(&column))];
    let mut row = Row::new(separator, (0..width).map(content));

    let axes = columns.len() / kind as usize;
    let (mut corners, mut numbers) = ([Vec::new(), Vec::new()], Vec::new());
    while let Some(line) = row.read(&mut lines)? {
        if row.is_comment || row.filled_len() == 0 {
            continue;
        }
        let shape = numbers.len();
        let mut add = || {
            ensure!(shape < shapes, super::miscounted("more", shapes));
            row.expect_width(width)?;
            for (place, &column) in columns.iter().enumerate() {
                let value = number::real(row.cell(column), separator == Separator::Semicolon);
                corners[place / axes]
                    .push(value.with_context(|| format!("column {}", column + 1))?);
            }
            Ok(())
        };
        add().with_context(|| format!("line {line} (shape {shape})"))?;
        for (column, key) in &mut keys {
            key.set(shape, row.cell(*column));
        }
        numbers.push(line);
    }
    let rows = numbers.len();
    ensure!(rows == shapes, super::miscounted(rows, shapes));
    let ignored = others.map(|column| names[column].clone());
    Ok(Coordinates {
        values: Values::F64(corners.concat()),
        axes,
        lines: numbers,
        keys: keys.into_iter().map(|(_, key)| key).collect(),
        ignored: ignored
            .filter(|name| !row::heads_row_numbers(name))
            .collect(),
    })
}
