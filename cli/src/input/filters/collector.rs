//! Turns the values of each shape, from any format, into the shapes of a table.

use anyhow::{Context, Result, bail, ensure};
use pairsieve::{Engine, Error, Filter, Layers, MaskTest, Mode, Rule, Shape};

use super::spelling::Field;
use crate::input::json::Json;
use crate::input::keys::Key;
use crate::input::number;
use crate::message::shown;
use crate::scene::Ids;

/// With these limits, an endless file is refused within seconds.
const MAX_SHAPES: usize = 30_000_000;
const MAX_NAME_BYTES: usize = 1 << 29;

/// What a filters file holds.
#[derive(Default)]
pub struct Shapes {
    /// The rule to filter by. It holds the layer matrix where masks cannot express the layers.
    pub rule: Rule,
    pub shapes: Vec<Shape>,
    /// The line on which each shape starts.
    pub lines: Vec<u64>,
    /// Each shape's name or "", and its layer if it names one, up to the last shape that has one.
    pub names: Vec<String>,
    pub layers: Vec<Option<u32>>,
    /// The columns of ids.
    pub keys: Vec<Key>,
    pub bodies: Ids,
    pub worlds: Ids,
    /// The bodies that a joint keeps from colliding.
    pub joints: Vec<[i64; 2]>,
    /// The shapes that take no part in the simulation.
    pub inactive: Vec<usize>,
    /// The parts whose own filter, given here, the engine passes over for their parent's.
    pub overruled: Vec<(usize, Filter)>,
    /// What is ordinary but worth saying once, and what may be a mistake.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// One value of a shape: its field, what the file calls that, and its text, which is empty for the default.
pub type Cell<'a> = (Field, &'a str, &'a str);

/// Gathers shapes one by one.
#[derive(Default)]
pub struct Collector<'a> {
    pub file: Shapes,
    pub default: Filter,
    /// How many shapes lack a category, a mask and a group.
    pub defaulted: [usize; 3],
    /// The layers, with their masks or why there are none.
    layers: Option<(&'a Layers, pairsieve::Result<Vec<Filter>>)>,
    /// The line of the first shape with no layer, and of the first with no category or mask either.
    without_layer: Option<u64>,
    without_anything: Option<u64>,
    /// Whether the format keeps every digit, as JSON does and a spreadsheet does not.
    is_exact: bool,
    name_bytes: usize,
    warned: Vec<&'static str>,
}

impl<'a> Collector<'a> {
    pub fn new(rule: Rule, layers: Option<&'a Layers>) -> Self {
        Self {
            layers: layers.map(|layers| (layers, layers.filters(&rule))),
            default: rule.default_filter(),
            file: Shapes {
                rule,
                ..Shapes::default()
            },
            ..Self::default()
        }
    }

    pub fn for_json(self) -> Self {
        Self {
            is_exact: true,
            ..self
        }
    }

    /// The index that the next shape will have.
    pub fn next_index(&self) -> usize {
        self.file.shapes.len()
    }

    /// Where the next shape stands, for a message.
    pub fn place(&self, line: u64) -> String {
        format!("line {line} (shape {})", self.next_index())
    }

    /// Records `warning` with the first line that deserves it.
    pub fn warn_once(&mut self, line: u64, warning: &'static str) {
        if !self.warned.contains(&warning) {
            self.warned.push(warning);
            self.file.warnings.push(format!("line {line}: {warning}"));
        }
    }

    /// Starts a body of a saved scene, and returns what its shapes have in common.
    pub fn start_body(&mut self, name: &str, is_static: bool) -> Shape {
        let body = self.file.bodies.push(name);
        Shape::default().with_body(body).with_static(is_static)
    }

    /// Adds a shape of `body` whose category, mask and group stand under `keys` in `filter`.
    pub fn push_fixture(
        &mut self,
        line: u64,
        name: &str,
        body: Shape,
        filter: Json,
        keys: [&str; 3],
    ) -> Result<()> {
        let own = self
            .filter(line, filter, keys)
            .with_context(|| self.place(line))?;
        let name = if name.is_empty() {
            self.file.bodies.name(body.body).to_owned()
        } else {
            name.into()
        };
        self.push(line, body, [(Field::Name, "name", &*name)])?;
        self.file
            .shapes
            .last_mut()
            .into_iter()
            .for_each(|shape| shape.filter = own);
        Ok(())
    }

