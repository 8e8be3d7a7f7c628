//! The commands, one file each.

mod args;
mod bench;
mod check;
mod compare;
mod completions;
mod demo;
mod explain;
mod filter;
mod find;
mod info;
mod layers;

use std::process::ExitCode;

/// Filters broad-phase collision pairs in bulk by category, mask and group
#[derive(clap::Parser)]
#[command(name = "pairsieve", version)]
#[command(after_help = "Example:\n  pairsieve filter filters.csv pairs.npy -o kept.npy")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Demo(demo::Args),
    Filter(filter::Args),
    Find(Box<find::Args>),
    Info(info::Args),
    Explain(explain::Args),
    Check(check::Args),
    Layers(layers::Args),
    Bench(bench::Args),
    Compare(compare::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Demo(args) => demo::run(args),
            Command::Filter(args) => filter::run(args),
            Command::Find(args) => find::run(*args),
            Command::Info(args) => info::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Check(args) => check::run(args),
            Command::Layers(args) => layers::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Compare(args) => compare::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
