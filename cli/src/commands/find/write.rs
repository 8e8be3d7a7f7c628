//! The lines of one frame's result: a label, a pair, its shift and its distance.

use anyhow::{Context, Result, bail, ensure};

use super::args::{AXES, Args, Emit, Label};
use super::found::Entry;
use super::ids::Ids;
use super::place::Place;
use crate::input::coordinates::{Frame, Values};
use crate::npy::Integer;
use crate::output::{Rows, TableWriter};

/// The pairs that are written at once.
const BLOCK: usize = 1 << 16;

pub struct Lines<'a> {
    args: &'a Args,
    label: Option<i64>,
    ids: Option<Ids>,
    shift_axes: usize,
    is_f32: bool,
}

impl<'a> Lines<'a> {
    pub fn new(args: &'a Args, frame: &Frame, label: Option<i64>, ids: Option<Ids>) -> Self {
        let shift_axes = if args.shifts { frame.axes } else { 0 };
        let is_f32 = matches!(frame.values, Values::F32(_));
        Self {
            args,
            label,
            ids,
            shift_axes,
            is_f32,
        }
    }

    /// What each column holds.
    pub fn names(&self) -> Vec<String> {
        let label = if self.args.label == Some(Label::Timestep) {
            "timestep"
        } else {
            "frame"
        };
        let mut names = Vec::from_iter(self.label.map(|_| label.into()));
        if self.args.emit == Emit::Count {
            names.push("count".into());
            return names;
        }
        names.extend(
            self.ids
                .as_ref()
                .map_or(["i", "j"], |_| ["id i", "id j"])
                .map(String::from),
        );
        names.extend(
            AXES[..self.shift_axes]
                .iter()
                .map(|axis| format!("shift {axis}")),
        );
        names.extend(self.args.distances.then(|| "distance".into()));
        names
    }

    pub fn write_count(&self, count: usize, writer: &mut TableWriter) -> Result<()> {
        writer.set_rows(self.label.map_or(Rows::Single, |_| Rows::Signed(2)));
        let label = self.label.map(i64::cast_unsigned);
        writer.write(Vec::from_iter(label.into_iter().chain([count as u64])).into_iter())
    }

    pub fn write(
        &self,
        entries: impl Iterator<Item = Entry>,
        place: &Place,
        writer: &mut TableWriter,
    ) -> Result<()> {
        let width = self.names().len();
        writer.set_rows(match width {
            _ if self.args.distances => Rows::Reals(width),
            2 if self.ids.is_none() => Rows::Pairs(Integer::U32),
            _ => Rows::Signed(width),
        });
        let (mut entries, mut values) = (entries.peekable(), Vec::new());
        while !writer.is_closed() && entries.peek().is_some() {
            let mut block = entries.by_ref().take(BLOCK);
            if writer.is_text() {
                writer
                    .write_text(|bytes| block.try_for_each(|entry| self.add_text(entry, bytes)))?;
            } else {
                let added = block.try_for_each(|entry| self.add_numbers(entry, &mut values));
                added.with_context(|| place.to_string())?;
                writer.write(values.drain(..))?;
            }
        }
        Ok(())
    }

    fn add_text(&self, (pair, shift, distance): Entry, bytes: &mut Vec<u8>) -> Result<()> {
        let add = |number: i64, bytes: &mut Vec<u8>| {
            bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            bytes.push(b',');
        };
        self.label.iter().for_each(|&label| add(label, bytes));
        for shape in pair {
            match &self.ids {
                None => add(shape.into(), bytes),
                Some(Ids::Numbers(ids)) => add(ids[shape as usize], bytes),
                Some(Ids::Texts(ids)) => bytes.extend(ids[shape as usize].bytes().chain([b','])),
            }
        }
        (shift[..self.shift_axes].iter()).for_each(|&cells| add(cells.into(), bytes));
        // JSON's numbers have the fewest digits that read back exactly.
        match (self.args.distances, self.is_f32) {
            (true, true) => serde_json::to_writer(&mut *bytes, &(distance as f32))?,
            (true, false) => serde_json::to_writer(&mut *bytes, &distance)?,
            (false, _) => _ = bytes.pop(),
        }
        bytes.push(b'\n');
        Ok(())
    }

    fn add_numbers(&self, (pair, shift, distance): Entry, values: &mut Vec<u64>) -> Result<()> {
        let pair = match &self.ids {
            None => pair.map(i64::from),
            Some(Ids::Numbers(ids)) => pair.map(|shape| ids[shape as usize]),
            Some(Ids::Texts(_)) => {
                bail!("the ids are text, which an array cannot hold; write a text file")
            }
        };
        let shift = shift[..self.shift_axes].iter().map(|&cells| cells.into());
        let numbers = self.label.into_iter().chain(pair).chain(shift);
        if !self.args.distances {
            values.extend(numbers.map(i64::cast_unsigned));
            return Ok(());
        }
        for number in numbers {
            let is_exact = number.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
            ensure!(
                is_exact,
                "{number} does not fit an array of floats; write a text file"
            );
            values.push((number as f64).to_bits());
        }
        values.push(distance.to_bits());
        Ok(())
    }
}
