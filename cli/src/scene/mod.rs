//! A scene: a filters file, with its layers and exclusions.

mod directory;
mod engine;
mod excluded;
mod near_miss;
mod order;
mod rule;

use std::path::Path;

use anyhow::{Context, Result};
use pairsieve::{Engine, FilterTable, Layers, Names};

use crate::input::filters::{self, Shapes};
use crate::input::keys::Key;
use crate::input::{Source, layers, with_file};
use crate::memory;
use crate::message::{self, file_name, label};
use directory::Directory;
pub use excluded::Excluded;
use order::Keyed;
pub use rule::settle;

/// A file of exclusions.
#[derive(Clone, Copy)]
pub struct Exclude<'a> {
    pub path: &'a Path,
    /// The number of the first shape, and whether the user chose it.
    pub base: (u32, bool),
}

/// The shapes of a filters file, and what reports need to speak of them.
pub struct Scene {
    pub table: FilterTable,
    pub file: Shapes,
    /// Whether exclusions gave shapes by numbers that could as well count from 1.
    pub has_unsure_exclusions: bool,
    layers: Option<Layers>,
    label: String,
}

impl Scene {
    /// Reads the files, and prints what the user should know about them.
    pub fn read(
        path: &Path,
        engine: Option<Engine>,
        layers: Option<&Path>,
        exclude: Option<Exclude>,
    ) -> Result<Self> {
        let layers = layers.map(layers::read).transpose()?;
        let file = with_file(path, |source| {
            let file = filters::parse(source, engine, layers.as_ref())?;
            settle(file, layers.as_ref())
        })?;
        Self::new(file, path, layers, exclude)
    }

    /// The same for shapes that have been read from `path`.
    pub fn new(
        file: Shapes,
        path: &Path,
        layers: Option<Layers>,
        exclude: Option<Exclude>,
    ) -> Result<Self> {
        remark("warning", path, &file.warnings);
        remark("note", path, &file.notes);
        let mut excluded = Excluded::default();
        if let Some(Exclude { path, base }) = exclude {
            let read = |source: Source| Excluded::read(source, file_name(path), base, &file);
            excluded = with_file(path, read)?;
            remark("note", path, &excluded.notes);
        }
        let _blame = memory::blame(label(path));
        Ok(Self {
            has_unsure_exclusions: excluded.has_unsure_base,
            table: table(&file, excluded).with_context(|| label(path))?,
            file,
            layers,
            label: label(path),
        })
    }

    /// The names of shapes, bodies, worlds and layers, as the library's reports take them.
    pub fn report_names(&self) -> Names<'_> {
        let Shapes {
            names,
            bodies,
            worlds,
            ..
        } = &self.file;
        let names = Names::default()
            .with_shapes(names)
            .with_bodies(&bodies.names)
            .with_worlds(&worlds.names);
        self.layers.iter().fold(names, Names::with_layers)
    }

    pub fn name(&self, shape: usize) -> Option<&str> {
        let name = self.file.names.get(shape).map(String::as_str);
        name.filter(|name| !name.is_empty())
    }

    /// The name of the layer that the file gives `shape`.
    pub fn layer_name(&self, shape: usize) -> Option<&str> {
        let layer = (*self.file.layers.get(shape)?)?;
        Some(&self.layers.as_ref()?.names()[layer as usize])
    }

    /// Where `shape` stands, as in "filters.csv, line 7".
    pub fn place(&self, shape: usize) -> String {
        format!("{}, line {}", self.label, self.file.lines[shape])
    }

    /// The shape that a user means by an index or a name.
    pub fn shape_named(&self, wanted: &str) -> Result<usize> {
        let is_index = wanted.parse::<usize>().is_ok();
        let mut keys = self.file.keys.iter().filter(|_| is_index);
        let shape = keys.try_for_each(|key| key.expect_rows(&[], 0, None));
        let shape = shape.and_then(|()| Directory::new(&self.file).argument(wanted));
        shape.with_context(|| self.label.clone())
    }

    /// Fails unless the ids and names of `coordinates` are in the order of the shapes.
    pub fn expect_same_order(&self, coordinates: Keyed) -> Result<()> {
        let names = coordinates
            .0
            .first()
            .and_then(|_| Key::of_names(&self.file.names));
        let own = Vec::from_iter(self.file.keys.iter().cloned().chain(names));
        order::expect_same_order(coordinates, (&own, &|shape| self.place(shape)))
    }

    /// Says so if the engine passes over the filter of `shape` for that of its parent.
    pub fn ignored_filter(&self, shape: usize) -> Option<String> {
        let overruled = &self.file.overruled;
        let (_, own) = overruled[overruled.binary_search_by_key(&shape, |part| part.0).ok()?];
        let [part, parent] = [
            self.name(shape).unwrap_or_default(),
            self.file.bodies.name(self.file.shapes[shape].body),
        ]
        .map(message::shown);
        Some(format!(
            "the own filter of part {part} (shape {shape}) is ignored: category {:#x}, mask {:#x}, group {}. \
             Matter.js reads only the filter of its parent, {parent}.",
            own.category, own.mask, own.group
        ))
    }
}

/// The table of `file`, without the `excluded` pairs.
pub fn table(file: &Shapes, mut excluded: Excluded) -> Result<FilterTable> {
    excluded.bodies.extend(&file.joints);
    excluded.bodies.retain(|[a, b]| a != b);
    let builder = FilterTable::builder()
        .rule(file.rule.clone())
        .shapes(&file.shapes);
    let mut table = builder
        .exclusions(&excluded.shapes)
        .body_exclusions(&excluded.bodies)
        .build()?;
    for &shape in &file.inactive {
        table.remove(shape)?;
    }
    Ok(table)
}

fn remark(kind: &str, path: &Path, remarks: &[String]) {
    for remark in remarks {
        message::note(format_args!("{kind}: {}: {remark}", label(path)));
    }
}
