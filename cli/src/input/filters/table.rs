//! Filters as a text table.

use anyhow::{Context, Result, bail, ensure};

use super::collector::Collector;
use super::header;
use super::spelling::Field;
use crate::input::keys::Key;
use crate::input::lines::Lines;
use crate::input::number;
use crate::input::row::{self, Content, Row};
use crate::message::shown;

const RENUMBERED: &str =
    "the first column is ignored: shapes count from 0 in the order of the rows";
const SKIPPED: &str = "an empty row is skipped, so it does not count as a shape";

pub fn read(mut lines: Lines, collector: &mut Collector) -> Result<()> {
    let (line, separator, names) = header::find(&lines.head()?)?;
    lines.skip_through(line)?;
    let (width, has_row_numbers) = (names.len(), row::heads_row_numbers(&names[0]));
    let (unnamed, named): (Vec<_>, Vec<_>) =
        (has_row_numbers.into()..width).partition(|&column| names[column].is_empty());
    let headings = Vec::from_iter(named.iter().map(|&column| &*names[column]));
    let assigned = collector.file.fields.assign(&headings);
    let assigned = std::iter::zip(named, assigned.context(format!("line {line}"))?);
    let columns = Vec::from_iter(assigned.filter_map(|(column, field)| Some((column, field?))));
    let field = |column| columns.iter().find(|own| own.0 == column).map(|own| own.1);
    let is_other = |column| field(column).is_none() && !unnamed.contains(&column);
    let ids = (0..width).filter(|&column| is_other(column) && Key::new(&names[column]).is_some());
    let ids = Vec::from_iter(ids);

    let add_shape = |row: &Row, line, collector: &mut Collector| {
        row.expect_width(width)?;
        if let Some(&column) = unnamed.iter().find(|&&column| !row.cell(column).is_empty()) {
            let (cell, column) = (shown(row.cell(column)), column + 1);
            bail!("{cell} stands in column {column}, which has no name");
        }
        let (first, index) = (row.cell(0), collector.next_index() as i128);
        if has_row_numbers && !first.is_empty() && number::whole(first).ok() != Some(index) {
            collector.warn_once(line, RENUMBERED);
        }
        for &column in &ids {
            collector.note_id(&names[column], row.cell(column));
        }
        let cell = |&(column, field): &(usize, _)| (field, &*names[column], row.as_written(column));
        collector.push(line, columns.iter().map(cell))
    };
    let content = |column| match field(column) {
        None if column == 0 && names[0].is_empty() => Content::Number,
        field => field.map_or(Content::Text, Field::content),
    };
    let (mut row, mut empty_row) = (Row::new(separator, (0..width).map(content)), None);
    // The first row of empty cells above a shape, and whether shapes leave cells to their defaults.
    let (mut gap, mut has_defaults) = (None, width == 1);
    while let Some(line) = row.read(&mut lines)? {
        if row.is_comment {
            expect_no_shape(&row, width, &columns).with_context(|| format!("line {line}"))?;
        } else if row.filled_len() == 0 {
            // With one column, even a blank line could be a shape that has the default.
            let is_cells = !row.cells.is_empty();
            empty_row = empty_row.or((is_cells || width == 1).then_some((line, is_cells)));
        } else {
            if let Some((line, is_cells)) = empty_row.take() {
                gap = gap.or(is_cells.then_some(line));
                collector.warn_once(line, SKIPPED);
            }
            let mut filter = columns.iter().filter(|(_, field)| field.is_of_filter());
            has_defaults |= filter.any(|&(column, _)| row.cell(column).is_empty());
            add_shape(&row, line, collector).with_context(|| collector.place(line))?;
        }
    }
    if let Some(line) = gap.filter(|_| has_defaults) {
        bail!(
            "line {line}: the empty row could be a shape with every default, or no shape; give it a value, or delete it"
        );
    }
    Ok(())
}

/// Where names come first, `#1,2,4` could be a shape as well as a comment.
fn expect_no_shape(comment: &Row, width: usize, columns: &[(usize, Field)]) -> Result<()> {
    let (first, mut cells) = (
        comment.cell(0),
        columns.iter().map(|own| comment.cell(own.0)),
    );
    let is_shape = comment.cells.len() >= width
        && !first.trim_start_matches(['#', '/']).starts_with(' ')
        && cells.any(|cell| number::whole(cell).is_ok());
    let advice = "could be a comment or a name; quote the name, or put a space after the mark";
    ensure!(!is_shape, "{} {advice}", shown(first));
    Ok(())
}