    /// The filter whose category, mask and group stand under `keys` in `object`.
    pub fn filter(&mut self, line: u64, object: Json, keys: [&str; 3]) -> Result<Filter> {
        let mut shape = Shape::new(self.default);
        for ((field, key), value) in [Field::Category, Field::Mask, Field::Group]
            .into_iter()
            .zip(keys)
            .zip(object.get(keys))
        {
            let text = value.text().with_context(|| key.to_owned())?;
            self.take(line, (field, key, &text), &mut shape)?;
        }
        Ok(self.file.rule.narrow(shape.filter)?)
    }

    /// Adds `shape`, which starts on `line`, with the values of `cells` and the default filter.
    pub fn push<'c>(
        &mut self,
        line: u64,
        mut shape: Shape,
        cells: impl IntoIterator<Item = Cell<'c>>,
    ) -> Result<()> {
        ensure!(
            self.next_index() < MAX_SHAPES,
            "past the limit of {MAX_SHAPES} shapes"
        );
        let (mut given, mut layer) = ([false; 3], None);
        shape.filter = self.default;
        for cell @ (field, _, text) in cells.into_iter().filter(|cell| !cell.2.trim().is_empty()) {
            self.take(line, cell, &mut shape)?;
            given
                .get_mut(field as usize)
                .into_iter()
                .for_each(|given| *given = true);
            layer = layer.or((field == Field::Layer).then_some(text));
        }
        shape.filter = self.file.rule.narrow(shape.filter)?;
        if let Some(name) = layer {
            self.apply_layer(line, name, [given[0], given[1]], &mut shape)?;
            given[..2].fill(true);
        } else {
            self.without_layer.get_or_insert(line);
            self.without_anything = self
                .without_anything
                .or((!given[0] && !given[1]).then_some(line));
        }
        (0..3).for_each(|field| self.defaulted[field] += usize::from(!given[field]));
        self.file.shapes.push(shape);
        self.file.lines.push(line);
        Ok(())
    }

    fn take(&mut self, line: u64, (field, name, written): Cell, shape: &mut Shape) -> Result<()> {
        let (index, text) = (self.next_index(), written.trim());
        let mut take = || {
            if field.is_text() || field.is_id() {
                self.name_bytes += text.len();
                ensure!(
                    self.name_bytes <= MAX_NAME_BYTES,
                    "the names are past the limit of {MAX_NAME_BYTES} bytes"
                );
            }
            let file = &mut self.file;
            match field {
                _ if text.is_empty() => {}
                Field::Category => shape.filter.category = self.bit_field(line, field, text)?,
                Field::Mask => shape.filter.mask = self.bit_field(line, field, text)?,
                // Chipmunk's group is a `uintptr_t`.
                Field::Group if file.rule.engine() == Some(Engine::Chipmunk) => {
                    shape.filter.group = number::bit_field(text, 64)?.cast_signed()
                }
                Field::Group => shape.filter.group = number::signed(text)?,
                Field::Layer => {}
                Field::Label if file.names.len() > index => {}
                Field::Name | Field::Label => put(&mut file.names, index, written.into()),
                Field::Body => {
                    shape.body = file
                        .bodies
                        .id(written, file.shapes.iter_mut().map(|shape| &mut shape.body))?
                }
                Field::World => {
                    shape.world = file.worlds.id(
                        written,
                        file.shapes.iter_mut().map(|shape| &mut shape.world),
                    )?
                }
                Field::Static | Field::Sleeping => shape.is_static |= number::flag(text)?,
                Field::Mode if text.eq_ignore_ascii_case("and") => {}
                Field::Mode if text.eq_ignore_ascii_case("or") => {
                    shape.mode = Mode::Or;
                    if file.rule.mask_test() != MaskTest::ByMode {
                        self.warn_once(line, "mode `or` has no effect without --engine rapier");
                    }
                }
                Field::Mode => bail!("{} is not `and` or `or`", shown(text)),
            }
            Ok(())
        };
        take().with_context(|| name.to_owned())
    }

