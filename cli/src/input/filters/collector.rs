//! Turns the cells of each row, from a table or from JSON, into the columns of a filter table.

use anyhow::{Context, Result, bail, ensure};
use pairsieve::{Error, Filter, Layers, MaskTest, Mode, Rule, Shape};

use super::shapes::{Shapes, put};
use super::spelling::Field;
use crate::input::number;
use crate::message::shown;

/// The most shapes in a file. An endless one is refused within seconds and about a gigabyte.
const MAX_SHAPES: usize = 30_000_000;

/// One value of a shape.
pub struct Cell<'a> {
    pub field: Field,
    /// What the file calls the field.
    pub name: &'a str,
    /// Empty for the default.
    pub text: &'a str,
}

/// The fields of a filter that a row gives.
#[derive(Default)]
struct Given<'a> {
    category: Option<u64>,
    mask: Option<u64>,
    group: Option<i64>,
    layer: Option<&'a str>,
}

/// Gathers shapes one by one.
pub struct Collector<'a> {
    rule: &'a Rule,
    layers: Option<&'a Layers>,
    /// Each layer's masks, or why there are none.
    layer_filters: Option<pairsieve::Result<Vec<Filter>>>,
    shapes: Shapes,
    /// How many shapes lack a category, a mask and a group.
    defaulted: [usize; 3],
    /// The line of the first shape with no layer, and of the first with no category or mask either.
    without_layer: Option<u64>,
    without_anything: Option<u64>,
    warned: Vec<&'static str>,
}

impl<'a> Collector<'a> {
    pub fn new(rule: &'a Rule, layers: Option<&'a Layers>) -> Self {
        Self {
            rule,
            layers,
            layer_filters: layers.map(|layers| layers.filters(rule)),
            shapes: Shapes {
                rule: rule.clone(),
                ..Shapes::default()
            },
            defaulted: [0; 3],
            without_layer: None,
            without_anything: None,
            warned: Vec::new(),
        }
    }

    /// The index that the next shape will have.
    pub fn next_index(&self) -> usize {
        self.shapes.filters.len()
    }

    /// Where the next shape stands, for a message.
    pub fn place(&self, line: u64) -> String {
        format!("line {line} (shape {})", self.next_index())
    }

    /// Records `warning` with the first line that deserves it.
    pub fn warn_once(&mut self, line: u64, warning: &'static str) {
        if !self.warned.contains(&warning) {
            self.warned.push(warning);
            self.shapes.warnings.push(format!("line {line}: {warning}"));
        }
    }

