//! Filters as a text table.

use anyhow::{Context, Result, bail, ensure};
use pairsieve::Shape;

use super::collector::Collector;
use super::fields::Fields;
use super::header::{self, Header};
use super::spelling::Field;
use crate::input::keys::{Key, MAX_KEYS};
use crate::input::lines::Lines;
use crate::input::number;
use crate::input::row::{self, Content, Row};
use crate::message::shown;

pub fn read(mut lines: Lines, fields: &mut Fields, collector: &mut Collector) -> Result<()> {
    let Header {
        line,
        separator,
        names,
    } = header::find(&lines.head()?)?;
    lines.skip_through(line)?;
    let has_row_numbers = row::heads_row_numbers(&names[0]);
    let named =
        || (has_row_numbers.into()..names.len()).filter(|&column| !names[column].is_empty());
    let assigned = fields.assign(&Vec::from_iter(named().map(|column| &*names[column])));
    let assigned = named().zip(assigned.with_context(|| format!("line {line}"))?);
    let columns = Vec::from_iter(assigned.filter_map(|(column, field)| Some((column, field?))));
    let is_other = |&column: &usize| {
        (column == 0 || !names[column].is_empty()) && columns.iter().all(|field| field.0 != column)
    };
    let keys = (0..names.len())
        .filter(is_other)
        .filter_map(|column| Some((column, Key::new(&names[column])?)));
    let mut keys = Vec::from_iter(keys.take(MAX_KEYS));

    let mut contents = vec![Content::Text; names.len()];
    if names[0].is_empty() {
        contents[0] = Content::Number;
    }
    for &(column, field) in columns.iter().filter(|(_, field)| !field.is_text()) {
        contents[column] = if field.is_id() {
            Content::Either
        } else {
            Content::Number
        };
    }
    let add_shape = |row: &Row, line, collector: &mut Collector| {
        row.expect_width(names.len())?;
        for column in (1..names.len()).filter(|&column| names[column].is_empty()) {
            let cell = row.cell(column);
            ensure!(
                cell.is_empty(),
                "{} stands in column {}, which has no name",
                shown(cell),
                column + 1
            );
        }
        let is_index =
            |cell| number::whole(cell).is_ok_and(|index| index == collector.next_index() as i128);
        if has_row_numbers && !row.cell(0).is_empty() && !is_index(row.cell(0)) {
            collector.warn_once(
                line,
                "the first column is ignored: shapes count from 0 in the order of the rows",
            );
        }
        let cells = columns
            .iter()
            .map(|&(column, field)| (field, &*names[column], row.as_written(column)));
        collector.push(line, Shape::default(), cells)
    };

    let (mut row, mut empty_row) = (Row::new(separator, contents), None);
    // The first row of empty cells above a shape, and whether shapes leave cells to their defaults.
    let (mut gap, mut has_defaults) = (None, false);
    while let Some(line) = row.read(&mut lines)? {
        if row.is_comment {
            expect_no_shape(&row, names.len(), &columns).with_context(|| format!("line {line}"))?;
        } else if row.filled_len() == 0 {
            // With one column, even a blank line could be a shape that has the default.
            let is_cells = !row.cells.is_empty();
            empty_row = empty_row.or((is_cells || names.len() == 1).then_some((line, is_cells)));
        } else {
            if let Some((line, is_cells)) = empty_row.take() {
                gap = gap.or(is_cells.then_some(line));
                collector.warn_once(
                    line,
                    "an empty row is skipped, so it does not count as a shape",
                );
            }
            has_defaults |= columns
                .iter()
                .any(|&(column, field)| field.is_of_filter() && row.cell(column).is_empty());
            for (column, key) in &mut keys {
                key.set(collector.next_index(), row.cell(*column));
            }
            add_shape(&row, line, collector).with_context(|| collector.place(line))?;
        }
    }
    if let Some(line) = gap.filter(|_| has_defaults || names.len() == 1) {
        bail!(
            "line {line}: the empty row could be a shape with every default, or no shape; give it a value, or delete it"
        );
    }
    collector.file.keys = keys.into_iter().map(|(_, key)| key).collect();
    Ok(())
}

/// Where names come first, `#1,2,4` could be a shape as well as a comment.
fn expect_no_shape(comment: &Row, width: usize, columns: &[(usize, Field)]) -> Result<()> {
    let first = comment.cell(0);
    let is_shape = comment.cells.len() >= width
        && !first.trim_start_matches(['#', '/']).starts_with(' ')
        && columns
            .iter()
            .any(|&(column, _)| number::whole(comment.cell(column)).is_ok());
    let advice = "quote the name, or put a space after the comment mark";
    ensure!(
        !is_shape,
        "{} could be a comment or a name; {advice}",
        shown(first)
    );
    Ok(())
}
