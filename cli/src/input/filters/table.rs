//! Filters as a text table.

use anyhow::{Context, Result, ensure};

use super::collector::{Cell, Collector};
use super::fields::Fields;
use super::header::{self, Header};
use super::spelling::Field;
use crate::input::lines::Lines;
use crate::input::number;
use crate::input::row::{self, Row};
use crate::message::shown;

pub fn read(mut lines: Lines, fields: &mut Fields, collector: &mut Collector) -> Result<()> {
    let header = header::find(&lines.head()?)?;
    let columns = Columns::new(&header, fields).with_context(|| format!("line {}", header.line))?;
    lines.skip_through(header.line)?;

    let mut row = Row::new(header.separator, columns.free_text());
    let mut empty_row = None;
    while let Some(line) = row.read(&mut lines)? {
        if row.is_comment() {
            columns
                .expect_no_shape(&row)
                .with_context(|| format!("line {line}"))?;
        } else if row.filled_len() == 0 {
            // With one column, even a blank line could be a shape that has the default.
            empty_row = empty_row.or((row.len() > 0 || header.names.len() == 1).then_some(line));
        } else {
            if let Some(line) = empty_row.take() {
                collector.warn_once(
                    line,
                    "an empty row is skipped, so it does not count as a shape",
                );
            }
            columns
                .add_shape(&row, line, collector)
                .with_context(|| collector.place(line))?;
        }
    }
    Ok(())
}

/// What each column holds.
struct Columns<'a> {
    names: &'a [String],
    fields: Vec<Option<Field>>,
    has_row_numbers: bool,
}

impl<'a> Columns<'a> {
    fn new(Header { names, .. }: &'a Header, fields: &mut Fields) -> Result<Self> {
        let has_row_numbers = row::heads_row_numbers(&names[0]);
        let is_named =
            |column: &usize| !(names[*column].is_empty() || has_row_numbers && *column == 0);
        let named: Vec<_> = (0..names.len()).filter(is_named).collect();
        let assigned = fields.assign(
            &named
                .iter()
                .map(|&column| &*names[column])
                .collect::<Vec<_>>(),
        )?;
        let mut fields = vec![None; names.len()];
        named
            .into_iter()
            .zip(assigned)
            .for_each(|(column, field)| fields[column] = field);
        Ok(Self {
            names,
            fields,
            has_row_numbers,
        })
    }

    fn free_text(&self) -> Vec<bool> {
        let mut free_text: Vec<_> = self
            .fields
            .iter()
            .map(|field| field.is_none_or(Field::is_free_text))
            .collect();
        free_text[0] &= !self.names[0].is_empty();
        free_text
    }

    /// Where names come first, `#1,2,4` could be a shape as well as a comment.
    fn expect_no_shape(&self, comment: &Row) -> Result<()> {
        let mut numbers = self
            .fields
            .iter()
            .zip(comment.cells())
            .filter(|(_, cell)| !cell.is_empty());
        let is_shape = comment.len() >= self.names.len()
            && !comment
                .cell(0)
                .trim_start_matches(['#', '/'])
                .starts_with(' ')
            && numbers.any(|(field, cell)| field.is_some() && number::whole(cell).is_ok());
        ensure!(
            !is_shape,
            "{} could be a comment or a name; quote the name, or put a space after the comment mark",
            shown(comment.cell(0))
        );
        Ok(())
    }

    fn add_shape(&self, row: &Row, line: u64, collector: &mut Collector) -> Result<()> {
        row.expect_width(self.names.len())?;
        for (column, (name, cell)) in self.names.iter().zip(row.cells()).enumerate().skip(1) {
            ensure!(
                !name.is_empty() || cell.is_empty(),
                "{} stands in column {}, which has no name",
                shown(cell),
                column + 1
            );
        }
        if self.has_row_numbers && !row.cell(0).is_empty() {
            let index = number::whole(row.cell(0))
                .ok()
                .and_then(|index| usize::try_from(index).ok());
            if index != Some(collector.next_index()) {
                collector.warn_once(
                    line,
                    "the first column is ignored: shapes count from 0 in the order of the rows",
                );
            }
        }
        let columns = self.fields.iter().zip(self.names).zip(row.cells());
        collector.push(
            line,
            columns.filter_map(|((&field, name), text)| {
                Some(Cell {
                    field: field?,
                    name,
                    text,
                })
            }),
        )
    }
}
