//! The commands, one file each.

mod check;
mod completions;
mod explain;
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
    Info(info::Args),
    Explain(explain::Args),
    Check(check::Args),
    Layers(layers::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Info(args) => info::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Check(args) => check::run(args),
            Command::Layers(args) => layers::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
