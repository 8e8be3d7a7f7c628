//! Turns the values of each shape, from any format, into the shapes of a table.

use anyhow::{Context, Result, bail, ensure};
use pairsieve::{Engine, Error, Filter, Layers, MaskTest, Mode, Rule, Shape};

use super::shapes::Shapes;
use super::spelling::Field;
use crate::input::json::Json;
use crate::input::keys::{Key, MAX_KEYS};
use crate::input::number::{self, ROUNDED};
use crate::input::row::Content;
use crate::message::shown;

/// With these limits, an endless file is refused within seconds.
const MAX_SHAPES: usize = 30_000_000;
const MAX_NAME_BYTES: usize = 1 << 29;

/// One value of a shape: its field, what the file calls that, and its text, which is empty for the default.
pub type Cell<'a> = (Field, &'a str, &'a str);

/// Gathers shapes one by one.
#[derive(Default)]
pub struct Collector<'a> {
    pub file: Shapes,
    /// The defaults of a saved scene's own engine, or else of the rule.
    pub default: Filter,
    /// JSON keeps every digit, as a spreadsheet does not.
    pub is_json: bool,
    layers: Option<&'a Layers>,
    name_bytes: usize,
}

impl<'a> Collector<'a> {
    pub fn new(engine: Option<Engine>, layers: Option<&'a Layers>) -> Self {
        let mut new = Self::default();
        new.file.rule = engine.map(Rule::from).unwrap_or_default();
        new.default = new.file.rule.default_filter();
        new.file.fields.engine = engine;
        Self { layers, ..new }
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
    pub fn warn_once(&mut self, line: u64, warning: &str) {
        if !self.file.warnings.iter().any(|old| old.ends_with(warning)) {
            self.file.warnings.push(format!("line {line}: {warning}"));
        }
    }

    /// Keeps the next shape's value under a `heading` that is no field, if that is one of ids.
    pub fn note_id(&mut self, heading: &str, value: &str) {
        let keys = &mut self.file.keys;
        if keys.len() < MAX_KEYS && keys.iter().all(|key| key.heading != heading) {
            keys.extend(Key::new(heading));
        }
        let own = keys.iter_mut().filter(|key| key.heading == heading);
        own.for_each(|key| key.set(self.file.shapes.len(), value));
    }

    /// Starts a body of a saved scene, and returns what its shapes have in common.
    pub fn start_body(&mut self, name: &str, is_static: bool) -> Shape {
        let body = self.file.bodies.push(name);
        Shape::default().with_body(body).with_static(is_static)
    }

    /// The filter whose category, mask and group stand under `keys` in `object`.
    pub fn filter(&mut self, object: Json, keys: [&str; 3]) -> Result<Filter> {
        let (mut shape, values) = (Shape::new(self.default), object.get(keys));
        for field in [Field::Category, Field::Mask, Field::Group] {
            let (key, value) = (keys[field as usize], values[field as usize]);
            let taken =
                (value.text()).and_then(|text| self.take(value.line, field, &text, &mut shape));
            taken.with_context(|| format!("{}: {key}", self.place(value.line)))?;
        }
        let narrowed = self.file.rule.narrow(shape.filter);
        narrowed.with_context(|| self.place(object.line))
    }

    /// Adds a shape of a saved scene. Without a `name`, it has that of its `body`.
    pub fn push_fixture(&mut self, name: Json, mut body: Shape, filter: Filter) -> Result<()> {
        let text = match &*name.text()? {
            "" => self.file.bodies.name(body.body).to_owned(),
            own => own.into(),
        };
        self.take(name.line, Field::Name, &text, &mut body)?;
        body.filter = filter;
        // Such files leave defaults out as a matter of course.
        self.append(name.line, body, [true; 3])
    }

    /// Adds the shape that starts on `line`.
    pub fn push<'c>(&mut self, line: u64, cells: impl Iterator<Item = Cell<'c>>) -> Result<()> {
        let (mut shape, mut given, mut layer) = (Shape::new(self.default), [false; 3], None);
        for (field, name, text) in cells.filter(|cell| !cell.2.trim().is_empty()) {
            let taken = self.take(line, field, text, &mut shape);
            taken.with_context(|| name.to_owned())?;
            match field {
                Field::Category | Field::Mask | Field::Group => given[field as usize] = true,
                Field::Layer if self.layers.is_none() => layer = Some(shown(text)),
                _ => {}
            }
        }
        shape.filter = self.file.rule.narrow(shape.filter)?;
        if let Some(name) = layer {
            ensure!(
                given[0] && given[1],
                "layer {name} needs --layers FILE; or give a `category` such as 1<<2, with bits 0 to {}",
                self.file.rule.bits() - 1
            );
            self.warn_once(line, "`layer` is ignored without --layers FILE");
        }
        self.append(line, shape, given)
    }