    /// Adds the shape that starts on `line`.
    pub fn push<'c>(&mut self, line: u64, cells: impl Iterator<Item = Cell<'c>>) -> Result<()> {
        ensure!(
            self.next_index() < MAX_SHAPES,
            "past the limit of {MAX_SHAPES} shapes"
        );
        let mut given = Given::default();
        for cell in cells.filter(|cell| !cell.text.is_empty()) {
            self.take(line, &cell, &mut given)
                .with_context(|| cell.name.to_owned())?;
        }
        self.apply_layer(line, &mut given)?;
        let filter = self.complete(&given)?;
        self.shapes.filters.push(filter);
        self.shapes.lines.push(line);
        Ok(())
    }

    fn take<'c>(&mut self, line: u64, cell: &Cell<'c>, given: &mut Given<'c>) -> Result<()> {
        let (index, text, shapes) = (self.next_index(), cell.text, &mut self.shapes);
        match cell.field {
            Field::Category => given.category = Some(self.bit_field(line, cell)?),
            Field::Mask => given.mask = Some(self.bit_field(line, cell)?),
            Field::Group => given.group = Some(number::signed(text)?),
            Field::Layer => given.layer = Some(text),
            Field::Label if shapes.names.len() > index => {}
            Field::Name | Field::Label => put(&mut shapes.names, index, text.into(), String::new()),
            Field::Body => put(
                &mut shapes.bodies,
                index,
                number::signed(text)?,
                Shape::NO_BODY,
            ),
            Field::World => put(
                &mut shapes.worlds,
                index,
                number::signed(text)?,
                Shape::EVERY_WORLD,
            ),
            Field::Static => put(&mut shapes.statics, index, flag(text)?, false),
            Field::Mode => {
                let mode = mode(text)?;
                put(&mut shapes.modes, index, mode, Mode::And);
                if mode == Mode::Or && self.rule.mask_test() != MaskTest::ByMode {
                    self.warn_once(line, "mode `or` has no effect without --engine rapier");
                }
            }
        }
        Ok(())
    }

    fn bit_field(&mut self, line: u64, &Cell { field, text, .. }: &Cell) -> Result<u64> {
        if number::may_be_rounded(text) {
            self.warn_once(
                line,
                "a long number ends in zeros, as if a spreadsheet or JavaScript had rounded it; hex is safe",
            );
        }
        let value = number::bit_field(text, self.rule.bits())?;
        let alone = match field {
            Field::Category => Filter::new(value, 0, 0),
            _ => Filter::new(0, value, 0),
        };
        // The library's message would show a negative value as its 64 bits.
        if let Err(Error::OutOfRange { allowed, .. }) = self.rule.narrow(alone) {
            bail!("{} is out of range: {allowed}", shown(text));
        }
        Ok(value)
    }

    /// Gives the shape its layer's category and mask, where masks can express the layers.
    fn apply_layer(&mut self, line: u64, given: &mut Given) -> Result<()> {
        let has_masks = given.category.is_some() || given.mask.is_some();
        let Some(name) = given.layer else {
            self.without_layer.get_or_insert(line);
            self.without_anything = self.without_anything.or((!has_masks).then_some(line));
            return Ok(());
        };
        let (Some(layers), Some(filters)) = (self.layers, &self.layer_filters) else {
            ensure!(
                given.category.is_some() && given.mask.is_some(),
                "layer {} needs --layers FILE; or give a `category` such as 1<<2, with bits 0 to {}",
                shown(name),
                self.rule.bits() - 1
            );
            self.warn_once(
                line,
                "`layer` is ignored without --layers FILE, so categories and masks decide",
            );
            return Ok(());
        };
        let (index, layer) = (self.next_index(), layers.index_of(name)?);
        put(&mut self.shapes.layers, index, Some(layer), None);

        let filter = match filters {
            Ok(filters) => Some(filters[layer as usize]),
            Err(Error::OutOfBits { .. }) => None,
            Err(error) => return Err(error.clone().into()),
        };
        let own = filter.unwrap_or(self.rule.default_filter());
        let written = Filter::new(
            given.category.unwrap_or(own.category),
            given.mask.unwrap_or(own.mask),
            0,
        );
        let written = self.rule.narrow(written)?;
        ensure!(
            !has_masks
                || (filter.is_some()
                    && (written.category, written.mask) == (own.category, own.mask)),
            "its category and mask are not those of layer {}; give the layer or the masks, not both",
            shown(name)
        );
        (given.category, given.mask) = (Some(own.category), Some(own.mask));
        Ok(())
    }

    fn complete(&mut self, given: &Given) -> Result<Filter> {
        let lacks = [
            given.category.is_none(),
            given.mask.is_none(),
            given.group.is_none(),
        ];
        self.defaulted
            .iter_mut()
            .zip(lacks)
            .for_each(|(count, lacks)| *count += usize::from(lacks));
        let default = self.rule.default_filter();
        Ok(self.rule.narrow(Filter::new(
            given.category.unwrap_or(default.category),
            given.mask.unwrap_or(default.mask),
            given.group.unwrap_or(default.group),
        ))?)
    }

    pub fn finish(mut self) -> Result<Shapes> {
        self.choose_masks_or_matrix()?;
        self.report_defaults();
        self.shapes.pad();
        Ok(self.shapes)
    }

    fn choose_masks_or_matrix(&mut self) -> Result<()> {
        let Some(layers) = self.layers.filter(|_| !self.shapes.layers.is_empty()) else {
            return Ok(());
        };
        if let Some(line) = self.without_anything {
            bail!("line {line}: the shape has no layer, though others have");
        }
        if let Some(Err(Error::OutOfBits {
            needed, available, ..
        })) = &self.layer_filters
        {
            let shortage = format!("the layers would take {needed} bits and there are {available}");
            if let Some(line) = self.without_layer {
                bail!("line {line}: the shape needs a layer, because {shortage}");
            }
            self.shapes.rule = self
                .rule
                .clone()
                .with_layer_matrix(layers.matrix().clone())?;
            self.shapes.warnings.push(format!(
                "{shortage}, so a layer matrix decides in place of masks"
            ));
        }
        Ok(())
    }

    fn report_defaults(&mut self) {
        let (default, total) = (self.rule.default_filter(), self.next_index());
        let has_masks = self.rule.mask_test() != MaskTest::Ignored;
        let values = [
            has_masks.then(|| format!("category {:#x}", default.category)),
            has_masks.then(|| format!("mask {:#x}", default.mask)),
            (self.rule.group_bits() > 0).then(|| format!("group {}", default.group)),
        ];
        let used = values
            .into_iter()
            .zip(self.defaulted)
            .filter(|&(_, count)| count > 0);
        let used: Vec<_> = used
            .filter_map(|(value, count)| Some(format!("{} for {count}", value?)))
            .collect();
        if !used.is_empty() {
            self.shapes.notes.push(format!(
                "defaults apply: {} of {total} shapes",
                used.join(", ")
            ));
        }
    }
}

fn flag(text: &str) -> Result<bool> {
    let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    match text {
        _ if is_any(&["0", "false", "no"]) => Ok(false),
        _ if is_any(&["1", "true", "yes"]) => Ok(true),
        _ => match number::whole(text) {
            Ok(value @ (0 | 1)) => Ok(value == 1),
            _ => bail!("{} is not 0, 1, true or false", shown(text)),
        },
    }
}

fn mode(text: &str) -> Result<Mode> {
    let named = [("and", Mode::And), ("or", Mode::Or)]
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(text));
    named
        .map(|(_, mode)| mode)
        .with_context(|| format!("{} is not `and` or `or`", shown(text)))
}
