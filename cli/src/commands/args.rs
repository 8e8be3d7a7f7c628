//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use pairsieve::{Backend, Engine, Rule};

use crate::input::scene::Scene;
use crate::message::is_stdin;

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

impl SceneArgs {
    /// The files that [`load`](Self::load) reads.
    pub fn paths<'a>(&'a self, exclude: Option<&'a Path>) -> Vec<&'a Path> {
        [Some(&*self.filters), self.layers.as_deref(), exclude]
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn load(&self, exclude: Option<&Path>) -> Result<Scene> {
        expect_one_stdin(&self.paths(exclude))?;
        let rule = self.engine.map(Rule::from).unwrap_or_default();
        Scene::read(&self.filters, &rule, self.layers.as_deref(), exclude)
    }
}

/// Parses an engine's name, and lists the names in help and completions.
pub fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name()))
        .try_map(|name| name.parse())
}

pub fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(Backend::ALL.iter().map(|backend| backend.name()))
        .try_map(|name| name.parse())
}

/// Parses the name of a file that is written beside what a command prints.
pub fn side_file_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.as_os_str() == "-" {
        true => Err("standard output holds the table, so give a file"),
        false => Ok(path),
    })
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
