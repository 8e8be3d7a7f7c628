//! The two selections of `--between`.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail, ensure};

use super::ids::integer;
use super::place::Place;
use crate::input::coordinates::{Column, Frame};
use crate::message::{listed, shown};

/// The columns that a selection looks at unless it names one.
const KINDS: [&str; 5] = ["type", "element", "species", "symbol", "typelabel"];

/// The shapes of a frame that take part, in rising order within each set.
#[derive(Clone)]
pub struct Chosen {
    pub shapes: Vec<u32>,
    /// Where the second set starts, unless both selections are the same.
    pub split: Option<usize>,
}

pub struct Between([Selection; 2]);

struct Selection {
    column: Option<String>,
    /// Each value, and whether a shape has had it.
    values: HashMap<String, bool>,
    /// Some of the other values, for a message.
    others: BTreeSet<String>,
}

pub fn wants(between: &[String], name: &str) -> bool {
    between.iter().any(|text| Selection::new(text).reads(name))
}

impl Between {
    pub fn new(texts: &[String]) -> Option<Self> {
        let texts: &[String; 2] = texts.try_into().ok()?;
        Some(Self(texts.each_ref().map(|text| Selection::new(text))))
    }

    pub fn choose(&mut self, frame: &Frame, place: &Place) -> Result<Chosen> {
        let [a, b] = &mut self.0;
        let (mut shapes, others) = (a.shapes(frame, place)?, b.shapes(frame, place)?);
        if shapes == others {
            return Ok(Chosen {
                shapes,
                split: None,
            });
        }
        if let Some(&shape) = shapes
            .iter()
            .find(|shape| others.binary_search(shape).is_ok())
        {
            let place = place.of(shape as usize);
            bail!(
                "{place}: it is in both selections of --between, which must be the same or have no shape in common"
            );
        }
        let split = Some(shapes.len());
        shapes.extend(others);
        Ok(Chosen { shapes, split })
    }

    /// A value that no frame has is a slip, which would silently lose pairs.
    pub fn expect_all_met(&self) -> Result<()> {
        for Selection { values, others, .. } in &self.0 {
            let unmet = values.iter().filter(|(_, is_met)| !**is_met);
            if let Some((value, _)) = unmet.min() {
                bail!(
                    "no shape is {} for --between; there are {}",
                    shown(value),
                    listed(others)
                );
            }
        }
        Ok(())
    }
}

impl Selection {
    fn new(text: &str) -> Self {
        let (column, values) = match text.split_once('=') {
            Some((column, values)) => (Some(column.trim().into()), values),
            None => (None, text),
        };
        let values = values.split(',').map(|value| (value.trim().into(), false));
        Self {
            column,
            values: values.collect(),
            others: BTreeSet::new(),
        }
    }

    fn reads(&self, name: &str) -> bool {
        match &self.column {
            Some(column) => name.eq_ignore_ascii_case(column),
            None => KINDS.iter().any(|kind| name.eq_ignore_ascii_case(kind)),
        }
    }

    fn shapes(&mut self, frame: &Frame, place: &Place) -> Result<Vec<u32>> {
        let columns = Vec::from_iter(
            frame
                .columns
                .iter()
                .filter(|column| self.reads(&column.name)),
        );
        ensure!(
            !columns.is_empty(),
            "{place}: there is no column {} for --between; name another, as in `mol=1,2`",
            self.column
                .as_deref()
                .map_or("`type` or `element`".into(), shown)
        );
        let mut has = |column: &Column, shape: u32| {
            let (cell, mut digits) = (column.cell(shape as usize), itoa::Buffer::new());
            let key = match self.values.contains_key(cell) {
                true => cell,
                false => integer(cell).map_or(cell, |number| digits.format(number)),
            };
            let is_met = self
                .values
                .get_mut(key)
                .map(|is_met| *is_met = true)
                .is_some();
            if !is_met && self.others.len() < 8 && !self.others.contains(cell) {
                self.others.insert(cell.into());
            }
            is_met
        };
        let is_chosen =
            |&shape: &u32| columns.iter().filter(|column| has(column, shape)).count() > 0;
        Ok((0..frame.shapes as u32).filter(is_chosen).collect())
    }
}
