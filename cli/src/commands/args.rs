//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use pairsieve::{Backend, Engine, Threads};

use crate::message::{self, is_stdin};
use crate::scene::{Exclude, Scene};

/// The arguments that every command on a filters file takes.
#[derive(clap::Args)]
pub struct SceneArgs {
    /// A table or JSON with one shape per row, index 0 first, or a saved scene; - is standard input
    pub filters: PathBuf,
    /// Use this engine's rule, field widths and defaults [default: the rule of Matter.js and Box2D, at 64 bits]
    #[arg(long, value_name = "NAME", value_parser = engine_parser(), ignore_case = true)]
    pub engine: Option<Engine>,
    /// A file of named layers, or Unity's layer matrix, so that a shape can give a `layer` in place of its masks
    #[arg(long, value_name = "FILE")]
    pub layers: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ExcludeArg {
    /// Pairs that never collide: shapes by index or name, bodies under `body1,body2`, or an SRDF
    #[arg(long, value_name = "PAIRS")]
    pub exclude: Option<PathBuf>,
    /// The index that the exclusions give the first shape [default: 0, or 1 with --one-based]
    #[arg(long, value_name = "0|1", requires = "exclude", value_parser = clap::value_parser!(u32).range(0..=1))]
    pub exclude_base: Option<u32>,
}

impl ExcludeArg {
    pub fn path(&self) -> Option<&Path> {
        self.exclude.as_deref()
    }

    /// The file, and the index of its first shape, which is `base` unless the user chose one.
    pub fn counting_from(&self, base: u32) -> Option<Exclude<'_>> {
        Some(Exclude {
            path: self.path()?,
            base: (
                self.exclude_base.unwrap_or(base),
                self.exclude_base.is_some(),
            ),
        })
    }
}

#[derive(clap::Args)]
pub struct OutputArg {
    /// Write to this file, not to standard output: an array if it ends in .npy, otherwise text
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl OutputArg {
    /// `None` is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| path.as_os_str() != "-")
    }
}

#[derive(clap::Args)]
pub struct WorkArgs {
    /// Force a backend [default: the one that `pairsieve info` shows as selected]
    #[arg(long, value_name = "NAME", value_parser = backend_parser(), ignore_case = true)]
    backend: Option<Backend>,
    /// Work on up to this many threads [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl WorkArgs {
    pub fn backend(&self) -> Backend {
        self.backend.unwrap_or_else(Backend::selected)
    }

    /// The threads, and how many work, the calling one included.
    pub fn start_threads(&self) -> Result<(Threads, usize)> {
        let wanted = self.threads.map_or_else(cores, usize::from);
        // Threads beyond the cores gain nothing, and each takes address space that the work may need.
        let count = wanted.min(cores().max(2));
        if count < wanted {
            message::note(format_args!(
                "note: using {count} threads, as {wanted} would be no faster here"
            ));
        }
        let threads = Threads::start(count).context("cannot start threads; try --threads 1")?;
        Ok((threads, count))
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl SceneArgs {
    /// The files that [`load`](Self::load) reads.
    pub fn paths<'a>(&'a self, exclude: Option<&'a Path>) -> Vec<&'a Path> {
        [Some(&*self.filters), self.layers.as_deref(), exclude]
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn load(&self, exclude: Option<Exclude>) -> Result<Scene> {
        expect_one_stdin(&self.paths(exclude.map(|exclude| exclude.path)))?;
        Scene::read(&self.filters, self.engine, self.layers.as_deref(), exclude)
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
