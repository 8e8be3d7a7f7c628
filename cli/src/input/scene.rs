//! A scene: a filters file together with the options that say how to read it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pairsieve::{Engine, FilterTable, Layers, Rule};

use super::pairs::PairReader;
use super::source::Source;
use super::{filters, is_stdin, label, layers, shown};
use crate::output;

/// The arguments that every command on a filters file takes.
#[derive(clap::Args)]
pub struct SceneArgs {
    /// A table or JSON with one shape a row, index 0 first; - is standard input
    pub filters: PathBuf,
    /// Use this engine's rule, field widths and defaults [default: the rule of Matter.js and Box2D, at 64 bits]
    #[arg(long, value_name = "NAME", value_parser = engine_parser(), ignore_case = true)]
    pub engine: Option<Engine>,
    /// A file of named layers, so that a shape can give a `layer` in place of its masks
    #[arg(long, value_name = "FILE")]
    pub layers: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ExcludeArg {
    /// Pairs that never collide, each in either order: .npy or two columns of text
    #[arg(long, value_name = "PAIRS")]
    pub exclude: Option<PathBuf>,
}

/// Parses an engine's name, and lists the names in help and completions.
pub fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name()))
        .try_map(|name| name.parse())
}

impl SceneArgs {
    /// The files that [`load`](Self::load) reads.
    pub fn paths<'a>(&'a self, exclude: Option<&'a Path>) -> Vec<&'a Path> {
        [Some(&*self.filters), self.layers.as_deref(), exclude]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Reads the files, and prints what the user should know about them.
    pub fn load(&self, exclude: Option<&Path>) -> Result<Scene> {
        expect_one_stdin(&self.paths(exclude))?;
        let file = label(&self.filters);
        let rule = self.engine.map(Rule::from).unwrap_or_default();
        let layers = self.layers.as_deref().map(layers::read).transpose()?;
        let parse = || filters::parse(Source::open(&self.filters)?, &rule, layers.as_ref());
        let shapes = parse().with_context(|| file.clone())?;
        for (kind, remarks) in [("warning", &shapes.warnings), ("note", &shapes.notes)] {
            remarks
                .iter()
                .for_each(|remark| output::note(format_args!("{kind}: {file}: {remark}")));
        }
        let exclusions = exclude
            .map(|path| PairReader::open(path, shapes.lines.len())?.into_vec())
            .transpose()?;
        let table = shapes
            .table(&exclusions.unwrap_or_default())
            .with_context(|| file.clone())?;
        Ok(Scene {
            table,
            layers,
            file,
            names: shapes.names,
            lines: shapes.lines,
            shape_layers: shapes.layers,
        })
    }
}

/// Fails with a usage error if more than one of `paths` is standard input.
pub fn expect_one_stdin(paths: &[&Path]) -> Result<()> {
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        let message = "only one file can be `-`, standard input\n";
        bail!(clap::Error::raw(
            clap::error::ErrorKind::ArgumentConflict,
            message
        ));
    }
    Ok(())
}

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
                output::note(format_args!(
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
