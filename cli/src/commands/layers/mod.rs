//! `pairsieve layers`.

mod code;
mod data;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use pairsieve::{Engine, Filter, Layers, Rule};

use super::args::engine_parser;
use crate::{input, message, output};

/// Work out each named layer's category and mask
#[derive(clap::Args)]
#[command(
    after_help = r#"The file lists what each layer hits. Two layers collide where either lists the other:
  [layers]
  terrain = ["tank", "brick"]
  tank    = ["tank"]
  brick   = []

Example:
  pairsieve layers layers.toml --engine box2d2 --format c"#
)]
pub struct Args {
    /// A TOML file of layers or Unity's layer matrix; - is standard input
    file: PathBuf,
    /// The engine whose rule, field width and way of writing numbers to use
    #[arg(long, value_name = "NAME", value_parser = engine_parser(), ignore_case = true)]
    engine: Option<Engine>,
    /// What to print
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
    Rust,
    C,
    Js,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    output::refuse_stdout(&[&args.file])?;
    let layers = input::layers::read(&args.file)?;
    let rule = args.engine.map(Rule::from).unwrap_or_default();
    let filters = layers
        .filters(&rule)
        .with_context(|| message::label(&args.file))?;
    let masks = Masks {
        layers,
        filters,
        rule,
    };
    output::print(match args.format {
        Format::Table => table::table(&masks),
        Format::Csv => data::csv(&masks),
        Format::Json => data::json(&masks),
        Format::Rust => code::rust(&masks),
        Format::C => code::c(&masks),
        Format::Js => code::javascript(&masks),
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Layers with the filters that they have under a rule.
struct Masks {
    layers: Layers,
    filters: Vec<Filter>,
    rule: Rule,
}

impl Masks {
    fn iter(&self) -> impl Iterator<Item = (&String, &Filter)> {
        self.layers.names().iter().zip(&self.filters)
    }

    /// Whether a layer accepts one that does not accept it, so that AND and OR give other verdicts.
    fn are_one_way(&self) -> bool {
        let accepts = |a: &Filter, b: &Filter| a.mask & b.category != 0;
        let all = || self.filters.iter();
        all().any(|a| all().any(|b| accepts(a, b) && !accepts(b, a)))
    }

    /// Whether the engine's fields are `i32`, so that it takes bit 31 as a negative number.
    fn is_signed(&self) -> bool {
        matches!(
            self.rule.engine(),
            Some(Engine::Bullet | Engine::PyBullet | Engine::MuJoCo)
        )
    }

    /// A field as the engine's editor takes it.
    fn decimal(&self, field: u64) -> String {
        match self.is_signed() {
            true => (field as i32).to_string(),
            false => field.to_string(),
        }
    }

    /// The number of bits up to the highest in use.
    fn bits_used(&self) -> u32 {
        let used = self
            .filters
            .iter()
            .fold(0, |used, filter| used | filter.category);
        u64::BITS - used.leading_zeros()
    }
}