    /// Ends a file whose reader gave `outcome`. A wrong engine comes first, as it may be why that failed.
    pub fn finish(self, outcome: Result<()>) -> Result<Shapes> {
        self.file.fields.check_engine().and(outcome)?;
        Ok(self.file)
    }

    fn append(&mut self, line: u64, shape: Shape, given: [bool; 3]) -> Result<()> {
        let has_room = self.next_index() < MAX_SHAPES;
        ensure!(has_room, "past the limit of {MAX_SHAPES} shapes");
        self.file.shapes.push(shape);
        self.file.lines.push(line);
        self.file.given.push(given);
        Ok(())
    }

    /// Reads one value into `shape`.
    fn take(&mut self, line: u64, field: Field, written: &str, shape: &mut Shape) -> Result<()> {
        let (index, text, file) = (self.next_index(), written.trim(), &mut self.file);
        if !matches!(field.content(), Content::Number) {
            self.name_bytes += text.len();
            let fit = self.name_bytes <= MAX_NAME_BYTES;
            ensure!(fit, "names are past the limit of {MAX_NAME_BYTES} bytes");
        }
        let earlier = file.shapes.iter_mut();
        match field {
            _ if text.is_empty() => {}
            Field::Category => shape.filter.category = self.bit_field(line, field, text)?,
            Field::Mask => shape.filter.mask = self.bit_field(line, field, text)?,
            // Chipmunk's group is a `uintptr_t`.
            Field::Group if file.rule.engine() == Some(Engine::Chipmunk) => {
                let unsigned = u64::try_from(number::whole(text)?).map(u64::cast_signed);
                shape.filter.group = unsigned.or_else(|_| number::signed(text))?
            }
            Field::Group => shape.filter.group = number::signed(text)?,
            Field::Layer => {
                if let Some(layers) = self.layers {
                    shape.layer = layers.index_of(written)?;
                    put(&mut file.layers, index, Some(shape.layer));
                }
            }
            Field::Label if file.names.len() > index => {}
            Field::Name | Field::Label => put(&mut file.names, index, written.into()),
            Field::Body => shape.body = file.bodies.id(written, earlier.map(|s| &mut s.body))?,
            Field::World => shape.world = file.worlds.id(written, earlier.map(|s| &mut s.world))?,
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
    }

    fn bit_field(&mut self, line: u64, field: Field, text: &str) -> Result<u64> {
        let value = number::bit_field(text, self.file.rule.bits())?;
        if let Some(power) = number::rounded(text).map(f64::log2) {
            let is_one_bit = (power - power.round()).abs() < 1e-13;
            ensure!(self.is_json || !is_one_bit, "{} {ROUNDED}", shown(text));
            self.warn_once(line, "a long number ends in zeros, as if a spreadsheet or JavaScript had rounded it; hex is safe");
        }
        // The library's message would show a negative value as its 64 bits.
        let alone = [Filter::new(value, 0, 0), Filter::new(0, value, 0)][field as usize];
        if let Err(Error::OutOfRange { allowed, .. }) = self.file.rule.narrow(alone) {
            bail!("{} is out of range: {allowed}", shown(text));
        }
        Ok(value)
    }
}

/// Sets the last value of an optional column.
fn put<T: Clone + Default>(column: &mut Vec<T>, index: usize, value: T) {
    column.resize(index, T::default());
    column.push(value);
}
