//! The shapes of one frame as plain data, and how rows of text become one.

use anyhow::{Context, Result, ensure};

use super::request::Request;
use crate::input::{number, row};

pub type Take<'a> = &'a mut dyn FnMut(Frame) -> bool;

/// Every point and then any radii, or every lower corner and then every upper one.
pub enum Values {
    F32(Vec<f32>),
    F64(Vec<f64>),
}

impl Default for Values {
    fn default() -> Self {
        Self::F64(Vec::new())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub vectors: [[f64; 3]; 3],
    /// `None` if the file does not say.
    pub periodic: Option<[bool; 3]>,
    /// Whether it has three axes even in a 2D simulation, as in LAMMPS.
    pub may_be_flat: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Column {
    pub name: String,
    text: String,
    cells: Vec<std::ops::Range<usize>>,
}

impl Column {
    pub fn cell(&self, shape: usize) -> &str {
        &self.text[self.cells[shape].clone()]
    }
}

#[derive(Default)]
pub struct Frame {
    pub values: Values,
    pub axes: usize,
    pub shapes: usize,
    /// The line of each shape. Empty for an array.
    pub lines: Vec<u64>,
    /// The columns that were wanted as text, and the names of those that were not read.
    pub columns: Vec<Column>,
    pub ignored: Vec<String>,
    pub cell: Option<Cell>,
    pub timestep: Option<i64>,
    pub has_next: bool,
    /// Whether nothing shows the last number of the file to be whole.
    pub may_be_cut: bool,
}

/// A frame in the making.
#[derive(Default)]
pub struct Rows {
    pub frame: Frame,
    /// The points and their radii, or the two corners.
    pub parts: [Vec<f64>; 2],
    /// Where the numbers and the kept texts stand in a row.
    numbers: Vec<usize>,
    texts: Vec<usize>,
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
                rows.texts.push(at);
                rows.frame.columns.push(Column {
                    name,
                    ..Column::default()
                });
            } else if !row::heads_row_numbers(&name) {
                rows.frame.ignored.push(name);
            }
        }
        Ok(rows)
    }

    pub fn push<'a>(
        &mut self,
        line: u64,
        cell: impl Fn(usize) -> &'a str,
        has_decimal_commas: bool,
    ) -> Result<()> {
        for (place, &at) in self.numbers.iter().enumerate() {
            let value = number::real(cell(at), has_decimal_commas);
            let value = value.with_context(|| format!("column {}", at + 1))?;
            self.parts[usize::from(place >= self.frame.axes)].push(value);
        }
        for (&at, Column { text, cells, .. }) in self.texts.iter().zip(&mut self.frame.columns) {
            cells.push(text.len()..text.len() + cell(at).len());
            text.push_str(cell(at));
        }
        self.frame.lines.push(line);
        self.frame.shapes += 1;
        Ok(())
    }

    /// Puts row `order[k]` in place `k`.
    pub fn reorder(&mut self, order: &[usize]) {
        fn reorder<T: Clone>(items: &mut Vec<T>, order: &[usize]) {
            let width = items.len() / order.len().max(1);
            let rows = order.iter().map(|row| &items[row * width..][..width]);
            *items = rows.flatten().cloned().collect();
        }
        self.parts.iter_mut().for_each(|part| reorder(part, order));
        (self.frame.columns.iter_mut()).for_each(|column| reorder(&mut column.cells, order));
        reorder(&mut self.frame.lines, order);
    }

    pub fn finish(mut self) -> Frame {
        let [mut values, rest] = self.parts;
        values.extend(rest);
        self.frame.values = Values::F64(values);
        self.frame
    }
}