    fn bit_field(&mut self, line: u64, field: Field, text: &str) -> Result<u64> {
        let value = number::bit_field(text, self.file.rule.bits())?;
        if let Some(float) = number::rounded(text) {
            let is_bit = (float.log2() - float.log2().round()).abs() < 1e-13;
            ensure!(
                self.is_exact || !is_bit,
                "{} {}",
                shown(text),
                number::ROUNDED
            );
            self.warn_once(line, "a long number ends in zeros, as if a spreadsheet or JavaScript had rounded it; hex is safe");
        }
        let (category, mask) = if field == Field::Category {
            (value, 0)
        } else {
            (0, value)
        };
        // The library's message would show a negative value as its 64 bits.
        if let Err(Error::OutOfRange { allowed, .. }) =
            self.file.rule.narrow(Filter::new(category, mask, 0))
        {
            bail!("{} is out of range: {allowed}", shown(text));
        }
        Ok(value)
    }

    /// Gives the shape its layer's category and mask, where masks can express the layers.
    fn apply_layer(
        &mut self,
        line: u64,
        name: &str,
        given: [bool; 2],
        shape: &mut Shape,
    ) -> Result<()> {
        let Some((layers, filters)) = &self.layers else {
            let (name, last) = (shown(name), self.file.rule.bits() - 1);
            ensure!(
                given == [true; 2],
                "layer {name} needs --layers FILE; or give a `category` such as 1<<2, with bits 0 to {last}"
            );
            self.warn_once(
                line,
                "`layer` is ignored without --layers FILE, so categories and masks decide",
            );
            return Ok(());
        };
        shape.layer = layers.index_of(name)?;
        put(
            &mut self.file.layers,
            self.file.shapes.len(),
            Some(shape.layer),
        );
        let own = match filters {
            Ok(filters) => Some(filters[shape.layer as usize]),
            Err(Error::OutOfBits { .. }) => None,
            Err(error) => bail!(error.clone()),
        };
        let Filter { category, mask, .. } = &mut shape.filter;
        for (given, value, own) in [
            (given[0], category, own.map(|own| own.category)),
            (given[1], mask, own.map(|own| own.mask)),
        ] {
            let advice = "give the layer or the masks, not both";
            ensure!(
                !given || own == Some(*value),
                "its category and mask are not those of layer {}; {advice}",
                shown(name)
            );
            *value = own.unwrap_or(*value);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Shapes> {
        let file = &mut self.file;
        if let Some((layers, filters)) = self.layers.filter(|_| !file.layers.is_empty()) {
            if let Some(line) = self.without_anything {
                bail!("line {line}: the shape has no layer, though others have");
            }
            if let Err(Error::OutOfBits {
                needed, available, ..
            }) = filters
            {
                let shortage =
                    format!("the layers would take {needed} bits and there are {available}");
                if let Some(line) = self.without_layer {
                    bail!("line {line}: the shape needs a layer, because {shortage}");
                }
                file.rule = file
                    .rule
                    .clone()
                    .with_layer_matrix(layers.matrix().clone())?;
                file.warnings.push(format!(
                    "{shortage}, so a layer matrix decides in place of masks"
                ));
            }
        }
        let (default, test) = (self.default, file.rule.mask_test());
        let values = [
            (
                !matches!(test, MaskTest::Ignored | MaskTest::Disjoint),
                format!("category {:#x}", default.category),
            ),
            (
                test != MaskTest::Ignored,
                format!("mask {:#x}", default.mask),
            ),
            (
                file.rule.group_bits() > 0,
                format!("group {}", default.group),
            ),
        ];
        let used = values
            .iter()
            .zip(self.defaulted)
            .filter(|((is_read, _), count)| *is_read && *count > 0);
        let used = Vec::from_iter(used.map(|((_, value), count)| format!("{value} for {count}")));
        if !used.is_empty() {
            let (used, total) = (used.join(", "), file.shapes.len());
            file.notes
                .push(format!("defaults apply: {used} of {total} shapes"));
        }
        Ok(self.file)
    }
}

/// Sets the last value of an optional column.
fn put<T: Clone + Default>(column: &mut Vec<T>, index: usize, value: T) {
    column.resize(index, T::default());
    column.push(value);
}
