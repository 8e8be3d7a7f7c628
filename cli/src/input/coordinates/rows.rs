//! Gathers rows of text into a frame.

use anyhow::{Context, Result, bail, ensure};

use super::frame::{Column, Frame, Request, Values};
use crate::input::{number, row};
use crate::message::shown;

#[derive(Default)]
pub struct Rows {
    pub frame: Frame,
    /// The points and their radii, or the two corners.
    pub parts: [Vec<f64>; 2],
    pub has_decimal_commas: bool,
    /// The columns of the numbers, of the texts, and of the ids to sort by.
    pub numbers: Vec<usize>,
    texts: Vec<usize>,
    pub id: Option<usize>,
    /// Each id, and its row.
    ids: Vec<(i64, usize)>,
}

impl Rows {
    pub fn new(names: &[String], columns: &[usize], request: &Request) -> Result<Self> {
        let (mut rows, radii) = (Self::default(), request.radii_among(names)?);
        let is_apart = radii.is_none_or(|radii| !columns.contains(&radii));
        ensure!(is_apart, "the column of radii is also a coordinate");
        rows.frame.axes = columns.len() / request.kind as usize;
        rows.numbers.extend(columns.iter().chain(&radii));
        for (at, name) in names.iter().cloned().enumerate() {
            if rows.numbers.contains(&at) || at > 0 && name.is_empty() {
                continue;
            } else if (request.wants)(&name) {
                let (text, cells) = Default::default();
                rows.frame.columns.push(Column { name, text, cells });
                rows.texts.push(at);
            } else if !row::heads_row_numbers(&name) {
                rows.frame.ignored.push(name);
            }
        }
        Ok(rows)
    }

    pub fn push<'a>(&mut self, line: u64, cell: impl Fn(usize) -> &'a str) -> Result<()> {
        for (place, &at) in self.numbers.iter().enumerate() {
            let value = number::real(cell(at), self.has_decimal_commas);
            let value = value.with_context(|| format!("column {}", at + 1))?;
            self.parts[usize::from(place >= self.frame.axes)].push(value);
        }
        for (&at, Column { text, cells, .. }) in self.texts.iter().zip(&mut self.frame.columns) {
            cells.push(text.len()..text.len() + cell(at).len());
            text.push_str(cell(at));
        }
        if let Some(id) = self.id.map(cell) {
            let number = id
                .parse()
                .with_context(|| format!("the id {}", shown(id)))?;
            self.ids.push((number, self.frame.shapes));
        }
        self.frame.lines.push(line);
        self.frame.shapes += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Frame> {
        let ([mut values, mut rest], frame, ids) = (self.parts, &mut self.frame, &mut self.ids);
        if !ids.is_sorted() {
            ids.sort_unstable();
            reorder(&mut values, ids);
            reorder(&mut rest, ids);
            reorder(&mut frame.lines, ids);
            (frame.columns.iter_mut()).for_each(|column| reorder(&mut column.cells, ids));
        }
        if let Some(at) = ids.windows(2).position(|two| two[0].0 == two[1].0) {
            let (id, first, second) = (ids[at].0, frame.lines[at], frame.lines[at + 1]);
            bail!("lines {first} and {second} both have the id {id}");
        }
        values.extend(rest);
        frame.values = Values::F64(values);
        Ok(self.frame)
    }
}

fn reorder<T: Clone>(items: &mut Vec<T>, ids: &[(i64, usize)]) {
    let width = items.len() / ids.len();
    let rows = ids.iter().map(|(_, row)| &items[row * width..][..width]);
    *items = rows.flatten().cloned().collect();
}
