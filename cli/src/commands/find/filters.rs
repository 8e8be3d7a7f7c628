//! The table of each frame: from a file of filters, from columns beside the coordinates, or none.

use anyhow::{Context, Result, ensure};
use pairsieve::{FilterTable, Layers};

use super::args::Args;
use super::place::Place;
use crate::input::coordinates::{Column, Frame};
use crate::input::filters;
use crate::input::keys::{Key, MAX_KEYS};
use crate::input::layers;
use crate::message::{self, label, listed};
use crate::scene::{self, Scene};

pub struct Filters<'a> {
    args: &'a Args,
    /// The layers that filter columns may name.
    layers: Option<Layers>,
    /// Of the filters file, or else of the first frame that had filters.
    scene: Option<Scene>,
    /// The number of shapes and the columns for which the scene's table stands.
    last: Option<(usize, Vec<Column>)>,
}

/// Whether the column `name` gives filters, or shows the order of the shapes.
pub fn wants(args: &Args, name: &str) -> bool {
    is_field(args, name) || counts_rows(args) && Key::new(name).is_some()
}

fn is_field(args: &Args, name: &str) -> bool {
    args.filters.is_none() && !args.no_filters && filters::is_field(name)
}

/// Whether another file speaks of the shapes by their indices.
fn counts_rows(args: &Args) -> bool {
    args.filters.is_some() || args.exclude.path().is_some()
}

impl<'a> Filters<'a> {
    pub fn read(args: &'a Args) -> Result<Self> {
        let (layers, exclude) = (args.layers.as_deref(), args.exclude.counting_from(0));
        let scene =
            (args.filters.as_ref()).map(|path| Scene::read(path, args.engine, layers, exclude));
        let scene = scene.transpose()?;
        let layers = layers
            .filter(|_| scene.is_none())
            .map(layers::read)
            .transpose()?;
        Ok(Self {
            args,
            layers,
            scene,
            last: None,
        })
    }

    /// The number of shapes in the file of filters.
    pub fn shapes(&self) -> Option<usize> {
        self.scene.as_ref().map(|scene| scene.table.len())
    }

    pub fn table(&mut self, frame: &Frame, place: &Place) -> Result<Option<&FilterTable>> {
        let args = self.args;
        let columns = frame
            .columns
            .iter()
            .filter(|column| wants(args, &column.name));
        let mut columns = Vec::from_iter(columns);
        // Beside the ids of a trajectory, a column such as `c_grain_id` is a result that may change.
        if frame.timestep.is_some() && columns.iter().any(|column| column.name == "id") {
            columns.retain(|column| column.name == "id" || is_field(args, &column.name));
        }
        if columns.is_empty()
            && !counts_rows(args)
            && args.engine.is_none()
            && args.layers.is_none()
        {
            return Ok(None);
        }
        let is_same = |(shapes, last): &(usize, Vec<Column>)| {
            let are_alike = |(a, b): (&Column, &&Column)| {
                a.name == b.name && (0..*shapes).all(|shape| a.cell(shape) == b.cell(shape))
            };
            (*shapes, last.len()) == (frame.shapes, columns.len())
                && last.iter().zip(&columns).all(are_alike)
        };
        if !self.last.as_ref().is_some_and(is_same) {
            ensure!(
                self.last.is_none() || !counts_rows(args),
                "{place}: the shapes, their ids or their filters differ from the first frame's, which the filters or exclusions are for"
            );
            match self.scene.as_ref().filter(|_| args.filters.is_some()) {
                Some(scene) => {
                    scene.expect_same_order((&keys(&columns, frame), &|shape| place.of(shape)))?
                }
                None => self.read_columns(&columns, frame, place)?,
            }
            self.last =
                (frame.has_next).then(|| (frame.shapes, columns.into_iter().cloned().collect()));
        }
        Ok(self.scene.as_ref().map(|scene| &scene.table))
    }

    fn read_columns(&mut self, columns: &[&Column], frame: &Frame, place: &Place) -> Result<()> {
        let args = self.args;
        // Exclusions may give the shapes by name.
        let is_read = |column: &&&Column| {
            is_field(args, &column.name)
                || ["name", "label"].contains(&&*column.name.to_lowercase())
        };
        let fields = Vec::from_iter(columns.iter().filter(is_read));
        let names = Vec::from_iter(fields.iter().map(|column| &*column.name));
        let has_fields = names.iter().any(|name| is_field(args, name));
        ensure!(
            has_fields || args.engine.is_none() && args.layers.is_none(),
            "{place}: there is no filter column for --engine or --layers; add one, or give a file of filters"
        );
        let lines = (0..frame.shapes).map(|shape| frame.lines.get(shape).copied().unwrap_or(0));
        let cell = |shape, at: usize| fields[at].cell(shape);
        let layers = self.layers.as_ref();
        let file = filters::from_columns(&names, lines, cell, args.engine, layers);
        let file = file.and_then(|file| scene::settle(file, layers));
        let mut file = file.with_context(|| {
            format!("{place}: in the filter columns, which --no-filters ignores")
        })?;
        if let Some(scene) = &mut self.scene {
            scene.table =
                scene::table(&file, Default::default()).with_context(|| place.to_string())?;
            return Ok(());
        }
        let path = args.shapes().0;
        if has_fields {
            let (file, names) = (label(path), listed(&names));
            message::note(format_args!(
                "note: {file}: filtering by the columns {names}"
            ));
        } else {
            file.notes.clear();
        }
        file.keys = keys(columns, frame);
        self.scene = Some(Scene::new(file, path, None, args.exclude.counting_from(0))?);
        Ok(())
    }
}

fn keys(columns: &[&Column], frame: &Frame) -> Vec<Key> {
    let keys = columns.iter().filter_map(|column| {
        let mut key = Key::new(&column.name)?;
        (0..frame.shapes).for_each(|shape| key.set(shape, column.cell(shape)));
        Some(key)
    });
    keys.take(MAX_KEYS).collect()
}
