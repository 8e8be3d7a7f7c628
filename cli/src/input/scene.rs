//! A scene: a filters file, with its layers and exclusions.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pairsieve::{FilterTable, Layers, Rule};

use super::pairs::PairReader;
use super::source::Source;
use super::{filters, layers};
use crate::message::{self, label, shown};

/// The shapes of a filters file, and what reports need to speak of them.
pub struct Scene {
    pub table: FilterTable,
    pub layers: Option<Layers>,
    file: String,
    names: Vec<String>,
    lines: Vec<u64>,
    shape_layers: Vec<Option<u32>>,
}

impl Scene {
    /// Reads the files, and prints what the user should know about them.
    pub fn read(
        path: &Path,
        rule: &Rule,
        layers: Option<&Path>,
        exclude: Option<&Path>,
    ) -> Result<Self> {
        let file = label(path);
        let layers = layers.map(layers::read).transpose()?;
        let parse = || filters::parse(Source::open(path)?, rule, layers.as_ref());
        let shapes = parse().with_context(|| file.clone())?;
        for (kind, remarks) in [("warning", &shapes.warnings), ("note", &shapes.notes)] {
            remarks
                .iter()
                .for_each(|remark| message::note(format_args!("{kind}: {file}: {remark}")));
        }
        let exclusions = exclude
            .map(|path| PairReader::open(path, shapes.lines.len())?.into_vec())
            .transpose()?;
        let table = shapes
            .table(&exclusions.unwrap_or_default())
            .with_context(|| file.clone())?;
        Ok(Self {
            table,
            layers,
            file,
            names: shapes.names,
            lines: shapes.lines,
            shape_layers: shapes.layers,
        })
    }

    /// The names of shapes and layers, as the library's reports take them.
    pub fn report_names(&self) -> pairsieve::Names<'_> {
        let names = pairsieve::Names::default().with_shapes(self.names());
        self.layers
            .iter()
            .fold(names, pairsieve::Names::with_layers)
    }

    /// Each shape's name, or "". Empty if no shape has one.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn name(&self, shape: usize) -> Option<&str> {
        self.names()
            .get(shape)
            .map(String::as_str)
            .filter(|name| !name.is_empty())
    }

    /// The name of the layer that the file gives `shape`.
    pub fn layer_name(&self, shape: usize) -> Option<&str> {
        let layer = (*self.shape_layers.get(shape)?)?;
        Some(&self.layers.as_ref()?.names()[layer as usize])
    }

    /// Where `shape` stands, as in "filters.csv, line 7".
    pub fn place(&self, shape: usize) -> String {
        format!("{}, line {}", self.file, self.lines[shape])
    }

    /// The shape that a user means by an index or a name.
    pub fn shape_named(&self, wanted: &str) -> Result<usize> {
        let (file, len, shown_name) = (&self.file, self.table.len(), shown(wanted));
        let mut named = (0..len).filter(|&shape| self.name(shape) == Some(wanted));
        // An index comes first, so that every shape can be reached.
        let index = wanted.parse::<i128>().ok();
        if let Some(shape) = index
            .and_then(|index| usize::try_from(index).ok())
            .filter(|&shape| shape < len)
        {
            if let Some(other) = named.find(|&other| other != shape) {
                message::note(format_args!(
                    "note: {shown_name} is taken as an index, not as the name of shape {other}"
                ));
            }
            return Ok(shape);
        }
        match (named.next(), named.next()) {
            (Some(shape), None) => return Ok(shape),
            (Some(a), Some(b)) => {
                bail!("{file}: shapes {a} and {b} are both called {shown_name}; give an index")
            }
            _ => {}
        }
        ensure!(
            index.is_none(),
            "{file}: index {wanted} is outside the table of {len} shapes, which count from 0"
        );
        match self.closest_name(wanted) {
            Some(name) => bail!(
                "{file}: no shape is called {shown_name}; did you mean {}?",
                shown(name)
            ),
            None => bail!("{file}: no shape is called {shown_name}"),
        }
    }

    fn closest_name(&self, wanted: &str) -> Option<&str> {
        let (wanted, most) = (wanted.to_lowercase(), wanted.len().div_ceil(3).min(3));
        let near = self
            .names
            .iter()
            .filter(|name| !name.is_empty() && name.len().abs_diff(wanted.len()) <= most);
        let distances = near.map(|name| {
            (
                strsim::osa_distance(&name.to_lowercase(), &wanted),
                name.as_str(),
            )
        });
        distances
            .min()
            .filter(|&(distance, _)| distance <= most)
            .map(|(_, name)| name)
    }
}
